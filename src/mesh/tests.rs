//! The search against a plain one with a sorted list, putting points on areas, and refused edits.

use super::*;
use crate::formats::nav::NavArea;
use crate::random::Random;

fn square(id: u32, corner: [f32; 3]) -> NavArea {
    let north_west = Vec3::from(corner);
    let (south_east, z) = (north_west + Vec3::new(50.0, 50.0, 0.0), north_west.z);
    NavArea { id, north_west, south_east, north_east_z: z, south_west_z: z, ..NavArea::default() }
}

fn mesh_of(areas: Vec<NavArea>) -> Mesh {
    Mesh::new(&NavFile { areas, ..NavFile::default() }).unwrap()
}

/// The areas in the order taken, each with its cost and its way in.
type Taken = Vec<(AreaIndex, f32, Option<LinkIndex>)>;

fn by_sorted_list(mesh: &Mesh, start: AreaIndex, costs: &[Option<f32>], guesses: &[f32]) -> Taken {
    let mut best: HashMap<_, (f32, Option<LinkIndex>)> = HashMap::from([(start, (0.0, None))]);
    let (mut open, mut order) = (vec![(start, 0.0)], Vec::new());
    while !open.is_empty() {
        let (area, _) = open.remove(0);
        let (so_far, way_in) = best[&area];
        order.push((area, so_far));
        for link in mesh.links_from(&mesh[area]) {
            let is_back = way_in.is_some_and(|way_in| mesh[way_in].from == link.to);
            let Some(step) = costs[link.index.get()].filter(|_| !is_back) else { continue };
            let cost = (step + so_far).max(so_far * 1.00001 + 0.00001);
            if best.get(&link.to).is_none_or(|&(known, _)| cost < known) {
                best.insert(link.to, (cost, Some(link.index)));
                let total = cost + guesses[link.to.get()];
                match open.iter_mut().find(|(area, _)| *area == link.to) {
                    Some(entry) => entry.1 = total,
                    None => open.push((link.to, total)),
                }
                open.sort_by(|a, b| a.1.total_cmp(&b.1));
            }
        }
    }
    order.into_iter().map(|(area, cost)| (area, cost, best[&area].1)).collect()
}

#[test]
fn one_search_used_on_many_meshes_takes_areas_as_a_sorted_list_does() {
    let (mut random, mut search) = (Random::new(&[1]), Search::default());
    for _ in 0..300 {
        let count = 2 + random.below(30);
        let area = |id| {
            let list = |_| (0..random.below(3)).map(|_| 1 + random.below(count) as u32).collect();
            NavArea { links: std::array::from_fn(list), ..square(id, [0.0; 3]) }
        };
        let mesh = mesh_of((1..=count as u32).map(area).collect());
        // Few values make many ties, and the large ones make sums round.
        let steps = [None, Some(0.0), Some(1.0), Some(1.0), Some(2.0), Some(4e7)];
        let costs: Vec<_> = mesh.links().map(|_| steps[random.below(steps.len())]).collect();
        let guesses: Vec<_> = (0..count).map(|_| [0.0, 1.0, 3.0, 9e7][random.below(4)]).collect();
        let (start, mut order) = (mesh.areas()[0].index, Vec::new());
        let note = |area, cost| {
            order.push((area, cost));
            false
        };
        search.run(&mesh, start, |link, _| costs[link.get()], |area| guesses[area.get()], note);
        let way_in = |area| search.path_to(&mesh, area).pop();
        let taken: Taken =
            order.into_iter().map(|(area, cost)| (area, cost, way_in(area))).collect();
        assert_eq!(taken, by_sorted_list(&mesh, start, &costs, &guesses));
    }
}

#[test]
fn a_point_goes_to_the_same_area_whatever_the_ids_and_order() {
    let corners = [[0.0, 0.0, 0.0], [50.0, 0.0, 0.0], [0.0, 0.0, 128.0]];
    for order in [[0, 1, 2], [2, 1, 0]] {
        let mesh = mesh_of((1..).zip(order).map(|(id, n)| square(id, corners[n])).collect());
        let corner = |point: [f32; 3]| Some(mesh[mesh.area_of(point.into())?].north_west.into());
        assert_eq!(corner([50.0, 25.0, 0.0]), Some(corners[0]), "on a shared edge");
        assert_eq!(corner([25.0, 25.0, 80.0]), Some(corners[0]), "under a nearer storey");
        assert_eq!(corner([75.0, 25.0, -60.0]), Some(corners[1]), "sunk in the floor");
        assert_eq!(corner([25.0, 25.0, 900.0]), Some(corners[2]), "high in the air");
        assert_eq!(corner([301.0, 25.0, 0.0]), None);
    }
}

#[test]
fn barring_a_ladder_that_is_not_there_is_an_error() {
    let file = NavFile { areas: vec![square(1, [0.0; 3])], ..NavFile::default() };
    let bar = edit::MeshEdit::Bar { area: AreaId(1), ladder: LadderId(7) };
    assert_eq!(edit::apply(&file, &[bar]).unwrap_err().to_string(), "there is no ladder 7");
}

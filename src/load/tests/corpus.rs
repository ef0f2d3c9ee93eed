//! Real maps, meshes, models and archives. They are other people's work, and not in this repository.

use std::fs;

use super::forge::Dice;
use super::props::{convex, cross_check};
use super::*;
use crate::formats::table::Table;
use crate::formats::{mdl, phy, vpk};
use crate::geometry::{Bounds, Flat};
use crate::load::{load_mesh, read_text};
use crate::mesh::Kinds;
use crate::world::Source;

fn corpus(path: &str) -> PathBuf {
    let beside = || project("../shared");
    std::env::var_os("LINKWALK_SHARED").map_or_else(beside, PathBuf::from).join("corpus").join(path)
}

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(corpus(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().unwrap() == extension).collect();
    paths.sort();
    paths
}

#[test]
#[ignore = "needs the corpus"]
fn every_mesh_has_the_links_of_the_census() {
    let maps = discover(&[corpus("maps"), corpus("ntre")], Need::MeshOnly).maps;
    let census = Table::parse(&read_text(&corpus("census.csv")).unwrap(), "map").unwrap();
    assert_eq!(census.rows().count(), maps.len());
    for row in census.rows() {
        let name = row.text("map").unwrap();
        let mesh = load_mesh(maps.iter().find(|map| map.name() == name).unwrap()).unwrap();
        let check = |column: &str, count| {
            assert_eq!(row.parse::<usize>(column).unwrap(), count, "{name} {column}")
        };
        check("areas", mesh.areas().len());
        check("ladders", mesh.ladders().len());
        for kind in Kinds::all() {
            check(
                &format!("{kind}_links"),
                mesh.links().filter(|link| link.kinds.contains(kind)).count(),
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_mesh_is_written_back_byte_for_byte() {
    let folders = ["maps", "ntre", "ntre-before", "ntre-edits"];
    let paths = folders.map(|folder| files_in(folder, "nav")).concat();
    assert!(paths.len() > 37);
    for path in paths {
        let bytes = fs::read(&path).unwrap();
        let mut file = nav::read(&bytes).unwrap();
        assert!(nav::write(&file) == bytes, "{}", path.display());
        for area in &mut file.areas {
            area.hiding_spots.retain(|_| true);
            area.encounters.retain(|_| true);
            area.visible.retain(|_| true);
        }
        assert!(nav::write(&file) == bytes, "{} with its lists repacked", path.display());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_map_loads_with_no_warning() {
    for path in [files_in("maps", "bsp"), files_in("ntre-maps", "bsp")].concat() {
        let map = load_bytes(&fs::read(&path).unwrap()).unwrap();
        assert_eq!(map.warnings, [""; 0], "{}", path.display());
        assert!(!map.level.features.spawns.is_empty(), "{}", path.display());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_model_lies_in_its_bounds_and_stops_a_box_where_parry_says() {
    let mut dice = Dice(1);
    for path in files_in("props", "phy") {
        let hull = mdl::read(&fs::read(path.with_extension("mdl")).unwrap()).unwrap().hull;
        let pieces = phy::read(&fs::read(&path).unwrap()).unwrap().solids.remove(0);
        let mut hits = 0;
        for piece in &pieces {
            let outside = piece.points.iter().map(|&point| hull.nearest(point).distance(point));
            let outside = outside.fold(0.0, f32::max);
            assert!(outside < 0.01, "{path:?} stands {outside} out of {hull:?}");
            hits += (0..4)
                .map(|_| cross_check(&convex(piece), &piece.points, &mut dice, 10))
                .sum::<usize>();
        }
        assert!(hits >= pieces.len() * 10, "{path:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_arch_keeps_its_opening() {
    let file = |extension| fs::read(corpus("props/stonehengep").with_extension(extension)).unwrap();
    let model = forge::Model { mdl: file("mdl"), phy: file("phy") };
    let map = load(
        &Bsp::new(&[[[-1.0, -1.0, -900.0], [1.0, 1.0, -899.0]]])
            .prop(forge::Prop::at("a.mdl", [0.0; 3]))
            .pack_model("a", &model),
    );
    let middle = mdl::read(&model.mdl).unwrap().hull.centre();
    assert!(Tracer::new(&map.level.world).fits(
        Hull::column(16.0, -16.0, 16.0),
        middle,
        Filter::PLAYER
    ));
    assert!(ray(&map, middle.into(), middle.raised(999.0).into()).landed(), "it has a lintel");
}

#[test]
#[ignore = "needs the corpus"]
fn packed_props_are_floor_and_absent_ones_are_named() {
    let map = load_path(&corpus("maps/fy_mario_quick.bsp"), &[]).unwrap();
    assert_eq!(map.level.missing_models, []);
    let on_a_prop = |centre: Vec3| {
        let floor = ray(&map, centre.raised(18.0).into(), centre.raised(-18.0).into()).solid;
        floor.is_some_and(|solid| {
            matches!(map.level.world.body_of(solid).source, Source::StaticProp { .. })
        })
    };
    assert!(map.mesh.areas().iter().filter(|area| on_a_prop(area.centre())).count() > 10);

    let map = load_path(&corpus("maps/cs_crackhouse.bsp"), &[]).unwrap();
    let extent = Bounds::around(map.mesh.areas().iter().map(|area| area.centre())).unwrap();
    let is_on_the_mesh = |&origin: &Vec3| extent.contains(origin);
    assert!(
        map.level
            .missing_models
            .iter()
            .filter(|model| model.origins.iter().any(is_on_the_mesh))
            .count()
            > 5
    );
}

#[test]
#[ignore = "needs the corpus"]
fn real_archives_are_read() {
    let open = |name: &str| {
        vpk::read(fs::File::open(corpus("vpk").join(name)).unwrap(), &["txt", "jpg"]).unwrap()
    };
    let entry = &open("test_dir.vpk")["testdir/testfile2.txt"];
    assert_eq!((entry.preload.len(), entry.part, entry.length), (24, Some(99), 192));
    let entry = &open("preload.vpk")["lorem.txt"];
    let rest = &fs::read(corpus("vpk/preload.vpk")).unwrap()[entry.offset as usize..];
    assert!(entry.preload.ends_with(b"elit.") && rest.starts_with(b" Nam aliquam"));
    assert_eq!(
        open("steamdb_test_single.vpk")["kitten.jpg"].length,
        open("steamdb_test_dir.vpk")["kitten.jpg"].length
    );
    assert!(!open("platform_misc_dir.vpk").is_empty());
}

/// Run this under a cap on memory, such as `ulimit -v 1000000`.
#[test]
#[ignore = "needs the corpus"]
fn ten_thousand_mutated_real_files_give_no_panic() {
    let mut dice = Dice(1);
    let mut refused = 0;
    let mut count = |result: Result<()>| refused += usize::from(result.is_err());
    let read_all = |paths: Vec<PathBuf>| -> Vec<Vec<u8>> {
        paths
            .iter()
            .map(|path| fs::read(path).unwrap())
            .filter(|bytes| bytes.len() < 3 << 20)
            .collect()
    };
    for original in read_all([files_in("maps", "bsp"), files_in("ntre-maps", "bsp")].concat())
        .iter()
        .cycle()
        .take(2500)
    {
        let map = load_bytes(&forge::mutate_map(original, &mut dice));
        count(map.map(|map| assert!(height(&map, 0.0, 0.0).is_finite())));
    }
    for original in read_all([files_in("maps", "nav"), files_in("ntre", "nav")].concat())
        .iter()
        .cycle()
        .take(3000)
    {
        let mesh = nav::read(&dice.mutate(original, 0..original.len()))
            .and_then(|file| crate::mesh::Mesh::new(&file));
        count(mesh.map(|mesh| assert!(mesh.links().all(|link| link.point.is_finite()))));
    }
    let models =
        read_all(files_in("props", "mdl")).into_iter().zip(read_all(files_in("props", "phy")));
    for (turn, (mdl, phy)) in models.cycle().take(3500).enumerate() {
        let mut model = forge::Model { mdl, phy };
        let file = if turn % 5 == 0 { &mut model.mdl } else { &mut model.phy };
        *file = dice.mutate(file, 0..file.len());
        let prop = forge::Prop { angles: [10.0, 20.0, 30.0], ..forge::Prop::at("a.mdl", [0.0; 3]) };
        let map = load(&Bsp::new(&[FLOOR]).prop(prop).pack_model("a", &model));
        assert_eq!(
            map.level.missing_models.len() + usize::from(map.level.features.moving.len() == 1),
            map.warnings.len()
        );
    }
    for original in read_all(files_in("vpk", "vpk")).iter().cycle().take(1000) {
        count(
            vpk::read(&*dice.mutate(original, 0..original.len().min(15_000)), &["txt"]).map(drop),
        );
    }
    assert!((1000..6000).contains(&refused), "{refused} were refused");
}

//! Random edits keep what the game needs of a mesh.

use std::collections::{BTreeMap, BTreeSet};

use linkwalk::unstable::edit::{Editor, MeshEdit, Slot};
use linkwalk::unstable::formats::nav::{
    self, Encounter, HidingSpot, NavArea, NavFile, NavLadder, Visible,
};
use linkwalk::unstable::{AreaFlags, AreaId, Direction, LadderId, Vec3};

use crate::mutate::Dice;
use crate::support::{files, shared};

type Sights = BTreeMap<u32, Vec<u32>>;

/// For each area, the sorted ids of those that it sees.
fn sights(mesh: &NavFile) -> Sights {
    let sight = mesh.sight();
    let seen = |area: &NavArea| {
        let mut ids: Vec<u32> = sight.from(area).iter().map(|entry| entry.id).collect();
        ids.sort_unstable();
        (area.id, ids)
    };
    mesh.areas.iter().map(seen).collect()
}

fn random_edit(editor: &Editor, dice: &mut Dice) -> MeshEdit {
    let mesh = editor.nav();
    // Half of the edits go to the newest areas, so that they pile up on each other.
    let among = [mesh.areas.len(), mesh.areas.len().min(4)][dice.below(2)];
    let picked = &mesh.areas[mesh.areas.len() - 1 - dice.below(among)];
    let (area, other) = (AreaId(picked.id), AreaId(mesh.areas[dice.below(mesh.areas.len())].id));
    let ladder =
        LadderId(mesh.ladders.get(dice.below(mesh.ladders.len().max(1))).map_or(1, |l| l.id));
    let corners = editor.shape(area).unwrap().corners();
    let shift = Vec3::new(dice.between(-30.0, 30.0), dice.between(-30.0, 30.0), 0.0);
    let axis = dice.below(2);
    match dice.below(14) {
        0 => MeshEdit::Cut { from: area, to: AreaId(picked.links.concat().pop().unwrap_or(0)) },
        1 => MeshEdit::Connect { from: area, to: other, side: Direction::ALL[dice.below(4)] },
        2 => MeshEdit::Mark { area, flags: AreaFlags::CROUCH },
        3 | 4 => MeshEdit::Delete(area),
        5 => MeshEdit::Add {
            corners: corners.map(|corner| corner + shift),
            flags: AreaFlags::empty(),
        },
        6 => MeshEdit::Reshape { area, corners: corners.map(|corner| corner + shift) },
        7 => MeshEdit::FlipLadder(ladder),
        8 => MeshEdit::Attach { ladder, slot: Slot::ALL[dice.below(5)], area: Some(area) },
        9 => MeshEdit::Bar { area, ladder },
        _ => MeshEdit::Split { area, axis, at: dice.between(corners[0][axis], corners[2][axis]) },
    }
}

fn assert_no_id_dangles(mesh: &NavFile) {
    let areas: BTreeMap<u32, &NavArea> = mesh.areas.iter().map(|area| (area.id, area)).collect();
    let spots: Vec<u32> =
        mesh.areas.iter().flat_map(|a| a.hiding_spots.iter()).map(|s| s.id).collect();
    let known_spots = BTreeSet::from_iter(spots.iter().copied());
    assert!(
        areas.len() == mesh.areas.len() && known_spots.len() == spots.len(),
        "an id is used twice"
    );
    for area in &mesh.areas {
        assert!(area.links.concat().iter().all(|id| areas.contains_key(id) && *id != area.id));
        let mut ladders = area.ladders_up.iter().chain(&area.ladders_down);
        assert!(ladders.all(|&id| mesh.ladders.iter().any(|ladder| ladder.id == id)));
        let mut listed: Vec<u32> = area.visible.iter().map(|entry| entry.id).collect();
        listed.sort_unstable();
        assert!(
            listed.is_sorted_by(|a, b| a < b) && listed.iter().all(|id| areas.contains_key(id))
        );
        let source = area.inherits_from;
        assert!(source == 0 || (source != area.id && areas[&source].inherits_from == 0));
        for path in area.encounters.iter() {
            assert!(areas.contains_key(&path.from) && area.links.concat().contains(&path.to));
            assert!(path.spots.iter().all(|(spot, _)| known_spots.contains(spot)));
        }
    }
    let mut slots = mesh.ladders.iter().flat_map(|ladder| Slot::ALL.map(|slot| slot.of(ladder)));
    assert!(slots.all(|id| id == 0 || areas.contains_key(&id)));
}

/// Makes some random edits, and checks the file that comes of them.
fn check_random_edits(original: &NavFile, seed: u64, count: usize) {
    let (mut editor, mut dice) = (Editor::new(original.clone()), Dice(seed));
    let mut origins: BTreeMap<u32, u32> = original.areas.iter().map(|a| (a.id, a.id)).collect();
    let (mut lost_spots, mut has_grown) = (0, false);
    for _ in 0..count {
        let (edit, next) = (random_edit(&editor, &mut dice), editor.next_id().0);
        let before = editor.nav().clone();
        if editor.apply(&edit).is_err() {
            assert!(*editor.nav() == before, "{edit:?} failed and changed the mesh");
            continue;
        }
        match edit {
            MeshEdit::Split { area, .. } => {
                assert_split_keeps_links(&before, editor.nav(), area.0, next);
                let origin = origins.remove(&area.0);
                origins.extend(origin.into_iter().flat_map(|id| [(next, id), (next + 1, id)]));
            }
            MeshEdit::Delete(area) => {
                origins.remove(&area.0);
                lost_spots +=
                    before.areas.iter().find(|a| a.id == area.0).unwrap().hiding_spots.len();
            }
            MeshEdit::Add { .. } | MeshEdit::Reshape { .. } => has_grown = true,
            _ => {}
        }
    }
    let mesh = nav::read(&nav::write(&editor.finish())).unwrap();
    assert_no_id_dangles(&mesh);
    let spots =
        |mesh: &NavFile| mesh.areas.iter().map(|area| area.hiding_spots.len()).sum::<usize>();
    assert_eq!(spots(&mesh) + lost_spots, spots(original));
    assert!(
        mesh.bsp_size == original.bsp_size && (has_grown || mesh.analysed == original.analysed)
    );

    let (before, after) = (sights(original), sights(&mesh));
    let mut heirs: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    origins.iter().for_each(|(&id, &origin)| heirs.entry(origin).or_default().push(id));
    let sees = |from: &u32, to: &u32| after[from].binary_search(to).is_ok();
    for (id, seen) in &after {
        assert!(sees(id, id), "seed {seed}: {id} does not see itself");
        assert!(
            seen.iter().all(|other| sees(other, id)),
            "seed {seed}: sight of {id} is not mutual"
        );
        let once_seen = origins.get(id).into_iter().flat_map(|origin| &before[origin]);
        let owed: Vec<&u32> = once_seen.filter_map(|other| heirs.get(other)).flatten().collect();
        assert!(
            owed.iter().all(|other| sees(id, other)),
            "seed {seed}: {id} lost sight of an area"
        );
        assert!(has_grown || owed.len() == seen.len(), "seed {seed}: {id} sees more than it did");
    }
}

/// Every link and every use of a ladder lives on in one half or the other.
fn assert_split_keeps_links(before: &NavFile, after: &NavFile, whole: u32, first_half: u32) {
    let facts = |mesh: &NavFile| {
        let name = |id: u32| if id >= first_half { whole } else { id };
        let mut facts = BTreeSet::new();
        for area in &mesh.areas {
            for (side, list) in area.links.iter().enumerate() {
                let others = list.iter().map(|&to| name(to)).filter(|&to| to != name(area.id));
                facts.extend(others.map(|to| (name(area.id), side, to)));
            }
            facts.extend(area.ladders_up.iter().map(|&ladder| (name(area.id), 4, ladder)));
            facts.extend(area.ladders_down.iter().map(|&ladder| (name(area.id), 5, ladder)));
        }
        for ladder in &mesh.ladders {
            facts.extend(
                Slot::ALL.map(|slot| (name(slot.of(ladder)), 6 + slot as usize, ladder.id)),
            );
        }
        facts
    };
    assert!(facts(before) == facts(after), "the split of {whole} changed a link");
}

/// A row of areas, each of which sees the three on either side. Every second one inherits.
fn row(length: u32) -> NavFile {
    let sees = |a: u32, b: u32| a.abs_diff(b) <= 3;
    let area = |id: u32| {
        let source = if id.is_multiple_of(2) { id - 1 } else { 0 };
        let differs = |other: &u32| sees(id, *other) != (source != 0 && sees(source, *other));
        let entry = |other| Visible { id: other, value: if sees(id, other) { 2 } else { 0 } };
        let north_west = Vec3::new(id as f32 * 100.0, 0.0, 0.0);
        let (west, east) = (
            Vec::from_iter((id > 1).then(|| id - 1)),
            Vec::from_iter((id < length).then_some(id + 1)),
        );
        let path =
            |(&from, &to)| Encounter { from, from_side: 3, to, to_side: 1, spots: vec![(to, 9)] };
        NavArea {
            id,
            north_west,
            south_east: north_west + Vec3::new(100.0, 80.0, 0.0),
            encounters: west.iter().zip(&east).map(path).collect(),
            // Every third way back is missing.
            links: [vec![], east, vec![], if id.is_multiple_of(3) { vec![] } else { west }],
            ladders_up: Vec::from_iter((id == length).then_some(1)),
            hiding_spots: [HidingSpot { id, position: north_west + 12.5, flags: 1 }]
                .into_iter()
                .collect(),
            visible: (1..=length).filter(differs).map(entry).collect(),
            inherits_from: source,
            ..NavArea::default()
        }
    };
    let ladder = NavLadder { id: 1, bottom_area: length, top_forward: 1, ..NavLadder::default() };
    NavFile { areas: (1..=length).map(area).collect(), ladders: vec![ladder], ..NavFile::default() }
}

#[test]
fn random_edits_keep_every_invariant() {
    (0..400).for_each(|seed| check_random_edits(&row(24), seed, 1 + seed as usize % 20));
}

#[test]
fn an_edit_leaves_the_areas_that_it_does_not_concern_as_they_were() {
    let mesh = row(24);
    let split = MeshEdit::Split { area: AreaId(1), axis: 0, at: 150.0 };
    let edited = linkwalk::unstable::edit::apply(&mesh, &[split]).unwrap();
    assert!(edited.areas[5..23] == mesh.areas[6..] && edited.analysed);
    assert_eq!([edited.areas[23].id, edited.areas[24].id], [25, 26]);
}

#[test]
#[ignore = "needs the corpus"]
fn random_edits_keep_every_invariant_of_the_games_own_meshes() {
    let meshes = files(shared("corpus/ntre"), ".nav");
    assert_eq!(meshes.len(), 22);
    for (seed, path) in (0..).zip(meshes) {
        let mesh = nav::read(&std::fs::read(path).unwrap()).unwrap();
        check_random_edits(&mesh, seed, 4);
        check_random_edits(&mesh, 100 + seed, 60);
    }
}

//! Pairs, one to one, the areas and ladders that have the same shape in two meshes.

use std::collections::{HashMap, VecDeque};

use crate::geometry::Vec3;
use crate::mesh::{Area, AreaIndex, Direction, Ladder, LadderIndex, Mesh};

/// Coordinates are compared in steps of this many to a unit.
const STEPS_A_UNIT: f32 = 64.0;

/// For each thing of the old mesh its twin in the new, and the other way round.
pub type Twins<I> = (Vec<Option<I>>, Vec<Option<I>>);

/// What a thing is known by.
struct Marks<I> {
    index: I,
    shape: Vec<[i32; 3]>,
    /// Tells apart things that lie exactly on top of each other, as some do in real meshes.
    setting: Vec<[i32; 3]>,
}

pub fn of_areas(old: &Mesh, new: &Mesh) -> Twins<AreaIndex> {
    let marks = |mesh: &Mesh, area: &Area| {
        let neighbours = Direction::ALL.iter().flat_map(|&direction| area.neighbours(direction));
        let mut setting: Vec<_> = neighbours.map(|&other| steps(mesh[other].centre())).collect();
        setting.sort_unstable();
        setting.push([area.flags.bits().cast_signed(), 0, 0]);
        Marks { index: area.index, shape: area.corners().map(steps).to_vec(), setting }
    };
    pair([old, new].map(|mesh| mesh.areas().iter().map(|area| marks(mesh, area)).collect()))
}

pub fn of_ladders(old: &Mesh, new: &Mesh) -> Twins<LadderIndex> {
    let marks = |mesh: &Mesh, ladder: &Ladder| {
        let areas = ladder.top_areas().chain(ladder.bottom_area).map(|area| mesh[area].centre());
        let setting = areas.chain([ladder.facing.vector()]).map(steps).collect();
        Marks { index: ladder.index, shape: vec![steps(ladder.top), steps(ladder.bottom)], setting }
    };
    pair([old, new].map(|mesh| mesh.ladders().iter().map(|ladder| marks(mesh, ladder)).collect()))
}

fn steps(point: Vec3) -> [i32; 3] {
    (point * STEPS_A_UNIT).round().as_ivec3().to_array()
}

/// Pairs first by shape and setting, then what is left by shape alone.
fn pair<I: Copy>([old, new]: [Vec<Marks<I>>; 2]) -> Twins<I> {
    let (mut of_old, mut of_new) = (vec![None; old.len()], vec![None; new.len()]);
    for heeds_setting in [true, false] {
        let mut free: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, marks) in new.iter().enumerate().filter(|&(index, _)| of_new[index].is_none()) {
            let key = (&marks.shape, heeds_setting.then_some(&marks.setting));
            free.entry(key).or_default().push_back(index);
        }
        for (marks, twin) in old.iter().zip(&mut of_old).filter(|(_, twin)| twin.is_none()) {
            let key = (&marks.shape, heeds_setting.then_some(&marks.setting));
            if let Some(index) = free.get_mut(&key).and_then(VecDeque::pop_front) {
                (*twin, of_new[index]) = (Some(new[index].index), Some(marks.index));
            }
        }
    }
    (of_old, of_new)
}

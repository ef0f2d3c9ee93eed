//! Where bots start and go on a map.

use std::collections::BTreeMap;

use crate::geometry::{Flat, Vec3};
use crate::load::{Landmark, Map};
use crate::mesh::regions::floor_size;
use crate::mesh::{Area, AreaIndex, Mesh};
use crate::random::Random;

/// The game's planner seeks a goal's area within this, in units.
const LANDMARK_REACH: f32 = 200.0;
/// An area further over a landmark than this, in units, is on the next storey.
const LANDMARK_HEADROOM: f32 = 36.0;
/// A team's spawns crowd together, so a few of each entity class, far apart, stand for the rest.
const MOST_OF_A_CLASS: usize = 6;
const SEEDED_SOURCES: usize = 24;
const SEEDED_TARGETS: usize = 48;
/// The steps in which a share of the floor is drawn.
const DRAW_STEPS: usize = 1 << 30;

/// Routes from one area.
pub struct Journey {
    pub from: AreaIndex,
    pub to: Vec<AreaIndex>,
}

pub struct Journeys {
    pub spawns: Vec<AreaIndex>,
    /// From spawns to objectives or, with none, to the other spawns. Empty if the map has neither.
    pub outward: Vec<Journey>,
    /// From objectives back to spawns.
    pub homeward: Vec<Journey>,
    /// Between areas drawn from the seed, each as often as its size warrants.
    pub seeded: Vec<Journey>,
}

impl Journeys {
    pub fn new(map: &Map, seed: u64) -> Self {
        let teams = by_class(&map.mesh, &map.level.features.spawns);
        let objectives = by_class(&map.mesh, &map.level.features.objectives).concat();
        let spawns = teams.concat();
        let journeys = |sources: &[AreaIndex], targets: &[AreaIndex]| {
            let others = |from| targets.iter().copied().filter(|&to| to != from).collect();
            let all = sources.iter().map(|&from| Journey { from, to: others(from) });
            all.filter(|journey| !journey.to.is_empty()).collect::<Vec<_>>()
        };
        let to_other_teams = |(index, team): (usize, &Vec<AreaIndex>)| {
            journeys(team, &[&teams[..index], &teams[index + 1..]].concat().concat())
        };
        let outward = match (objectives.is_empty(), teams.len()) {
            (false, _) => journeys(&spawns, &objectives),
            (true, 1) => journeys(&spawns, &spawns),
            (true, _) => teams.iter().enumerate().flat_map(to_other_teams).collect(),
        };
        let homeward = journeys(&objectives, &spawns);
        Self { spawns, outward, homeward, seeded: seeded(&map.mesh, seed) }
    }
}

fn by_class(mesh: &Mesh, landmarks: &[Landmark]) -> Vec<Vec<AreaIndex>> {
    let mut classes: BTreeMap<&str, Vec<AreaIndex>> = BTreeMap::new();
    for landmark in landmarks {
        if let Some(area) = area_of(mesh, landmark.position) {
            classes.entry(&landmark.class).or_default().push(area);
        }
    }
    classes.values().map(|areas| far_apart(mesh, areas)).collect()
}

fn area_of(mesh: &Mesh, point: Vec3) -> Option<AreaIndex> {
    let distance = |area: &Area| area.nearest(point).distance(point);
    (mesh.areas_near(point, LANDMARK_REACH))
        .filter(|area| area.height_at(point) <= point.raised(LANDMARK_HEADROOM).z)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.index.cmp(&b.index)))
        .map(|area| area.index)
}

fn far_apart(mesh: &Mesh, areas: &[AreaIndex]) -> Vec<AreaIndex> {
    let mut chosen: Vec<AreaIndex> = Vec::new();
    while chosen.len() < MOST_OF_A_CLASS {
        let room = |area: AreaIndex| {
            let distances =
                chosen.iter().map(|&other| mesh[other].centre().distance(mesh[area].centre()));
            distances.fold(f32::MAX, f32::min)
        };
        let others = areas.iter().copied().filter(|area| !chosen.contains(area));
        let Some(furthest) = others.max_by(|&a, &b| room(a).total_cmp(&room(b))) else { break };
        chosen.push(furthest);
    }
    chosen
}

fn seeded(mesh: &Mesh, seed: u64) -> Vec<Journey> {
    let add = |total: &mut f64, area: &Area| {
        *total += floor_size(area).max(1.0);
        Some(*total)
    };
    let floor: Vec<f64> = mesh.areas().iter().scan(0.0, add).collect();
    let Some(&whole) = floor.last() else { return Vec::new() };
    let mut random = Random::new(&[seed]);
    let mut draw = || {
        let share = random.below(DRAW_STEPS) as f64 / DRAW_STEPS as f64;
        let place = floor.partition_point(|&so_far| so_far <= share * whole);
        mesh.areas()[place.min(floor.len() - 1)].index
    };
    let mut journey =
        |_| Journey { from: draw(), to: (0..SEEDED_TARGETS).map(|_| draw()).collect() };
    (0..SEEDED_SOURCES).map(&mut journey).collect()
}

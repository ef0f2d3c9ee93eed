//! Spawns and objectives that are off the mesh, or that no plan joins.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::Goal;
use super::plans::Plans;
use super::traps::Anchors;
use super::{Facts, Fault, Severity, Subject, Survey};
use crate::bot::{AreaFinder, Probes};
use crate::geometry::{Bounds, Vec3};
use crate::load::{Effect, Landmark, Team};
use crate::mesh::regions::{AreaSet, by_position};
use crate::mesh::{AreaIndex, GOAL_REACH, SENSED_BESIDE};
use crate::movement::{Class, Stance};

/// Spawns of one class this near the first of them, in units, are one fault.
const SAME_ROOM: f32 = 512.0;

/// A spawn or an objective that is on the mesh.
struct Placed<'a> {
    landmark: &'a Landmark,
    area: AreaIndex,
}

/// The spawns and objectives of a map, put on its mesh.
pub(super) struct Landmarks<'a> {
    spawns: Vec<Placed<'a>>,
    juggernaut_starts: Vec<Placed<'a>>,
    objectives: Vec<Placed<'a>>,
    stray_spawns: Vec<&'a Landmark>,
    stray_objectives: Vec<&'a Landmark>,
}

/// Somewhere that bots must be able to plan for. Any one of its places will do.
struct Target<'a> {
    goal: Goal,
    places: Vec<&'a Placed<'a>>,
    /// The team that holds it, and so need not go there.
    team: Option<Team>,
}

impl<'a> Landmarks<'a> {
    pub fn new(survey: &Survey<'a>) -> Self {
        let (features, tracer) = (&survey.terrain.map.level.features, survey.tracer());
        let probes = Probes::new(survey.terrain, &tracer, Class::Assault);
        let locator = AreaFinder::new(&probes, Some(&survey.planner));
        let start = |spawn: &Landmark| start_area(survey, &locator, spawn.position);
        let goal = |objective: &Landmark| goal_area(survey, &locator, objective.position);
        let (spawns, stray_spawns) = place(features.spawns_in_use(), start);
        let (objectives, stray_objectives) = place(features.objectives.iter(), goal);
        let (juggernaut_starts, _) = place(features.juggernaut_starts.iter(), goal);
        Self { spawns, juggernaut_starts, objectives, stray_spawns, stray_objectives }
    }

    pub fn anchors(&self) -> Anchors {
        let areas = |placed: &[Placed]| placed.iter().map(|placed| placed.area).collect();
        Anchors { spawns: areas(&self.spawns), objectives: areas(&self.objectives) }
    }

    pub fn off_mesh(&self) -> Vec<Fault> {
        let mut rooms: Vec<Vec<&Landmark>> = Vec::new();
        for &spawn in &self.stray_spawns {
            let is_with = |room: &&mut Vec<&Landmark>| {
                room[0].class == spawn.class
                    && room[0].position.distance(spawn.position) <= SAME_ROOM
            };
            match rooms.iter_mut().find(is_with) {
                Some(room) => room.push(spawn),
                None => rooms.push(vec![spawn]),
            }
        }
        let of_room = |room: &Vec<&Landmark>| {
            let fault = at(Facts::SpawnOffMesh { count: room.len() }, room[0]);
            fault.over_points(room.iter().map(|spawn| spawn.position))
        };
        let objectives =
            self.stray_objectives.iter().map(|&stray| at(Facts::ObjectiveOffMesh, stray));
        rooms.iter().map(of_room).chain(objectives).collect()
    }

    /// A fault for each objective and each team that some class cannot plan for from some start.
    pub fn unreachable(&self, plans: &[Plans]) -> Vec<Fault> {
        let reaches: Vec<Reaches> = plans.iter().map(|plans| self.reaches(plans)).collect();
        self.targets(plans).iter().flat_map(|target| self.faults_of(target, &reaches)).collect()
    }

    fn reaches(&'a self, plans: &'a Plans) -> Reaches<'a> {
        let starts =
            if plans.class == Class::Juggernaut { &self.juggernaut_starts } else { &self.spawns };
        let mut by_region = BTreeMap::new();
        for area in starts.iter().map(|start| start.area) {
            by_region.entry(plans.regions.of(area)).or_insert_with(|| plans.network.reach([area]));
        }
        Reaches { plans, starts, by_region }
    }

    fn targets(&'a self, plans: &[Plans]) -> Vec<Target<'a>> {
        let objective = |placed| Target { goal: Goal::Objective, places: vec![placed], team: None };
        let mut targets: Vec<Target> = self.objectives.iter().map(objective).collect();
        let mut teams: BTreeMap<Team, Vec<&Placed>> = BTreeMap::new();
        for spawn in &self.spawns {
            if let Some(team) = spawn.landmark.team {
                teams.entry(team).or_default().push(spawn);
            }
        }
        if teams.len() > 1 {
            let of_team =
                |(team, places)| Target { goal: Goal::OtherTeam, places, team: Some(team) };
            targets.extend(teams.into_iter().map(of_team));
        } else if targets.is_empty()
            && let Some(plans) = plans.first()
        {
            // With no teams, the spawns of the region that has most stand for everyone.
            let mut regions: BTreeMap<usize, Vec<&Placed>> = BTreeMap::new();
            for spawn in &self.spawns {
                regions.entry(plans.regions.of(spawn.area)).or_default().push(spawn);
            }
            let first = |places: &Vec<&Placed>| places[0].landmark.position;
            let most = regions
                .into_values()
                .max_by(|a, b| a.len().cmp(&b.len()).then(by_position(first(b), first(a))));
            targets.extend(most.map(|places| Target {
                goal: Goal::OtherSpawns,
                places,
                team: None,
            }));
        }
        targets
    }

    /// Teams that can meet on the way can play, so a spawn room that they cannot enter is a separate
    /// fault, and only a warning. On a map with no teams it is no fault.
    fn faults_of(&self, target: &Target, reaches: &[Reaches]) -> Vec<Fault> {
        let goals: Vec<AreaIndex> = target.places.iter().map(|place| place.area).collect();
        // The starts that have no plan, by whether their bots can meet the target's on the way.
        let (mut apart, mut meeting) = (Vec::new(), Vec::new());
        let mut starts = 0;
        for reaches in reaches {
            let is_bound_there = |start: &&Placed| {
                let is_enemy = start.landmark.team.is_some() && start.landmark.team != target.team;
                target.team.is_none() || is_enemy || reaches.plans.class == Class::Juggernaut
            };
            let bound: Vec<&Placed> = reaches.starts.iter().filter(is_bound_there).collect();
            starts = starts.max(bound.len());
            let mut met_from = None;
            for start in bound.into_iter().filter(|start| !reaches.leads(start, &goals)) {
                let can_meet = target.goal != Goal::Objective
                    && met_from
                        .get_or_insert_with(|| reaches.plans.meeting(&goals))
                        .has(start.area);
                let failures = if can_meet { &mut meeting } else { &mut apart };
                failures.push((start.landmark.position, reaches.plans.class));
            }
        }
        let from_spawns = reaches.iter().filter(|r| r.plans.class != Class::Juggernaut).count();
        let is_total = most_classes_at_one_spawn(&apart) >= from_spawns;
        let severity = if is_total { Severity::Error } else { Severity::Warning };
        let landmark = target.places[0].landmark;
        let of_meeting = (target.goal == Goal::OtherTeam)
            .then(|| unreachable(Goal::OtherTeamsSpawns, landmark, &meeting, starts))
            .flatten()
            .map(|fault| fault.graded(Severity::Warning));
        let of_apart =
            unreachable(target.goal, landmark, &apart, starts).map(|f| f.graded(severity));
        of_apart.into_iter().chain(of_meeting).collect()
    }
}

/// What one class can plan for from each of its starts.
struct Reaches<'a> {
    plans: &'a Plans<'a>,
    starts: &'a [Placed<'a>],
    by_region: BTreeMap<usize, AreaSet>,
}

impl Reaches<'_> {
    fn leads(&self, start: &Placed, goals: &[AreaIndex]) -> bool {
        let reach = self.by_region.get(&self.plans.regions.of(start.area));
        reach.is_some_and(|reach| goals.iter().any(|&goal| reach.has(goal)))
    }
}

/// Spawns that stand on one spot count as one. The Juggernaut has starts of his own, and is left out.
fn most_classes_at_one_spawn(failures: &[(Vec3, Class)]) -> usize {
    let mut classes: BTreeMap<_, BTreeSet<Class>> = BTreeMap::new();
    for &(start, class) in failures.iter().filter(|&&(_, class)| class != Class::Juggernaut) {
        classes.entry(start.to_array().map(f32::to_bits)).or_default().insert(class);
    }
    classes.values().map(BTreeSet::len).max().unwrap_or(0)
}

fn unreachable(
    goal: Goal,
    landmark: &Landmark,
    failures: &[(Vec3, Class)],
    starts: usize,
) -> Option<Fault> {
    let (mut points, mut classes): (Vec<Vec3>, Vec<Class>) = failures.iter().copied().unzip();
    points.sort_by(|&a, &b| by_position(a, b));
    points.dedup();
    classes.dedup();
    let (failing, example) = (points.len().min(starts), *points.first()?);
    let fault = at(Facts::Unreachable { goal, failing, starts, example }, landmark);
    Some(fault.over_points(points).affecting(classes))
}

fn at(facts: Facts, landmark: &Landmark) -> Fault {
    Fault::new(facts, Subject::Solid(landmark.class.clone()), landmark.position)
}

/// Those that are on the mesh, and those that are not.
fn place<'a>(
    landmarks: impl Iterator<Item = &'a Landmark>,
    area_of: impl Fn(&Landmark) -> Option<AreaIndex>,
) -> (Vec<Placed<'a>>, Vec<&'a Landmark>) {
    let (mut placed, mut stray) = (Vec::new(), Vec::new());
    for landmark in landmarks {
        match area_of(landmark) {
            Some(area) => placed.push(Placed { landmark, area }),
            None => stray.push(landmark),
        }
    }
    (placed, stray)
}

/// A bot from a spawn falls to the floor, and goes on from wherever a teleport on the way puts it.
fn start_area(survey: &Survey, locator: &AreaFinder, spawn: Vec3) -> Option<AreaIndex> {
    let (level, hull) = (&survey.terrain.map.level, Class::Assault.hull(Stance::Standing));
    let landing = level.landing(spawn);
    let fall = hull.at(spawn).union(hull.at(landing));
    let teleported = level.features.hazards.iter().find_map(|hazard| match hazard.effect {
        Effect::Teleport(teleport) if hazard.volume.touches(fall) => {
            Some(level.landing(teleport.destination(landing)))
        }
        _ => None,
    });
    let feet = teleported.unwrap_or(landing);
    let on_a_missing_model = || {
        let may_be = survey.may_lack_a_model(Bounds::between(spawn, landing));
        survey.mesh.area_within(spawn, GOAL_REACH).filter(|_| may_be)
    };
    (locator.area_at(feet).or_else(|| survey.mesh.area_within(feet, SENSED_BESIDE)))
        .or_else(on_a_missing_model)
}

/// The planner's own choice or, where it makes none, the nearest area.
fn goal_area(survey: &Survey, locator: &AreaFinder, objective: Vec3) -> Option<AreaIndex> {
    let at =
        |point| locator.goal_area(point).or_else(|| survey.mesh.area_within(point, GOAL_REACH));
    at(objective).or_else(|| at(survey.terrain.map.level.landing(objective)))
}

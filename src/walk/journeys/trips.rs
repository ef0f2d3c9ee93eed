//! The trips between a map's spawns and objectives, dealt in turn so that each gets its share.

use std::collections::BTreeMap;

use super::{Purpose, standing_spot};
use crate::bot::SOLID;
use crate::geometry::{Flat, Vec3};
use crate::load::Map;
use crate::mesh::regions::by_position;
use crate::movement::Class;
use crate::world::{Hull, Tracer};

// Distances, in units.
/// An entity may hang this far over its floor.
const DEEPEST_LANDING: f32 = 1024.0;
/// A bot has reached an objective when it is this near it.
const OBJECTIVE_REACH: f32 = 100.0;
/// A shorter trip would be over before it began.
const SHORTEST_TRIP: f32 = 48.0;

/// The trips of one class.
pub(super) struct Trips {
    /// Where each team's bots land, with the teams taking turns.
    starts: Vec<Start>,
    /// By team.
    spawns: Vec<Vec<Vec3>>,
    objectives: Vec<Vec3>,
    /// Where the class stands at each objective that has room for it.
    objective_starts: Vec<Vec3>,
}

#[derive(Clone, Copy)]
struct Start {
    feet: Vec3,
    team: usize,
    /// Among its team's spawns.
    index: usize,
}

impl Trips {
    pub fn new(map: &Map, tracer: &Tracer, class: Class) -> Self {
        let features = &map.level.features;
        let land = |position: Vec3| standing_spot(tracer, class, map.level.landing(position));
        let mut teams: BTreeMap<_, Vec<Vec3>> = BTreeMap::new();
        for spawn in features.spawns_in_use() {
            if let Some(feet) = land(spawn.position) {
                teams.entry(spawn.team).or_default().push(feet);
            }
        }
        let mut spawns: Vec<Vec<Vec3>> = teams.into_values().collect();
        spawns.iter_mut().for_each(|team| team.sort_by(|&a, &b| by_position(a, b)));
        let mut objectives: Vec<Vec3> = features
            .objectives
            .iter()
            .map(|objective| goal_for(map, tracer, objective.position))
            .collect();
        objectives.sort_by(|&a, &b| by_position(a, b));

        // The Juggernaut sets off from where his suit lies, as a team of his own.
        let suits = features.juggernaut_starts.iter().filter(|_| class == Class::Juggernaut);
        let mut suits: Vec<Vec3> = suits.filter_map(|suit| land(suit.position)).collect();
        suits.sort_by(|&a, &b| by_position(a, b));
        let first_team = if suits.is_empty() { 0 } else { spawns.len() };
        spawns.extend((!suits.is_empty()).then_some(suits));
        let of_team = |team: usize| {
            spawns[team].iter().enumerate().map(move |(index, &feet)| Start { feet, team, index })
        };
        let mut starts: Vec<Start> = (first_team..spawns.len()).flat_map(of_team).collect();
        starts.sort_by_key(|start| start.index);

        let objective_starts = objectives.iter().filter_map(|&objective| land(objective)).collect();
        Self { starts, spawns, objectives, objective_starts }
    }

    /// The ends of the trip whose turn it is, if the map has any for the purpose.
    ///
    /// Every start has one turn before any has a second, and goes to its next goal each time.
    pub fn deal(&self, purpose: Purpose, turn: usize) -> Option<[Vec3; 2]> {
        let start = *self.starts.get(turn % self.starts.len().max(1))?;
        let round = turn / self.starts.len() + start.index;
        let next = |goals: &mut dyn Iterator<Item = Vec3>| {
            let goals: Vec<Vec3> =
                goals.filter(|goal| goal.distance(start.feet) >= SHORTEST_TRIP).collect();
            goals.get(round % goals.len().max(1)).copied()
        };
        let objectives = self.objectives.iter().copied();
        let goal = match purpose {
            Purpose::ToObjective => next(&mut { objectives }),
            Purpose::ToEnemy => next(&mut self.rivals(start).flatten().copied()),
            Purpose::Fastest => {
                let one_of =
                    |team: &Vec<Vec3>| team[(round + 1 + turn / self.starts.len()) % team.len()];
                let is_alone = self.spawns.len() == 1;
                let rivals = self.rivals(start).filter(|_| !is_alone).map(one_of);
                next(&mut objectives.chain(rivals))
                    .or_else(|| next(&mut self.rivals(start).flatten().copied()))
            }
            Purpose::FromObjective => {
                return Some([next(&mut self.objective_starts.iter().copied())?, start.feet]);
            }
            Purpose::Roaming => None,
        };
        Some([start.feet, goal?])
    }

    /// The other teams' spawns or, where there is only one team, its own.
    fn rivals(&self, start: Start) -> impl Iterator<Item = &Vec<Vec3>> {
        let is_rival = move |&(team, _): &(usize, _)| team != start.team || self.spawns.len() == 1;
        self.spawns.iter().enumerate().filter(is_rival).map(|(_, spawns)| spawns)
    }

    /// The purpose that is wanted if the map has trips for it, and else the one most like it.
    pub fn nearest_purpose(&self, wanted: Purpose) -> Purpose {
        let is_served = |&purpose: &Purpose| {
            (0..self.starts.len()).any(|turn| self.deal(purpose, turn).is_some())
        };
        let choices = [wanted, Purpose::ToEnemy, Purpose::ToObjective];
        let found = choices.into_iter().filter(|_| wanted != Purpose::Roaming).find(is_served);
        found.unwrap_or(Purpose::Roaming)
    }
}

/// A route ends much nearer its goal than a bot needs to be to an objective. So the goal is the floor
/// under the objective or, for one on a table or a shelf, the nearest point of the mesh within reach.
fn goal_for(map: &Map, tracer: &Tracer, objective: Vec3) -> Vec3 {
    let top = objective.raised(1.0);
    let ray = tracer.sweep(Hull::RAY, top, top.raised(-DEEPEST_LANDING), SOLID);
    let floor = if ray.landed() { ray.end } else { objective };
    let area = map.mesh.area_within(floor, OBJECTIVE_REACH);
    area.map_or(floor, |area| map.mesh[area].nearest(floor))
}

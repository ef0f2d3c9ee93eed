//! What a map's entities mean for a walk, apart from being solid.

use std::ops::Index;

use crate::geometry::{Bounds, Vec3};
use crate::world::{Source, Volume};

/// The spawn that an editor puts in a new map, and that is often left behind outside the play space.
pub(super) const PLAIN_SPAWN: &str = "info_player_start";
/// Each class of spawn, with the number of its team if the class decides that.
const SPAWNS: [(&str, Option<Team>); 9] = [
    ("info_player_attacker", Some(Team::ATTACKERS)),
    ("info_player_defender", Some(Team::DEFENDERS)),
    ("info_player_deathmatch", None),
    (PLAIN_SPAWN, None),
    ("info_player_terrorist", Some(Team::ATTACKERS)),
    ("info_player_counterterrorist", Some(Team::DEFENDERS)),
    ("info_player_teamspawn", None),
    ("info_player_combine", Some(Team::ATTACKERS)),
    ("info_player_rebel", Some(Team::DEFENDERS)),
];
pub(super) const GHOST_SPAWN: &str = "neo_ghostspawnpoint";
const JUGGERNAUT_SPAWN: &str = "neo_juggernautspawnpoint";
const OBJECTIVES: [&str; 3] = [GHOST_SPAWN, "neo_ghost_retrieval_point", JUGGERNAUT_SPAWN];
const JUGGERNAUTS: [&str; 2] = [JUGGERNAUT_SPAWN, "neo_juggernaut"];

#[derive(Clone, Debug, Default)]
pub struct Features {
    /// Where the map may differ in play: each solid entity that can move, each door that is taken
    /// as open, and each hazard that acts on only some bots.
    pub moving: Vec<Bounds>,
    /// The bounds of each `func_nav_blocker` that is on at round start.
    pub nav_blockers: Vec<Bounds>,
    /// The two ends of each `func_useableladder`.
    pub useable_ladders: Vec<[Vec3; 2]>,
    /// The bounds of each brush whose material is named as a ladder's, but whose .vmt was not found.
    pub unsure_ladders: Vec<Bounds>,
    /// The triggers that act on every bot when the round starts, in the order of the file.
    pub hazards: Vec<Hazard>,
    pub spawns: Vec<Landmark>,
    pub objectives: Vec<Landmark>,
    /// Where the Juggernaut sets off. With none, the map has no Juggernaut.
    pub juggernaut_starts: Vec<Landmark>,
}

impl Features {
    /// The spawns that bots come from: an `info_player_start` counts only where there is no other kind.
    pub fn spawns_in_use(&self) -> impl Iterator<Item = &Landmark> {
        let has_others = self.spawns.iter().any(|spawn| spawn.class != PLAIN_SPAWN);
        self.spawns.iter().filter(move |spawn| !has_others || spawn.class != PLAIN_SPAWN)
    }

    pub fn has_juggernaut(&self) -> bool {
        !self.juggernaut_starts.is_empty()
    }
}

/// A team's number in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Team(pub u8);

impl Team {
    /// The first team that plays. Lower numbers stand for no team and for spectators.
    pub(super) const ATTACKERS: Self = Self(2);
    const DEFENDERS: Self = Self(3);
}

/// A place where bots start or go.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmark {
    /// The entity's class.
    pub class: String,
    pub position: Vec3,
    /// Whose spawn it is. Nothing for an objective, or for a spawn that anyone may use.
    pub team: Option<Team>,
}

impl Landmark {
    /// Its team is the one that its class implies.
    pub fn new(class: String, position: Vec3) -> Self {
        let team = SPAWNS.iter().find(|(spawn, _)| *spawn == class).and_then(|&(_, team)| team);
        Self { class, position, team }
    }
}

pub(super) fn is_spawn(class: &str) -> bool {
    SPAWNS.iter().any(|(spawn, _)| *spawn == class)
}

pub(super) fn is_objective(class: &str) -> bool {
    OBJECTIVES.contains(&class)
}

pub(super) fn is_juggernaut_start(class: &str) -> bool {
    JUGGERNAUTS.contains(&class)
}

/// A trigger that acts on a bot whose hull touches it. The planner knows nothing of it.
#[derive(Clone, Debug)]
pub struct Hazard {
    /// It prints as the `blocker` of a result.
    pub source: Source,
    pub volume: Volume,
    pub effect: Effect,
}

/// A hazard's index among those of its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HazardIndex(pub usize);

impl Index<HazardIndex> for Features {
    type Output = Hazard;

    fn index(&self, index: HazardIndex) -> &Hazard {
        &self.hazards[index.0]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Hurt(Hurt),
    Teleport(Teleport),
    /// This velocity is added to the bot's motion, in units a second. An upward one lifts it.
    Push(Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hurt {
    /// In health a second; above 0.
    pub damage: f32,
    /// With a cap, the damage doubles after each hit until it reaches this.
    pub cap: Option<f32>,
}

impl Hurt {
    /// The first hit comes at once, and the others this often, in seconds.
    pub const INTERVAL: f32 = 0.5;

    /// The health that a hit takes after so many earlier ones.
    pub fn hit(self, earlier: u32) -> f32 {
        let doubled = |cap: f32| (self.damage * libm::exp2f(earlier as f32)).min(cap);
        self.cap.filter(|_| earlier > 0).map_or(self.damage, doubled) * Self::INTERVAL
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Teleport {
    pub target: Vec3,
    pub landmark: Option<Vec3>,
}

impl Teleport {
    /// Where it puts a bot, which keeps its velocity.
    pub fn destination(self, feet: Vec3) -> Vec3 {
        self.landmark.map_or(self.target, |landmark| self.target + (feet - landmark))
    }
}

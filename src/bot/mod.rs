//! The stock bot, alone on a map and sent over one link or to a far goal. Its faults are the game's, and are kept.
//!
//! [`Bot::tick`] gives the order of things. [`Rule`] names the points where a rule may step in.

mod breakable;
mod clock;
mod errand;
mod feelers;
mod follower;
mod hazards;
mod head;
mod health;
mod hooks;
mod journey;
mod jump;
mod keys;
mod ladder;
mod ledge;
mod path;
mod physique;
mod planner;
mod probes;
mod rulebook;
mod stairs;
mod stuck;
mod terrain;
mod whereabouts;

use bitflags::bitflags;

pub use breakable::PathSweep;
pub use clock::{Clock, Deadline, Tick};
pub use errand::Crossing;
pub use follower::{Fall, NODE_TOLERANCE, Redirect};
pub use head::Priority;
pub use hooks::{Hook, Memory, Rule};
pub use journey::{Journey, RouteType};
pub use jump::{IN_LINE, NO_LEAPING, SuperJump};
pub use ladder::{
    ApproachStyle, Arrival, ClimbStyle, Descent, Exit, Going, LadderLeg, MOUNT_RANGE, Routine,
    Rungs, SQUARE_ON, StockApproach, StockStyle, WayOff, line_up_distance,
};
pub use path::{Column, DropSearch, Node, NodeKind};
pub use physique::{Beliefs, Physique};
pub use planner::{DEEPEST_DROP, Planner, Refusal};
pub use probes::{Probes, SOLID, WORLD_ONLY};
pub use rulebook::{RuleMask, Rulebook, Rules, Selection};
pub use terrain::Terrain;
pub use whereabouts::AreaFinder;

use crate::geometry::{Flat, Vec3};
use crate::mesh::{AreaFlags, AreaIndex};
use crate::movement::{Command, Player, Stance, View};
use crate::random::Random;
use breakable::Attack;
use errand::Errand;
use hazards::Hazards;
use head::Head;
use health::Health;
use jump::Jump;
use keys::Keys;
use ladder::{Approach, Climb};
use path::Path;
use rulebook::Hooks;
use stuck::StuckMonitor;
use whereabouts::Whereabouts;

/// Ticks from one think to the next.
pub const THINK_INTERVAL: u32 = 7;
/// A speed must beat the walking speed by this, in units a second, so that rounding starts no sprint.
const RUNNING_MARGIN: f32 = 0.001;
/// A slower bot, in units a second, keeps its last direction of travel.
const LEAST_TRAVEL_SPEED: f32 = 10.0;

/// How a bot stands when it sets out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub feet: Vec3,
    /// In degrees.
    pub yaw: f32,
    pub stance: Stance,
    /// It thinks at tick 0, and whenever the tick modulo [`THINK_INTERVAL`] is this.
    pub think_phase: u32,
}

impl Start {
    /// Standing if there is room for that, and otherwise ducked.
    pub fn at(probes: &Probes, feet: Vec3, yaw: f32, think_phase: u32) -> Self {
        let stance =
            if probes.fits(Stance::Standing, feet) { Stance::Standing } else { Stance::Ducked };
        Self { feet, yaw, stance, think_phase }
    }
}

/// What has the bot's attention.
enum Action<'a> {
    Travel,
    Approach(Approach<'a>),
    Climb(Climb<'a>),
    Attack(Attack),
}

/// What a bot is doing, for those who watch it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    FollowingPath,
    /// The path is complete, and it heads straight for the goal.
    SteeringAtGoal,
    ApproachingLadder,
    Climbing,
    Dismounting,
    /// The path follower got to a ladder first and runs its own, older routine.
    OlderLadderRoutine,
    AttackingBreakable,
}

bitflags! {
    /// What happened in a think, for those who watch it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Events: u16 {
        const PLANNED = 1 << 0;
        const FELL_OFF_PATH = 1 << 1;
        const FEELERS_TURNED = 1 << 2;
        const LEDGE_JUMP = 1 << 3;
        const GAP_JUMP = 1 << 4;
        const SUPER_JUMP = 1 << 5;
        const STUCK = 1 << 6;
        const TELEPORTED = 1 << 7;
        const LADDER_STALL = 1 << 8;
        const LADDER_KICK = 1 << 9;
        const BROKE_SOMETHING = 1 << 10;
    }
}

/// The bot's own reading of its speed, taken at the end of each think.
#[derive(Clone, Copy)]
struct SpeedSample {
    velocity: Vec3,
    is_running: bool,
    /// The direction of the last sample that was not nearly still.
    travel: Vec3,
    /// The same, seen from above.
    flat_travel: Vec3,
}

pub struct Bot<'a> {
    pub player: Player,
    pub probes: Probes<'a>,
    pub now: Tick,
    /// What happened in the latest think.
    pub events: Events,
    errand: Errand<'a>,
    think_phase: u32,
    next_think: Tick,
    health: Health,
    hazards: Hazards,
    action: Action<'a>,
    path: Path,
    /// How many paths it has had.
    plans: u32,
    /// At the last think in which the follower asked.
    was_airborne: bool,
    feelers_due: Deadline,
    head: Head,
    keys: Keys,
    jump: Jump,
    routine: Option<Routine>,
    /// How often the older ladder routine has been claimed or locomotion reset.
    ladder_handovers: u32,
    stuck: StuckMonitor,
    sample: SpeedSample,
    whereabouts: Whereabouts,
    hooks: Hooks<'a>,
    random: Random,
}

impl<'a> Bot<'a> {
    /// A bot at rest on the ground, with its path over a link built.
    pub fn across(
        probes: Probes<'a>,
        crossing: Crossing<'a>,
        start: Start,
        rules: Rules<'a>,
        random: Random,
    ) -> Self {
        let (errand, area) = (Errand::Crossing(crossing), crossing.from.index);
        let mut bot = Self::new(probes, errand, (start, area, Clock::OF_A_TRIAL), rules, random);
        bot.set_out_across(&crossing);
        bot
    }

    /// A bot at rest on the ground that has made its first plan, unless it is in no area.
    pub fn on_journey(
        probes: Probes<'a>,
        journey: Journey<'a>,
        (start, clock): (Start, Clock),
        rules: Rules<'a>,
        random: Random,
    ) -> Option<Self> {
        let (area, entity) = (journey.area_at(&probes, start.feet)?, journey.entity);
        let errand = Errand::Journey(journey);
        let mut bot = Self::new(probes, errand, (start, area, clock), rules, random);
        bot.player.time_position_tests(u64::from(clock.0) + u64::from(entity));
        bot.replan();
        Some(bot)
    }

    fn new(
        probes: Probes<'a>,
        errand: Errand<'a>,
        (start, area, clock): (Start, AreaIndex, Clock),
        rules: Rules<'a>,
        random: Random,
    ) -> Self {
        let mut player = Player::built(
            probes.class,
            probes.build,
            probes.beliefs.weapon_scale,
            start.feet,
            start.stance,
        );
        player.on_ground = true;
        Self {
            player,
            probes,
            now: Tick::ZERO,
            events: Events::empty(),
            errand,
            think_phase: start.think_phase,
            next_think: Tick::ZERO,
            health: Health::new(probes.build.health),
            hazards: Hazards::default(),
            plans: 0,
            was_airborne: false,
            ladder_handovers: 0,
            action: Action::Travel,
            path: Path::default(),
            feelers_due: Deadline::PAST,
            head: Head::new(View::new(0.0, start.yaw), clock),
            keys: Keys::default(),
            jump: Jump::default(),
            routine: None,
            stuck: StuckMonitor::new(start.feet),
            sample: SpeedSample {
                velocity: Vec3::ZERO,
                is_running: false,
                travel: Vec3::X,
                flat_travel: Vec3::X,
            },
            whereabouts: Whereabouts::new(area, start.feet),
            hooks: Hooks::new(rules, probes.class),
            random,
        }
    }

    /// Runs one tick. `on_think` sees the bot after it has decided and before it moves.
    pub fn tick(&mut self, on_think: impl FnOnce(&Self)) {
        self.watch_ladder();
        self.head.turn(self.player.eye(), self.now);
        let thinks = self.now == self.next_think;
        if thinks {
            self.think();
            on_think(self);
        }
        let command: Command =
            self.keys.command(self.head.view, self.probes.beliefs.run_speed, thinks);
        self.refresh_area();
        self.head.recover();
        self.jump.was_grounded = self.player.on_ground;
        self.player.tick(&command, self.probes.tracer);
        if self.player.fall_damage > 0.0 {
            self.take_fall_damage();
        }
        self.meet_hazards();
        self.now = self.now.plus(1);
    }

    fn think(&mut self) {
        if self.now != Tick::ZERO {
            self.events = Events::empty();
        }
        let since_phase = (self.now.get() + THINK_INTERVAL - self.think_phase) % THINK_INTERVAL;
        self.next_think = self.now.plus(THINK_INTERVAL - since_phase);
        self.keys.begin_think();
        self.act();
        self.consider_super_jump();
        if !self.run_ladder_routine() && !self.adopt_ladder() {
            self.player.ladder = None;
            self.steer_jump();
        }
        self.watch_for_stuck();
        self.sample_speed();
        self.crouch_by_habit();
        self.end_think();
    }

    /// An action that ends makes the bot plan again, and it travels from the next think.
    fn act(&mut self) {
        if matches!(self.action, Action::Travel) {
            self.travel();
            if let Some(action) = self.notice_ladder().or_else(|| self.notice_breakable()) {
                self.action = action;
            }
            return;
        }
        let next = match std::mem::replace(&mut self.action, Action::Travel) {
            Action::Travel => return,
            Action::Approach(approach) => approach.update(self),
            Action::Climb(mut climb) => climb.update(self).then_some(Action::Climb(climb)),
            Action::Attack(mut attack) => attack.update(self).then_some(Action::Attack(attack)),
        };
        match next {
            Some(action) => self.action = action,
            None => self.replan(),
        }
    }

    fn sample_speed(&mut self) {
        let (velocity, speed) = (self.player.velocity, self.player.velocity.length());
        self.sample = SpeedSample {
            velocity,
            is_running: speed > self.probes.beliefs.walk_speed + RUNNING_MARGIN,
            travel: if speed > LEAST_TRAVEL_SPEED { velocity / speed } else { self.sample.travel },
            flat_travel: match velocity.flat_length() {
                flat if flat > LEAST_TRAVEL_SPEED => velocity.flat() / flat,
                _ => self.sample.flat_travel,
            },
        };
    }

    /// The bot crouches where the mesh says so, never in advance, and whenever it is in the air.
    fn crouch_by_habit(&mut self) {
        let crouches = if self.player.on_ground {
            self.area_flags().contains(AreaFlags::CROUCH)
        } else {
            !self.is_on_ladder()
        };
        if crouches {
            self.crouch();
        }
    }

    /// Forgets any jump, the older ladder routine and being stuck.
    pub fn reset_locomotion(&mut self) {
        self.jump.forget();
        self.routine = None;
        self.ladder_handovers += 1;
        self.sample.flat_travel = Vec3::X;
        self.stuck.clear(self.player.feet, self.now);
    }

    /// Where it is bound.
    pub fn goal(&self) -> Vec3 {
        match &self.errand {
            Errand::Crossing(crossing) => crossing.goal,
            Errand::Journey(journey) => journey.goal,
        }
    }

    pub fn feet(&self) -> Vec3 {
        self.player.feet
    }

    pub fn view(&self) -> View {
        self.head.view
    }

    /// The area that the bot believes it is in.
    pub fn area(&self) -> AreaIndex {
        self.whereabouts.area
    }

    pub fn area_flags(&self) -> AreaFlags {
        self.probes.flags(self.area())
    }

    /// Attached to a ladder, or in the older ladder routine.
    pub fn is_on_ladder(&self) -> bool {
        self.player.ladder.is_some() || self.routine.is_some()
    }

    /// The velocity as the think before this one left it.
    pub fn sampled_velocity(&self) -> Vec3 {
        self.sample.velocity
    }

    /// The level direction of the last sample that was not nearly still.
    pub fn sampled_heading(&self) -> Vec3 {
        self.sample.flat_travel
    }

    /// How many paths it has had, this one included.
    pub fn plans(&self) -> u32 {
        self.plans
    }

    /// Finds areas as this bot does.
    pub fn area_finder(&self) -> AreaFinder<'_> {
        AreaFinder::new(&self.probes, self.journey().map(|journey| journey.planner))
    }

    pub fn nodes(&self) -> &[Node] {
        &self.path.nodes
    }

    /// The target and the nodes after it.
    pub fn nodes_ahead(&self) -> &[Node] {
        self.path.target.map_or(&[], |target| &self.path.nodes[target..])
    }

    /// The index in `nodes` of the one that it is making for, until the path is complete.
    pub fn target(&self) -> Option<usize> {
        self.path.target
    }

    /// The rules that have changed what the bot did, or would have if they had taken part.
    pub fn rules_that_acted(&self) -> RuleMask {
        self.hooks.acted()
    }

    pub fn activity(&self) -> Activity {
        match &self.action {
            Action::Approach(_) => Activity::ApproachingLadder,
            Action::Climb(climb) if climb.is_dismounting() => Activity::Dismounting,
            Action::Climb(_) => Activity::Climbing,
            Action::Attack(_) => Activity::AttackingBreakable,
            Action::Travel if self.routine.is_some() => Activity::OlderLadderRoutine,
            Action::Travel if self.path.target.is_some() => Activity::FollowingPath,
            Action::Travel => Activity::SteeringAtGoal,
        }
    }
}

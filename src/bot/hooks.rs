//! The points where a rule may step in.

use std::any::Any;
use std::cell::{Cell, OnceCell};

use super::{
    ApproachStyle, Bot, ClimbStyle, Column, Descent, DropSearch, Fall, Going, LadderLeg, Node,
    PathSweep, Physique, Probes, Redirect, Routine, Rungs, SuperJump, WayOff,
};
use crate::geometry::Vec3;
use crate::mesh::Link;
use crate::movement::{Buttons, Class};
use crate::world::{BodyId, Sweep};

/// The methods of [`Rule`] that are asked while a bot walks. Each has its method's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    DropColumn,
    SkipsTarget,
    AdvancesTarget,
    HoldsLookAhead,
    Landed,
    FellOff,
    Recheck,
    Ledge,
    SuperJump,
    KeysOfJump,
    Ducks,
    ExactDirection,
    ReplansWhenStuck,
    BreakableAhead,
    BreakableOnPath,
    CoverOnPath,
    ApproachStyle,
    ClimbStyle,
    WayOff,
    SkipsMount,
    Descent,
    AdoptsLadder,
}

impl Hook {
    pub(super) const COUNT: usize = Self::AdoptsLadder as usize + 1;
}

/// A change to the stock bot. Every method's default leaves the bot as it is.
///
/// The methods that are asked while a bot walks only look and answer, and they answer only where
/// they would change something. So a rule can watch a walk without taking part, and one that never
/// answers is known to leave that walk as it is.
#[allow(unused_variables)]
pub trait Rule: Send + Sync {
    /// The hooks that it fills. It is asked at no others.
    fn hooks(&self) -> &'static [Hook] {
        &[]
    }

    /// What is wrong with its parameters taken together.
    fn mistake(&self) -> Option<String> {
        None
    }

    /// Changes a class's sizes or beliefs. Returns whether the rule concerns that class.
    fn reshapes(&self, class: Class, physique: &mut Physique) -> bool {
        false
    }

    /// Planner: how far above an area's centre the round-start test reaches, in units.
    fn block_test_top(&self) -> Option<f32> {
        None
    }

    /// Planner: whether to refuse a link that the stock planner allows.
    fn refuses(&self, probes: &Probes, link: &Link) -> bool {
        false
    }

    /// Planner: the factor on the length of a climb as high as the jump limit.
    fn climb_cost_factor(&self) -> Option<f32> {
        None
    }

    /// Planner: a further factor on a link's cost.
    fn cost_factor(&self, probes: &Probes, link: &Link) -> f32 {
        1.0
    }

    /// Path: where to drop, when the stock search found no free column.
    fn drop_column(&self, search: &DropSearch) -> Option<Column> {
        None
    }

    /// Follower: whether to move on by one node before the target is tested.
    fn skips_target(&self, bot: &Bot) -> bool {
        false
    }

    /// Follower: the next target, given whether the stock bot has reached this one.
    fn advances_target(&self, bot: &Bot, has_reached: bool) -> Option<usize> {
        None
    }

    /// Follower: whether to keep from cutting past a node.
    fn holds_look_ahead(&self, bot: &Bot, node: &Node) -> bool {
        false
    }

    /// Follower: what to do on finding that the bot has just landed.
    fn landed(&self, bot: &Bot) -> Option<Redirect> {
        None
    }

    /// Follower: another verdict, when the stock bot takes itself to have fallen off its path.
    fn fell_off(&self, bot: &Bot, memory: &Memory) -> Option<Fall> {
        None
    }

    /// Follower: a second look at the target, when the feelers are due.
    fn recheck(&self, bot: &Bot, memory: &Memory) -> Option<Redirect> {
        None
    }

    /// Jumps: where to land without a search, when the bot may jump at a climb node.
    fn ledge(&self, bot: &Bot, memory: &Memory) -> Option<Vec3> {
        None
    }

    /// Jumps: what a Recon that is able to super jump does in place of `stock`.
    fn super_jump(&self, bot: &Bot, stock: SuperJump, memory: &Memory) -> Option<SuperJump> {
        None
    }

    /// Jumps: the keys to hold after a think that pressed jump.
    fn keys_of_jump(&self, bot: &Bot) -> Option<Buttons> {
        None
    }

    /// Steering: seconds to crouch on the way to a point.
    fn ducks(&self, bot: &Bot, toward: Vec3, memory: &Memory) -> Option<f32> {
        None
    }

    /// Steering: a level unit vector to move along, in place of the eight directions.
    fn exact_direction(&self, bot: &Bot, toward: Vec3) -> Option<Vec3> {
        None
    }

    /// Stuck: whether the Juggernaut plans again at an event at which it does not crouch.
    fn replans_when_stuck(&self) -> bool {
        false
    }

    /// Breakables: one to attack, when the `standing` sweep to the target found none.
    fn breakable_ahead(&self, bot: &Bot, target: Vec3, standing: &Sweep) -> Option<BodyId> {
        None
    }

    /// Breakables: what to attack, if anything, in place of what the monitor has `found`.
    fn breakable_on_path(
        &self,
        bot: &Bot,
        found: Option<BodyId>,
        memory: &Memory,
    ) -> Option<Option<BodyId>> {
        None
    }

    /// Breakables: one to attack, when `sweep` along the path found none.
    fn cover_on_path(&self, bot: &Bot, sweep: PathSweep) -> Option<BodyId> {
        None
    }

    /// Ladders: how to make the approach that is now beginning.
    fn approach_style(&self, bot: &Bot, leg: &LadderLeg) -> Option<Box<dyn ApproachStyle + '_>> {
        None
    }

    /// Ladders: how to make the climb that is now beginning.
    fn climb_style(&self, going: Going) -> Option<Box<dyn ClimbStyle + '_>> {
        None
    }

    /// Ladders: another way to get off at the top. Asked in each climbing think going up.
    /// `toward_exit` is a level unit vector.
    fn way_off(&self, bot: &Bot, rungs: &Rungs, toward_exit: Vec3) -> Option<Box<dyn WayOff + '_>> {
        None
    }

    /// The older ladder routine: whether a bot that is already attached goes straight on from mounting.
    fn skips_mount(&self, going: Going) -> bool {
        false
    }

    /// The older ladder routine: how to look and steer on the way down.
    fn descent(&self, bot: &Bot, rungs: &Rungs) -> Option<Descent> {
        None
    }

    /// The older ladder routine: one to start for a bot that is attached with none running.
    fn adopts_ladder(&self, bot: &Bot, memory: &Memory) -> Option<Routine> {
        None
    }
}

/// What one rule remembers of one bot's walk.
#[derive(Default)]
pub struct Memory(OnceCell<Box<dyn Any>>);

impl Memory {
    /// It begins as the default. A rule must always ask for the same type.
    pub fn of<T: Default + 'static>(&self) -> &Cell<T> {
        let held = self.0.get_or_init(|| Box::new(Cell::new(T::default())));
        held.downcast_ref().expect("a rule's memory has one type")
    }
}

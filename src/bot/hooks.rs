//! The points where a rule may step in.

use std::cell::Cell;

use super::{Bot, ClimbStyle, Column, Deadline, DropSearch, Going, Probes, Rungs, Terrain, WayOff};
use crate::geometry::Vec3;
use crate::mesh::Link;
use crate::movement::Class;
use crate::world::{BodyId, Sweep, Tracer};

/// A change to the stock bot. Every method's default leaves the bot as it is.
///
/// The methods that act during a trial only look and answer. So a rule can watch a trial without
/// taking part, and one that never answers is known to leave that trial unchanged.
pub trait Rule: Send + Sync {
    fn name(&self) -> &'static str;

    /// Planner: how far above an area's centre the round-start test reaches, in units.
    fn block_test_top(&self) -> Option<f32> {
        None
    }

    /// Planner: whether to refuse a link that the stock planner allows.
    fn refuses(&self, _probes: &Probes, _link: &Link) -> bool {
        false
    }

    /// Path: where to drop, when the stock search found no free column.
    fn drop_column(&self, _search: &DropSearch) -> Option<Column> {
        None
    }

    /// Steering: seconds to crouch on the way to a point. `timer` is the rule's own for this trial.
    fn ducks(&self, _bot: &Bot, _toward: Vec3, _timer: &Cell<Deadline>) -> Option<f32> {
        None
    }

    /// Monitor: a breakable to attack, when the `standing` sweep to the target found none.
    fn breakable_ahead(&self, _bot: &Bot, _target: Vec3, _standing: &Sweep) -> Option<BodyId> {
        None
    }

    /// Ladders: how to make the climb that is now beginning.
    fn climb_style(&self, _going: Going) -> Option<Box<dyn ClimbStyle + '_>> {
        None
    }

    /// Ladders: another way to get off at the top. Asked in each climbing think going up.
    /// `toward_exit` is a level unit vector.
    fn way_off(
        &self,
        _bot: &Bot,
        _rungs: &Rungs,
        _toward_exit: Vec3,
    ) -> Option<Box<dyn WayOff + '_>> {
        None
    }
}

/// Whether a rule's answers change a trial or are only noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Acting,
    Watching,
}

/// Some of the rules that a bot was given: bit i stands for the i-th.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleMask(u64);

impl RuleMask {
    pub const NONE: Self = Self(0);
    /// How many rules a mask can tell apart.
    pub const CAPACITY: usize = u64::BITS as usize;

    pub fn with(self, index: usize) -> Self {
        Self(self.0 | 1 << index)
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

pub(super) struct Hooks<'a> {
    rules: Vec<(&'a dyn Rule, Part, Cell<Deadline>)>,
    acted: Cell<RuleMask>,
}

impl<'a> Hooks<'a> {
    pub fn new(rules: impl IntoIterator<Item = (&'a dyn Rule, Part)>) -> Self {
        let rules = rules.into_iter().map(|(rule, part)| (rule, part, Cell::default())).collect();
        Self { rules, acted: Cell::default() }
    }

    pub fn acted(&self) -> RuleMask {
        self.acted.get()
    }

    /// Asks every rule, notes those that answer, and returns the first answer of one that is acting.
    pub fn ask<T>(
        &self,
        question: impl Fn(&'a dyn Rule, &Cell<Deadline>) -> Option<T>,
    ) -> Option<T> {
        let mut decision = None;
        for (index, (rule, part, timer)) in self.rules.iter().enumerate() {
            if *part == Part::Watching && self.acted().contains(index) {
                continue;
            }
            if let Some(answer) = question(*rule, timer) {
                self.acted.set(self.acted().with(index));
                if *part == Part::Acting && decision.is_none() {
                    decision = Some(answer);
                }
            }
        }
        decision
    }
}

/// What one bot goes by: the rules of its set, with the other sets' rules looking on.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    all: &'a [Box<dyn Rule>],
    acting: RuleMask,
    pub(super) keeps_ducked: bool,
}

impl<'a> Rules<'a> {
    pub fn new(all: &'a [Box<dyn Rule>], acting: RuleMask) -> Self {
        Self { all, acting, keeps_ducked: false }
    }

    /// The same, for a bot that crouches whenever it steers. That shows whether crouching would help.
    pub fn kept_ducked(self) -> Self {
        Self { keeps_ducked: true, ..self }
    }

    /// The rules that take part.
    pub fn mask(self) -> RuleMask {
        self.acting
    }

    /// One class's senses, with the sizes and the beliefs that these rules give it.
    pub fn probes(
        self,
        terrain: &'a Terrain<'a>,
        tracer: &'a Tracer<'a>,
        class: Class,
    ) -> Probes<'a> {
        Probes::new(terrain, tracer, class)
    }

    pub fn parts(self) -> impl Iterator<Item = (&'a dyn Rule, Part)> {
        let part = move |i| if self.acting.contains(i) { Part::Acting } else { Part::Watching };
        self.all.iter().enumerate().map(move |(i, rule)| (rule.as_ref(), part(i)))
    }
}

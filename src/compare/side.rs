//! One map as one run found it, under one rule set.

use std::collections::{HashMap, HashSet};

use super::chance::Score;
use super::{Lint, RouteRecord};
use crate::load::Landmark;
use crate::mesh::{AreaIndex, LinkId, Mesh};
use crate::movement::Class;
use crate::walk::{Counts, Doubts, Verdict};

pub type LinkRecords = HashMap<(LinkId, Class), LinkRecord>;

pub struct Side<'a> {
    pub mesh: &'a Mesh,
    /// The same number for the same solids and hazards.
    pub world: u64,
    /// The same for what is about each area. Empty if it is not known.
    pub surroundings: &'a [u32],
    pub spawns: Vec<&'a Landmark>,
    pub objectives: &'a [Landmark],
    /// None if the mesh was not linted.
    pub lint: Option<Lint<'a>>,
    /// For the links that were walked.
    pub links: LinkRecords,
    /// Of the links that were not walked, those that the planner refuses.
    pub refused: HashSet<(LinkId, Class)>,
    /// The areas that are shut to every class, if that is known.
    pub blocked: Option<Vec<AreaIndex>>,
    pub routes: Vec<RouteRecord>,
}

/// What a walk found of one link for one class.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkRecord {
    pub verdict: Verdict,
    pub counts: Counts,
    pub confidence: Doubts,
    /// The planner's reason or the cause of failure, if the run gives one.
    pub why: Option<Box<str>>,
}

impl LinkRecord {
    pub(super) fn clean(&self) -> Score {
        Score { good: self.counts.clean, trials: self.counts.trials }
    }

    pub(super) fn arrived(&self) -> Score {
        Score { good: self.counts.arrived, trials: self.counts.trials }
    }
}

/// All that a side knows of one link for one class.
#[derive(Clone, Debug, PartialEq)]
pub enum State {
    /// The mesh has no such link.
    Absent,
    Unwalked {
        is_refused: bool,
    },
    Walked(LinkRecord),
}

impl<'a> Side<'a> {
    /// Its spawns, then its objectives.
    pub(super) fn landmarks(&self) -> impl Iterator<Item = &'a Landmark> {
        self.spawns.iter().copied().chain(self.objectives)
    }

    pub(super) fn state(&self, link: LinkId, class: Class) -> State {
        match self.links.get(&(link, class)) {
            Some(record) => State::Walked(record.clone()),
            None => State::Unwalked { is_refused: self.refused.contains(&(link, class)) },
        }
    }
}

impl State {
    pub fn record(&self) -> Option<&LinkRecord> {
        match self {
            Self::Walked(record) => Some(record),
            Self::Absent | Self::Unwalked { .. } => None,
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.record().map(|record| record.verdict)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Absent => "absent",
            Self::Unwalked { is_refused: true } => Verdict::Refused.name(),
            Self::Unwalked { is_refused: false } => "not-walked",
            Self::Walked(record) => record.verdict.name(),
        }
    }

    pub fn is_refused(&self) -> bool {
        *self == Self::Unwalked { is_refused: true }
            || self.verdict().is_some_and(Verdict::is_refused)
    }

    pub(super) fn is_failing(&self) -> bool {
        self.verdict().is_some_and(Verdict::is_failing)
    }

    /// Bots are sent this way, and none was seen to fail.
    pub(super) fn is_sound(&self) -> bool {
        *self == Self::Unwalked { is_refused: false } || self.verdict() == Some(Verdict::Crossed)
    }

    pub(super) fn is_passable(&self) -> bool {
        match self {
            Self::Absent => false,
            Self::Unwalked { is_refused } => !is_refused,
            Self::Walked(record) => record.verdict.is_passable(record.counts),
        }
    }
}

//! What came of a trial, and of a link's trials together.

use std::fmt;
use std::str::FromStr;

use super::{Doubts, SetIndex};
use crate::bot::{Refusal, RuleMask, Start};
use crate::geometry::Vec3;
use crate::load::HazardIndex;
use crate::mesh::Link;
use crate::movement::Class;
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Crossed,
    /// It crossed, but was stuck first.
    Recovered,
    Fell,
    /// Time ran out after a stuck event.
    Stuck,
    Timeout,
    /// Of a hazard or a fall.
    Died,
}

impl Outcome {
    const ALL: [Self; 6] =
        [Self::Crossed, Self::Recovered, Self::Fell, Self::Stuck, Self::Timeout, Self::Died];

    pub fn name(self) -> &'static str {
        ["crossed", "recovered", "fell", "stuck", "timeout", "died"][self as usize]
    }

    pub fn is_clean(self) -> bool {
        self == Self::Crossed
    }

    pub fn has_arrived(self) -> bool {
        matches!(self, Self::Crossed | Self::Recovered)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Outcome {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        words::choose("outcome", text, Self::ALL, Self::name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Crossed,
    Flaky,
    Failed,
    NoStart,
    Refused,
    /// Refused, though every trial was clean.
    CrossedAnyway,
}

impl Verdict {
    pub const ALL: [Self; 6] = [
        Self::Crossed,
        Self::Flaky,
        Self::Failed,
        Self::NoStart,
        Self::Refused,
        Self::CrossedAnyway,
    ];

    pub fn of(is_refused: bool, counts: Counts) -> Self {
        let is_all_clean = counts.trials > 0 && counts.clean == counts.trials;
        match (is_refused, is_all_clean) {
            (true, true) => Self::CrossedAnyway,
            (true, false) => Self::Refused,
            (false, true) => Self::Crossed,
            (false, false) if counts.trials == 0 => Self::NoStart,
            (false, false) if counts.clean == 0 => Self::Failed,
            (false, false) => Self::Flaky,
        }
    }

    pub fn name(self) -> &'static str {
        ["crossed", "flaky", "failed", "no-start", "refused", "crossed-anyway"][self as usize]
    }

    /// The planner sends bots this way and not all of them get through cleanly.
    pub fn is_failing(self) -> bool {
        matches!(self, Self::Flaky | Self::Failed)
    }

    pub fn is_refused(self) -> bool {
        matches!(self, Self::Refused | Self::CrossedAnyway)
    }

    /// The planner allows it, and a trial arrived or none was made.
    pub fn is_passable(self, counts: Counts) -> bool {
        !self.is_refused() && (counts.arrived > 0 || counts.trials == 0)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Verdict {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        words::choose("verdict", text, Self::ALL, Self::name)
    }
}

/// Numbers of trials. One that could not start counts in none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub trials: u32,
    pub clean: u32,
    pub arrived: u32,
}

/// A trial that was run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    pub number: u32,
    pub start: Start,
    pub outcome: Outcome,
    pub ticks: u32,
    /// The feet after the last tick.
    pub end: Vec3,
    pub doubts: Doubts,
    /// The last that acted on the bot. If it died, that killed it; with none, a fall did.
    pub hazard: Option<HazardIndex>,
    /// The roster's rules that acted in it, or would have.
    pub acted: RuleMask,
}

/// One link, for one class under one rule set.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkResult {
    pub link: Link,
    pub class: Class,
    pub set: SetIndex,
    pub refusal: Option<Refusal>,
    pub goal: Vec3,
    /// In order, without those that could not start.
    pub trials: Vec<Trial>,
    pub confidence: Doubts,
}

impl LinkResult {
    pub fn counts(&self) -> Counts {
        let count = |wanted: fn(Outcome) -> bool| {
            self.trials.iter().filter(|trial| wanted(trial.outcome)).count() as u32
        };
        Counts {
            trials: count(|_| true),
            clean: count(Outcome::is_clean),
            arrived: count(Outcome::has_arrived),
        }
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.refusal.is_some(), self.counts())
    }
}

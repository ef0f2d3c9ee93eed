//! Sites: failing links and held-up routes at one place with one cause.

mod fate;
mod gather;
mod holdups;
mod logged;
mod rank;
mod toll;

use std::collections::BTreeSet;

pub use fate::{Fate, Fates};
pub(super) use gather::{Gathered, gather};
pub use holdups::Holdup;
pub(super) use holdups::{holdups, total_lost};
pub use logged::Logged;
pub use rank::Folded;
pub(super) use rank::rank;
pub(super) use toll::lost_in_a_trial;
pub use toll::{RouteTotals, Severity, Toll};

use super::causes::{Cause, Diagnosis, Evidence};
use super::impact::Impact;
use crate::geometry::Vec3;
use crate::mesh::Link;
use crate::movement::Class;
use crate::walk::{Doubts, LinkResult, RouteResult, SetIndex};

/// A failing link, for one class under one rule set.
#[derive(Clone)]
pub struct Failure<'a> {
    pub result: &'a LinkResult,
    pub diagnosis: Diagnosis,
}

impl Failure<'_> {
    /// Where to mend it. Landings scatter, so a missed one belongs to its link.
    pub fn position(&self) -> Vec3 {
        match self.diagnosis.measurement().evidence {
            Evidence::LandedElsewhere { .. } | Evidence::Nothing => self.result.link.point,
            _ => self.diagnosis.measurement().spot,
        }
    }
}

/// A failing link or a held-up route, with its diagnosis. It can stand for its site.
#[derive(Clone)]
pub struct Witness<'a> {
    pub source: Source<'a>,
    pub class: Class,
    pub set: SetIndex,
    pub diagnosis: Diagnosis,
    /// The link that the bot was taking, if it is known.
    pub link: Option<Link>,
    /// Where to mend it.
    pub position: Vec3,
    pub doubts: Doubts,
    /// The time lost in all the hold-ups that it explains.
    pub(super) lost_seconds: f32,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Link(&'a LinkResult),
    /// The bot was first stuck, or died, at this tick.
    Route(&'a RouteResult, u32),
}

/// One place where bots fail, with one cause.
pub struct Site<'a> {
    /// Its rank on its map, from 1. It is the same under every rule set of the walk.
    pub number: usize,
    /// By link, class and rule set. There are none at a site that only routes show.
    pub failures: Vec<Failure<'a>>,
    pub holdups: Vec<Holdup<'a>>,
    /// By rule set, and the most telling first. Each class that fails under a set has at least one.
    pub witnesses: Vec<Witness<'a>>,
    /// Under the first rule set under which bots fail here.
    pub impact: Impact,
    /// The stuck events that servers logged here.
    pub seen_in_logs: usize,
    /// Why it is not among its map's leading sites.
    pub folded: Option<Folded>,
}

impl<'a> Site<'a> {
    /// The one that stands for the site.
    pub fn witness(&self) -> &Witness<'a> {
        &self.witnesses[0]
    }

    /// Those under one rule set, of one class or of any.
    pub fn witnesses_of(
        &self,
        set: SetIndex,
        class: Option<Class>,
    ) -> impl Iterator<Item = &Witness<'a>> {
        let is_wanted = move |w: &&Witness| w.set == set && class.is_none_or(|c| c == w.class);
        self.witnesses.iter().filter(is_wanted)
    }

    pub fn cause(&self) -> Cause {
        self.witness().diagnosis.cause()
    }

    pub fn position(&self) -> Vec3 {
        self.witness().position
    }

    /// Nothing is known to be missing from the geometry here.
    pub fn is_sure(&self) -> bool {
        self.witness().doubts.is_full()
    }

    /// The classes that fail here under any rule set.
    pub fn classes(&self) -> BTreeSet<Class> {
        self.witnesses.iter().map(|witness| witness.class).collect()
    }
}

//! What a walk does on each map.

use super::{LinkResult, Roster, Trial, TrialSpec};
use crate::mesh::{Kinds, Link, LinkId};
use crate::movement::Class;

/// The most trials of one link by one class.
pub const MOST_TRIALS: u32 = 1000;
const USUAL_TRIALS: u32 = 3;

pub struct Plan {
    pub kinds: Kinds,
    /// Without repeats.
    pub classes: Vec<Class>,
    /// Whether the user chose the classes.
    pub are_classes_named: bool,
    pub roster: Roster,
    /// If any, only these links are walked.
    pub links: Vec<LinkId>,
    /// From 1 to [`MOST_TRIALS`].
    pub trials: u32,
    /// How many routes each class walks under each rule set.
    pub routes: u32,
    pub seed: u64,
    /// Whether rule sets share a trial in which their differences play no part.
    pub reuses_trials: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            kinds: Kinds::USUAL,
            classes: Class::USUAL.to_vec(),
            are_classes_named: false,
            roster: Roster::stock(),
            links: Vec::new(),
            trials: USUAL_TRIALS,
            routes: 0,
            seed: 0,
            reuses_trials: true,
        }
    }
}

impl Plan {
    /// What repeats one of a result's trials.
    pub fn again(&self, result: &LinkResult, trial: &Trial) -> TrialSpec<'_> {
        let (Trial { number, start, .. }, rules) = (*trial, self.roster.rules(result.set));
        TrialSpec { class: result.class, number, seed: self.seed, start, rules }
    }

    pub fn selects(&self, link: &Link) -> bool {
        self.kinds.intersects(link.kinds)
            && (self.links.is_empty() || self.links.contains(&link.id))
    }
}

//! When a walk under one rule set serves another set as well.
//!
//! Every rule of a roster sees each walk, whether it takes part or not, and the walk notes the rules
//! that answered. Two sets that agree on those rules give the same walk, since no other rule ever
//! changed a thing.

use super::{Trial, TrialSpec};
use crate::bot::RuleMask;

/// Whether a walk under the rules `given`, in which `acted` answered, is also the walk under `wanted`.
pub(super) fn serves(given: RuleMask, acted: RuleMask, wanted: RuleMask) -> bool {
    given.intersection(acted) == wanted.intersection(acted)
}

/// The trials run so far of one link by one class, under the rule sets of one roster.
#[derive(Default)]
pub struct KnownTrials(Vec<(RuleMask, Trial)>);

impl KnownTrials {
    /// A trial that was run and that `spec` would only repeat.
    pub fn find(&self, spec: &TrialSpec) -> Option<Trial> {
        let is_same = |(given, trial): &&(RuleMask, Trial)| {
            (trial.number, trial.start) == (spec.number, spec.start)
                && serves(*given, trial.acted, spec.rules.mask())
        };
        self.0.iter().find(is_same).map(|&(_, trial)| trial)
    }

    pub fn add(&mut self, spec: &TrialSpec, trial: Trial) {
        self.0.push((spec.rules.mask(), trial));
    }
}

//! Counts of verdicts, by rule set, class and kind of link.

use std::collections::BTreeMap;

use crate::mesh::Kinds;
use crate::movement::Class;
use crate::walk::{LinkResult, SetIndex, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    pub set: SetIndex,
    pub class: Class,
    /// The bits of the links' kinds.
    kinds: u8,
}

impl Group {
    pub fn kinds(&self) -> Kinds {
        Kinds::from_bits_truncate(self.kinds)
    }
}

/// Numbers of results. A result is one link, for one class under one rule set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    verdicts: [usize; Verdict::ALL.len()],
    /// With no trial, because the class fits nowhere at the source.
    pub untried: usize,
    /// Failing, but where the geometry is in doubt.
    pub doubtful_failures: usize,
}

impl Totals {
    pub fn of(&self, verdict: Verdict) -> usize {
        self.verdicts[verdict as usize]
    }

    pub fn all(&self) -> usize {
        self.verdicts.iter().sum()
    }

    pub fn failing(&self) -> usize {
        self.of(Verdict::Flaky) + self.of(Verdict::Failed)
    }

    fn add(&mut self, other: &Self) {
        self.verdicts.iter_mut().zip(other.verdicts).for_each(|(mine, theirs)| *mine += theirs);
        self.untried += other.untried;
        self.doubtful_failures += other.doubtful_failures;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tally(BTreeMap<Group, Totals>);

impl Tally {
    pub fn of(results: &[LinkResult]) -> Self {
        let mut tally = Self::default();
        for result in results {
            let group =
                Group { set: result.set, class: result.class, kinds: result.link.kinds.bits() };
            let (totals, verdict) = (tally.0.entry(group).or_default(), result.verdict());
            totals.verdicts[verdict as usize] += 1;
            totals.untried += usize::from(result.trials.is_empty());
            totals.doubtful_failures +=
                usize::from(verdict.is_failing() && !result.confidence.is_full());
        }
        tally
    }

    pub fn add(&mut self, other: &Self) {
        for (group, totals) in &other.0 {
            self.0.entry(*group).or_default().add(totals);
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = (&Group, &Totals)> {
        self.0.iter()
    }

    /// The sum of the groups that `wanted` accepts.
    pub fn totals(&self, wanted: impl Fn(&Group) -> bool) -> Totals {
        let mut sum = Totals::default();
        self.0.iter().filter(|(group, _)| wanted(group)).for_each(|(_, totals)| sum.add(totals));
        sum
    }
}

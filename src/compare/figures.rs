//! The numbers of the table that sets two sides next to each other.

use super::links::Links;
use super::side::State;
use crate::walk::Verdict;

/// For one class. Each pair is the base's and the head's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    pub walked_links: [usize; 2],
    pub failing_links: [usize; 2],
    pub failing_trials: [usize; 2],
    /// Newly refused links on which no trial had arrived.
    pub refused_failed: usize,
    /// Newly refused links that had been failing, though some trials arrived.
    pub refused_recovered: usize,
    pub refused_crossed: usize,
    /// Newly refused links that had had no trial.
    pub refused_untried: usize,
    pub newly_allowed: usize,
}

impl Figures {
    pub(super) fn of(links: &Links) -> Self {
        let sum = |count: fn(&State) -> usize| {
            [&links.base, &links.head].map(|states| states.iter().map(count).sum())
        };
        let mut figures = Self {
            walked_links: sum(|state| state.record().is_some().into()),
            failing_links: sum(|state| state.is_failing().into()),
            failing_trials: sum(failing_trials),
            ..Self::default()
        };
        for (link, head) in links.pair.head.mesh.all_links().iter().zip(&links.head) {
            let base = links.before(link.index);
            if *base == State::Absent || base.is_refused() == head.is_refused() {
                continue;
            }
            *match base.record().filter(|base| base.counts.trials > 0) {
                _ if base.is_refused() => &mut figures.newly_allowed,
                None => &mut figures.refused_untried,
                Some(base) if base.verdict == Verdict::Crossed => &mut figures.refused_crossed,
                Some(base) if base.counts.arrived > 0 => &mut figures.refused_recovered,
                Some(_) => &mut figures.refused_failed,
            } += 1;
        }
        figures
    }

    /// The links, walked or not, on which the planner changed its mind.
    pub fn planning_changes(&self) -> usize {
        let refused = self.refused_failed + self.refused_recovered + self.refused_crossed;
        refused + self.refused_untried + self.newly_allowed
    }

    pub fn add(&mut self, other: &Self) {
        for side in 0..2 {
            self.walked_links[side] += other.walked_links[side];
            self.failing_links[side] += other.failing_links[side];
            self.failing_trials[side] += other.failing_trials[side];
        }
        self.refused_failed += other.refused_failed;
        self.refused_recovered += other.refused_recovered;
        self.refused_crossed += other.refused_crossed;
        self.refused_untried += other.refused_untried;
        self.newly_allowed += other.newly_allowed;
    }
}

fn failing_trials(state: &State) -> usize {
    let failing = state.record().filter(|record| record.verdict.is_failing());
    failing.map_or(0, |record| (record.counts.trials - record.counts.clean) as usize)
}

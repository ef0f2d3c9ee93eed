//! Why results fail. A cause is given only where a measurement or a second trial shows it.
//!
//! One failing trial of the result is run again to get its [`TrialSummary`]. `docs/causes.md` lists the
//! tests that follow.

mod evidence;
mod failed_trial;
mod floor;
mod ladder;
mod passage;
mod rule_trials;
mod trial_summary;

pub use evidence::{Cause, Diagnosis, Evidence, Measurement, jump_reach};
pub use rule_trials::{Planners, Remedies};

use crate::bot::{Crossing, Probes};
use crate::pool::Pool;
use crate::walk::{Attempt, KnownTrials, LinkResult, Trial, Walker};
use crate::world::Tracer;
use failed_trial::FailedTrial;
use trial_summary::TrialSummary;

/// Finds the causes on one map.
pub struct Diagnoser<'a> {
    pub walker: &'a Walker<'a>,
    remedies: &'a Remedies<'a>,
    pub planners: Planners<'a>,
}

impl<'a> Diagnoser<'a> {
    pub fn new(walker: &'a Walker<'a>, remedies: &'a Remedies<'a>) -> Self {
        Self { walker, remedies, planners: remedies.planners(walker.terrain) }
    }

    /// The diagnosis of each failing result, with its index in `results`, in order.
    pub fn diagnose(&self, results: &[LinkResult], pool: &Pool) -> Vec<(usize, Diagnosis)> {
        let failing: Vec<_> =
            results.iter().enumerate().filter(|(_, r)| r.verdict().is_failing()).collect();
        let groups: Vec<_> = failing
            .chunk_by(|(_, a), (_, b)| a.link.id == b.link.id && a.class == b.class)
            .collect();
        let diagnosed =
            pool.map(&groups, || self.walker.tracer(), |tracer, group| self.group(tracer, group));
        diagnosed.into_iter().flatten().collect()
    }

    /// One link and class. Rule sets under which the same trial fails in the same way share the work.
    fn group(&self, tracer: &Tracer, results: &[(usize, &LinkResult)]) -> Vec<(usize, Diagnosis)> {
        let (terrain, plan) = (self.walker.terrain, self.walker.plan);
        let attempt = Attempt::new(terrain, tracer, &results[0].1.link);
        let (mut known, mut examined) = (KnownTrials::default(), Vec::new());
        let mut diagnose = |result: &LinkResult| {
            let witness = witness(result)?;
            let acted = plan.roster.mask(result.set).intersection(witness.acted);
            let key = (witness.number, acted, result.counts().arrived > 0);
            let earlier = examined.iter().find(|(other, _)| *other == key).map(|&(_, found)| found);
            let (measurement, area) = earlier.unwrap_or_else(|| {
                let mut summary = TrialSummary::new(witness.start.feet, result.link.from);
                self.remedies.repeat((&attempt, result, witness), &mut known, &mut summary);
                let measurement = self.examine((&attempt, result, witness), &summary);
                let area = summary.area_at(measurement.spot);
                examined.push((key, (measurement, area)));
                (measurement, area)
            });
            let probes = Probes::new(terrain, tracer, result.class);
            Some(Diagnosis {
                finding: measurement,
                area,
                mended_by: self.remedies.mending((&attempt, result, witness), &mut known),
                refused_by: self.planners.overturning(&probes, result),
            })
        };
        results.iter().filter_map(|&(index, result)| Some((index, diagnose(result)?))).collect()
    }

    fn examine(
        &self,
        (attempt, result, trial): (&Attempt, &LinkResult, &Trial),
        summary: &TrialSummary,
    ) -> Measurement {
        let failed = FailedTrial {
            attempt,
            crossing: Crossing::new(attempt.terrain, attempt.link, attempt.goal.point),
            class: result.class,
            spec: self.walker.plan.again(result, trial),
            has_a_trial_arrived: result.counts().arrived > 0,
            summary,
        };
        failed.conclude()
    }
}

/// The trial that stands for a failing result: the first that did not arrive, or else was not clean.
pub fn witness(result: &LinkResult) -> Option<&Trial> {
    let failing = result.trials.iter().filter(|trial| !trial.outcome.is_clean());
    failing.min_by_key(|trial| trial.outcome.has_arrived())
}

//! Why results fail. A cause is given only where a measurement or a second trial shows it.
//!
//! One failing trial of the result is run again to get its [`TrialSummary`]. `docs/causes.md` lists the
//! tests that follow.

mod evidence;
mod failed_trial;
mod falls;
mod floor;
mod ladder;
pub(super) mod ladder_face;
mod passage;
mod routes;
mod rule_trials;
mod sizes;
mod trial_summary;

pub use evidence::{Cause, Diagnosis, Evidence, Measurement};
pub(super) use failed_trial::UntilStuck;
pub use rule_trials::{Planners, Remedies};
pub use sizes::Sizes;
pub(super) use trial_summary::TrialSummary;

use crate::bot::Crossing;
use crate::pool::Pool;
use crate::walk::{Attempt, KnownTrials, LinkResult, RouteResult, Trial, Walker};
use crate::world::Tracer;
use failed_trial::FailedTrial;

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

    /// Why a route's bot was stuck at a tick, or why it died or ran out of time there.
    pub fn of_route(&self, tracer: &Tracer, route: &RouteResult, tick: u32) -> Diagnosis {
        routes::diagnose(self.walker, tracer, route, tick)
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
                let mut summary = TrialSummary::new(witness.start.feet, result.link.from, None);
                self.remedies.repeat((&attempt, result, witness), &mut known, &mut summary);
                let measurement = self.examine((&attempt, result, witness), &summary);
                let area = summary.area_at(measurement.spot);
                examined.push((key, (measurement, area)));
                (measurement, area)
            });
            let probes = plan.roster.rules(result.set).probes(terrain, tracer, result.class);
            Some(Diagnosis {
                measurement,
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
        let spec = self.walker.plan.again(result, trial);
        let failed = FailedTrial {
            attempt,
            crossing: Crossing::new(attempt.terrain, attempt.link, attempt.goal.point),
            rules: spec.rules,
            sizes: Sizes::of(&spec.rules.probes(attempt.terrain, attempt.tracer, result.class)),
            spec: Some(spec),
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

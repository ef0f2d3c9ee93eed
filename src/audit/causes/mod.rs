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
pub use rule_trials::{Planners, Remedies};
pub use sizes::Sizes;
pub(super) use trial_summary::TrialSummary;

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
            pool.map(&groups, || self.walker.tracer(), |tracer, group| self.of_link(tracer, group));
        diagnosed.into_iter().flatten().collect()
    }

    /// Why a route's bot was stuck at a tick, or why it died or ran out of time there.
    pub fn of_route(&self, tracer: &Tracer, route: &RouteResult, tick: u32) -> Diagnosis {
        routes::diagnose(self.walker, tracer, route, tick)
    }

    /// Diagnoses the results of one link and class. Rule sets under which the same trial fails in
    /// the same way share the work.
    fn of_link(
        &self,
        tracer: &Tracer,
        results: &[(usize, &LinkResult)],
    ) -> Vec<(usize, Diagnosis)> {
        let (terrain, plan) = (self.walker.terrain, self.walker.plan);
        let attempt = Attempt::new(terrain, tracer, &results[0].1.link);
        let (mut known, mut examined) = (KnownTrials::default(), Vec::new());
        let mut diagnose = |result: &LinkResult| {
            let witness = witness(result)?;
            let acted = plan.roster.mask(result.set).intersection(witness.acted);
            let has_a_trial_arrived = result.counts().arrived > 0;
            let key = (witness.number, acted, has_a_trial_arrived);
            let earlier = examined.iter().find(|(other, _)| *other == key).map(|&(_, found)| found);
            let (measurement, area) = earlier.unwrap_or_else(|| {
                let mut summary = TrialSummary::new(witness.start.feet, result.link.from, None);
                self.remedies.repeat(&attempt, result, witness, &mut known, &mut summary);
                let spec = plan.again(result, witness);
                let failed = FailedTrial::new(&attempt, spec.rules, result.class, &summary);
                let failed = FailedTrial { spec: Some(spec), has_a_trial_arrived, ..failed };
                let measurement = failed.conclude();
                let area = summary.area_at(measurement.spot);
                examined.push((key, (measurement, area)));
                (measurement, area)
            });
            let probes = plan.roster.rules(result.set).probes(terrain, tracer, result.class);
            Some(Diagnosis {
                measurement,
                area,
                mended_by: self.remedies.mending(&attempt, result, witness, &mut known),
                refused_by: self.planners.overturning(&probes, result),
            })
        };
        results.iter().filter_map(|&(index, result)| Some((index, diagnose(result)?))).collect()
    }
}

/// The trial that stands for a failing result: the first that did not arrive, or else was not clean.
pub fn witness(result: &LinkResult) -> Option<&Trial> {
    let failing = result.trials.iter().filter(|trial| !trial.outcome.is_clean());
    failing.min_by_key(|trial| trial.outcome.has_arrived())
}

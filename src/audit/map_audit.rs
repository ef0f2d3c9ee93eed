//! The causes, sites, refusals and faults of one walk of one map.

use super::causes::{Diagnoser, Remedies};
use super::impact;
use super::lint::Fault;
use super::refusals::{self, LostWay};
use super::sites::{self, Failure, Site};
use crate::geometry::Vec3;
use crate::movement::Class;
use crate::pool::Pool;
use crate::walk::{LinkResult, MapResults, Walker};

/// A list leads with so many sites.
const MOST_LEADING: usize = 15;

pub struct MapAudit<'a> {
    pub walker: &'a Walker<'a>,
    pub results: &'a [LinkResult],
    /// In the order in which to mend them.
    pub sites: Vec<Site<'a>>,
    pub lost_ways: Vec<LostWay<'a>>,
    pub faults: &'a [Fault],
}

impl<'a> MapAudit<'a> {
    /// `logged` is where servers logged stuck events on this map, if any log covers it.
    pub fn new(
        walker: &'a Walker<'a>,
        results: &'a MapResults,
        faults: &'a [Fault],
        _logged: Option<&[Vec3]>,
        pool: &Pool,
    ) -> Self {
        let results = &results.links[..];
        let remedies = Remedies::new(walker.plan);
        let diagnoser = Diagnoser::new(walker, &remedies);
        let failure =
            |(index, diagnosis): (usize, _)| Failure { result: &results[index], diagnosis };
        let failures = diagnoser.diagnose(results, pool).into_iter().map(failure).collect();
        let sites = sites::gather(failures, &walker.terrain.map.level.world);
        Self {
            walker,
            results,
            sites: impact::rank(walker, results, sites, pool),
            lost_ways: refusals::lost_ways(walker, &diagnoser.planners, results),
            faults,
        }
    }

    /// The first sites, which are worth a mapper's time.
    pub fn leading(&self) -> &[Site<'a>] {
        &self.sites[..self.sites.len().min(MOST_LEADING)]
    }

    /// Whether bots of a class play this map.
    pub fn plays(&self, class: Class) -> bool {
        self.walker.plan.classes.contains(&class)
    }

    /// For each result in order, its failure if it has one.
    pub fn failures_by_result(&self) -> Vec<Option<&Failure<'a>>> {
        let mut failures = vec![None; self.results.len()];
        for failure in self.sites.iter().flat_map(|site| &site.failures) {
            if let Some(index) = self.results.element_offset(failure.result) {
                failures[index] = Some(failure);
            }
        }
        failures
    }
}

//! All that the reports say of one map, from its diagnoses.

use super::causes::{Diagnoser, Diagnosis};
use super::impact::{self, Site};
use super::lint::Fault;
use super::refusals::{self, LostWay};
use super::sites::{self, Failure};
use crate::pool::Pool;
use crate::walk::{LinkResult, Walker};

pub struct MapAudit<'a> {
    pub walker: &'a Walker<'a>,
    pub results: &'a [LinkResult],
    /// In the order in which to mend them.
    pub sites: Vec<Site<'a>>,
    pub lost_ways: Vec<LostWay<'a>>,
    pub faults: &'a [Fault],
}

impl<'a> MapAudit<'a> {
    /// `diagnoses` are what the diagnoser made of `results`.
    pub fn new(
        diagnoser: &'a Diagnoser<'a>,
        results: &'a [LinkResult],
        diagnoses: &'a [(usize, Diagnosis)],
        faults: &'a [Fault],
        pool: &Pool,
    ) -> Self {
        let walker = diagnoser.walker;
        let failure =
            |(index, diagnosis): &'a (usize, _)| Failure { result: &results[*index], diagnosis };
        let failures: Vec<Failure> = diagnoses.iter().map(failure).collect();
        let sites = sites::gather(&failures, &walker.terrain.map.level.world);
        Self {
            walker,
            results,
            sites: impact::rank(walker, results, sites, pool),
            lost_ways: refusals::lost_ways(walker, &diagnoser.planners, results),
            faults,
        }
    }
}

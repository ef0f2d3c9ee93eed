//! The causes, sites, refusals and faults of one walk of one map.

use std::collections::BTreeMap;

use super::causes::{Diagnoser, Remedies};
use super::impact;
use super::lint::{Fault, Severity};
use super::refusals::{self, LostWay};
use super::sites::{self, Failure, Fates, Logged, RouteTotals, Site, Toll};
use crate::geometry::Vec3;
use crate::movement::Class;
use crate::pool::Pool;
use crate::walk::{LinkResult, MapResults, RouteResult, SetIndex, Walker, journeys};

pub struct MapAudit<'a> {
    pub walker: &'a Walker<'a>,
    pub results: &'a [LinkResult],
    pub routes: &'a [RouteResult],
    /// For each rule set and class that walked any.
    pub route_totals: BTreeMap<(SetIndex, Class), RouteTotals>,
    /// In the order in which to mend them.
    pub sites: Vec<Site<'a>>,
    pub lost_ways: Vec<LostWay<'a>>,
    pub faults: &'a [Fault],
    /// There is none if no server's log covers the map.
    pub logged: Option<Logged>,
}

impl<'a> MapAudit<'a> {
    /// `logged` is where servers logged stuck events on this map, if any log covers it.
    pub fn new(
        walker: &'a Walker<'a>,
        walked: &'a MapResults,
        faults: &'a [Fault],
        logged: Option<&[Vec3]>,
        pool: &Pool,
    ) -> Self {
        let (results, routes) = (&walked.links[..], &walked.routes[..]);
        let remedies = Remedies::new(walker.plan);
        let diagnoser = Diagnoser::new(walker, &remedies);
        let failure =
            |(index, diagnosis): (usize, _)| Failure { result: &results[index], diagnosis };
        let failures = diagnoser.diagnose(results, pool).into_iter().map(failure).collect();
        let holdups = routes.iter().flat_map(sites::holdups).collect();
        let gathered = sites::gather(failures, holdups, &diagnoser, pool);
        let mut unranked = impact::assess(walker, results, gathered, pool);
        let mut audit = Self {
            walker,
            results,
            routes,
            route_totals: RouteTotals::by_bot(routes),
            sites: Vec::new(),
            lost_ways: refusals::lost_ways(walker, &diagnoser.planners, results, faults),
            faults,
            logged: logged.map(|events| Logged::match_with(&mut unranked, events)),
        };
        let with_toll = |site: Site<'a>| audit.first_toll(&site).map(|toll| (site, toll));
        let unranked = unranked.into_iter().filter_map(with_toll).collect();
        audit.sites = sites::rank(unranked, |class| audit.plays(class));
        audit
    }

    /// The first sites, which are worth a mapper's time.
    pub fn leading(&self) -> &[Site<'a>] {
        &self.sites[..self.sites.partition_point(|site| site.folded.is_none())]
    }

    /// The leading sites' share of the time that routes lose under the first rule set, if they lose any.
    pub fn leading_share(&self) -> Option<f32> {
        let lost = |sites: &[Site]| {
            let holdups = sites.iter().flat_map(|site| &site.holdups);
            sites::total_lost(holdups.filter(|holdup| holdup.route.set == SetIndex::FIRST))
        };
        Some(lost(self.leading()) / lost(&self.sites)).filter(|share| share.is_finite())
    }

    /// The faults that keep bots from playing the map.
    pub fn errors(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().filter(|fault| fault.severity() == Severity::Error)
    }

    /// Whether bots of a class play this map.
    pub fn plays(&self, class: Class) -> bool {
        journeys::plays(self.walker.terrain.map, self.walker.plan, class)
    }

    /// The totals of the routes of one class, or of all.
    pub fn walked(&self, set: SetIndex, class: Option<Class>) -> RouteTotals {
        let wanted = self
            .route_totals
            .iter()
            .filter(|(bot, _)| bot.0 == set && class.is_none_or(|c| c == bot.1));
        wanted.fold(RouteTotals::default(), |sum, (_, &totals)| sum.plus(totals))
    }

    /// What a site costs one class, or all. There is none if no such bot fails there under `set`.
    pub fn toll(&self, site: &Site, set: SetIndex, class: Option<Class>) -> Option<Toll> {
        Toll::of(site, (set, class), |class| self.walked(set, class), |class| self.plays(class))
    }

    /// The toll by which a site is ranked: for all classes, under the first set that has one.
    pub fn first_toll(&self, site: &Site) -> Option<Toll> {
        self.toll(site, site.witness().set, None)
    }

    pub fn fates(&self) -> Fates<'_> {
        Fates::new(&self.sites, self.results)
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

    /// For each route in order, the number of the site of each of its stuck events.
    pub fn sites_by_event(&self) -> Vec<Vec<usize>> {
        let mut numbers: Vec<_> =
            self.routes.iter().map(|route| vec![0; route.stuck.len()]).collect();
        for site in &self.sites {
            for holdup in &site.holdups {
                if let Some(index) = self.routes.element_offset(holdup.route) {
                    numbers[index][holdup.events.clone()].fill(site.number);
                }
            }
        }
        numbers
    }
}

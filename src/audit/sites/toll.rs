//! What a site costs the bots that were walked, and how severe that makes it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::holdups::WASTED_TRIP;
use super::{Holdup, Site, holdups, total_lost};
use crate::movement::{Class, TICK};
use crate::walk::{LinkResult, Outcome, RouteOutcome, RouteResult, SetIndex};

/// With at least so many hold-ups of a class at a site, routes and not trials decide its severity.
const TELLING_HOLDUPS: usize = 3;
/// The site stops the class if this share of those hold-ups end their routes.
const STOPPED_SHARE: f32 = 0.75;
/// A site with fewer hold-ups than this for each route that was walked may be rare.
const RARE_SHARE: f32 = 0.005;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Bots do not get through.
    Stops,
    /// They do, after being stuck.
    Delays,
    /// Most trials are clean, and few routes are held up.
    Rare,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["stops", "delays", "rare"][*self as usize])
    }
}

/// Sums over some routes.
#[derive(Clone, Copy, Debug, Default)]
pub struct RouteTotals {
    pub routes: usize,
    pub arrived: usize,
    pub no_path: usize,
    pub deaths: usize,
    pub events: usize,
    pub lost_seconds: f32,
}

impl RouteTotals {
    pub fn by_bot(routes: &[RouteResult]) -> BTreeMap<(SetIndex, Class), Self> {
        let mut totals: BTreeMap<_, Self> = BTreeMap::new();
        for route in routes {
            let one = Self {
                routes: 1,
                arrived: route.outcome.has_arrived().into(),
                no_path: (route.outcome == RouteOutcome::NoPath).into(),
                deaths: (route.outcome == RouteOutcome::Died).into(),
                events: route.stuck.len(),
                lost_seconds: total_lost(&holdups(route)),
            };
            let sum = totals.entry((route.set, route.spec.class)).or_default();
            *sum = sum.plus(one);
        }
        totals
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            routes: self.routes + other.routes,
            arrived: self.arrived + other.arrived,
            no_path: self.no_path + other.no_path,
            deaths: self.deaths + other.deaths,
            events: self.events + other.events,
            lost_seconds: self.lost_seconds + other.lost_seconds,
        }
    }

    /// An amount over these routes, as so much in 100. There is none without routes.
    pub fn per_100(&self, amount: f32) -> Option<f32> {
        (self.routes > 0).then(|| 100.0 * amount / self.routes as f32)
    }
}

/// What a site costs under one rule set.
#[derive(Clone, Debug)]
pub struct Toll {
    /// The gravest among the classes that play the map or, if none of them fails here, the others.
    pub severity: Severity,
    /// Each class that fails here.
    pub classes: BTreeMap<Class, Severity>,
    /// Those of them that do not play the map, unless none of them does.
    pub absent: Vec<Class>,
    /// The trials of the failing links, and those of them that were not clean.
    pub trials: u32,
    pub failed_trials: u32,
    /// All the routes of the bots in question, whether they come here or not.
    pub walked: RouteTotals,
    /// The routes that are held up here, those of them that end here, and those that end in death.
    pub held: usize,
    pub ended: usize,
    pub deaths: usize,
    pub events: usize,
    pub lost_seconds: f32,
    /// How long a bot that gets through is held, on routes or else in trials, in seconds.
    pub delay: Option<f32>,
}

impl Toll {
    /// For one class, or for all. There is none if no such bot fails here.
    pub(in crate::audit) fn of(
        site: &Site,
        (set, class): (SetIndex, Option<Class>),
        walked: impl Fn(Option<Class>) -> RouteTotals,
        plays: impl Fn(Class) -> bool,
    ) -> Option<Self> {
        let failures_of = |class: Option<Class>| {
            let is_wanted = |its_set, its| its_set == set && class.is_none_or(|class| class == its);
            let results = site.failures.iter().map(|failure| failure.result);
            let holdups =
                site.holdups.iter().filter(|h| is_wanted(h.route.set, h.route.spec.class));
            (
                results.filter(|r| is_wanted(r.set, r.class)).collect::<Vec<_>>(),
                holdups.collect::<Vec<_>>(),
            )
        };
        let failing: BTreeSet<Class> = site.witnesses_of(set, class).map(|w| w.class).collect();
        let is_busy = failures_of(None).1.len() as f32 >= RARE_SHARE * walked(None).routes as f32;
        let judge = |class: Class| {
            let (results, holdups) = failures_of(Some(class));
            (class, severity(&results, &holdups, is_busy))
        };
        let classes: BTreeMap<_, _> = failing.into_iter().map(judge).collect();
        let (is_unplayed, severity) =
            classes.iter().map(|(&class, &one)| (!plays(class), one)).min()?;

        let (results, holdups) = failures_of(class);
        let trials = || results.iter().flat_map(|result| &result.trials);
        let routes = |wanted: fn(&Holdup) -> bool| {
            let specs = holdups.iter().filter(|h| wanted(h)).map(|h| &h.route.spec);
            specs.map(|spec| (spec.class, spec.number)).collect::<BTreeSet<_>>().len()
        };
        let on_routes = holdups.iter().filter(|h| !h.is_final).map(|h| h.stuck_seconds());
        let recovered = trials().filter(|trial| trial.outcome == Outcome::Recovered);
        Some(Self {
            severity,
            absent: classes
                .keys()
                .copied()
                .filter(|&class| !is_unplayed && !plays(class))
                .collect(),
            classes,
            trials: trials().count() as u32,
            failed_trials: trials().filter(|trial| !trial.outcome.is_clean()).count() as u32,
            walked: walked(class),
            held: routes(|_| true),
            ended: routes(|holdup| holdup.is_final),
            deaths: routes(|holdup| holdup.is_death()),
            events: holdups.iter().map(|holdup| holdup.events.len()).sum(),
            lost_seconds: total_lost(holdups.iter().copied()),
            delay: mean(on_routes).or_else(|| mean(recovered.map(|t| t.ticks as f32 * TICK))),
        })
    }

    /// The classes that fail here and count, each with its severity.
    pub fn counted(&self) -> impl Iterator<Item = (&Class, &Severity)> {
        self.classes.iter().filter(|(class, _)| !self.absent.contains(class))
    }

    pub fn stuck_per_100_routes(&self) -> Option<f32> {
        self.walked.per_100(self.events as f32)
    }

    /// In seconds.
    pub fn lost_per_100_routes(&self) -> Option<f32> {
        self.walked.per_100(self.lost_seconds)
    }

    /// The share of the routes that it holds up.
    pub fn held_share(&self) -> f32 {
        self.held as f32 / self.walked.routes.max(1) as f32
    }
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// For one class. `is_busy` says that the site's hold-ups reach `RARE_SHARE`. A trial starts from rest
/// and has no other way to go, so where enough routes come by, they are believed before it.
fn severity(results: &[&LinkResult], holdups: &[&Holdup], is_busy: bool) -> Severity {
    let counts = || results.iter().map(|result| result.counts());
    let ended = holdups.iter().filter(|holdup| holdup.is_final).count();
    let is_common = (is_busy && !holdups.is_empty())
        || counts().any(|counts| 2 * counts.clean <= counts.trials);
    let is_dead_end = if holdups.len() >= TELLING_HOLDUPS || results.is_empty() {
        ended as f32 >= STOPPED_SHARE * holdups.len() as f32
    } else {
        ended == holdups.len() && counts().any(|counts| counts.arrived == 0)
    };
    match (is_common, is_dead_end) {
        (false, _) => Severity::Rare,
        (true, true) => Severity::Stops,
        (true, false) => Severity::Delays,
    }
}

/// The seconds that a bot can expect to lose on a link, by the same measure as on a route.
pub fn lost_in_a_trial(result: &LinkResult) -> f32 {
    let lost = result.trials.iter().map(|trial| match trial.outcome {
        Outcome::Crossed => 0.0,
        Outcome::Recovered => trial.ticks as f32 * TICK,
        _ => trial.ticks as f32 * TICK + WASTED_TRIP,
    });
    mean(lost).unwrap_or(0.0)
}

//! One route in words: its plan, and the thinks that led up to each trouble.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use super::{Narrator, Spot, seconds};
use crate::bot::RuleMask;
use crate::report::escape;
use crate::walk::{RouteOutcome, RouteResult, RouteType, Think};
use crate::words;

/// So many ticks are told before a bot gets to where it sticks, or before a bad end.
const LEAD_TICKS: u32 = 70;

pub struct RouteExplanation<'a> {
    pub narrator: Narrator<'a>,
    pub route: &'a RouteResult,
    pub thinks: &'a [Think],
    /// The run's site for each stuck event, as far as it has any.
    pub sites: Vec<Option<usize>>,
}

impl RouteExplanation<'_> {
    /// The stretches of ticks that are worth telling, in order and apart from each other.
    fn stretches(&self) -> Vec<RangeInclusive<u32>> {
        let route = self.route;
        if self.narrator.is_unabridged || route.outcome.is_clean() {
            return vec![0..=route.ticks];
        }
        let ending = (!route.outcome.has_arrived()).then_some((route.ticks, route.ticks));
        let mut stretches: Vec<RangeInclusive<u32>> = Vec::new();
        for (first, last) in route.stuck.iter().map(|event| (event.since, event.tick)).chain(ending)
        {
            let first = first.saturating_sub(LEAD_TICKS);
            let joined = stretches.pop_if(|earlier| first <= *earlier.end());
            stretches.push(joined.map_or(first, |earlier| *earlier.start())..=last);
        }
        stretches
    }

    fn ending(&self) -> String {
        let RouteResult { outcome, ticks, end, health, stuck, spec, .. } = self.route;
        let (when, events) = (seconds(*ticks), words::count(stuck.len(), "stuck event"));
        let how = match outcome {
            RouteOutcome::Clean => format!("It arrives after {when}"),
            RouteOutcome::Recovered => format!("It arrives after {when}, but had {events}"),
            RouteOutcome::Stuck => format!("It is given up after {when} and {events}"),
            RouteOutcome::Timeout => {
                format!("Time runs out after {when}, though it was never stuck")
            }
            RouteOutcome::NoPath => format!("It finds no way on after {when}"),
            RouteOutcome::Died => format!("It is dead after {when}"),
        };
        let short = end.distance(spec.goal);
        format!("{how}. It ends at {}, {short:.0} from the goal, with {health} health.", Spot(*end))
    }
}

impl Display for RouteExplanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (route, spec, Narrator { map, roster, .. }) =
            (self.route, self.route.spec, self.narrator);
        let (name, rules) = (escape::line(&map.name), escape::line(&roster.set(route.set).name));
        let (title, outcome) = (spec.class.title(), route.outcome.name());
        writeln!(f, "== {name} route {}, {title} under {rules}: {outcome}", spec.number)?;
        let way = match spec.route_type {
            RouteType::Fastest => "the fastest way",
            _ => "a way with the game's random preferences",
        };
        writeln!(f, "From {} to {}, by {way}.", Spot(spec.start), Spot(spec.goal))?;
        if route.planned.is_empty() {
            return writeln!(f, "The planner finds no path, so the bot does not set off.");
        }
        let areas = Vec::from_iter(route.planned.iter().map(|&area| map.mesh[area].id.to_string()));
        writeln!(f, "Its first plan goes by the areas {}.", areas.join(" "))?;
        for (index, event) in route.stuck.iter().enumerate() {
            let link =
                event.link.map(|link| format!(", making for the link {}", map.mesh[link].id));
            let site =
                self.sites.get(index).copied().flatten().map(|site| format!(": site {site}"));
            writeln!(
                f,
                "Stuck at tick {}, at {} in area {}{}{}.",
                event.tick,
                Spot(event.position),
                map.mesh[event.area].id,
                link.unwrap_or_default(),
                site.unwrap_or_default()
            )?;
        }
        if !route.doubts.is_empty() {
            writeln!(f, "The geometry may be incomplete on the way: {}.", route.doubts)?;
        }
        for ticks in self.stretches() {
            let first = self.thinks.partition_point(|think| think.tick < *ticks.start());
            let end = self.thinks.partition_point(|think| think.tick <= *ticks.end());
            writeln!(f, "\nFrom {} to {}:", seconds(*ticks.start()), seconds(*ticks.end()))?;
            let acted = self.thinks[..first].last().map_or(RuleMask::NONE, |think| think.acted);
            self.narrator.tell(f, &self.thinks[first..end], acted)?;
        }
        writeln!(f, "{}", self.ending())
    }
}

//! Why a bot on a route was stuck or died. The route is run again, and its last stretch is examined
//! as if it were a trial of the link in hand.

use super::evidence::{Diagnosis, Evidence};
use super::failed_trial::FailedTrial;
use super::trial_summary::TrialSummary;
use crate::bot::Bot;
use crate::mesh::{Direction, Kinds, Link, LinkIndex};
use crate::walk::{Attempt, Goal, RouteResult, Walker, Watcher};
use crate::world::Tracer;

/// With no stuck event to say when the trouble began, so many ticks before the end are examined.
const LAST_TICKS: u32 = 300;

/// Sums up a route between two ticks.
struct Stretch {
    from: u32,
    until: u32,
    link: Option<LinkIndex>,
    summary: Option<TrialSummary>,
}

impl Watcher for Stretch {
    fn thought(&mut self, bot: &Bot) {
        if bot.now.get() >= self.from {
            let begin = || TrialSummary::new(bot.feet(), bot.area(), self.link);
            self.summary.get_or_insert_with(begin).thought(bot);
        }
    }

    fn moved(&mut self, bot: &Bot) {
        self.summary.iter_mut().for_each(|summary| summary.moved(bot));
    }

    fn has_seen_enough(&self, bot: &Bot) -> bool {
        bot.now.get() > self.until
    }
}

pub fn diagnose(walker: &Walker, tracer: &Tracer, route: &RouteResult, tick: u32) -> Diagnosis {
    let (terrain, mesh) = (walker.terrain, walker.terrain.mesh);
    let event = route.stuck.iter().find(|event| event.tick == tick);
    // A summary ends at the first stuck event that it sees, so it begins after any earlier one.
    let earlier =
        route.stuck.iter().map(|event| event.tick + 1).filter(|&after| after <= tick).max();
    let from = event.map_or(tick.saturating_sub(LAST_TICKS), |event| event.since);
    let (from, link) = (from.max(earlier.unwrap_or(0)), event.and_then(|event| event.link));
    let mut stretch = Stretch { from, until: tick, link, summary: None };
    let again = walker.router(tracer, route.set).run(&route.spec, &mut stretch);
    let nearest = || mesh.area_of(again.end).or(route.planned.first().copied());
    let summary = stretch.summary.unwrap_or_else(|| {
        TrialSummary::new(again.end, nearest().unwrap_or(mesh.areas()[0].index), link)
    });
    // With no link in hand, the bot was making straight for the goal.
    let own = &mesh[event.map_or(summary.area_at(summary.end), |event| event.area)];
    let within = Link {
        kinds: Kinds::WALK,
        point: own.nearest(route.spec.goal),
        ..Link::across(own, own, Direction::East)
    };
    let goal = Goal { point: route.spec.goal, is_sliver: false };
    let attempt = match link {
        Some(index) => Attempt::new(terrain, tracer, &mesh[index]),
        None => Attempt { terrain, tracer, link: &within, goal },
    };
    let rules = walker.plan.roster.rules(route.set);
    let mut measurement = FailedTrial::new(&attempt, rules, route.spec.class, &summary).conclude();
    // A bot that got free and arrived shows a way that the search is too confined to find.
    let was_held = measurement.evidence == Evidence::Nothing && measurement.blocker.is_some();
    if was_held && route.outcome.has_arrived() {
        measurement.evidence = Evidence::Corner;
    }
    let area = summary.area_at(measurement.spot);
    Diagnosis { measurement, area, mended_by: Vec::new(), refused_by: Vec::new() }
}

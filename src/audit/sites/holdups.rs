//! The places at which a route's bot was stuck or died, and the time that each cost.

use std::ops::Range;

use crate::geometry::Vec3;
use crate::mesh::LinkIndex;
use crate::movement::TICK;
use crate::walk::{Doubts, RouteOutcome, RouteResult, StuckEvent};

/// A bot that never arrives has wasted its trip, and a trip takes about this long, in seconds.
pub(super) const WASTED_TRIP: f32 = 15.0;
// Distances, in units.
/// A bot that is stuck again this near has not got away.
const SAME_PLACE: f32 = 64.0;
/// A route that ends this near its last hold-up ends there.
const ENDS_WITHIN: f32 = 160.0;
/// A route is given up after ten stuck events, wherever they were. Its last place is blamed for
/// that only if it had at least this many of them.
const EVENTS_AT_A_DEAD_END: usize = 3;

/// One bot's run of stuck events at one place, or its death.
#[derive(Clone)]
pub struct Holdup<'a> {
    pub route: &'a RouteResult,
    /// Among the route's stuck events. It is empty for a death.
    pub events: Range<usize>,
    /// The bot got no further.
    pub is_final: bool,
}

impl Holdup<'_> {
    pub fn stuck(&self) -> &[StuckEvent] {
        &self.route.stuck[self.events.clone()]
    }

    pub fn is_death(&self) -> bool {
        self.events.is_empty()
    }

    /// Where the bot was first stuck. It jumps and sidesteps from then on.
    pub fn position(&self) -> Vec3 {
        self.stuck().first().map_or(self.route.end, |event| event.position)
    }

    pub fn tick(&self) -> u32 {
        self.stuck().first().map_or(self.route.ticks, |event| event.tick)
    }

    pub fn link(&self) -> Option<LinkIndex> {
        self.stuck().first()?.link
    }

    pub fn doubts(&self) -> Doubts {
        self.stuck().first().map_or(self.route.doubts, |event| event.doubts)
    }

    pub fn stuck_seconds(&self) -> f32 {
        self.stuck().iter().map(|event| event.lost).sum::<u32>() as f32 * TICK
    }

    pub fn lost_seconds(&self) -> f32 {
        self.stuck_seconds() + if self.is_final { WASTED_TRIP } else { 0.0 }
    }
}

/// The seconds that some hold-ups lose together. `sum` would give −0 for none.
pub fn total_lost<'h>(holdups: impl IntoIterator<Item = &'h Holdup<'h>>) -> f32 {
    holdups.into_iter().fold(0.0, |sum, holdup| sum + holdup.lost_seconds())
}

/// In order of time. Each of the route's stuck events is in exactly one.
pub fn holdups(route: &RouteResult) -> Vec<Holdup<'_>> {
    let mut all: Vec<Holdup> = Vec::new();
    for (index, event) in route.stuck.iter().enumerate() {
        let continues = |last: &&mut Holdup| {
            route.stuck[index - 1].since == event.since
                || last.position().distance(event.position) <= SAME_PLACE
        };
        match all.last_mut().filter(continues) {
            Some(last) => last.events.end += 1,
            None => all.push(Holdup { route, events: index..index + 1, is_final: false }),
        }
    }
    if route.outcome == RouteOutcome::Died {
        all.push(Holdup { route, events: 0..0, is_final: true });
    } else if let Some(last) = all.last_mut().filter(|_| !route.outcome.has_arrived()) {
        last.is_final = last.position().distance(route.end) <= ENDS_WITHIN
            && (route.outcome == RouteOutcome::NoPath || last.events.len() >= EVENTS_AT_A_DEAD_END);
    }
    all
}

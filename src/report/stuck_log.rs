//! `maps/NAME.stuck.log`: the sites as lines of a server log, which the game can draw in place.

use std::collections::BTreeMap;

use super::escape;
use crate::audit::sites::{Site, Source, Witness};
use crate::geometry::Vec3;
use crate::movement::TICK;
use crate::walk::Outcome;

/// The game reads past the time, and a fixed one keeps the file the same from run to run.
const STAMP: &str = "L 01/01/2026 - 00:00:00:";

/// A line for each class that is stuck at each site. The game joins the spots of one bot with
/// arrows, so each line has a bot number of its own.
pub fn render(map: &str, sites: &[Site]) -> String {
    let point = |point: Vec3| format!("{:.2} {:.2} {:.2}", point.x, point.y, point.z);
    let spots = sites.iter().flat_map(|site| {
        let stuck =
            site.witnesses.iter().rev().filter_map(|w| Some((w.class, (w.position, stuck(w)?))));
        stuck.collect::<BTreeMap<_, _>>()
    });
    let mut text = format!("{STAMP} Loading map \"{}\"\n", escape::line(map));
    for (bot, (class, (position, (ticks, goal)))) in (1..).zip(spots) {
        text += &format!(
            "{STAMP} \"{class}<{bot}><BOT><NSF>\" stuck (position \"{}\") (duration \"{:.2}\") \
            {STAMP}    path_goal ( \"{}\" )\n",
            point(position),
            ticks as f32 * TICK,
            point(goal),
        );
    }
    text
}

/// For how many ticks a witness was stuck, and where it was going. A bot that only fell or died
/// was never stuck.
fn stuck(witness: &Witness) -> Option<(u32, Vec3)> {
    match witness.source {
        Source::Link(result) => {
            let mut trials = result.trials.iter();
            let trial = trials
                .find(|trial| matches!(trial.outcome, Outcome::Stuck | Outcome::Recovered))?;
            Some((trial.ticks, result.goal))
        }
        Source::Route(route, tick) => {
            let event = route.stuck.iter().find(|event| event.tick == tick)?;
            Some((event.lost, witness.link.map_or(route.spec.goal, |link| link.point)))
        }
    }
}

//! `maps/NAME.stuck.log`: the sites as lines of a server log, which the game can draw in place.

use std::collections::BTreeMap;

use crate::audit::causes::witness;
use crate::audit::impact::Site;
use crate::geometry::Vec3;
use crate::movement::TICK;

/// The game reads past the time, and a fixed one keeps the file the same from run to run.
const STAMP: &str = "L 01/01/2026 - 00:00:00:";

/// A line for each class at each site. Each class is one bot.
pub fn render(sites: &[Site]) -> String {
    let point = |point: Vec3| format!("{:.2} {:.2} {:.2}", point.x, point.y, point.z);
    let mut text = String::new();
    for site in sites {
        let by_class = site.failures.iter().rev().chain([&site.lead]);
        let by_class: BTreeMap<_, _> =
            by_class.map(|failure| (failure.result.class, failure)).collect();
        for (class, failure) in by_class {
            let seconds = witness(failure.result).map_or(0, |trial| trial.ticks) as f32 * TICK;
            text += &format!(
                "{STAMP} \"{class}<{}><BOT><NSF>\" stuck (position \"{}\") (duration \"{seconds:.2}\") \
                {STAMP}    path_goal ( \"{}\" )\n",
                class as u8 + 1,
                point(failure.position()),
                point(failure.result.goal),
            );
        }
    }
    text
}

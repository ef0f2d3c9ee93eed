//! The stuck events in game servers' logs.
//!
//! ```text
//! L 01/01/2026 - 00:00:00: Loading map "ntre_yard_jgr"
//! L 01/01/2026 - 00:00:40: "any name<7><BOT>" stuck (position "120.00 -1361.00 0.00") (duration "5.40") ...
//! ```

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use crate::geometry::Vec3;
use crate::words;

const MAP_OPENINGS: [&str; 2] = ["Loading map \"", "Started map \""];
const STUCK: &str = ">\" stuck (position \"";
/// What follows one of these was typed by a player.
const CHAT: [&str; 2] = [">\" say \"", ">\" say_team \""];
/// An error names at most this many of a log's maps.
const MOST_MAPS_NAMED: usize = 5;

/// Where bots were stuck in play on the chosen maps.
#[derive(Debug, Default)]
pub struct ServerLogs {
    /// By the map's name in lower case. A map that was played has an entry, even with no event.
    positions: BTreeMap<String, Vec<Vec3>>,
}

enum Line<'t> {
    Map(&'t str),
    /// With no position if the line is cut short or damaged.
    Stuck(Option<Vec3>),
    Other,
}

impl ServerLogs {
    /// Adds one log's events on the maps named `chosen`, and returns warnings about the events
    /// that could not be placed. A log in which none of those maps is played is an error.
    pub fn add(&mut self, text: &str, chosen: &[&str]) -> Result<Vec<String>> {
        let chosen: BTreeSet<String> = chosen.iter().map(|name| name.to_lowercase()).collect();
        let (mut played, mut current) = (BTreeSet::new(), None);
        let (mut before_a_map, mut damaged) = (0, 0);
        for line in text.lines() {
            match (Line::parse(line), &current) {
                (Line::Map(name), _) => {
                    let name = name.to_lowercase();
                    if chosen.contains(&name) {
                        self.positions.entry(name.clone()).or_default();
                    }
                    played.insert(name.clone());
                    current = Some(name);
                }
                (Line::Stuck(None), _) => damaged += 1,
                (Line::Stuck(Some(_)), None) => before_a_map += 1,
                (Line::Stuck(Some(position)), Some(map)) => {
                    if let Some(positions) = self.positions.get_mut(map) {
                        positions.push(position);
                    }
                }
                (Line::Other, _) => {}
            }
        }
        if played.is_empty() {
            bail!(
                "it names no map; a server's log has the line Loading map \"NAME\" before its events"
            );
        } else if played.is_disjoint(&chosen) {
            let named: Vec<&str> =
                played.iter().take(MOST_MAPS_NAMED).map(String::as_str).collect();
            let more = if played.len() > named.len() { " and others" } else { "" };
            bail!("it is a log of {}{more}, and of no chosen map", named.join(", "));
        }
        let left_out =
            [(before_a_map, "before any map is named"), (damaged, "with no readable position")];
        let warning = |&(events, why): &(usize, &str)| {
            (events > 0).then(|| format!("left out {} {why}", words::count(events, "stuck event")))
        };
        Ok(left_out.iter().filter_map(warning).collect())
    }

    /// The events on a map, or none if no log covers it.
    pub fn on(&self, map: &str) -> Option<&[Vec3]> {
        self.positions.get(&map.to_lowercase()).map(Vec::as_slice)
    }
}

impl<'t> Line<'t> {
    fn parse(line: &'t str) -> Self {
        let line = line.trim();
        let stamped = line.strip_prefix("L ").and_then(|rest| rest.split_once(": "));
        let message = stamped.map_or(line, |(_, message)| message);
        if let Some(rest) = MAP_OPENINGS.iter().find_map(|opening| message.strip_prefix(opening)) {
            let path =
                rest.rsplit_once("\" (CRC").map_or(rest.trim_end_matches('"'), |(path, _)| path);
            return Self::Map(path.rsplit(['/', '\\']).next().unwrap_or(path));
        }
        // A bot's name is any text, so the event is read from the line's end.
        match message.rsplit_once(STUCK) {
            Some((who, rest)) if !CHAT.iter().any(|chat| who.contains(chat)) => {
                Self::Stuck(position(rest))
            }
            _ => Self::Other,
        }
    }
}

/// Three numbers up to a closing quote.
fn position(text: &str) -> Option<Vec3> {
    let numbers = text.split_once('"')?.0.split_whitespace().map(|number| number.parse().ok());
    let coordinates: [f32; 3] = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some(Vec3::from(coordinates)).filter(|point| point.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAMP: &str = "L 01/01/2026 - 00:00:00:";

    fn event(who: &str, at: &str) -> String {
        format!(
            "{STAMP} \"{who}<7><BOT><NSF>\" stuck (position \"{at}\") (duration \"5.40\") {STAMP}    path_goal ( \"NULL\" )\n"
        )
    }

    fn loading(map: &str) -> String {
        format!("{STAMP} Loading map \"{map}\"\n")
    }

    #[test]
    fn events_go_to_the_map_that_was_loaded_last() {
        let text = [
            loading("Yard"),
            event("a", "1.00 -2.00 3.50"),
            loading("other"),
            event("a", "9 9 9"),
            format!("{STAMP} Started map \"workshop/12/yard\" (CRC \"abc\")\n"),
            event("a", "4 5 6"),
            loading("quiet"),
        ];
        let mut logs = ServerLogs::default();
        assert!(logs.add(&text.concat(), &["YARD", "quiet", "unplayed"]).unwrap().is_empty());
        assert_eq!(logs.on("yard").unwrap(), [Vec3::new(1.0, -2.0, 3.5), Vec3::new(4.0, 5.0, 6.0)]);
        assert_eq!(["quiet", "unplayed"].map(|map| logs.on(map).map(<[_]>::len)), [Some(0), None]);
    }

    #[test]
    fn names_and_chat_forge_neither_events_nor_maps() {
        let text = [
            loading("yard"),
            event("x>\" stuck (position \"8 8 8\") Loading map \"other\"", "1 2 3"),
            event("player<2><STEAM_1><NSF>\" say \"x", "7 7 7"),
        ];
        let mut logs = ServerLogs::default();
        logs.add(&text.concat(), &["yard"]).unwrap();
        assert_eq!(logs.on("yard").unwrap(), [Vec3::new(1.0, 2.0, 3.0)]);
    }

    #[test]
    fn events_that_cannot_be_placed_are_counted() {
        let text = [event("a", "1 2 3"), loading("yard"), event("a", "nan 0 0"), event("a", "1 2")];
        assert_eq!(
            ServerLogs::default().add(&text.concat(), &["yard"]).unwrap(),
            [
                "left out 1 stuck event before any map is named",
                "left out 2 stuck events with no readable position"
            ]
        );
    }
}

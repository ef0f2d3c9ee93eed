//! A finding, and what it costs, in a mapper's words.

use crate::audit::impact::{Detour, Impact};
use crate::geometry::Vec3;
use crate::movement::Class;
use crate::walk::Doubts;

/// A size to a tenth of a unit, with no needless decimal.
pub fn size(units: f32) -> f32 {
    (units * 10.0).round() / 10.0 + 0.0
}

/// As the game's console takes it.
pub fn position(point: Vec3) -> String {
    let [x, y, z] = point.to_array().map(|coordinate| coordinate.round() + 0.0);
    format!("{x} {y} {z}")
}

/// "a", "a and b", "a, b and c".
pub fn listing<S: ToString>(items: impl IntoIterator<Item = S>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// The first `most` items, and how many more there are.
pub fn some_of<S: ToString>(items: impl IntoIterator<Item = S>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > most + 1 {
        let rest = items.split_off(most);
        items.push(format!("{} more", rest.len()));
    }
    listing(items)
}

pub fn classes(classes: &[Class]) -> String {
    listing(classes.iter().map(|class| class.title()))
}

/// A share that is neither none nor all never rounds to either.
pub fn percent(share: f32) -> String {
    match share * 100.0 {
        0.0 => "0 %".to_owned(),
        percent if percent < 0.1 => "under 0.1 %".to_owned(),
        percent if percent < 9.95 => format!("{percent:.1} %"),
        percent if percent < 100.0 => format!("{:.0} %", percent.min(99.0)),
        _ => "100 %".to_owned(),
    }
}

/// The few words that set a site's rank.
pub fn impact_in_brief(impact: &Impact) -> String {
    let share = match impact.play_share {
        Some(share) if share > 0.0 => Some(format!("{} of routes", percent(share))),
        _ if impact.seeded_share > 0.0 => {
            Some(format!("{} of random routes", percent(impact.seeded_share)))
        }
        _ => None,
    };
    let cuts = (!impact.cuts_off.is_empty()).then(|| "cuts off an objective".to_owned());
    let traps = (!impact.traps.is_empty()).then(|| "a trap".to_owned());
    let parts: Vec<String> = [cuts, traps, share].into_iter().flatten().collect();
    if parts.is_empty() { "off the routes".to_owned() } else { parts.join(", ") }
}

/// Whole sentences.
pub fn impact(impact: &Impact) -> String {
    let mut text = String::new();
    if !impact.cuts_off.is_empty() {
        text += &format!("It cuts off an objective for {}. ", classes(&impact.cuts_off));
    }
    if !impact.traps.is_empty() {
        text += &format!("It traps {}: there is a way in and none out. ", classes(&impact.traps));
    }
    let seeded = percent(impact.seeded_share);
    text += &match impact.play_share {
        None | Some(0.0) if impact.seeded_share == 0.0 => {
            "No planned route runs into it. ".to_owned()
        }
        None => format!("{seeded} of routes between random places run into it. "),
        Some(0.0) => format!(
            "No route from or to a spawn runs into it, but {seeded} of those between random places do. "
        ),
        Some(share) => format!(
            "{} of routes from and to spawns run into it, and {seeded} of those between random places. ",
            percent(share)
        ),
    };
    text + &match impact.detour {
        Detour::Extra(extra) if extra < 1.0 => "The way round is no longer.".to_owned(),
        Detour::Extra(extra) => format!("The way round is {} units longer.", extra.round()),
        Detour::NoneNear => "No way round was found nearby.".to_owned(),
        Detour::Impossible => "There is no way round.".to_owned(),
    }
}

/// Why a result may not hold in the game, as a clause.
pub fn doubts(confidence: Doubts) -> String {
    let reasons = [
        (Doubts::MISSING_MODEL, "a model nearby was not found"),
        (Doubts::MOVING_ENTITY, "something here can move"),
        (Doubts::STALE_MESH, "the mesh was saved for another build of the map"),
        (Doubts::UNMODELLED_LADDER, "this kind of ladder is not modelled"),
    ];
    listing(reasons.iter().filter(|(doubt, _)| confidence.contains(*doubt)).map(|(_, text)| text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_none_and_all_round_to_the_ends() {
        let shown = [0.0, 0.0001, 0.034, 0.5, 0.999, 1.0].map(percent);
        assert_eq!(shown, ["0 %", "under 0.1 %", "3.4 %", "50 %", "99 %", "100 %"]);
    }

    #[test]
    fn a_long_list_says_how_many_it_leaves_out() {
        assert_eq!(some_of(1..=3, 2), "1, 2 and 3");
        assert_eq!(some_of(1..=5, 2), "1, 2 and 3 more");
    }
}

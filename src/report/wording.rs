//! Sizes, positions, lists and shares in a mapper's words.

use crate::geometry::Vec3;
use crate::movement::Class;
use crate::walk::Doubts;

/// The nearest whole number. Adding zero keeps it from printing as "-0".
pub fn whole(number: f32) -> f32 {
    number.round() + 0.0
}

/// A size to a tenth of a unit, with no needless decimal.
pub fn size(units: f32) -> f32 {
    whole(units * 10.0) / 10.0
}

/// As the game's console takes it.
pub fn position(point: Vec3) -> String {
    let [x, y, z] = point.to_array().map(whole);
    format!("{x} {y} {z}")
}

/// "a", "a and b", "a, b and c".
pub fn listing<S: ToString>(items: impl IntoIterator<Item = S>) -> String {
    joined(items, "and")
}

/// The same, with another word before the last item.
pub fn joined<S: ToString>(items: impl IntoIterator<Item = S>, word: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [first @ .., last] if !first.is_empty() => format!("{} {word} {last}", first.join(", ")),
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

pub fn classes<'c>(classes: impl IntoIterator<Item = &'c Class>) -> String {
    listing(classes.into_iter().map(|class| class.title()))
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

/// Why a result may not hold in the game, as a clause.
pub fn doubts(doubts: Doubts) -> String {
    let reasons = [
        (Doubts::MISSING_MODEL, "a model nearby was not found"),
        (Doubts::MOVING_ENTITY, "something here can move"),
        (Doubts::STALE_MESH, "the mesh was saved for another build of the map"),
        (Doubts::UNMODELLED_LADDER, "this kind of ladder is not modelled"),
    ];
    let reason = |doubt: Doubts| {
        let known = reasons.iter().find(|&&(other, _)| other == doubt);
        known.map_or_else(|| doubt.to_string(), |&(_, text)| text.to_owned())
    };
    listing(doubts.iter().map(reason))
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

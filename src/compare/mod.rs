//! The do-no-harm check: what got worse and what got better between two walks of one map.

mod chance;
mod change;
pub mod diff;
mod edits;
mod faults;
mod figures;
pub mod fingerprint;
mod judge;
mod links;
pub mod matching;
mod origins;
mod outcome;
mod places;
mod ratio;
pub mod reach;
mod routes;
mod side;
pub mod sight;
mod trips;
pub mod waivers;
mod walked;

pub use chance::Chance;
pub use change::{Change, ChangeKind, Effect, LostPlace};
pub use faults::Lint;
pub use figures::{Figures, RouteRatios};
pub use outcome::{AddedMap, Amounts, ComparedMap, Comparison, Edit, RuleActs};
pub use ratio::Ratio;
pub use routes::{RouteRecord, StuckPlace, StuckRise};
pub use side::{LinkRecord, LinkRecords, Side, State};
pub use trips::TripChange;
pub use walked::{blocked_areas, refused_among};

use crate::geometry::Vec3;
use crate::mesh::Kinds;
use crate::mesh::locator::Locator;
use crate::movement::Class;
use diff::Diff;
use matching::Matching;

/// The indices of the two sides in every pair of values.
pub const BASE: usize = 0;
pub const HEAD: usize = 1;

/// Failures, stuck events and waivers this near each other, in units, are at the same place.
pub const SAME_PLACE: f32 = 64.0;

/// What holds for every map of a comparison.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub classes: &'a [Class],
    pub chance: Chance,
    /// Both sides ran the same rules with the same parameters.
    pub is_same_bot: bool,
}

/// The two sides of one map.
struct Pair<'a> {
    base: &'a Side<'a>,
    head: &'a Side<'a>,
    matching: &'a Matching<'a>,
    terms: Terms<'a>,
}

/// What would fail the check of one map, when both sides were walked by the same bot.
pub fn harms(base: &Side, head: &Side, classes: &[Class]) -> Vec<Change> {
    let terms = Terms {
        classes,
        chance: Chance::among(head.links.len(), classes.len()),
        is_same_bot: true,
    };
    let mut changes = sides("", base, head, terms).changes;
    changes.retain(|change| change.effect == Effect::Harm);
    changes
}

/// Compares the two sides of one map.
pub fn sides(name: &str, base: &Side, head: &Side, terms: Terms) -> ComparedMap {
    let matching = Matching::new(base.mesh, head.mesh);
    let pair = Pair { base, head, matching: &matching, terms };
    let (origins, route_pairs) = (origins::LinkOrigins::of(&pair), routes::paired(&pair));
    let edited = (!route_pairs.is_empty()).then(|| edits::EditedAreas::of(&pair, &origins));
    let mut places = places::Places::new(&pair);
    let mut failing_trials = figures::FailingTrials::new(&pair);
    let (mut changes, mut figures) = (Vec::new(), Vec::new());
    for &class in terms.classes {
        let links = links::Links::new(&pair, &origins, class);
        changes.extend(places.lost(&links).into_iter().chain(links.changes()));
        let routes =
            edited.as_ref().map(|edited| routes::Routes::new(&links, edited, &route_pairs));
        changes.extend(routes.iter().flat_map(|r| [trips::changes(r), r.stuck_rises()].concat()));
        figures.push(Figures::of(&links, routes.as_ref().map_or(&[], |routes| &routes.pairs)));
        failing_trials.add(&links, &origins);
    }
    changes.extend(places.deleted().into_iter().chain(places::missing_landmarks(&pair)));
    changes.extend(faults::changes(base, head));
    changes.sort_by_key(|change| (change.effect, change.order(), change.class));
    ComparedMap {
        name: name.to_owned(),
        edit: Edit::of(&Diff::new(&matching, Kinds::all()), base.world != head.world),
        changes,
        figures,
        failing_trials: failing_trials.into_samples(),
        stuck_places: routes::stuck_places(&route_pairs),
        blocked: outcome::Blocked::of(&pair),
    }
}

/// The indices of some points, in groups. Each group is the first point that is still free, and then
/// the free ones within `range` of it.
fn gather(points: &[Vec3], range: f32) -> Vec<Vec<usize>> {
    let (locator, mut is_taken) =
        (Locator::of_points(points.iter().copied()), vec![false; points.len()]);
    let mut groups = Vec::new();
    for (first, &point) in points.iter().enumerate() {
        if !is_taken[first] {
            let free = |&index: &usize| !std::mem::replace(&mut is_taken[index], true);
            groups.push(locator.near(point, range).filter(free).collect());
        }
    }
    groups
}

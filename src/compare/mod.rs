//! The do-no-harm check: what got worse and what got better between two walks of one map.

mod chance;
pub mod diff;
mod figures;
mod judge;
mod links;
pub mod matching;
mod origins;
mod outcome;
mod places;
pub mod reach;
mod side;
pub mod waivers;
mod walked;

pub use chance::Chance;
pub use figures::Figures;
pub use outcome::{AddedMap, Amounts, ComparedMap, Comparison, Edit};
pub use side::{LinkRecord, LinkRecords, Side, State};
pub use walked::{fingerprint, refused_among};

use std::cmp::Reverse;

use crate::audit::lint::{self, Fault, Linted};
use crate::geometry::Vec3;
use crate::mesh::{Kinds, LinkId};
use crate::movement::Class;
use diff::Diff;
use matching::Matching;

/// A failure or a waiver this near, in units, is about the same place.
pub const SAME_PLACE: f32 = 64.0;

/// In the order in which a reviewer wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Harm,
    Waived,
    Unsure,
    Mended,
}

impl Effect {
    pub fn name(self) -> &'static str {
        ["harm", "waived", "unsure", "mended"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub effect: Effect,
    /// None for a fault of the mesh.
    pub class: Option<Class>,
    pub position: Vec3,
    pub what: ChangeKind,
    /// Why it does not count as harm, where the verdicts alone would make it so.
    pub excuse: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ChangeKind {
    /// Areas that the class could get to and now cannot. The ids are the base's.
    Reach(LostPlace),
    /// The id is the head's, unless the link is absent there.
    Link { id: LinkId, kinds: Kinds, base: State, head: State },
    /// A fault that only the head has or, if it is mended, only the base.
    Fault(Fault),
}

#[derive(Clone, Debug, PartialEq)]
pub struct LostPlace {
    pub way_in: LinkId,
    pub areas: usize,
    /// How many of those are gone from the mesh.
    pub deleted: usize,
    /// The classes of the spawns and objectives there.
    pub landmarks: Vec<String>,
}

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
    let terms = Terms { classes, chance: Chance::among(head.links.len()), is_same_bot: true };
    let mut changes = sides("", base, head, terms).0.changes;
    changes.retain(|change| change.effect == Effect::Harm);
    changes
}

/// One map's changes, and the figures of each class in `terms`.
pub fn sides(name: &str, base: &Side, head: &Side, terms: Terms) -> (ComparedMap, Vec<Figures>) {
    let matching = Matching::new(base.mesh, head.mesh);
    let pair = Pair { base, head, matching: &matching, terms };
    let origins = origins::LinkOrigins::of(&pair);
    let (mut changes, mut figures) = (Vec::new(), Vec::new());
    for &class in terms.classes {
        let links = links::Links::new(&pair, &origins, class);
        changes.extend(places::lost(&links));
        changes.extend(links.changes());
        figures.push(Figures::of(&links));
    }
    changes.extend(fault_changes(base, head));
    changes.sort_by_key(|change| (change.effect, order(&change.what), change.class));
    let edit = Edit::of(&Diff::new(&matching, Kinds::all()), base.world != head.world);
    (ComparedMap { name: name.to_owned(), edit, changes }, figures)
}

/// Lost places, the largest first; then links; then faults.
fn order(what: &ChangeKind) -> (u8, Reverse<usize>, Option<LinkId>) {
    match what {
        ChangeKind::Reach(place) => (0, Reverse(place.areas), Some(place.way_in)),
        ChangeKind::Link { id, .. } => (1, Reverse(0), Some(*id)),
        ChangeKind::Fault(_) => (2, Reverse(0), None),
    }
}

fn fault_changes(base: &Side, head: &Side) -> Vec<Change> {
    let (Some(base_faults), Some(head_faults)) = (base.faults, head.faults) else {
        return Vec::new();
    };
    let before = Linted { mesh: base.mesh, faults: base_faults };
    let after = Linted { mesh: head.mesh, faults: head_faults };
    let changes = |effect, this, other| {
        let change = move |fault: &Fault| Change {
            effect,
            class: None,
            position: fault.position,
            what: ChangeKind::Fault(fault.clone()),
            excuse: None,
        };
        lint::only_in(this, other, base.world == head.world).into_iter().map(change)
    };
    changes(Effect::Harm, after, before).chain(changes(Effect::Mended, before, after)).collect()
}

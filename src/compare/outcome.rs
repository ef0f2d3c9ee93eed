//! A whole comparison, as it is reported.

use super::diff::{Diff, Sorting};
use super::waivers::Waiver;
use super::{Change, Effect, Figures, LinkRecord, Side};
use crate::geometry::Vec3;
use crate::mesh::{Kinds, LinkId};
use crate::movement::Class;

#[derive(Clone, Default)]
pub struct Comparison {
    /// What the user calls the base and the head.
    pub titles: [String; 2],
    /// The name of the head's rule set.
    pub rules: String,
    /// Why the check could not be done in full. Each is a sentence with no full stop.
    pub gaps: Vec<String>,
    /// What may make it say less than it seems to. Likewise.
    pub warnings: Vec<String>,
    /// The kinds of link that both sides walked.
    pub kinds: Option<Kinds>,
    /// For each link: the base's and the head's.
    pub trials: [u32; 2],
    /// Over all of `maps`.
    pub figures: Vec<(Class, Figures)>,
    pub maps: Vec<ComparedMap>,
    pub added: Vec<AddedMap>,
    pub removed: Vec<String>,
    pub unused_waivers: Vec<Waiver>,
}

impl Comparison {
    pub fn has_harm(&self) -> bool {
        self.changes(Effect::Harm).next().is_some()
    }

    /// The changes with one effect, each with its map's name.
    pub fn changes(&self, effect: Effect) -> impl Iterator<Item = (&str, &Change)> {
        self.maps.iter().flat_map(move |map| {
            let changes = map.changes.iter().filter(move |change| change.effect == effect);
            changes.map(|change| (map.name.as_str(), change))
        })
    }
}

#[derive(Clone)]
pub struct ComparedMap {
    pub name: String,
    pub edit: Edit,
    pub changes: Vec<Change>,
}

/// How much of a map differs between the sides.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Edit {
    pub is_world_changed: bool,
    pub areas: Amounts,
    pub links: Amounts,
    pub ladders: Amounts,
    pub reflagged_areas: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Amounts {
    pub added: usize,
    pub removed: usize,
    pub changed: usize,
}

impl Edit {
    pub fn of(diff: &Diff, is_world_changed: bool) -> Self {
        Self {
            is_world_changed,
            areas: Amounts::of(&diff.areas),
            links: Amounts::of(&diff.links),
            ladders: Amounts::of(&diff.ladders),
            reflagged_areas: diff.flags.len(),
        }
    }
}

impl Amounts {
    fn of<T>(Sorting { added, removed, changed, .. }: &Sorting<T>) -> Self {
        Self { added: added.len(), removed: removed.len(), changed: changed.len() }
    }
}

/// A map that only the head has. Nothing in it is harm.
#[derive(Clone)]
pub struct AddedMap {
    pub name: String,
    pub failures: Vec<Failure>,
    pub faults: usize,
}

#[derive(Clone)]
pub struct Failure {
    pub link: LinkId,
    pub kinds: Kinds,
    pub position: Vec3,
    pub class: Class,
    pub record: LinkRecord,
}

impl AddedMap {
    pub fn new(name: &str, side: &Side, classes: &[Class]) -> Self {
        let failures = side.mesh.all_links().iter().flat_map(|link| {
            classes.iter().filter_map(move |&class| {
                let record = side.links.get(&(link.id, class))?;
                record.verdict.is_failing().then(|| Failure {
                    link: link.id,
                    kinds: link.kinds,
                    position: link.point,
                    class,
                    record: record.clone(),
                })
            })
        });
        let faults = side.faults.map_or(0, <[_]>::len);
        Self { name: name.to_owned(), failures: failures.collect(), faults }
    }
}

//! A whole comparison, as it is reported.

use std::collections::HashSet;

use super::diff::{Diff, Sorting};
use super::matching::View;
use super::ratio::{Ratio, Sample};
use super::waivers::Waiver;
use super::{BASE, Change, Effect, Figures, HEAD, LinkRecord, Pair, Side, StuckPlace};
use crate::audit::lint::Severity;
use crate::geometry::Vec3;
use crate::mesh::{AreaId, AreaIndex, Kinds, LinkId};
use crate::movement::Class;

#[derive(Clone, Default)]
pub struct Comparison {
    /// What the user calls the base and the head.
    pub titles: [String; 2],
    /// The name of the head's rule set.
    pub rules: String,
    pub is_same_bot: bool,
    /// Why the check could not be done in full. Each is a sentence with no full stop.
    pub gaps: Vec<String>,
    /// Why it may prove less than it seems to, in the same form.
    pub warnings: Vec<String>,
    /// The kinds of link that both sides walked.
    pub kinds: Option<Kinds>,
    /// For each link: the base's and the head's.
    pub trials: [u32; 2],
    /// If links that an edit of a mesh cannot have touched got fewer trials, their number.
    pub brief_trials: Option<u32>,
    /// For each map and class: the base's and the head's.
    pub routes: [u32; 2],
    /// The head's, from which the intervals are drawn.
    pub seed: u64,
    /// Over all of `maps`.
    pub figures: Vec<(Class, Figures)>,
    /// For each rule that changes trials on either side.
    pub acts: Vec<RuleActs>,
    pub maps: Vec<ComparedMap>,
    pub added: Vec<AddedMap>,
    pub removed: Vec<String>,
    pub unused_waivers: Vec<Waiver>,
}

/// In how many trials a rule acted, on each side that has it.
#[derive(Clone)]
pub struct RuleActs {
    pub rule: String,
    pub trials: [Option<u64>; 2],
}

impl Comparison {
    /// Of all classes together. None if the sides differ in their trials.
    pub fn failing_trials(&self) -> Option<Ratio> {
        let samples = self.maps.iter().flat_map(|map| map.failing_trials.iter().copied());
        (self.trials[BASE] == self.trials[HEAD]).then(|| Ratio::of(samples, self.seed))
    }

    pub fn has_harm(&self) -> bool {
        self.changes(Effect::Harm).next().is_some()
    }

    /// Each map's name and its changes, those of added maps last.
    pub fn changes_by_map(&self) -> impl Iterator<Item = (&str, &[Change])> {
        let compared = self.maps.iter().map(|map| (&*map.name, &*map.changes));
        compared.chain(self.added.iter().map(|map| (&*map.name, &*map.changes)))
    }

    /// The changes with one effect, each with its map's name.
    pub fn changes(&self, effect: Effect) -> impl Iterator<Item = (&str, &Change)> {
        self.changes_by_map().flat_map(move |(map, changes)| {
            changes.iter().filter(move |change| change.effect == effect).map(move |c| (map, c))
        })
    }
}

#[derive(Clone)]
pub struct ComparedMap {
    pub name: String,
    pub edit: Edit,
    pub changes: Vec<Change>,
    /// For each class that was compared.
    pub figures: Vec<Figures>,
    /// For each link that has any.
    pub failing_trials: Vec<Sample>,
    pub stuck_places: Vec<StuckPlace>,
    /// None if a side does not say.
    pub blocked: Option<Blocked>,
}

/// The areas that the planner takes as blocked. Those of both sides have the head's ids.
#[derive(Clone)]
pub struct Blocked {
    pub only_base: Vec<AreaId>,
    pub only_head: Vec<AreaId>,
    pub both: Vec<AreaId>,
}

impl Blocked {
    pub(super) fn of(pair: &Pair) -> Option<Self> {
        let (old, new) = (pair.base.blocked.as_ref()?, pair.head.blocked.as_ref()?);
        let parted = |view: View, own: &[AreaIndex], other: &[AreaIndex]| {
            let other: HashSet<&AreaIndex> = other.iter().collect();
            let mut areas: Vec<_> = own.iter().map(|&area| &view.mesh()[area]).collect();
            areas.sort_by_key(|area| area.id);
            let (shared, alone): (Vec<_>, _) = areas
                .into_iter()
                .partition(|area| view.same_floor(area).iter().any(|a| other.contains(a)));
            [shared, alone].map(|areas| areas.iter().map(|area| area.id).collect())
        };
        let [_, only_base] = parted(pair.matching.forward(), old, new);
        let [both, only_head] = parted(pair.matching.backward(), new, old);
        Some(Self { only_base, only_head, both })
    }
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

/// A map that only the head has. Only its errors are harm.
#[derive(Clone)]
pub struct AddedMap {
    pub name: String,
    pub failures: Vec<Failure>,
    pub faults: usize,
    /// Its errors.
    pub changes: Vec<Change>,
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
        let all = side.lint.map_or(&[][..], |lint| lint.faults);
        let errors = all.iter().filter(|f| f.severity() == Severity::Error);
        let changes = errors.map(|fault| Change::of_fault(Effect::Harm, fault)).collect();
        Self { name: name.to_owned(), failures: failures.collect(), faults: all.len(), changes }
    }

    pub fn has_harm(&self) -> bool {
        self.changes.iter().any(|change| change.effect == Effect::Harm)
    }
}

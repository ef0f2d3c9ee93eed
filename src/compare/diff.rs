//! What changed between two meshes, with no map and no trials.

use super::matching::{Fate, Matching, View, is_in_range};
use super::reach::{Loss, Reach};
use super::sight::SightChange;
use crate::audit::lint::{self, Fault, Linted};
use crate::formats::nav::NavFile;
use crate::mesh::regions::floor_size;
use crate::mesh::{Area, AreaIndex, Kinds, Ladder, Link};

/// A redrawn area is the old one if they share more than this of the floor that the two cover.
const LEAST_LIKENESS: f64 = 0.6;

/// What became of the things of one sort. `kept` and `removed` count the old mesh's.
pub struct Sorting<'a, T> {
    pub kept: usize,
    pub added: Vec<&'a T>,
    pub removed: Vec<&'a T>,
    /// Kept, but not as they were: the old and the new.
    pub changed: Vec<(&'a T, &'a T)>,
}

impl<T> Sorting<'_, T> {
    pub fn is_unchanged(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }
}

pub struct Diff<'a> {
    /// A changed area has another shape.
    pub areas: Sorting<'a, Area>,
    /// A changed link has other kinds.
    pub links: Sorting<'a, Link>,
    /// A changed ladder has moved, turned, or leads to other floor.
    pub ladders: Sorting<'a, Ladder>,
    /// Floor whose flags differ: the old area and the new.
    pub flags: Vec<(&'a Area, &'a Area)>,
}

/// What an edit means for bots, as far as the meshes alone show.
pub struct Consequences<'a> {
    /// In the old mesh's ids.
    pub unreachable: Vec<Loss>,
    /// Areas that the old mesh had and did not lead to, in the new mesh's ids.
    pub reachable: Vec<Loss>,
    pub new_faults: Vec<Fault>,
    pub mended_faults: Vec<Fault>,
    /// None if either is a scene, which has no visibility.
    pub sight: Option<SightChange<'a>>,
}

impl<'a> Diff<'a> {
    /// Only links of `kinds` are counted, though they may match one of any kind.
    pub fn new(matching: &'a Matching, kinds: Kinds) -> Self {
        let (forward, backward) = (matching.forward(), matching.backward());
        let reflagged = |new: &'a Area| {
            let old = likest_area(backward, new)?.0;
            (old.flags != new.flags).then_some((old, new))
        };
        Self {
            areas: sorting(
                [forward, backward],
                |view| view.mesh().areas().iter().collect(),
                same_area,
                |old, _| forward.area_twin(old.index).is_none(),
            ),
            links: sorting(
                [forward, backward],
                |view| view.links().iter().filter(|link| link.kinds.intersects(kinds)).collect(),
                same_link,
                |old, new| old.kinds != new.kinds,
            ),
            ladders: sorting(
                [forward, backward],
                |view| view.mesh().ladders().iter().collect(),
                same_ladder,
                |old, new| !is_as_it_was(forward, old, new),
            ),
            flags: backward.mesh().areas().iter().filter_map(reflagged).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.areas.is_unchanged()
            && self.links.is_unchanged()
            && self.ladders.is_unchanged()
            && self.flags.is_empty()
    }
}

impl<'a> Consequences<'a> {
    /// The faults and the files are the old mesh's and the new one's.
    pub fn of(
        matching: &'a Matching,
        [old_faults, new_faults]: [&[Fault]; 2],
        files: Option<[&NavFile; 2]>,
    ) -> Self {
        let (forward, backward) = (matching.forward(), matching.backward());
        let losses = |view: View| Reach::new(view, |_| true, []).losses(|_| true);
        let mut reachable = losses(backward);
        reachable.retain(|gain| gain.deleted < gain.areas.len());
        let old = Linted { mesh: forward.mesh(), faults: old_faults };
        let new = Linted { mesh: backward.mesh(), faults: new_faults };
        let only_in = |this, other| lint::only_in(this, other, true).into_iter().cloned().collect();
        Self {
            unreachable: losses(forward),
            reachable,
            new_faults: only_in(new, old),
            mended_faults: only_in(old, new),
            sight: files.map(|files| SightChange::new(matching, files)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.unreachable.is_empty()
            && self.reachable.is_empty()
            && self.new_faults.is_empty()
            && self.mended_faults.is_empty()
            && self.sight.as_ref().is_none_or(SightChange::is_empty)
    }
}

fn sorting<'a, T>(
    [forward, backward]: [View<'a>; 2],
    things: impl Fn(View<'a>) -> Vec<&'a T>,
    find: fn(View<'a>, &T) -> Option<&'a T>,
    differ: impl Fn(&T, &T) -> bool,
) -> Sorting<'a, T> {
    let added = things(backward).into_iter().filter(|new| find(backward, new).is_none()).collect();
    let mut sorting = Sorting { kept: 0, added, removed: Vec::new(), changed: Vec::new() };
    for old in things(forward) {
        match find(forward, old) {
            Some(new) => {
                sorting.kept += 1;
                sorting.changed.extend(differ(old, new).then_some((old, new)));
            }
            None => sorting.removed.push(old),
        }
    }
    sorting
}

/// The area of the other mesh that is most like this one, and how like, from 0 to 1.
fn likest_area<'a>(view: View<'a>, area: &Area) -> Option<(&'a Area, f64)> {
    if let Some(twin) = view.area_twin(area.index) {
        return Some((twin, 1.0));
    }
    let free = view.overlaps(area).filter(|(o, _)| view.reversed().area_twin(o.index).is_none());
    let likeness = |(other, shared): (&'a Area, f64)| {
        (other, shared / (floor_size(area) + floor_size(other) - shared).max(f64::MIN_POSITIVE))
    };
    free.map(likeness).max_by(|a, b| a.1.total_cmp(&b.1))
}

fn same_area<'a>(view: View<'a>, area: &Area) -> Option<&'a Area> {
    let (other, likeness) = likest_area(view, area)?;
    let is_mutual = likest_area(view.reversed(), other)?.0.index == area.index;
    (is_mutual && likeness > LEAST_LIKENESS).then_some(other)
}

fn same_link<'a>(view: View<'a>, link: &Link) -> Option<&'a Link> {
    let any_match = || view.matches(link).next().filter(|_| view.fate(link) == Fate::Reshaped);
    view.counterpart(link).or_else(any_match)
}

fn same_ladder<'a>(view: View<'a>, ladder: &Ladder) -> Option<&'a Ladder> {
    let other = nearest_ladder(view, ladder)?;
    (nearest_ladder(view.reversed(), other)?.index == ladder.index).then_some(other)
}

/// Its twin, or the nearest ladder without one that stands in the same spot and shares an end.
fn nearest_ladder<'a>(view: View<'a>, ladder: &Ladder) -> Option<&'a Ladder> {
    let others = view.reversed().mesh();
    if let Some(twin) = view.ladder_twin(ladder.index) {
        return Some(&others[twin]);
    }
    let near = others.ladders().iter().filter(|other| {
        view.reversed().ladder_twin(other.index).is_none()
            && (is_in_range(other.top, ladder.top) || is_in_range(other.bottom, ladder.bottom))
    });
    let distance = |o: &Ladder| o.top.distance(ladder.top) + o.bottom.distance(ladder.bottom);
    near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn is_as_it_was(forward: View, old: &Ladder, new: &Ladder) -> bool {
    let ends = |l: &Ladder| [l.bottom_area, l.top_forward, l.top_left, l.top_right, l.top_behind];
    let is_same_floor = |(old, new): (Option<AreaIndex>, Option<AreaIndex>)| match (old, new) {
        (Some(old), Some(new)) => forward.same_floor(&forward.mesh()[old]).contains(&new),
        _ => old.is_none() && new.is_none(),
    };
    forward.ladder_twin(old.index).is_some()
        && (old.facing, old.width) == (new.facing, new.width)
        && ends(old).into_iter().zip(ends(new)).all(is_same_floor)
}

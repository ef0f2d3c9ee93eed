//! Which link of the base each link of the head comes from, and how closely.

use std::ops::Index;

use super::Pair;
use super::matching::{Fate, PIECE_SLACK, View, portal};
use crate::geometry::Flat;
use crate::mesh::regions::floor_size;
use crate::mesh::{Area, AreaIndex, Link, LinkIndex};

/// Pieces that make up this much of an area or a portal are all of it.
pub const WHOLE: f64 = 0.99;

/// `Nudged`, `Split` and `Seam` arise only where the solids, the bot and the flags are the same on
/// both sides. There the edit has changed what the trials sample, and not what bots meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Twin(LinkIndex),
    /// Nothing of it moved by more than a unit.
    Nudged(LinkIndex),
    /// One of its areas was split, and every piece is still there and still linked.
    Split(LinkIndex),
    /// It matches by geometry.
    Redrawn(LinkIndex),
    /// It joins two pieces of one area.
    Seam,
    New,
}

impl Origin {
    pub fn link(self) -> Option<LinkIndex> {
        match self {
            Self::Twin(old) | Self::Nudged(old) | Self::Split(old) | Self::Redrawn(old) => {
                Some(old)
            }
            Self::Seam | Self::New => None,
        }
    }
}

/// The origins of a map's links, which are the same for every class.
pub struct LinkOrigins {
    /// For each link of the head.
    of_head: Vec<Origin>,
    /// The links of the base that no link of the head comes from, in order.
    pub gone: Vec<LinkIndex>,
}

impl LinkOrigins {
    pub fn is_gone(&self, old: LinkIndex) -> bool {
        self.gone.binary_search(&old).is_ok()
    }

    pub(super) fn of(pair: &Pair) -> Self {
        let (forward, backward) = (pair.matching.forward(), pair.matching.backward());
        let is_mesh_edit = pair.terms.is_same_bot && pair.base.world == pair.head.world;
        let pieces = is_mesh_edit.then(|| Pieces::new(backward));
        let origin = |link: &Link| match backward.fate(link) {
            Fate::Twin(twin) => Origin::Twin(twin),
            Fate::Absent => Origin::New,
            Fate::Reshaped => (pieces.as_ref().and_then(|pieces| pieces.origin(link)))
                .or_else(|| backward.counterpart(link).map(|old| Origin::Redrawn(old.index)))
                .unwrap_or(Origin::New),
        };
        let mut origins: Vec<Origin> = backward.links().iter().map(origin).collect();
        demote_partial_splits(&mut origins, backward);
        let mut has_heir = vec![false; forward.links().len()];
        for old in origins.iter().filter_map(|origin| origin.link()) {
            has_heir[old.get()] = true;
        }
        let gone = forward.links().iter().map(|old| old.index).filter(|old| !has_heir[old.get()]);
        Self { of_head: origins, gone: gone.collect() }
    }
}

impl Index<LinkIndex> for LinkOrigins {
    type Output = Origin;

    fn index(&self, link: LinkIndex) -> &Origin {
        &self.of_head[link.get()]
    }
}

/// The head's areas as pieces of the base's.
struct Pieces<'a> {
    backward: View<'a>,
    /// For each area of the head.
    wholes: Vec<Option<&'a Area>>,
    /// For each area of the base: how many pieces it has, and their size.
    shares: Vec<(usize, f64)>,
}

impl<'a> Pieces<'a> {
    fn new(backward: View<'a>) -> Self {
        let areas = backward.mesh().areas();
        let wholes: Vec<_> = areas.iter().map(|area| backward.whole_of(area.index)).collect();
        let mut shares = vec![(0, 0.0); backward.reversed().mesh().areas().len()];
        for (area, whole) in areas.iter().zip(&wholes).filter_map(|(a, w)| Some((a, (*w)?))) {
            let (count, size) = &mut shares[whole.index.get()];
            (*count, *size) = (*count + 1, *size + floor_size(area));
        }
        Self { backward, wholes, shares }
    }

    /// How many pieces an area of the base is in, if they make up all of it.
    fn count(&self, whole: &Area) -> Option<usize> {
        let (count, size) = self.shares[whole.index.get()];
        (size >= floor_size(whole) * WHOLE).then_some(count)
    }

    fn origin(&self, link: &Link) -> Option<Origin> {
        let whole = |area: AreaIndex| self.wholes[area.get()];
        let (from, to) = (whole(link.from)?, whole(link.to)?);
        if from.index == to.index && link.way.ladder().is_none() {
            return Some(Origin::Seam);
        }
        let is_split = self.count(from)?.max(self.count(to)?) > 1;
        let old = self.backward.matches(link).find(|old| {
            (old.from, old.to) == (from.index, to.index) && self.is_by_the_same_ladder(old, link)
        })?;
        Some(if is_split { Origin::Split(old.index) } else { Origin::Nudged(old.index) })
    }

    /// True too when neither is by a ladder.
    fn is_by_the_same_ladder(&self, old: &Link, new: &Link) -> bool {
        old.way.ladder().zip(new.way.ladder()).is_none_or(|(old, new)| {
            let (old, new) = (&self.backward.reversed().mesh()[old], &self.backward.mesh()[new]);
            old.facing == new.facing
                && old.top.distance(new.top).max(old.bottom.distance(new.bottom)) <= PIECE_SLACK
        })
    }
}

/// Counts a split link as redrawn if it has lost a stretch of its portal, which may be the one that worked.
fn demote_partial_splits(origins: &mut [Origin], backward: View) {
    let forward = backward.reversed();
    let width = |view: View, link| f64::from(portal(view.mesh(), link).size().flat_length());
    // A nudge can take a little off each end.
    let nudges = f64::from(2.0 * PIECE_SLACK);
    let mut kept = vec![0.0; forward.links().len()];
    for (origin, link) in origins.iter().zip(backward.links()) {
        if let Origin::Split(old) = *origin {
            kept[old.get()] += width(backward, link);
        }
    }
    for origin in origins {
        if let Origin::Split(old) = *origin
            && kept[old.get()] + nudges < width(forward, &forward.mesh()[old]) * WHOLE
        {
            *origin = Origin::Redrawn(old);
        }
    }
}

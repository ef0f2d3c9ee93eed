//! The areas at which a change can make a real difference to a route.
//!
//! Routes are chaotic. Renumbering, splitting or nudging areas gives each another run of luck, though
//! bots meet the same ways through the same map. So a route counts only if it passes a real edit.

use super::links::Links;
use super::matching::{PIECE_SLACK, View};
use super::origins::{LinkOrigins, Origin, WHOLE};
use super::{BASE, HEAD, Pair};
use crate::mesh::regions::floor_size;
use crate::mesh::{Area, AreaIndex, Direction, Ladder, Link, Mesh};

#[derive(Clone)]
pub(super) struct EditedAreas {
    /// For each area of the base, and of the head.
    is_edited: [Vec<bool>; 2],
}

impl EditedAreas {
    /// Those that are edited for every class. With another bot, that is all of them.
    pub fn of(pair: &Pair, origins: &LinkOrigins) -> Self {
        let (old, new) = (pair.base.mesh, pair.head.mesh);
        let all = |mesh: &Mesh| vec![!pair.terms.is_same_bot; mesh.areas().len()];
        let mut edited = Self { is_edited: [all(old), all(new)] };
        let mut pieces: Vec<Vec<&Area>> = vec![Vec::new(); old.areas().len()];
        for area in new.areas() {
            let whole = pair.matching.backward().whole_of(area.index);
            match whole.filter(|whole| has_same_surroundings(pair, whole, area)) {
                Some(whole) => pieces[whole.index.get()].push(area),
                None => edited.mark(pair, HEAD, area.index),
            }
        }
        for (whole, pieces) in old.areas().iter().zip(&pieces) {
            if !is_made_up_of(whole, pieces) {
                edited.mark(pair, BASE, whole.index);
            }
        }
        for link in new.all_links() {
            let is_as_before = match origins[link.index] {
                Origin::Twin(was) => has_same_ladder((old, &old[was]), (new, link)),
                Origin::Nudged(_) | Origin::Split(_) | Origin::Seam => true,
                Origin::Redrawn(_) | Origin::New => false,
            };
            if !is_as_before {
                edited.mark_ends(pair, HEAD, link);
            }
        }
        origins.gone.iter().for_each(|&link| edited.mark_ends(pair, BASE, &old[link]));
        edited
    }

    /// With the ends of each link on which one class's planner has changed its mind.
    pub fn for_class(&self, links: &Links) -> Self {
        let mut edited = self.clone();
        for (link, state) in links.pair.head.mesh.all_links().iter().zip(&links.head) {
            if state.is_refused() != links.before(link.index).is_refused() {
                edited.mark_ends(links.pair, HEAD, link);
            }
        }
        edited
    }

    pub fn has(&self, side: usize, area: AreaIndex) -> bool {
        self.is_edited[side][area.get()]
    }

    fn mark_ends(&mut self, pair: &Pair, side: usize, link: &Link) {
        self.mark(pair, side, link.from);
        self.mark(pair, side, link.to);
    }

    /// Marks an area, and those on the same floor in the other mesh.
    fn mark(&mut self, pair: &Pair, side: usize, area: AreaIndex) {
        let view: View = [pair.matching.forward(), pair.matching.backward()][side];
        self.is_edited[side][area.get()] = true;
        for other in view.same_floor(&view.mesh()[area]) {
            self.is_edited[1 - side][other.get()] = true;
        }
    }
}

/// Whether the solids and the hazards about an area are as they were.
fn has_same_surroundings(pair: &Pair, old: &Area, new: &Area) -> bool {
    let (before, after) = (&pair.base.surroundings, &pair.head.surroundings);
    pair.base.world == pair.head.world
        || before.get(old.index.get()).is_some_and(|hash| after.get(new.index.get()) == Some(hash))
}

/// Whether an area is covered by some pieces, each of which is linked to those that it borders on.
fn is_made_up_of(whole: &Area, pieces: &[&Area]) -> bool {
    let is_parted = |a: &Area, b: &Area| {
        Direction::ALL.into_iter().any(|side| {
            (a.edge(side) - b.edge(side.opposite())).abs() <= PIECE_SLACK
                && a.portal(b, side).half_width > PIECE_SLACK
                && !a.neighbours(side).contains(&b.index)
        })
    };
    let is_parted_from_any =
        |a: &Area| pieces.iter().filter(|b| b.index != a.index).any(|b| is_parted(a, b));
    !pieces.is_empty()
        && pieces.iter().map(|piece| floor_size(piece)).sum::<f64>() >= floor_size(whole) * WHOLE
        && !pieces.iter().any(|a| is_parted_from_any(a))
}

/// True too when the link is by no ladder.
fn has_same_ladder((old, was): (&Mesh, &Link), (new, link): (&Mesh, &Link)) -> bool {
    was.way.ladder().zip(link.way.ladder()).is_none_or(|(was, is)| {
        let facts = |ladder: &Ladder| {
            (ladder.facing, ladder.width, ladder.length, ladder.top_behind.is_some())
        };
        facts(&old[was]) == facts(&new[is])
    })
}

//! Sets each link of the head against what the base had in its place.

use super::matching::{Fate, View};
use super::origins::{LinkOrigins, Origin};
use super::side::State;
use super::{Change, ChangeKind, Effect, Pair, SAME_PLACE, judge};
use crate::geometry::Vec3;
use crate::mesh::locator::Locator;
use crate::mesh::{Link, LinkIndex};
use crate::movement::Class;
use crate::walk::Verdict;

/// The links of both sides as one class finds them.
pub(super) struct Links<'a> {
    pub pair: &'a Pair<'a>,
    pub class: Class,
    /// For each link of that side's mesh.
    pub base: Vec<State>,
    pub head: Vec<State>,
    origins: &'a LinkOrigins,
    base_failures: (Locator, Vec<&'a Link>),
}

impl<'a> Links<'a> {
    pub fn new(pair: &'a Pair<'a>, origins: &'a LinkOrigins, class: Class) -> Self {
        let (old, new) = (pair.matching.forward().links(), pair.matching.backward().links());
        let base: Vec<State> = old.iter().map(|link| pair.base.state(link.id, class)).collect();
        let head = new.iter().map(|link| pair.head.state(link.id, class)).collect();
        let failing = old.iter().zip(&base).filter(|(_, state)| state.is_failing());
        let failing: Vec<&Link> = failing.map(|(link, _)| link).collect();
        let base_failures = (Locator::of_points(failing.iter().map(|link| link.point)), failing);
        Self { pair, class, base, head, origins, base_failures }
    }

    fn forward(&self) -> View<'a> {
        self.pair.matching.forward()
    }

    fn backward(&self) -> View<'a> {
        self.pair.matching.backward()
    }

    /// What the base had in the place of a link of the head.
    pub fn before(&self, link: LinkIndex) -> &State {
        self.origins[link].link().map_or(&State::Absent, |old| &self.base[old.get()])
    }

    pub fn changes(&self) -> impl Iterator<Item = Change> {
        let present = self.backward().links().iter().filter_map(|link| self.change_of(link.index));
        present.chain(self.origins.gone.iter().filter_map(|&old| self.change_of_gone(old)))
    }

    fn change_of(&self, index: LinkIndex) -> Option<Change> {
        let (base, head) = (self.before(index), &self.head[index.get()]);
        let effect = judge::effect(base, head, self.pair.terms.chance)?;
        let link = &self.backward().mesh()[index];
        let change = self.change(effect, link, base, head);
        let origin = self.origins[index];
        let excuse = match (effect, origin) {
            (_, Origin::Twin(_)) => None,
            (_, Origin::Nudged(_)) => {
                Some("its areas moved by a hair, so it was on a knife's edge")
            }
            (Effect::Harm, Origin::Split(_)) if !head.is_refused() => {
                Some("its areas were only split, so trials start and end elsewhere")
            }
            (Effect::Harm, _) if head.is_failing() => self.excuse_for_failing(index),
            (Effect::Harm, _) if self.has_sound_match(origin.link()?) => return None,
            (Effect::Mended, _) if self.has_failing_heir(origin.link()?) => return None,
            _ => None,
        };
        Some(match excuse {
            Some(excuse) => change.unsure(excuse),
            None => change,
        })
    }

    fn change_of_gone(&self, old: LinkIndex) -> Option<Change> {
        let (link, base) = (&self.forward().mesh()[old], &self.base[old.get()]);
        let effect = judge::effect(base, &State::Absent, self.pair.terms.chance)?;
        let was_cut = self.forward().fate(link) == Fate::Absent;
        let is_twin = |new: LinkIndex| matches!(self.origins[new], Origin::Twin(_));
        let lives_on =
            || self.matches_of(old).any(|new| self.head[new.get()].is_failing() && !is_twin(new));
        (was_cut || !lives_on()).then(|| self.change(effect, link, base, &State::Absent))
    }

    fn change(&self, effect: Effect, link: &Link, base: &State, head: &State) -> Change {
        let what = ChangeKind::Link {
            id: link.id,
            kinds: link.kinds,
            base: base.clone(),
            head: head.clone(),
        };
        Change::new(effect, Some(self.class), link.point, what)
    }

    /// Why a failing link that has no twin may be an old failure. A link that always fails is excused
    /// only by a failing link that it replaces, and not by one that is still there beside it.
    fn excuse_for_failing(&self, index: LinkIndex) -> Option<&'static str> {
        let link = &self.backward().mesh()[index];
        let always_fails = self.head[index.get()].verdict() == Some(Verdict::Failed);
        let excuses = |old: &Link| {
            self.base[old.index.get()].is_failing()
                && !(always_fails && matches!(self.forward().fate(old), Fate::Twin(_)))
        };
        match self.origins[index] {
            Origin::Twin(_) | Origin::Nudged(_) | Origin::Split(_) => None,
            Origin::Seam => Some("it lies inside what was one area, where no trial went before"),
            Origin::Redrawn(_) => {
                let mut matches = self.backward().matches(link);
                matches.any(excuses).then_some("a link that it matches already failed")
            }
            Origin::New => {
                let (places, failures) = &self.base_failures;
                let mut near = places.near(link.point, SAME_PLACE).map(|index| failures[index]);
                let is_replaced = |old: &Link| !always_fails || self.origins.is_gone(old.index);
                near.any(|old| excuses(old) && is_replaced(old)).then_some(match always_fails {
                    true => "it replaces a link that failed",
                    false => "the class already failed nearby",
                })
            }
        }
    }

    /// Whether the class had a failing link near a point in the base.
    pub fn failed_near(&self, point: Vec3) -> bool {
        self.base_failures.0.has_near(point, SAME_PLACE)
    }

    /// The links of the head that match one of the base.
    fn matches_of(&self, old: LinkIndex) -> impl Iterator<Item = LinkIndex> {
        self.forward().matches(&self.forward().mesh()[old]).map(|new| new.index)
    }

    /// Whether bots are still sent over a match of a link of the base, and some get across.
    fn has_sound_match(&self, old: LinkIndex) -> bool {
        let is_taken = |state: &State| state.is_sound() || state.verdict() == Some(Verdict::Flaky);
        self.matches_of(old).any(|new| is_taken(&self.head[new.get()]))
    }

    /// Whether a link that comes from one of the base fails.
    fn has_failing_heir(&self, old: LinkIndex) -> bool {
        let is_heir = |&new: &LinkIndex| self.origins[new].link() == Some(old);
        self.matches_of(old).filter(is_heir).any(|new| self.head[new.get()].is_failing())
    }

    /// Whether routes may use a link of the head. Splitting an area bars no way unless the planner
    /// says so, and no trial of the base tested the inside of an area.
    pub fn is_passable(&self, link: LinkIndex) -> bool {
        let was_open = match self.origins[link] {
            Origin::Seam => true,
            Origin::Split(old) => self.base[old.get()].is_passable(),
            _ => false,
        };
        self.head[link.get()].is_passable() || (was_open && !self.head[link.get()].is_refused())
    }

    /// Whether a link of the head may be no less passable than it was, whatever its verdict says.
    pub fn is_in_doubt(&self, link: LinkIndex) -> bool {
        let (base, head) = (self.before(link), &self.head[link.get()]);
        let failure = head.record().filter(|head| head.verdict.is_failing());
        match self.origins[link] {
            Origin::Nudged(_) => base.is_passable(),
            _ => failure
                .is_some_and(|f| judge::may_have_been_as_bad(base, f, self.pair.terms.chance)),
        }
    }
}

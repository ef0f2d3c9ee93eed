//! Sets each link of the head against what the base had in its place.

use super::side::State;
use super::{Change, Effect, Pair, SAME_PLACE, What, judge};
use crate::audit::locator::Locator;
use crate::audit::matching::{Fate, LinkIndex, View};
use crate::mesh::Link;
use crate::movement::Class;
use crate::walk::Verdict;

/// Where a link of the head comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Twin(LinkIndex),
    /// It joins the same floor, or pieces of it, in the same map and for the same bot.
    Recut(LinkIndex),
    /// It matches by geometry.
    Redrawn(LinkIndex),
    /// It joins two pieces of one area, in the same map and for the same bot.
    Seam,
    New,
}

/// How the links of the two meshes are related. It is the same for every class.
pub(super) struct Kinship {
    origins: Vec<Origin>,
    /// The links of the base that no link of the head comes from.
    gone: Vec<LinkIndex>,
}

impl Kinship {
    pub fn of(pair: &Pair) -> Self {
        let (forward, backward) = (pair.matching.forward(), pair.matching.backward());
        let is_mesh_edit = pair.terms.is_same_bot && pair.base.world == pair.head.world;
        let origin = |link: &Link| {
            if let Fate::Twin(twin) = backward.fate(link) {
                return Origin::Twin(twin);
            }
            let whole = |area| backward.whole_of(area).map(|whole| whole.index);
            let wholes = whole(link.from).zip(whole(link.to)).filter(|_| is_mesh_edit);
            if wholes.is_some_and(|(from, to)| from == to) && link.way.ladder().is_none() {
                return Origin::Seam;
            }
            let joins_wholes = |&old: &LinkIndex| {
                let old = &forward.links()[old];
                wholes == Some((old.from, old.to)) && forward.fate(old) == Fate::Reshaped
            };
            let recut = backward.matches(link).into_iter().find(joins_wholes).map(Origin::Recut);
            recut.or_else(|| backward.counterpart(link).map(Origin::Redrawn)).unwrap_or(Origin::New)
        };
        let origins: Vec<Origin> = backward.links().iter().map(origin).collect();
        let mut has_heir = vec![false; forward.links().len()];
        origins.iter().filter_map(|origin| origin.link()).for_each(|old| has_heir[old] = true);
        Self { origins, gone: (0..has_heir.len()).filter(|&old| !has_heir[old]).collect() }
    }
}

impl Origin {
    fn link(self) -> Option<LinkIndex> {
        match self {
            Self::Twin(old) | Self::Recut(old) | Self::Redrawn(old) => Some(old),
            Self::Seam | Self::New => None,
        }
    }
}

/// The links of both sides as one class finds them.
pub(super) struct Links<'a> {
    pub pair: &'a Pair<'a>,
    pub class: Class,
    /// For each link of that side's mesh.
    pub base: Vec<State>,
    pub head: Vec<State>,
    kinship: &'a Kinship,
    base_failures: Locator,
}

impl<'a> Links<'a> {
    pub fn new(pair: &'a Pair<'a>, kinship: &'a Kinship, class: Class) -> Self {
        let (old, new) = (pair.matching.forward().links(), pair.matching.backward().links());
        let base: Vec<State> = old.iter().map(|link| pair.base.state(link.id, class)).collect();
        let head = new.iter().map(|link| pair.head.state(link.id, class)).collect();
        let failing = old.iter().zip(&base).filter(|(_, state)| state.is_failing());
        let base_failures = Locator::of_points(failing.map(|(link, _)| link.point));
        Self { pair, class, base, head, kinship, base_failures }
    }

    fn forward(&self) -> View<'a> {
        self.pair.matching.forward()
    }

    fn backward(&self) -> View<'a> {
        self.pair.matching.backward()
    }

    /// What the base had in the place of a link of the head.
    pub fn before(&self, link: LinkIndex) -> &State {
        self.kinship.origins[link].link().map_or(&State::Absent, |old| &self.base[old])
    }

    pub fn changes(&self) -> impl Iterator<Item = Change> {
        let present = (0..self.head.len()).filter_map(|link| self.change_of(link));
        present.chain(self.kinship.gone.iter().filter_map(|&old| self.change_of_gone(old)))
    }

    fn change_of(&self, index: LinkIndex) -> Option<Change> {
        let (base, head) = (self.before(index), &self.head[index]);
        let effect = judge::effect(base, head, self.pair.terms.chance)?;
        let link = &self.backward().links()[index];
        let mut change = self.change(effect, link, base, head);
        match (effect, self.kinship.origins[index]) {
            (_, Origin::Twin(_)) => {}
            (Effect::Harm, _) if head.is_failing() => {
                change.excuse = self.excuse_for_failing(index).map(str::to_owned);
                change.effect = if change.excuse.is_some() { Effect::Unsure } else { effect };
            }
            (Effect::Harm, origin) if self.has_sound_match(origin.link()?) => return None,
            (Effect::Mended, origin) if self.has_failing_match(origin.link()?) => return None,
            _ => {}
        }
        Some(change)
    }

    fn change_of_gone(&self, old: LinkIndex) -> Option<Change> {
        let (link, base) = (&self.forward().links()[old], &self.base[old]);
        let effect = judge::effect(base, &State::Absent, self.pair.terms.chance)?;
        let was_cut = self.forward().fate(link) == Fate::Absent;
        let lives_on =
            || self.forward().matches(link).iter().any(|&new| self.head[new].is_failing());
        (was_cut || !lives_on()).then(|| self.change(effect, link, base, &State::Absent))
    }

    fn change(&self, effect: Effect, link: &Link, base: &State, head: &State) -> Change {
        let what =
            What::Link { id: link.id, kinds: link.kinds, base: base.clone(), head: head.clone() };
        Change { effect, class: Some(self.class), position: link.point, what, excuse: None }
    }

    /// Why the failure of a link that has no twin may be no news.
    fn excuse_for_failing(&self, index: LinkIndex) -> Option<&'static str> {
        let link = &self.backward().links()[index];
        let failed_before =
            || self.backward().matches(link).iter().any(|&old| self.base[old].is_failing());
        match self.kinship.origins[index] {
            Origin::Twin(_) => None,
            Origin::Seam => Some("it lies inside what was one area, where no trial went before"),
            Origin::Recut(old) if self.has_sound_heir(old) => {
                Some("it is one piece of a link whose other pieces are crossed")
            }
            Origin::New if self.base_failures.has_near(link.point, SAME_PLACE) => {
                Some("the class already failed nearby")
            }
            Origin::Recut(_) | Origin::Redrawn(_) => {
                failed_before().then_some("a link that it matches already failed")
            }
            Origin::New => None,
        }
    }

    /// The links of the head that match one of the base.
    fn matches_of(&self, old: LinkIndex) -> impl Iterator<Item = LinkIndex> {
        self.forward().matches(&self.forward().links()[old]).into_iter()
    }

    fn has_sound_heir(&self, old: LinkIndex) -> bool {
        let is_heir = |&new: &LinkIndex| self.kinship.origins[new] == Origin::Recut(old);
        self.matches_of(old).filter(is_heir).any(|new| self.head[new].is_sound())
    }

    fn has_sound_match(&self, old: LinkIndex) -> bool {
        let is_taken = |state: &State| state.is_sound() || state.verdict() == Some(Verdict::Flaky);
        self.matches_of(old).any(|new| is_taken(&self.head[new]))
    }

    fn has_failing_match(&self, old: LinkIndex) -> bool {
        let is_heir = |&new: &LinkIndex| self.kinship.origins[new].link() == Some(old);
        self.matches_of(old).filter(is_heir).any(|new| self.head[new].is_failing())
    }

    /// Whether routes may use a link of the head. The base took the inside of an area on trust,
    /// so a seam is taken on trust too.
    pub fn is_passable(&self, link: LinkIndex) -> bool {
        let is_seam = self.kinship.origins[link] == Origin::Seam;
        self.head[link].is_passable() || (is_seam && !self.head[link].is_refused())
    }

    /// Whether no bot got through a link of the head, but the base may have been no better.
    pub fn is_in_doubt(&self, link: LinkIndex) -> bool {
        let Some(head) = self.head[link].finding().filter(|head| head.verdict.is_failing()) else {
            return false;
        };
        judge::may_have_been_as_bad(self.before(link), head, self.pair.terms.chance)
    }
}

//! What a further rule set makes of each site, against the walk's first.

use std::collections::{BTreeMap, HashMap};

use super::{Site, Source};
use crate::mesh::LinkIndex;
use crate::mesh::locator::Locator;
use crate::movement::Class;
use crate::walk::{LinkResult, SetIndex};

/// A site that comes when another goes within this range, in units, has taken its place.
const SAME_PLACE: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Its links are crossed, and no route is held up.
    Mended,
    /// The planner no longer takes some of its links, and the others are crossed.
    Refused,
    StillFailing,
    /// Its links or its routes now fail at the site of this number.
    Moved(usize),
    /// With the site at which the same links or routes failed before, if they did.
    New(Option<usize>),
}

impl Fate {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mended => "mended",
            Self::Refused => "refused",
            Self::StillFailing => "still failing",
            Self::Moved(_) => "moved",
            Self::New(_) => "new",
        }
    }
}

/// The bots of one class, or of all, under one rule set.
type Bots = (SetIndex, Option<Class>);

pub struct Fates<'s> {
    sites: &'s [Site<'s>],
    /// The results that are not clean crossings: the site of one that fails, and none for a refusal.
    results: HashMap<(LinkIndex, Class, SetIndex), Option<usize>>,
    locator: Locator,
}

impl<'s> Fates<'s> {
    pub fn new(sites: &'s [Site<'s>], results: &[LinkResult]) -> Self {
        let key = |result: &LinkResult| (result.link.index, result.class, result.set);
        let refused = results.iter().filter(|r| r.refusal.is_some()).map(|r| (key(r), None));
        let failing = sites.iter().flat_map(|site| {
            site.failures.iter().map(move |failure| (key(failure.result), Some(site.number)))
        });
        let locator = Locator::of_points(sites.iter().map(Site::position));
        Self { sites, results: refused.chain(failing).collect(), locator }
    }

    /// For one class or for all. There is none if `set` is the first, or if the bots fail here under
    /// neither it nor the first.
    pub fn of(&self, site: &Site, set: SetIndex, class: Option<Class>) -> Option<Fate> {
        let first = SetIndex::FIRST;
        if set == first {
            return None;
        }
        match (fails(site, (first, class)), fails(site, (set, class))) {
            (false, false) => None,
            (true, true) => Some(Fate::StillFailing),
            (false, true) => Some(Fate::New(self.counterpart(site, (set, class), first))),
            (true, false) => Some(match self.counterpart(site, (first, class), set) {
                Some(other) => Fate::Moved(other),
                None if self.links_under(site, (first, class), set).any(|at| at.is_none()) => {
                    Fate::Refused
                }
                None => Fate::Mended,
            }),
        }
    }

    /// The entries of `results` under the set `other` for the links on which some bots fail here.
    fn links_under(
        &self,
        site: &Site,
        (set, class): Bots,
        other: SetIndex,
    ) -> impl Iterator<Item = Option<usize>> {
        site.witnesses_of(set, class).filter_map(move |witness| match witness.source {
            Source::Link(result) => {
                self.results.get(&(result.link.index, result.class, other)).copied()
            }
            Source::Route(..) => None,
        })
    }

    /// The site at which most of the same links fail under `other` or, without one, a site nearby
    /// at which one of the same classes fails only under `other`.
    fn counterpart(&self, site: &Site, (set, class): Bots, other: SetIndex) -> Option<usize> {
        let mut links: BTreeMap<usize, usize> = BTreeMap::new();
        for number in self.links_under(site, (set, class), other).flatten() {
            *links.entry(number).or_default() += 1;
        }
        let by_links = links.into_iter().rev().max_by_key(|&(_, links)| links);
        by_links.map(|(number, _)| number).or_else(|| {
            let mut near = self.locator.near(site.position(), SAME_PLACE).map(|i| &self.sites[i]);
            let takes_over = |near: &&Site| {
                let mut classes = site.witnesses_of(set, class).map(|witness| Some(witness.class));
                classes.any(|class| fails(near, (other, class)) && !fails(near, (set, class)))
            };
            near.find(takes_over).map(|near| near.number)
        })
    }
}

fn fails(site: &Site, (set, class): Bots) -> bool {
    site.witnesses_of(set, class).next().is_some()
}

//! Whether a class can do without the links that an edit takes away. Each search stays near the
//! link, unless the link joins two large parts of the mesh.

use std::collections::{HashSet, VecDeque};

use super::bench::Tester;
use super::draft::Lineage;
use crate::load::Map;
use crate::mesh::{AreaId, AreaIndex, Link, LinkId, Mesh};
use crate::walk::{LinkResult, Walker};
use crate::world::Tracer;

/// A way round a link that bots do get across must stay within this of it, in units.
pub(super) const WAY_ROUND_RANGE: f32 = 1024.0;
/// A part of the mesh with more areas than this is no mere pocket.
const LARGEST_POCKET: usize = 256;

/// What a class must still have when it loses a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    /// A short way round, on which every bot arrives.
    WayRound,
    /// No bot got across, so it is enough that no trap is made and no landmark is cut off.
    Plans,
    /// The link leads into a trap or a hazard.
    Nothing,
}

/// What edits did to the ways through a mesh, by that mesh's ids.
#[derive(Clone, Default)]
pub(super) struct Rewiring {
    pub closed: HashSet<(LinkId, Tester)>,
    pub opened: Vec<(AreaId, AreaId, Tester)>,
    pub needs: Vec<(LinkId, Tester, Need)>,
}

impl Rewiring {
    pub fn extend(&mut self, other: &Self) {
        self.closed.extend(&other.closed);
        self.opened.extend(&other.opened);
        self.needs.extend(&other.needs);
    }
}

/// The whole mesh as the mends so far have left it.
pub(super) struct Ways<'a> {
    pub walker: &'a Walker<'a>,
    pub original: &'a Mesh,
    /// From this mesh's ids to the original's.
    pub lineage: &'a Lineage,
    /// The original's links on which some bot did not arrive.
    pub unsound: &'a HashSet<(LinkId, Tester)>,
    /// The areas of spawns and objectives.
    pub landmarks: HashSet<AreaIndex>,
}

impl<'a> Ways<'a> {
    pub fn new(
        walker: &'a Walker<'a>,
        original: &'a Map,
        lineage: &'a Lineage,
        unsound: &'a HashSet<(LinkId, Tester)>,
    ) -> Self {
        let features = &original.level.features;
        let landmarks = features.spawns.iter().chain(&features.objectives);
        let landmarks = landmarks.filter_map(|mark| walker.terrain.mesh.area_of(mark.position));
        Self { walker, original: &original.mesh, lineage, unsound, landmarks: landmarks.collect() }
    }
}

/// The links on which some bot did not arrive.
pub(super) fn unsound(results: &[LinkResult]) -> HashSet<(LinkId, Tester)> {
    let unsound = results.iter().filter(|result| result.counts().arrived < result.counts().trials);
    unsound.map(|r| (r.link.id, Tester { class: r.class, set: r.set })).collect()
}

/// One tester's view of the mesh under some rewirings.
pub(super) struct TesterView<'a> {
    pub ways: &'a Ways<'a>,
    pub tracer: &'a Tracer<'a>,
    pub rewirings: [&'a Rewiring; 2],
    pub tester: Tester,
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Onward,
    Back,
}

impl TesterView<'_> {
    pub fn has(&self, need: Need, lost: LinkId) -> bool {
        let Ok(lost) = self.ways.walker.terrain.mesh.link(lost) else { return false };
        match need {
            Need::WayRound => self.has_way_round(&lost),
            Need::Plans => self.keeps_plans(&lost),
            Need::Nothing => true,
        }
    }

    /// Whether the planner finds no way from an area to any outside a set.
    pub fn is_shut_in(&self, area: AreaIndex, is_inside: impl Fn(AreaIndex) -> bool) -> bool {
        self.flood(area, Flow::Onward, |_| true).all(is_inside)
    }

    fn has_way_round(&self, lost: &Link) -> bool {
        let is_good = |link: &Link| {
            link.point.distance(lost.point) <= WAY_ROUND_RANGE
                && !self.ways.unsound.contains(&(self.ways.lineage.link(link.id), self.tester))
        };
        self.flood(lost.from, Flow::Onward, is_good).any(|area| area == lost.to)
    }

    fn keeps_plans(&self, lost: &Link) -> bool {
        let pocket = |start, flow| {
            self.flood(start, flow, |_| true).take(LARGEST_POCKET + 1).collect::<HashSet<_>>()
        };
        let (near, far) = (pocket(lost.from, Flow::Onward), pocket(lost.to, Flow::Back));
        if !near.is_disjoint(&far) {
            return true;
        } else if near.len().min(far.len()) > LARGEST_POCKET {
            return self.flood(lost.from, Flow::Onward, |_| true).any(|area| far.contains(&area));
        }
        let is_near_smaller = near.len() < far.len();
        let is_trap = is_near_smaller && !pocket(lost.from, Flow::Back).is_subset(&near);
        !is_trap && self.ways.landmarks.is_disjoint(if is_near_smaller { &near } else { &far })
    }

    /// The areas that the planner's links lead to from one, or back from it, nearest first.
    fn flood(
        &self,
        start: AreaIndex,
        flow: Flow,
        is_wanted: impl Fn(&Link) -> bool,
    ) -> impl Iterator<Item = AreaIndex> {
        let (walker, tester) = (self.ways.walker, self.tester);
        let mesh = walker.terrain.mesh;
        let is_open = move |link: &&Link| {
            is_wanted(link)
                && self.rewirings.iter().all(|done| !done.closed.contains(&(link.id, tester)))
                && walker.refusal(self.tracer, link, tester.class, tester.set).is_none()
        };
        let opened = self.rewirings.iter().flat_map(|done| &done.opened).filter(|s| s.2 == tester);
        let opened: Vec<_> = opened
            .map(|&(from, to, _)| if flow == Flow::Onward { (from, to) } else { (to, from) })
            .filter_map(|(from, to)| Some((from, mesh.area_by_id(to)?.index)))
            .collect();
        let (mut seen, mut waiting) = (HashSet::from([start]), VecDeque::from([start]));
        std::iter::from_fn(move || {
            let area = &mesh[waiting.pop_front()?];
            let mut next: Vec<AreaIndex> = match flow {
                Flow::Onward => {
                    mesh.links_from(area).iter().filter(&is_open).map(|l| l.to).collect()
                }
                Flow::Back => {
                    mesh.links_into(area.index).filter(&is_open).map(|l| l.from).collect()
                }
            };
            next.extend(opened.iter().filter(|step| step.0 == area.id).map(|step| step.1));
            waiting.extend(next.into_iter().filter(|&next| seen.insert(next)));
            Some(area.index)
        })
    }
}

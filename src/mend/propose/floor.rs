//! Candidates for links across the floor.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};

use super::Proposer;
use crate::audit::causes::Evidence;
use crate::bot::{SOLID, Terrain};
use crate::geometry::{Bounds, Flat, Vec3};
use crate::mend::Remedy;
use crate::mend::bench::{Batch, Bench, Scores};
use crate::mend::draft::Draft;
use crate::mend::patch::EDIT_RANGE;
use crate::mend::task::{Passage, Trouble};
use crate::mend::trips::Trip;
use crate::mesh::edit::MeshEdit;
use crate::mesh::{Area, AreaFlags, Direction, Link, Way};
use crate::movement::{HULL_WIDTH, STEP_HEIGHT};
use crate::world::Hull;

// Distances, in units.
/// How far from the trouble a CROUCH mark begins. A running bot needs some way to get down.
const CROUCH_RUN_UPS: [f32; 3] = [32.0, 56.0, 80.0];
/// A strip is split off for the mark only where at least this much of the area is spared.
const LEAST_SPARED_AHEAD: f32 = 32.0;
const LEAST_SPARED_ASIDE: f32 = 96.0;
/// An area further above or below the trouble than this is on another floor.
const SAME_FLOOR: f32 = 40.0;
/// The width of the lanes that are tried along a portal, and the least that is split off one.
const LANE_WIDTHS: RangeInclusive<f32> = 8.0..=16.0;
const LEAST_BESIDE_LANE: f32 = 4.0;
const MOST_LANES_TRIED: f32 = 32.0;
/// Lanes in a deep area may be confined to a strip this deep along its edge.
const LANE_DEPTH: f32 = 64.0;
/// An obstacle's top is sought at this spacing, so many times to each side of the portal.
const TOP_SPACING: f32 = 2.0;
const TOP_STEPS: i8 = 24;
const HIGHEST_OBSTACLE: f32 = 64.0;
const LEAST_TOP_DEPTH: f32 = 8.0;
/// Where an area on a thin obstacle may begin and end, from the near face. A bot jumps toward the
/// area's centre, and falls short unless that lies beyond the obstacle.
const OVERHANGS: [[f32; 2]; 3] = [[0.0, 32.0], [4.0, 36.0], [4.0, 24.0]];

/// The stretch of a portal that a lane takes up.
type Lane = RangeInclusive<f32>;

/// Which end of a link is split into lanes.
#[derive(Clone, Copy, PartialEq)]
enum Laned {
    Source,
    Destination,
    /// Only a strip along the source's edge.
    Strip,
}

impl Proposer<'_> {
    pub(super) fn crouches(self, link: &Link, trouble: &Trouble) -> Vec<Result<Draft>> {
        if trouble
            .testers
            .first()
            .is_some_and(|&tester| !self.bench.is_crossed_ducked(link, tester))
        {
            return Vec::new();
        }
        let is_near = trouble.spot.distance(link.point) <= EDIT_RANGE;
        let heart = Bounds::between(trouble.spot, if is_near { link.point } else { trouble.spot });
        let with_neighbours = |run_up| [(run_up, false), (run_up, true)];
        let choices = CROUCH_RUN_UPS.into_iter().flat_map(with_neighbours);
        choices.map(|(run_up, is_wide)| self.crouch(link, heart, run_up, is_wide)).collect()
    }

    /// Marks what lies within a run-up of some bounds: of the link's two areas, or of all.
    fn crouch(self, link: &Link, heart: Bounds, run_up: f32, is_wide: bool) -> Result<Draft> {
        let (mesh, mut draft) = (self.bench.mesh(), self.draft(Remedy::Crouch));
        let mut zone = heart.grown(Vec3::new(run_up, run_up, SAME_FLOOR));
        let core = zone.grown(Vec3::new(-LEAST_BESIDE_LANE, -LEAST_BESIDE_LANE, 0.0));
        let mut spared = [LEAST_SPARED_AHEAD; 2];
        if let Way::Floor(side) = link.way {
            let (along, portal) =
                (side.edge_axis(), portal(&mesh[link.from], &mesh[link.to], side));
            zone.min[along] = zone.min[along].min(*portal.start());
            zone.max[along] = zone.max[along].max(*portal.end());
            spared[along] = LEAST_SPARED_ASIDE;
        }
        for area in mesh.areas().iter().filter(|area| core.overlaps(area.bounds())) {
            let is_marked = self.bench.walker.terrain.flags(area.index).contains(AreaFlags::CROUCH);
            if is_marked || !(is_wide || [link.from, link.to].contains(&area.index)) {
                continue;
            }
            let mut area = area.id;
            for (axis, spared) in spared.into_iter().enumerate() {
                area = draft.carve(area, axis, zone.min[axis]..=zone.max[axis], spared)?.0;
            }
            draft.edit(MeshEdit::Mark { area, flags: AreaFlags::CROUCH })?;
        }
        Ok(draft)
    }

    /// Sends a bot down narrow lanes all along the portal, and keeps the stretches that work.
    pub(super) fn lanes(
        self,
        link: &Link,
        side: Direction,
        trouble: &Trouble,
    ) -> Vec<Result<Draft>> {
        let mesh = self.bench.mesh();
        let (low, high) = portal(&mesh[link.from], &mesh[link.to], side).into_inner();
        let width = ((high - low) / 3.0).clamp(*LANE_WIDTHS.start(), *LANE_WIDTHS.end());
        let count = ((high - low) / width).round().min(MOST_LANES_TRIED) as usize;
        let mut stretches: Vec<Lane> = Vec::new();
        let mut is_running = false;
        for number in (0..count).filter(|_| count > 1) {
            let start = low + (high - low - width) * number as f32 / (count - 1) as f32;
            let works = self.works(link, side, start..=start + width, trouble).unwrap_or(false);
            if works {
                let begun = stretches.pop_if(|_| is_running).map_or(start, |lane| *lane.start());
                stretches.push(begun..=start + width);
            }
            is_running = works;
        }
        let size = |lane: &Lane| lane.end() - lane.start();
        let Some(widest) = stretches.iter().max_by(|a, b| size(a).total_cmp(&size(b))).cloned()
        else {
            return Vec::new();
        };
        let inset = ((size(&widest) - width) / 2.0).min(size(&widest) / 4.0);
        let choices =
            [stretches, vec![widest.clone()], vec![widest.start() + inset..=widest.end() - inset]];
        let ends = [Laned::Source, Laned::Destination, Laned::Strip];
        let each_end = |lanes: Vec<Lane>| ends.map(|end| self.laned(link, side, &lanes, end));
        choices.into_iter().flat_map(each_end).collect()
    }

    fn works(self, link: &Link, side: Direction, lane: Lane, trouble: &Trouble) -> Result<bool> {
        let draft = self.laned(link, side, &[lane], Laned::Source)?;
        let map = draft.map(self.bench.map())?;
        let terrain = Terrain::new(&map);
        let bench = Bench::new(self.bench.terms, &terrain, self.bench.tracer, Scores::new());
        let heir = map.mesh.all_links().iter().find(|heir| draft.lineage.link(heir.id) == link.id);
        let heir = heir.context("the lane has no link")?;
        let crosses = |&tester| bench.score(heir, tester, Batch::Usual).is_crossed();
        let passes = |trip: &Trip| trip.score(&bench, Batch::Usual, 0..2).is_crossed();
        Ok(trouble.testers.iter().all(crosses) && trouble.trips.iter().all(passes))
    }

    /// Splits one end of a link along some lanes, in ascending order, and links only those.
    fn laned(self, link: &Link, side: Direction, lanes: &[Lane], end: Laned) -> Result<Draft> {
        let mut draft = self.draft(Remedy::Lanes);
        let mut rest = Some(if end == Laned::Destination { link.id.to } else { link.id.from });
        if end == Laned::Strip {
            let edge = self.bench.mesh()[link.from].edge(side);
            let strip = edge - LANE_DEPTH..=edge + LANE_DEPTH;
            rest = Some(draft.carve(link.id.from, side.axis(), strip, LANE_DEPTH / 2.0)?.0);
        }
        let mut kept = Vec::new();
        for lane in lanes {
            let area = rest.context("no room is left for the lane")?;
            let (inside, beyond) =
                draft.carve(area, side.edge_axis(), lane.clone(), LEAST_BESIDE_LANE)?;
            kept.push(inside);
            rest = beyond;
        }
        let others = draft.heirs(link.id).into_iter();
        let others = others.filter(|(from, to)| !kept.contains(from) && !kept.contains(to));
        draft.with(others.map(|(from, to)| MeshEdit::Cut { from, to }))
    }

    /// An area on top of an obstacle makes the planner send bots over it with a jump.
    pub(super) fn bridges(
        self,
        link: &Link,
        side: Direction,
        trouble: &Trouble,
    ) -> Vec<Result<Draft>> {
        if !matches!(trouble.evidence, Evidence::Barrier { .. }) {
            return Vec::new();
        }
        let one_way = OVERHANGS.map(|overhang| self.bridge(link, side, Some(overhang)));
        [self.bridge(link, side, None)].into_iter().chain(one_way).collect()
    }

    /// With no overhang it fits the top and serves both directions.
    fn bridge(self, link: &Link, side: Direction, overhang: Option<[f32; 2]>) -> Result<Draft> {
        let (mesh, mut draft) = (self.bench.mesh(), self.draft(Remedy::AddArea));
        let top_at = |step: i8| {
            let point = link.point + side.vector() * f32::from(step) * TOP_SPACING;
            let (from, to) = (point.raised(HIGHEST_OBSTACLE), point.raised(STEP_HEIGHT));
            let ray = self.bench.tracer.sweep(Hull::RAY, from, to, SOLID);
            ray.landed().then_some(ray.end)
        };
        let tops = (-TOP_STEPS..=TOP_STEPS).map(top_at).skip_while(Option::is_none);
        let mut top =
            Bounds::around(tops.map_while(|top| top)).context("the obstacle has no top")?;
        let (ahead, depth) = (side.vector(), top.size()[side.axis()]);
        let face = (top.centre() - ahead * depth / 2.0).with_z(top.max.z);
        let lacking = (LEAST_TOP_DEPTH - depth).max(0.0) / 2.0;
        let [start, end] = overhang.unwrap_or([-lacking, depth + lacking]);
        top = Bounds::between(face + ahead * start, face + ahead * end.max(depth));
        let along = side.edge_axis();
        (top.min[along], top.max[along]) =
            portal(&mesh[link.from], &mesh[link.to], side).into_inner();
        let (nw, se) = (top.min.with_z(top.max.z), top.max);
        let corners = [nw, nw.with_x(se.x), se, nw.with_y(se.y)];
        let top =
            draft.annex(link.id.to, corners, AreaFlags::OBSTACLE_TOP | AreaFlags::NO_MERGE)?;
        let (near, far) = (link.id.from, link.id.to);
        let ways = [(near, far, side), (far, near, side.opposite())];
        for (from, to, side) in ways.into_iter().take(1 + usize::from(overhang.is_none())) {
            draft.edit(MeshEdit::Cut { from, to })?;
            draft.edit(MeshEdit::Connect { from, to: top, side })?;
            draft.edit(MeshEdit::Connect { from: top, to, side })?;
        }
        Ok(draft)
    }

    /// Links to where bots do land, in place of where they do not.
    pub(super) fn relinks(
        self,
        link: &Link,
        side: Direction,
        trouble: &Trouble,
    ) -> Vec<Result<Draft>> {
        let (from, to) = (link.id.from, link.id.to);
        let is_new = self.bench.mesh().links_from(&self.bench.mesh()[link.from]).iter();
        let is_new = is_new.map(|link| link.id.to).chain([from]).all(|id| id != trouble.landing);
        if !is_new
            || !matches!(trouble.evidence, Evidence::LandedElsewhere { .. } | Evidence::NoFloor)
        {
            return Vec::new();
        }
        let edits =
            [MeshEdit::Connect { from, to: trouble.landing, side }, MeshEdit::Cut { from, to }];
        vec![self.draft(Remedy::Relink).with(edits)]
    }

    /// Links two areas through an opening: whole, or by a lane that is split off to fit it.
    pub(super) fn joins(self, Passage { from, to, side, opening }: Passage) -> Vec<Result<Draft>> {
        let along = side.edge_axis();
        let (low, high) =
            (opening[0][along].min(opening[1][along]), opening[0][along].max(opening[1][along]));
        let join = |width: Option<f32>, is_two_way: bool| {
            let mut draft = self.draft(Remedy::Link);
            let portal = portal(&draft.shape(from)?, &draft.shape(to)?, side);
            let excess = (low - portal.start()).max(portal.end() - high);
            ensure!(width.is_some() || excess <= HULL_WIDTH, "the portal is too wide");
            // With a lane on one side only, bots turn toward their goal before they are through.
            let mut fit = |area| {
                let Some(width) = width else { return Ok(area) };
                let lane = (low + high - width) / 2.0..=(low + high + width) / 2.0;
                draft.carve(area, along, lane, LEAST_BESIDE_LANE).map(|(inside, _)| inside)
            };
            let (from, to) = (fit(from)?, fit(to)?);
            let back = MeshEdit::Connect { from: to, to: from, side: side.opposite() };
            let links = [MeshEdit::Connect { from, to, side }, back];
            draft.with(links.into_iter().take(1 + usize::from(is_two_way)))
        };
        // A narrow lane keeps bots furthest from the opening's sides.
        let widths = [None, Some(*LANE_WIDTHS.start()), Some(*LANE_WIDTHS.end())];
        let each_width = |is_two_way| widths.map(|width| join(width, is_two_way));
        [true, false].into_iter().flat_map(each_width).collect()
    }
}

/// The stretch of one area's edge that faces another.
fn portal(from: &Area, to: &Area, side: Direction) -> Lane {
    let portal = from.portal(to, side);
    let middle = portal.middle[side.edge_axis()];
    middle - portal.half_width..=middle + portal.half_width
}

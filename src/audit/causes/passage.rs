//! Searches for a way over a link for a hull of any size, whatever a bot would do.
//!
//! The hull moves along a lattice. Besides its even lanes, the lattice has a lane tight against each
//! face of the solids nearby, so a gap between upright walls is found however it lies.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bot::Crossing;
use crate::geometry::{Bounds, Flat, Vec3};
use crate::mesh::{Kinds, Way};
use crate::movement::STEP_HEIGHT;
use crate::walk::Attempt;
use crate::world::{Contents, Filter, Hull, SolidId, Sweep, Traits};

// Distances, in units.
const LANE_SPACING: f32 = 8.0;
/// Lanes nearer to each other than this are one.
const SAME_LANE: f32 = 0.01;
/// What a hull keeps from a face that it passes.
const BERTH: f32 = 0.04;
/// The search reaches this far round the start, the link and the goal.
const SURROUNDINGS: f32 = 40.0;
/// It strays no further than this from the two areas, since a way through others is another link.
const STRAY: f32 = 24.0;
/// It covers this much of a wide portal, each way from the start.
const PORTAL_REACH: f32 = 128.0;
/// A drop may be made this far past its edge.
const DROP_REACH: f32 = 96.0;
/// It follows a hull this far under the lower area.
const DEPTH: f32 = 40.0;
/// Solids this far over the higher area can still be in the way.
const HEADROOM: f32 = 96.0;
/// A blocked hull tries again this much higher, unless the blocker ends sooner.
const LIFT: f32 = 9.0;

/// On each axis. Those nearest the link are kept.
const MOST_TIGHT_LANES: usize = 20;
/// Where the areas are very far apart, the even lanes spread out to stay within this many.
const MOST_EVEN_LANES: f32 = 64.0;
const MOST_TRIES_A_STRIDE: usize = 24;
/// How many floors above each other one point of the lattice can have.
const STOREYS: usize = 3;

/// A hull, and what it can do. Sizes are in units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestHull {
    pub width: f32,
    pub height: f32,
    /// How far it gets up from the last floor that it stood on. Over a step, that takes a jump.
    pub rise: f32,
    pub filter: Filter,
}

impl TestHull {
    fn hull(&self) -> Hull {
        Hull::column(self.width / 2.0, 0.0, self.height)
    }
}

/// Where a test hull can go no further along a path.
#[derive(Clone, Copy, Debug)]
pub struct Pinch {
    pub feet: Vec3,
    pub facing: Vec3,
    pub solid: Option<SolidId>,
}

#[derive(Clone, Copy)]
struct Stand {
    feet: Vec3,
    /// The height of the last surface that could be stood on.
    base: f32,
}

/// A stand that a search got to.
#[derive(Clone, Copy)]
struct Visit {
    stand: Stand,
    /// The indices of its lanes along x and y.
    cell: [usize; 2],
    /// The index of the visit that it was reached from. The start has none.
    before: Option<usize>,
}

/// All that one search got to.
pub struct Flood {
    pub test_hull: TestHull,
    visits: Vec<Visit>,
    arrived: bool,
}

impl Flood {
    pub fn has_arrived(&self) -> bool {
        self.arrived
    }

    /// The way to the last place that it got to, from the start.
    fn path(&self) -> Vec<Vec3> {
        let back = std::iter::successors(self.visits.last(), |at| Some(&self.visits[at.before?]));
        let mut path: Vec<Vec3> = back.map(|visit| visit.stand.feet).collect();
        path.reverse();
        path
    }
}

/// The surroundings of one link, from one start.
pub struct Passage<'a> {
    attempt: &'a Attempt<'a>,
    crossing: Crossing<'a>,
    start: Vec3,
    region: Bounds,
    /// The bounds of the solids that give tight lanes.
    walls: Vec<Bounds>,
    traits: Traits,
}

impl<'a> Passage<'a> {
    pub fn new(attempt: &'a Attempt<'a>, start: Vec3) -> Self {
        let crossing = Crossing::new(attempt.terrain, attempt.link, attempt.goal.point);
        let region = region(attempt, &crossing, start);
        let world = attempt.tracer.world();
        let solids = world.solids_in(region.grown(Vec3::splat(STRAY)));
        let solids = solids.into_iter().map(|id| world.solid(id));
        let walls = solids.filter(|solid| solid.passes(Filter::PLAYER.ignoring(Traits::SURFACE)));
        let traits = walls.clone().map(|solid| solid.traits).collect();
        let walls = walls.map(|solid| solid.bounds()).collect();
        Self { attempt, crossing, start, region, walls, traits }
    }

    /// Whether any solid here has one of these traits.
    pub fn holds_any(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// Spreads from the start, toward the goal first, until it arrives or has been everywhere.
    pub fn search(&self, test_hull: TestHull) -> Flood {
        let lanes = [0, 1].map(|axis| self.lanes(axis, test_hull.width / 2.0));
        let first = [0, 1]
            .map(|axis| lanes[axis].partition_point(|&lane| lane < self.start[axis] - SAME_LANE));
        let slot = |[x, y]: [usize; 2]| x * lanes[1].len() + y;
        let mut heights = vec![[f32::NAN; STOREYS]; lanes[0].len() * lanes[1].len()];
        let is_known = |known: &[f32; STOREYS], z: f32, within: f32| {
            known.iter().any(|height| (height - z).abs() <= within)
        };
        let stand = Stand { feet: self.start, base: self.start.z };
        let visits = vec![Visit { stand, cell: first, before: None }];
        let mut flood = Flood { test_hull, visits, arrived: false };
        let mut waiting = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, index))) = waiting.pop() {
            let Visit { stand: from, cell: [x, y], .. } = flood.visits[index];
            for cell in [[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]] {
                let (Some(&x), Some(&y)) = (lanes[0].get(cell[0]), lanes[1].get(cell[1])) else {
                    continue;
                };
                let known = &mut heights[slot(cell)];
                if is_known(known, from.feet.z, STEP_HEIGHT) {
                    continue;
                }
                let Ok(to) = self.stride(test_hull, from, Vec3::new(x, y, 0.0)) else { continue };
                if is_known(known, to.feet.z, 1.0) {
                    continue;
                }
                let Some(free) = known.iter_mut().find(|height| height.is_nan()) else { continue };
                *free = to.feet.z;
                let remaining = to.feet.distance(self.crossing.goal);
                waiting.push(Reverse((remaining.to_bits(), flood.visits.len())));
                flood.visits.push(Visit { stand: to, cell, before: Some(index) });
                if self.has_arrived(to) {
                    flood.arrived = true;
                    return flood;
                }
            }
        }
        flood
    }

    /// What stops the test hull of a search that failed, where it parts from the path of one that arrived.
    pub fn pinch(&self, failed: &Flood, arrived: &Flood) -> Option<Pinch> {
        let (path, test_hull) = (arrived.path(), failed.test_hull);
        let beside = |point: Vec3| {
            let stands = failed.visits.iter().map(|visit| visit.stand);
            let near = stands.filter(|stand| stand.feet.distance(point) < LANE_SPACING / 2.0);
            near.min_by(|a, b| a.feet.distance(point).total_cmp(&b.feet.distance(point)))
        };
        let (index, stand) =
            path.iter().enumerate().rev().find_map(|(i, &point)| Some((i, beside(point)?)))?;
        let mut at = stand.feet;
        for (&before, &next) in path[index..].iter().zip(&path[index + 1..]) {
            let facing = (next - before).heading();
            if test_hull.rise < arrived.test_hull.rise {
                if let Err(stop) = self.stride(test_hull, Stand { feet: at, ..stand }, next) {
                    let feet = stop.end.with_z(stand.base);
                    return Some(Pinch { feet, facing, solid: stop.solid });
                }
                at = next;
                continue;
            }
            let level = at.z.max(next.z);
            for to in [at.with_z(level), next.with_z(level), next] {
                let leg = self.sweep(test_hull, at, to);
                if !leg.is_clear() && leg.end.distance(to) > BERTH / 2.0 {
                    return Some(Pinch { feet: leg.end, facing, solid: leg.solid });
                }
                at = leg.end;
            }
        }
        None
    }

    fn has_arrived(&self, stand: Stand) -> bool {
        let (feet, to) = (stand.feet, self.crossing.to);
        let is_under_water = || {
            let contents = self.attempt.tracer.contents_at(to.level(feet).raised(-1.0));
            feet.z < to.height_at(feet) && contents.intersects(Contents::LIQUID)
        };
        let is_over_it = || {
            self.attempt.link.kinds.contains(Kinds::CLIMB)
                && to.covers(feet)
                && feet.z >= to.height_at(feet)
        };
        // A route ends at a point, with no link left to take.
        let is_near_enough =
            self.crossing.from.index != to.index || feet.flat_distance(self.crossing.goal) <= STRAY;
        is_near_enough
            && self.attempt.is_in_place(feet)
            && ((stand.base == feet.z && self.crossing.is_at_far_level(feet))
                || is_over_it()
                || is_under_water())
    }

    fn sweep(&self, test_hull: TestHull, from: Vec3, to: Vec3) -> Sweep {
        self.attempt.tracer.sweep(test_hull.hull(), from, to, test_hull.filter)
    }

    /// Moves to a point's x and y, over whatever the test hull can get over, and comes to rest.
    /// The error is the sweep that stopped it.
    fn stride(&self, test_hull: TestHull, from: Stand, to: Vec3) -> Result<Stand, Sweep> {
        let (mut at, mut highest) = (from.feet, from.base + test_hull.rise + BERTH);
        let mut across = self.sweep(test_hull, at, to.with_z(at.z));
        let first_stop = across;
        for _ in 0..MOST_TRIES_A_STRIDE {
            if across.is_clear() {
                return self.settle(test_hull, from, across.end, first_stop);
            }
            let Some(solid) = across.solid.filter(|_| !across.start_solid) else { break };
            at = across.end;
            if across.normal.z < 0.0 {
                // Under a sloping ceiling, the floor may slope away too.
                let down = self.sweep(test_hull, at, at.raised(-STEP_HEIGHT));
                if at.z - down.end.z < BERTH {
                    break;
                }
                (at, highest) = (down.end, down.end.z);
            } else {
                let slope = across.normal.flat_length() / across.normal.z;
                let top = self.attempt.tracer.world().solid(solid).bounds().max.z;
                let lift = (at.flat_distance(to) * slope).min(LIFT).min(top - at.z) + BERTH;
                let up = self.sweep(test_hull, at, at.with_z((at.z + lift).min(highest)));
                if up.end.z - at.z < BERTH / 2.0 {
                    break;
                }
                at = up.end;
            }
            across = self.sweep(test_hull, at, to.with_z(at.z));
        }
        Err(across)
    }

    /// Lowers the hull to where it rests. Only a jump gains height on a surface too steep to stand on.
    fn settle(
        &self,
        test_hull: TestHull,
        from: Stand,
        at: Vec3,
        stop: Sweep,
    ) -> Result<Stand, Sweep> {
        let mut down = self.sweep(test_hull, at, at.raised(-STEP_HEIGHT));
        if !down.hit() && down.end.z > self.region.min.z {
            down = self.sweep(test_hull, down.end, at.with_z(self.region.min.z));
        }
        let feet = down.end;
        let is_afloat = || self.attempt.tracer.contents_at(feet).intersects(Contents::LIQUID);
        if down.hit_floor() || (!down.hit() && is_afloat()) {
            Ok(Stand { feet, base: feet.z })
        } else if down.hit() && (feet.z <= from.feet.z || test_hull.rise > STEP_HEIGHT) {
            Ok(Stand { feet, base: from.base.min(feet.z - BERTH) })
        } else {
            Err(stop)
        }
    }

    /// The coordinates on one axis where the hull may stand, in rising order.
    fn lanes(&self, axis: usize, half_width: f32) -> Vec<f32> {
        let (low, high, start) = (self.region.min[axis], self.region.max[axis], self.start[axis]);
        let is_inside = |lane: &f32| (low..=high).contains(lane);
        let middle = self.attempt.link.point[axis];
        let faces = self.walls.iter().flat_map(|wall| {
            [wall.min[axis] - half_width - BERTH, wall.max[axis] + half_width + BERTH]
        });
        let mut lanes: Vec<f32> = faces.filter(is_inside).collect();
        lanes
            .sort_by(|a, b| (a - middle).abs().total_cmp(&(b - middle).abs()).then(a.total_cmp(b)));
        lanes.dedup();
        lanes.truncate(MOST_TIGHT_LANES);
        let spacing = LANE_SPACING.max((high - low) / MOST_EVEN_LANES);
        let steps = ((low - start) / spacing).ceil() as i32..=((high - start) / spacing) as i32;
        lanes.extend(steps.map(|step| start + step as f32 * spacing));
        let to = self.crossing.to;
        let ends =
            [to.north_west[axis] + BERTH, to.south_east[axis] - BERTH, self.crossing.goal[axis]];
        lanes.extend(ends.into_iter().filter(is_inside));
        lanes.sort_by(f32::total_cmp);
        lanes.dedup_by(|a, b| (*a - *b).abs() < SAME_LANE);
        lanes
    }
}

/// Where the feet may go: round the start, the portal and the goal, and never far from the two areas.
fn region(attempt: &Attempt, crossing: &Crossing, start: Vec3) -> Bounds {
    let (link, onward) = (attempt.link, attempt.direction());
    let mut near = Bounds::between(start, crossing.goal).union(Bounds::at(link.point));
    let mut own = crossing.from.bounds().union(crossing.to.bounds());
    if let Way::Floor(direction) = link.way {
        let along = onward.left() * crossing.from.portal(crossing.to, direction).half_width;
        let portal = Bounds::between(link.point - along, link.point + along);
        let ends = [-PORTAL_REACH, PORTAL_REACH].map(|far| start + onward.left() * far);
        near = near.union(Bounds::between(portal.nearest(ends[0]), portal.nearest(ends[1])));
    }
    if link.kinds.contains(Kinds::DROP) {
        let beyond = Bounds::between(link.point, link.point + onward * (DROP_REACH - STRAY));
        (near, own) = (near.union(beyond), own.union(beyond));
    }
    let (near, own) = (near.grown(Vec3::splat(SURROUNDINGS)), own.grown(Vec3::splat(STRAY)));
    let heights = Bounds::between(start, crossing.goal).union(Bounds::between(link.point, start));
    Bounds {
        min: near.min.max(own.min).min(start).with_z(heights.min.z - DEPTH),
        max: near.max.min(own.max).max(start).with_z(heights.max.z + HEADROOM),
    }
}

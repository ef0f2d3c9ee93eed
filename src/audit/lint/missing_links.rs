//! Near areas that every class can cross between, with no link and a long way round.

use super::plans::Plans;
use super::survey::{THINK_PHASES, send, spot_near};
use super::traps::Anchors;
use super::{Facts, Fault, Subject, Survey};
use crate::bot::{Probes, SOLID};
use crate::geometry::{Bounds, Flat, Vec3};
use crate::mesh::locator::Locator;
use crate::mesh::regions::by_position;
use crate::mesh::{Area, AreaIndex, Direction, Link, LinkIndex, Mesh, Search};
use crate::movement::{Class, STEP_HEIGHT, Stance};
use crate::pool::Pool;
use crate::walk::{Attempt, Goal, UntilStuck};
use crate::world::Tracer;

// Distances, in units.
const WIDEST_GAP: f32 = 64.0;
/// Areas that overlap by more than this do not face each other.
const DEEPEST_OVERLAP: f32 = 2.0;
/// Areas must face each other along this much of an edge.
const SHORTEST_PORTAL: f32 = 12.0;
const LANE_SPACING: f32 = 4.0;
/// More than a coordinate can lose by rounding.
const ROUNDING: f32 = 1.0;
/// A way round is long from here on: it takes over two seconds.
const LONG_WAY: f32 = 384.0;
/// A bot starts this far before the gap, and is sent this far past it.
const RUN_UP: f32 = 32.0;
/// In a shorter area, its start or its goal is this far inside the border.
const INSET: f32 = 2.0;
/// Openings this near each other are one fault, since a link through one shortens the other's way round.
const SAME_PLACE: f32 = 192.0;

/// Nobody needs a link into a pocket with less floor than this, in square units, and no spawn or objective.
const SMALLEST_REGION: f64 = 64.0 * 64.0;
const MOST_LANES: f32 = 1024.0;

/// Where a hull gets from one area to another that it has no link with.
#[derive(Clone, Copy)]
struct Opening<'a> {
    from: &'a Area,
    to: &'a Area,
    direction: Direction,
    /// The first and last of the free lanes, on `from`'s edge.
    ends: [Vec3; 2],
}

impl Opening<'_> {
    fn both_ways(&self) -> [[AreaIndex; 2]; 2] {
        [[self.from.index, self.to.index], [self.to.index, self.from.index]]
    }

    fn middle(&self) -> Vec3 {
        self.from.level(self.ends[0].midpoint(self.ends[1]))
    }

    fn gap(&self) -> f32 {
        gap(self.from, self.to, self.direction)
    }
}

/// The way round is by `plans`, which should be those of the class that is refused least.
pub(super) fn find(survey: &Survey, plans: &Plans, anchors: &Anchors, pool: &Pool) -> Vec<Fault> {
    let is_large = |region| plans.floor_size(region) >= SMALLEST_REGION;
    let mut matters: Vec<bool> = (0..plans.regions.members.len()).map(is_large).collect();
    for &area in anchors.spawns.iter().chain(&anchors.objectives) {
        matters[plans.regions.of(area)] = true;
    }
    let matters = |area: &&Area| matters[plans.regions.of(area.index)];
    let openings_of = |(tracer, search): &mut (Tracer, Search), &from: &_| {
        let probes = Probes::new(survey.terrain, tracer, Class::Recon);
        let near = areas_beside(survey.mesh, from).into_iter().filter(matters);
        let openings = near.filter_map(|to| opening(survey, &probes, from, to));
        let is_needed = |opening: &Opening| {
            opening
                .both_ways()
                .into_iter()
                .all(|way| way_round(plans, search, opening, way, LONG_WAY).is_none())
        };
        openings.filter(is_needed).collect::<Vec<_>>()
    };
    let areas: Vec<&Area> = survey.mesh.areas().iter().filter(matters).collect();
    let prepare = || (survey.tracer(), Search::default());
    let mut openings: Vec<Opening> =
        pool.map(&areas, prepare, openings_of).into_iter().flatten().collect();
    openings.sort_by(|a, b| {
        let width = |opening: &Opening| opening.ends[0].flat_distance(opening.ends[1]);
        let by_size = a.gap().total_cmp(&b.gap()).then(width(b).total_cmp(&width(a)));
        by_size.then(by_position(a.middle(), b.middle()))
    });
    let places = Locator::of_points(openings.iter().map(Opening::middle));
    let (tracer, mut search) = prepare();
    let (mut faults, mut is_told) = (Vec::new(), vec![false; openings.len()]);
    for (index, opening) in openings.iter().enumerate() {
        if is_told[index] || !is_crossed(survey, &tracer, opening) {
            continue;
        }
        let (middle, Opening { from, to, direction, ends }) = (opening.middle(), *opening);
        let is_level =
            |&other: &usize| (openings[other].middle().z - middle.z).abs() <= 2.0 * STEP_HEIGHT;
        places.near(middle, SAME_PLACE).filter(is_level).for_each(|other| is_told[other] = true);
        let way_round = shortest_way_round(plans, &mut search, opening);
        let facts =
            Facts::MissingLink { from: from.id, to: to.id, direction, opening: ends, way_round };
        faults.push(Fault::new(facts, Subject::Area(from.id), middle));
    }
    faults
}

/// The areas within `WIDEST_GAP` of one and within a step of its height, in file order.
fn areas_beside<'a>(mesh: &'a Mesh, area: &Area) -> Vec<&'a Area> {
    let region = area.bounds().grown(Vec3::new(WIDEST_GAP, WIDEST_GAP, STEP_HEIGHT));
    let near = mesh.areas_near(region.centre(), region.size().max_element() / 2.0 + ROUNDING);
    let mut near: Vec<&Area> = near.filter(|other| other.bounds().overlaps(region)).collect();
    near.sort_by_key(|other| other.index);
    near
}

fn gap(from: &Area, to: &Area, direction: Direction) -> f32 {
    to.edge(direction.opposite()) - from.edge(direction)
}

/// The widest run of free lanes to an area that lies east or south, so that each pair comes once.
fn opening<'a>(
    survey: &Survey,
    probes: &Probes,
    from: &'a Area,
    to: &'a Area,
) -> Option<Opening<'a>> {
    let mesh = survey.mesh;
    let faces = |&direction: &Direction| {
        (-DEEPEST_OVERLAP..=WIDEST_GAP).contains(&gap(from, to, direction))
            && 2.0 * from.portal(to, direction).half_width >= SHORTEST_PORTAL
    };
    let direction = [Direction::East, Direction::South].into_iter().find(faces)?;
    let leads = |a: &Area, b: &Area| mesh.links_from(a).iter().any(|link| link.to == b.index);
    if from.index == to.index || leads(from, to) || leads(to, from) {
        return None;
    }
    let (portal, onward) = (from.portal(to, direction), direction.vector());
    let (gap, hull) = (gap(from, to, direction), probes.hull_above_step(Stance::Ducked));
    let lanes = (2.0 * portal.half_width / LANE_SPACING).clamp(1.0, MOST_LANES).floor();
    let lane = |index: u32| {
        let share = 2.0 * (index as f32 + 0.5) / lanes - 1.0;
        from.level(portal.middle + onward.left() * (portal.half_width * share))
    };
    let is_free = |near: Vec3| {
        let (far, between) = (to.level(near + onward * gap), near + onward * (gap / 2.0));
        let is_in_the_gap = |other: &Area| {
            ![from.index, to.index].contains(&other.index)
                && (other.height_at(between) - near.z).abs() <= STEP_HEIGHT
        };
        (far.z - near.z).abs() <= STEP_HEIGHT
            && (gap <= 0.0 || !mesh.areas_near(between, 0.0).any(is_in_the_gap))
            && probes.tracer.sweep(hull, near, far, SOLID).is_clear()
    };
    let (mut widest, mut run) = (0..0, 0..0);
    for index in 0..lanes as u32 {
        run = if is_free(lane(index)) { run.start..index + 1 } else { index + 1..index + 1 };
        if run.len() > widest.len() {
            widest = run.clone();
        }
    }
    let ends = [lane(widest.clone().next()?), lane(widest.end - 1)];
    let is_blocked = |area: &Area| survey.planner.is_blocked(area.index, probes.tracer);
    let opening = Opening { from, to, direction, ends };
    let surroundings = Bounds::between(opening.middle(), opening.middle() + onward * gap);
    (!is_blocked(from) && !is_blocked(to) && !survey.may_lack_a_model(surroundings))
        .then_some(opening)
}

/// The shorter of the two ways round, there and back.
fn shortest_way_round(plans: &Plans, search: &mut Search, opening: &Opening) -> Option<f32> {
    let ways = opening.both_ways().into_iter().filter(|&[from, to]| plans.may_lead(from, to));
    ways.fold(None, |shortest, way| {
        way_round(plans, search, opening, way, shortest.unwrap_or(f32::INFINITY)).or(shortest)
    })
}

/// The length of the way from one area to another, if it is within `limit`. It runs by the points of
/// each area and portal that are nearest the opening, so that an area's size does not count.
fn way_round(
    plans: &Plans,
    search: &mut Search,
    opening: &Opening,
    [from, to]: [AreaIndex; 2],
    limit: f32,
) -> Option<f32> {
    let (mesh, middle) = (plans.mesh, opening.middle());
    let step = |link: LinkIndex, _| {
        let link = &mesh[link];
        let (from, to) = (&mesh[link.from], &mesh[link.to]);
        let by = link.way.ladder().map_or(from.nearest(to.nearest(middle)), |_| link.point);
        let length = from.nearest(middle).distance(by) + by.distance(to.nearest(middle));
        plans.allows(link).then_some(length)
    };
    let stop = |area, length: f32| area == to || length > limit;
    let end = search.run(mesh, from, step, |_| 0.0, stop)?;
    search.cost_to(end).filter(|&length| length <= limit)
}

/// Whether a bot of each class, given the link, crosses cleanly both ways.
fn is_crossed(survey: &Survey, tracer: &Tracer, opening: &Opening) -> bool {
    let (terrain, middle) = (survey.terrain, opening.middle());
    let crosses = |from: &Area, to: &Area, direction: Direction| {
        let (onward, point) = (direction.vector(), from.nearest(middle));
        let link = Link { point, ..Link::across(from, to, direction) };
        let inside = |area: &Area, way: Vec3| {
            area.nearest_inside(area.nearest(middle) + way * RUN_UP, INSET)
        };
        let recon = Probes::new(terrain, tracer, Class::Recon);
        let Some(goal) = spot_near(&recon, to, inside(to, onward), -onward) else { return false };
        let goal = Goal { point: to.level(goal), is_sliver: false };
        let attempt = Attempt { terrain, tracer, link: &link, goal };
        survey.classes.iter().rev().zip(THINK_PHASES.iter().cycle()).all(|(&class, &phase)| {
            let probes = Probes::new(terrain, tracer, class);
            spot_near(&probes, from, inside(from, -onward), onward).is_some_and(|feet| {
                send(&attempt, class, (feet, goal.point), phase, &mut UntilStuck).outcome.is_clean()
            })
        })
    };
    crosses(opening.from, opening.to, opening.direction)
        && crosses(opening.to, opening.from, opening.direction.opposite())
}

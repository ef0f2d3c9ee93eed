//! Barriers and holes inside an area, where no link's trial goes.
//!
//! Each step passes on only what it cannot clear: a few boxes and rays over the whole area, then a hull
//! along the line between each two portals, and last a bot.

use super::survey::{THINK_PHASES, send, spot_near};
use super::{Facts, Fault, Subject, Survey};
use crate::audit::causes::TrialSummary;
use crate::bot::{Beliefs, Bot, Crossing, Events, Probes, Refusal, SOLID};
use crate::geometry::{Bounds, Flat, Vec3};
use crate::mesh::regions::by_position;
use crate::mesh::{Area, AreaIndex, Link, Way};
use crate::movement::{Class, HULL_HALF_WIDTH, HULL_WIDTH, STEP_HEIGHT, Stance};
use crate::pool::Pool;
use crate::walk::{Attempt, Watcher};
use crate::world::{BodyId, Hull, SolidId, Tracer, Traits};

// Distances, in units.
/// A shorter area has no room for a hull on each side of anything.
const SHORTEST_AREA: f32 = HULL_WIDTH + 8.0;
/// A box over a sloping area is halved until the floor under it rises less than this.
const MOST_RISE_UNDER_A_BOX: f32 = 12.0;
/// Floor that lies further than this under an area is not that area's.
const HOLE_DEPTH: f32 = 36.0;
const LINE_SPACING: f32 = 8.0;
/// Trouble this near the far portal is the link's own, and its trials show it.
const PORTAL_RANGE: f32 = 25.0;
/// A bot on a long line starts this far before the trouble, to have time for it.
const RUN_UP: f32 = 256.0;
/// A bot that ends further than this from where it stuck has got free.
const HELD_RANGE: f32 = 128.0;
/// Troubles of one sort this near each other are one fault.
const SAME_PLACE: f32 = 96.0;
/// The start is this far inside the area, and off round numbers, as a link's trial is.
const INSET: f32 = 1.5;
/// A point this far past a portal stands for the area on its other side.
const BEYOND: f32 = 4.0;

/// Only an area over 8,000 units long has its rays further apart than a hull is wide.
const MOST_RAYS_A_SIDE: f32 = 256.0;
const MOST_PORTALS: usize = 64;
const MOST_LINES_A_TROUBLE: usize = 4;
const MOST_LINES_AN_AREA: usize = 32;

pub(super) fn find(survey: &Survey, pool: &Pool) -> Vec<Fault> {
    let tallest = survey
        .classes
        .iter()
        .copied()
        .max_by(|a, b| a.height(Stance::Ducked).total_cmp(&b.height(Stance::Ducked)));
    let Some(tallest) = tallest else { return Vec::new() };
    let check = |tracer: &mut Tracer, area: &Area| {
        if area.size().max_element() < SHORTEST_AREA {
            return Vec::new();
        }
        let inside = Inside { survey, tracer, area, tallest, is_floored: is_floored(tracer, area) };
        let is_sound = inside.is_floored && inside.is_clear(area.north_west, area.south_east);
        if is_sound { Vec::new() } else { inside.faults() }
    };
    pool.map(survey.mesh.areas(), || survey.tracer(), check).into_iter().flatten().collect()
}

/// A hole that a hull falls through is over a hull wide, so rays that far apart find it.
fn is_floored(tracer: &Tracer, area: &Area) -> bool {
    let size = area.size();
    let shares = |length: f32| {
        let count = (length / HULL_WIDTH).ceil().clamp(1.0, MOST_RAYS_A_SIDE);
        (0..count as u32).map(move |index| (index as f32 + 0.5) / count)
    };
    let mut offsets =
        shares(size.x).flat_map(|x| shares(size.y).map(move |y| Vec3::new(x, y, 0.0)));
    offsets.all(|share| !is_over_air(tracer, Hull::RAY, area.level(area.north_west + share * size)))
}

fn is_over_air(tracer: &Tracer, hull: Hull, point: Vec3) -> bool {
    tracer.sweep(hull, point.raised(STEP_HEIGHT), point.raised(-HOLE_DEPTH), SOLID).is_clear()
}

/// The links that the planner allows the best jumper. Of very many, an even spread is kept.
fn portals<'a>(links: impl Iterator<Item = &'a Link>) -> Vec<&'a Link> {
    let beliefs = Beliefs::of(Class::Recon);
    let mut links: Vec<_> =
        links.filter(|link| Refusal::by_height(link, &beliefs).is_none()).collect();
    links.sort_by(|a, b| by_position(a.point, b.point));
    let stride = links.len().div_ceil(MOST_PORTALS).max(1);
    links.into_iter().step_by(stride).collect()
}

struct Inside<'a> {
    survey: &'a Survey<'a>,
    tracer: &'a Tracer<'a>,
    area: &'a Area,
    tallest: Class,
    is_floored: bool,
}

/// The straight way from one portal to another, and the first trouble on it.
struct Line<'a> {
    way_in: &'a Link,
    way_out: &'a Link,
    entry: Vec3,
    exit: Vec3,
    trouble: Trouble,
    /// The feet of a hull that meets the trouble.
    spot: Vec3,
    /// How squarely it is met, from 0 to 1.
    squareness: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Trouble {
    Barrier(BodyId),
    Hole,
}

/// How a bot failed to get across.
#[derive(Clone, Copy)]
enum Mishap {
    Held(SolidId, Vec3),
    Fell,
}

impl<'a> Inside<'a> {
    fn probes(&self, class: Class) -> Probes<'a> {
        Probes::new(self.survey.terrain, self.tracer, class)
    }

    /// Whether nothing stands in a part of the area, nor pinches one that is narrower than a hull.
    fn is_clear(&self, min: Vec3, max: Vec3) -> bool {
        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
        let Some(floor) = Bounds::around(corners.map(|corner| self.area.level(corner))) else {
            return true;
        };
        let size = floor.size();
        if size.z > MOST_RISE_UNDER_A_BOX && size.x.max(size.y) > HULL_WIDTH {
            let axis = usize::from(size.y > size.x);
            let (mut near_max, mut far_min) = (max, min);
            (near_max[axis], far_min[axis]) = (floor.centre()[axis], floor.centre()[axis]);
            return self.is_clear(min, near_max) && self.is_clear(far_min, max);
        }
        let half = (size * 0.5 - INSET).max(Vec3::splat(HULL_HALF_WIDTH));
        let top = self.tallest.height(Stance::Ducked);
        let space = Hull::between((-half).with_z(STEP_HEIGHT), half.with_z(top));
        self.tracer.fits(space, floor.centre().with_z(floor.max.z), SOLID)
    }

    /// Sends bots along the troubled lines, the squarest first, and along only a few for one trouble.
    fn faults(&self) -> Vec<Fault> {
        let mut lines = self.troubled_lines();
        lines.sort_by(|a, b| {
            let by_ends = by_position(a.entry, b.entry).then(by_position(a.exit, b.exit));
            b.squareness.total_cmp(&a.squareness).then(by_ends)
        });
        let (mut faults, mut tried) = (Vec::new(), Vec::<(&Line, bool)>::new());
        for line in &lines {
            if tried.len() == MOST_LINES_AN_AREA {
                break;
            }
            let is_alike = |other: &Line| {
                let is_way_back =
                    (other.way_in.from, other.way_out.to) == (line.way_out.to, line.way_in.from);
                let is_near = is_way_back || other.spot.distance(line.spot) <= SAME_PLACE;
                match (other.trouble, line.trouble) {
                    (Trouble::Barrier(a), Trouble::Barrier(b)) => a == b || is_near,
                    (a, b) => a == b && is_near,
                }
            };
            let alike = || tried.iter().filter(|(other, _)| is_alike(other));
            let is_settled =
                alike().any(|&(_, is_fault)| is_fault) || alike().count() >= MOST_LINES_A_TROUBLE;
            if !is_settled {
                let fault = self.walk(line);
                tried.push((line, fault.is_some()));
                faults.extend(fault);
            }
        }
        faults
    }

    fn troubled_lines(&self) -> Vec<Line<'a>> {
        let (mesh, area, probes) = (self.survey.mesh, self.area, self.probes(Class::Recon));
        let (ways_out, mut lines) = (portals(mesh.links_from(area).iter()), Vec::new());
        for way_in in portals(mesh.links_into(area.index)) {
            let onward = match way_in.way {
                Way::Floor(direction) => direction.vector(),
                _ => (area.centre() - way_in.point).heading(),
            };
            let aim = area.nearest_inside(way_in.point, INSET);
            let Some(entry) = spot_near(&probes, area, aim, onward) else { continue };
            let onward = ways_out.iter().filter(|link| link.to != way_in.from);
            lines.extend(onward.filter_map(|way_out| self.line(way_in, entry, way_out)));
        }
        lines
    }

    /// Where a bot at `feet` makes for, to leave by a link.
    fn exit(&self, way_out: &Link, feet: Vec3) -> Vec3 {
        let (terrain, point) = (self.survey.terrain, way_out.point);
        let crossing = Crossing::new(terrain, way_out, point).crossing(terrain, feet);
        self.area.nearest(crossing.unwrap_or(point))
    }

    fn line(&self, way_in: &'a Link, entry: Vec3, way_out: &'a Link) -> Option<Line<'a>> {
        let exit = self.exit(way_out, entry);
        let (heading, length) =
            ((exit - entry).heading(), entry.flat_distance(exit) - PORTAL_RANGE);
        if length <= 0.0 {
            return None;
        }
        let hull = self.probes(self.tallest).hull_above_step(Stance::Ducked);
        let way = self.tracer.sweep(hull, entry, self.area.level(entry + heading * length), SOLID);
        let plate = Hull::column(HULL_HALF_WIDTH, 0.0, 1.0);
        let strides = (entry.flat_distance(way.end) / LINE_SPACING) as u32;
        let mut points = (1..=strides).map(|count| entry + heading * (count as f32 * LINE_SPACING));
        let is_hole = |&point: &Vec3| is_over_air(self.tracer, plate, self.area.level(point));
        let hole = if self.is_floored { None } else { points.find(is_hole) };
        let (trouble, spot, squareness) = match hole {
            Some(spot) => (Trouble::Hole, self.area.level(spot), 1.0),
            None => {
                let body = self.tracer.world().solid(way.solid?).body;
                (Trouble::Barrier(body), way.end, -way.normal.dot(heading))
            }
        };
        let is_sure = !self.survey.may_lack_a_model(Bounds::at(spot));
        is_sure.then_some(Line { way_in, way_out, entry, exit, trouble, spot, squareness })
    }

    /// The fault, if some class gets across in none of its tries.
    fn walk(&self, line: &Line) -> Option<Fault> {
        let attempt = Attempt::new(self.survey.terrain, self.tracer, line.way_out);
        let mut failures: Vec<(Class, Mishap)> = Vec::new();
        for &class in self.survey.classes.iter().rev() {
            match self.tries(&attempt, line, class) {
                // The classes before Support are lower and jump at least as high.
                Tries::GotAcross if class == Class::Support => break,
                Tries::GotAcross | Tries::NotMade => {}
                Tries::AllFailed(mishap) => failures.insert(0, (class, mishap)),
            }
        }
        let (way_in, way_out) = (line.way_in.id, line.way_out.id);
        let (facts, position) = match failures.last()?.1 {
            Mishap::Fell => (Facts::Hole { way_in, way_out }, line.spot),
            Mishap::Held(solid, feet) => {
                let blocker = self.tracer.world().body_of(solid).source.to_string();
                (Facts::Barrier { way_in, way_out, blocker }, feet)
            }
        };
        let beyond = |area: AreaIndex, point| self.survey.mesh[area].nearest_inside(point, BEYOND);
        let within = |point| self.area.nearest_inside(point, BEYOND);
        let way = [
            beyond(line.way_in.from, line.way_in.point),
            within(line.entry),
            within(line.exit),
            beyond(line.way_out.to, line.exit),
        ];
        let fault = Fault::new(facts, Subject::Area(self.area.id), position);
        let classes = failures.iter().map(|&(class, _)| class).collect();
        Some(fault.over_points(std::iter::once(position).chain(way)).affecting(classes))
    }

    fn tries(&self, attempt: &Attempt, line: &Line, class: Class) -> Tries {
        let (probes, heading) = (self.probes(class), (line.exit - line.entry).heading());
        let is_refused = |link| Refusal::by_height(link, &Beliefs::of(class)).is_some();
        let start = || {
            let lead = (line.entry.flat_distance(line.spot) - RUN_UP).max(0.0);
            let feet = spot_near(&probes, self.area, line.entry + heading * lead, heading)?;
            let exit = self.exit(line.way_out, feet);
            let back = (line.entry - exit).heading();
            spot_near(&probes, self.area, self.area.nearest_inside(exit, INSET), back)?;
            Some((feet, exit))
        };
        let is_planned = !is_refused(line.way_in) && !is_refused(line.way_out);
        let Some((feet, exit)) = is_planned.then(start).flatten() else { return Tries::NotMade };
        let mut first = None;
        for think_phase in THINK_PHASES {
            let summary = TrialSummary::new(feet, self.area.index, None);
            let mut across =
                Across { area: self.area, exit, summary, is_across: false, has_fallen: false };
            let trial = send(attempt, class, (feet, exit), think_phase, &mut across);
            let has_failed = !across.is_across && !trial.outcome.has_arrived();
            match self.mishap(line, &across, trial.end).filter(|_| has_failed) {
                Some(mishap) => first = first.or(Some(mishap)),
                None => return Tries::GotAcross,
            }
        }
        first.map_or(Tries::NotMade, Tries::AllFailed)
    }

    /// What befell a bot that did not get across, if it is the line's trouble and will be so in play.
    fn mishap(&self, line: &Line, across: &Across, end: Vec3) -> Option<Mishap> {
        if across.has_fallen {
            return (line.trouble == Trouble::Hole).then_some(Mishap::Fell);
        }
        let hold =
            across.summary.hold().filter(|_| across.summary.events.contains(Events::STUCK))?;
        let (solid, level) =
            (self.tracer.world().solid(hold.solid), &self.survey.terrain.map.level);
        let is_moving = |bounds: &Bounds| bounds.overlaps(solid.bounds());
        let may_move = solid.traits.contains(Traits::ENTITY)
            && !solid.traits.contains(Traits::DOOR)
            && level.features.moving.iter().any(is_moving);
        let far_floor = self.survey.mesh[line.way_out.to].height_at(hold.feet);
        let is_the_ledge = far_floor - hold.feet.z > STEP_HEIGHT
            && (solid.bounds().max.z - far_floor).abs() <= STEP_HEIGHT;
        let is_held = !is_the_ledge
            && end.flat_distance(hold.feet) <= HELD_RANGE
            && self.area.nearest(hold.feet).distance(hold.feet) <= HULL_WIDTH
            && hold.feet.flat_distance(across.exit) > PORTAL_RANGE;
        let is_sure = !may_move && !self.survey.may_lack_a_model(Bounds::between(hold.feet, end));
        (is_held && is_sure).then_some(Mishap::Held(hold.solid, hold.feet))
    }
}

/// What came of one class's tries at a line.
enum Tries {
    /// The class is refused one of the links, or has no room at one of the portals.
    NotMade,
    GotAcross,
    AllFailed(Mishap),
}

/// Watches a bot until it gets to the far portal.
struct Across<'a> {
    area: &'a Area,
    exit: Vec3,
    summary: TrialSummary,
    is_across: bool,
    /// It went below the area before it was ever stuck.
    has_fallen: bool,
}

impl Watcher for Across<'_> {
    fn thought(&mut self, bot: &Bot) {
        self.summary.thought(bot);
    }

    fn moved(&mut self, bot: &Bot) {
        self.summary.moved(bot);
        let feet = bot.feet();
        let is_below = feet.z < self.area.height_at(feet) - HOLE_DEPTH;
        self.has_fallen |= is_below && !self.summary.events.contains(Events::STUCK);
        self.is_across |= !is_below && feet.flat_distance(self.exit) <= PORTAL_RANGE;
    }

    fn has_seen_enough(&self, _bot: &Bot) -> bool {
        self.is_across
    }
}

//! Floor where a bot has to duck, in areas that are not marked CROUCH.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Facts, Fault, Subject, Survey};
use crate::bot::{Probes, SOLID};
use crate::geometry::{Bounds, Vec3};
use crate::mesh::regions::by_position;
use crate::mesh::{Area, AreaFlags};
use crate::movement::{Class, HULL_HALF_WIDTH, STEP_HEIGHT, Stance};
use crate::pool::Pool;
use crate::world::{Hull, Tracer};

/// Of the classes that are tried, the lower both ducked and standing, and the taller.
const SHORTER: Class = Class::Assault;
const TALLER: Class = Class::Support;
const CLASSES: [Class; 2] = [SHORTER, TALLER];
/// The most between the points that are tried, in units. A beam is felt over a hull's width.
const SPACING: f32 = 8.0;
/// Only an area over 8,000 units long has its points further apart.
const MOST_POINTS_A_SIDE: f32 = 1025.0;
/// A fault's extent keeps one low point in each square of this side, in units.
const EXTENT_SPACING: f32 = 24.0;

/// A point where some classes fit ducked and not standing.
#[derive(Clone, Copy)]
struct LowSpot {
    feet: Vec3,
    /// For each of [`CLASSES`].
    must_duck: [bool; 2],
}

pub(super) fn unmarked(survey: &Survey, pool: &Pool) -> Vec<Fault> {
    let check = |tracer: &mut Tracer, area: &Area| {
        if area.flags.contains(AreaFlags::CROUCH) {
            return None;
        }
        let grid = Grid::new(Probes::new(survey.terrain, tracer, SHORTER), area);
        let mut spots = Vec::new();
        grid.search(grid.counts.map(|count| 0..count), &mut spots);
        fault(tracer, area, &spots)
    };
    let faults = pool.map(survey.mesh.areas(), || survey.tracer(), check);
    faults.into_iter().flatten().collect()
}

/// A grid of points over one area.
struct Grid<'a> {
    probes: Probes<'a>,
    area: &'a Area,
    /// Along x and y. They are odd, so that the middle of a tight duct is among the points.
    counts: [u32; 2],
}

impl<'a> Grid<'a> {
    fn new(probes: Probes<'a>, area: &'a Area) -> Self {
        let count = |size: f32| (size / SPACING).ceil().min(MOST_POINTS_A_SIDE) as u32 | 1;
        Self { probes, area, counts: [count(area.size().x), count(area.size().y)] }
    }

    fn point(&self, column: u32, row: u32) -> Vec3 {
        let share = |index: u32, axis: usize| (index as f32 + 0.5) / self.counts[axis] as f32;
        let offset = Vec3::new(share(column, 0), share(row, 1), 0.0) * self.area.size();
        self.area.level(self.area.north_west + offset)
    }

    /// Halves a block of points until nothing is overhead, so open floor costs one test.
    fn search(&self, [columns, rows]: [Range<u32>; 2], spots: &mut Vec<LowSpot>) {
        if self.is_open_overhead(&columns, &rows) {
            return;
        }
        let halves = |range: &Range<u32>| {
            let middle = range.start.midpoint(range.end);
            [range.start..middle, middle..range.end]
        };
        if columns.len() > rows.len() {
            halves(&columns).into_iter().for_each(|half| self.search([half, rows.clone()], spots));
        } else if rows.len() > 1 {
            halves(&rows).into_iter().for_each(|half| self.search([columns.clone(), half], spots));
        } else {
            spots.extend(self.low_spot(self.point(columns.start, rows.start)));
        }
    }

    /// Whether all is clear between the lowest ducked head and the highest standing one.
    fn is_open_overhead(&self, columns: &Range<u32>, rows: &Range<u32>) -> bool {
        let (xs, ys) = ([columns.start, columns.end - 1], [rows.start, rows.end - 1]);
        let corners = xs.into_iter().flat_map(|x| ys.map(|y| self.point(x, y)));
        let Some(floor) = Bounds::around(corners) else { return true };
        let lowest = SHORTER.height(Stance::Ducked) - STEP_HEIGHT;
        let highest = TALLER.height(Stance::Standing) + STEP_HEIGHT;
        let half = floor.size() * 0.5 + Vec3::new(HULL_HALF_WIDTH, HULL_HALF_WIDTH, 0.0);
        let heads = Hull::between(Vec3::Z * lowest - half, Vec3::Z * highest + half);
        self.probes.tracer.fits(heads, floor.centre(), SOLID)
    }

    fn low_spot(&self, point: Vec3) -> Option<LowSpot> {
        let plate = self.probes.lower_plate(point, SOLID);
        let feet = (plate.landed() && plate.hit_floor()).then_some(plate.end)?;
        let fits = |class: Class, stance| self.probes.tracer.fits(class.hull(stance), feet, SOLID);
        let must_duck = CLASSES.map(|c| fits(c, Stance::Ducked) && !fits(c, Stance::Standing));
        must_duck.contains(&true).then_some(LowSpot { feet, must_duck })
    }
}

fn fault(tracer: &Tracer, area: &Area, spots: &[LowSpot]) -> Option<Fault> {
    let middle = Bounds::around(spots.iter().map(|spot| spot.feet))?.centre();
    let spot = spots.iter().min_by(|a, b| {
        let nearness = a.feet.distance(middle).total_cmp(&b.feet.distance(middle));
        nearness.then(by_position(a.feet, b.feet))
    })?;
    let square = |feet: Vec3| (feet / EXTENT_SPACING).floor().as_ivec3().to_array();
    let thinned: BTreeMap<_, _> = spots.iter().map(|s| (square(s.feet), s.feet)).collect();
    let ducking = CLASSES.into_iter().zip(spot.must_duck).filter(|&(_, must)| must);
    let fault = Fault::new(measure(tracer, spot), Subject::Area(area.id), spot.feet);
    Some(
        fault
            .over_points(thinned.into_values())
            .affecting(ducking.map(|(class, _)| class).collect()),
    )
}

fn measure(tracer: &Tracer, spot: &LowSpot) -> Facts {
    let (hull, tallest) = (SHORTER.hull(Stance::Ducked), TALLER.height(Stance::Standing));
    let room = tallest - SHORTER.height(Stance::Ducked);
    let rising = tracer.sweep(hull, spot.feet, spot.feet + Vec3::Z * room, SOLID);
    Facts::UnmarkedCrouch {
        clearance: hull.at(rising.end).max.z - spot.feet.z,
        ceiling: rising.solid.map(|solid| tracer.world().body_of(solid).source.to_string()),
    }
}

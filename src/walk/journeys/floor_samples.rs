//! Random spots on a mesh that do not depend on how it is cut into areas.
//!
//! The world is divided into cells, and in each round every cell has one random point. A point that
//! is over an area goes into a random bin, and a route takes the first points of its own bins. So a
//! split or a renumbering changes no route, and deleting floor changes only those that stood on it.

use super::standing_spot;
use crate::geometry::Vec3;
use crate::mesh::{Area, Mesh};
use crate::movement::Class;
use crate::random::Random;
use crate::world::Tracer;

// Distances, in units.
const CELL_SIZE: f32 = 128.0;
/// Floors this far apart in height have a point each.
const STOREY: f32 = 61.0;
/// A goal this far from the start is taken without looking for a further one.
const FAR: f32 = 1000.0;
/// How many points a bin keeps, since a bot cannot stand on all of them.
const POINTS_A_BIN: usize = 8;
/// A mesh with next to no floor is given up on after so many cells for each bin.
const MOST_CELLS_A_BIN: usize = 20_000;

/// Two bins for each route. A bin is sorted by round, and then by lot.
pub(super) struct FloorSamples(Vec<Vec<((u64, usize), Vec3)>>);

impl FloorSamples {
    pub fn new(mesh: &Mesh, routes: usize, seed: u64) -> Self {
        let mut bins = vec![Vec::new(); 2 * routes];
        let (mut round, mut budget) = (0, bins.len() * MOST_CELLS_A_BIN + mesh.areas().len() * 32);
        let mut short = bins.len();
        while short > 0 && budget > 0 && !mesh.areas().is_empty() {
            let cells =
                mesh.areas().iter().flat_map(|area| cells(area).map(move |cell| (area, cell)));
            for (area, [x, y]) in cells.take(budget) {
                budget -= 1;
                let mut random = Random::new(&[seed, round, x as u64, y as u64]);
                let mut within = |cell: i64| (cell as f32 + 0.5 + random.spread(0.5)) * CELL_SIZE;
                let point = Vec3::new(within(x), within(y), 0.0);
                if area.covers(point) {
                    let point = area.level(point);
                    let storey = (point.z / STOREY + 0.5).floor() as i64;
                    let mut random = Random::new(&[random.below(usize::MAX) as u64, storey as u64]);
                    let bin: &mut Vec<_> = &mut bins[random.below(2 * routes)];
                    bin.push(((round, random.below(usize::MAX)), point));
                    short -= usize::from(bin.len() == POINTS_A_BIN);
                }
            }
            round += 1;
        }
        for bin in &mut bins {
            bin.sort_by_key(|&(order, _)| order);
            bin.truncate(POINTS_A_BIN);
        }
        Self(bins)
    }

    /// The start and the goal of one route.
    pub fn far_pair(&self, route: usize, tracer: &Tracer, class: Class) -> Option<[Vec3; 2]> {
        let spots = |bin: usize| {
            self.0[bin].iter().filter_map(|&(_, point)| standing_spot(tracer, class, point))
        };
        let start = spots(2 * route).next()?;
        let mut goal = start;
        for spot in spots(2 * route + 1) {
            if spot.distance(start) > goal.distance(start) {
                goal = spot;
            }
            if goal.distance(start) >= FAR {
                break;
            }
        }
        (goal != start).then_some([start, goal])
    }
}

fn cells(area: &Area) -> impl Iterator<Item = [i64; 2]> {
    let cell = |value: f32| (value / CELL_SIZE).floor() as i64;
    let along = move |axis: usize| cell(area.north_west[axis])..=cell(area.south_east[axis]);
    along(0).flat_map(move |x| along(1).map(move |y| [x, y]))
}

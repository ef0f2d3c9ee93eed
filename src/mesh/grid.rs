//! Finds the areas near a point without looking at them all.

use super::{Area, AreaIndex};
use crate::geometry::{Bounds, Vec3};

/// The side of a cell in units, unless the mesh is so large or so layered that it must grow.
const CELL_SIZE: f32 = 128.0;
const MOST_CELLS_PER_SIDE: f32 = 512.0;
/// Cells grow until the average area lies in no more than this many.
const MOST_CELLS_PER_AREA: usize = 32;

type Cell = [usize; 2];

pub(super) struct Grid {
    origin: Vec3,
    cell_size: f32,
    last: Cell,
    cells: Vec<Vec<AreaIndex>>,
}

impl Grid {
    pub fn new(areas: &[Area]) -> Self {
        let extent = areas.iter().map(Area::bounds).reduce(Bounds::union);
        let extent = extent.unwrap_or(Bounds::between(Vec3::ZERO, Vec3::ZERO));
        let longest = extent.size().x.max(extent.size().y);
        let mut grid = Self::empty(extent, CELL_SIZE.max(longest / MOST_CELLS_PER_SIDE));
        while grid.entries(areas) > areas.len() * MOST_CELLS_PER_AREA {
            grid = Self::empty(extent, grid.cell_size * 2.0);
        }
        grid.cells.resize(grid.slot(grid.last) + 1, Vec::new());
        for area in areas {
            for cell in grid.cells_under(area.bounds()) {
                let slot = grid.slot(cell);
                grid.cells[slot].push(area.index);
            }
        }
        grid
    }

    fn empty(extent: Bounds, cell_size: f32) -> Self {
        let last = (extent.size() / cell_size).min(Vec3::splat(MOST_CELLS_PER_SIDE));
        let last = [last.x as usize, last.y as usize];
        Self { origin: extent.min, cell_size, last, cells: Vec::new() }
    }

    fn entries(&self, areas: &[Area]) -> usize {
        let count = |bounds: Bounds| {
            let (low, high) = (self.cell(bounds.min), self.cell(bounds.max));
            (high[0] - low[0] + 1) * (high[1] - low[1] + 1)
        };
        areas.iter().map(Area::bounds).map(count).sum()
    }

    fn cell(&self, point: Vec3) -> Cell {
        let place = (point - self.origin) / self.cell_size;
        [0, 1].map(|axis| usize::from(place[axis] as u16).min(self.last[axis]))
    }

    fn slot(&self, [column, row]: Cell) -> usize {
        row * (self.last[0] + 1) + column
    }

    fn cells_under(&self, region: Bounds) -> impl Iterator<Item = Cell> + use<> {
        let (low, high) = (self.cell(region.min), self.cell(region.max));
        (low[1]..high[1] + 1).flat_map(move |row| (low[0]..high[0] + 1).map(move |x| [x, row]))
    }

    /// Each area that touches a region, seen from above, once.
    pub fn touching<'a>(
        &'a self,
        areas: &'a [Area],
        region: Bounds,
    ) -> impl Iterator<Item = &'a Area> {
        self.cells_under(region).flat_map(move |cell| {
            self.cells[self.slot(cell)].iter().map(|index| &areas[index.get()]).filter(
                move |area| {
                    let (min, max) = (area.north_west, area.south_east);
                    let touches = min.x <= region.max.x
                        && min.y <= region.max.y
                        && max.x >= region.min.x
                        && max.y >= region.min.y;
                    // Of the cells that they share, only the first reports the area.
                    touches && self.cell(min.max(region.min)) == cell
                },
            )
        })
    }
}

//! Finds the areas near a point without looking at them all.

use std::slice;

use glam::Vec4;

use super::{Area, AreaIndex};
use crate::geometry::{Bounds, Vec3};

/// The side of a cell in units, unless the mesh is so large or so layered that it must grow.
const CELL_SIZE: f32 = 128.0;
const MOST_CELLS_PER_SIDE: f32 = 512.0;
/// Cells grow until the average area lies in no more than this many.
const MOST_CELLS_PER_AREA: usize = 32;

pub(super) struct Grid {
    origin: Vec3,
    cells_per_unit: f32,
    /// The last column and row.
    last: [f32; 2],
    columns: usize,
    /// Cell by cell, in rows.
    entries: Vec<Entry>,
    /// Where each cell's entries begin, and where the last one's end.
    starts: Vec<usize>,
}

/// The cells under a region: its first and last column, and its first and last row.
#[derive(Clone, Copy)]
struct Span {
    columns: [usize; 2],
    rows: [usize; 2],
}

impl Span {
    fn cells(self) -> impl Iterator<Item = (usize, usize)> {
        let Self { columns: [west, east], rows: [north, south] } = self;
        (north..=south).flat_map(move |row| (west..=east).map(move |column| (column, row)))
    }

    fn len(self) -> usize {
        (self.columns[1] - self.columns[0] + 1) * (self.rows[1] - self.rows[0] + 1)
    }
}

/// An area in one cell.
#[derive(Clone, Copy)]
struct Entry {
    /// Its least x and y, and its greatest negated, so that one comparison tests all four edges.
    edges: Vec4,
    area: AreaIndex,
    /// Whether the area also lies in the cell to the west, and in that to the north, as two bits.
    continued: u8,
}

/// The bits of [`Entry::continued`] for a cell of a span.
fn continued(span: Span, column: usize, row: usize) -> u8 {
    u8::from(column > span.columns[0]) | u8::from(row > span.rows[0]) << 1
}

impl Grid {
    pub fn new(areas: &[Area]) -> Self {
        let bounds: Vec<Bounds> = areas.iter().map(Area::bounds).collect();
        let extent = bounds.iter().copied().reduce(Bounds::union);
        let extent = extent.unwrap_or(Bounds::between(Vec3::ZERO, Vec3::ZERO));
        let longest = extent.size().x.max(extent.size().y);
        let mut grid = Self::empty(extent, 1.0 / CELL_SIZE.max(longest / MOST_CELLS_PER_SIDE));
        let count = |grid: &Self| bounds.iter().map(|&b| grid.span(b).len()).sum::<usize>();
        while count(&grid) > areas.len() * MOST_CELLS_PER_AREA {
            grid = Self::empty(extent, grid.cells_per_unit / 2.0);
        }
        let mut placed = Vec::new();
        for (area, &bounds) in areas.iter().zip(&bounds) {
            let (min, max, span) = (area.north_west, area.south_east, grid.span(bounds));
            let edges = Vec4::new(min.x, min.y, -max.x, -max.y);
            placed.extend(span.cells().map(|(column, row)| {
                let continued = continued(span, column, row);
                (row * grid.columns + column, Entry { edges, area: area.index, continued })
            }));
        }
        placed.sort_by_key(|&(cell, _)| cell);
        grid.starts = vec![0; grid.columns * (grid.last[1] as usize + 1) + 1];
        placed.iter().for_each(|&(cell, _)| grid.starts[cell + 1] += 1);
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        grid.entries = placed.into_iter().map(|(_, entry)| entry).collect();
        grid
    }

    fn empty(extent: Bounds, cells_per_unit: f32) -> Self {
        let last = (extent.size() * cells_per_unit).min(Vec3::splat(MOST_CELLS_PER_SIDE)).floor();
        let (columns, entries, starts) = (last.x as usize + 1, Vec::new(), Vec::new());
        Self {
            origin: extent.min,
            cells_per_unit,
            last: [last.x, last.y],
            columns,
            entries,
            starts,
        }
    }

    #[inline]
    fn span(&self, Bounds { min, max }: Bounds) -> Span {
        let (origin, [columns, rows]) = (self.origin, self.last);
        let ends = Vec4::new(min.x, max.x, min.y, max.y);
        let cells =
            (ends - Vec4::new(origin.x, origin.x, origin.y, origin.y)) * self.cells_per_unit;
        let cells = cells.max(Vec4::ZERO).min(Vec4::new(columns, columns, rows, rows));
        let whole = |cell: f32| usize::from(cell as u16);
        Span { columns: [whole(cells.x), whole(cells.y)], rows: [whole(cells.z), whole(cells.w)] }
    }

    #[inline]
    fn cell(&self, column: usize, row: usize) -> slice::Iter<'_, Entry> {
        let cell = row * self.columns + column;
        self.entries[self.starts[cell]..self.starts[cell + 1]].iter()
    }

    /// Each area that touches a region, seen from above, once.
    #[inline]
    pub fn touching(&self, region: Bounds) -> impl Iterator<Item = AreaIndex> {
        let (span, Bounds { min, max }) = (self.span(region), region);
        let limits = Vec4::new(max.x, max.y, -min.x, -min.y);
        let (mut column, mut row, mut passed) = (span.columns[0], span.rows[0], 0);
        let mut entries = self.cell(column, row);
        std::iter::from_fn(move || {
            loop {
                // Of the cells that an area shares with the region, only the first reports it.
                let is_new = |e: &&Entry| e.edges.cmple(limits).all() && e.continued & passed == 0;
                if let Some(entry) = entries.find(is_new) {
                    return Some(entry.area);
                } else if column < span.columns[1] {
                    column += 1;
                } else if row < span.rows[1] {
                    (column, row) = (span.columns[0], row + 1);
                } else {
                    return None;
                }
                (entries, passed) = (self.cell(column, row), continued(span, column, row));
            }
        })
    }
}

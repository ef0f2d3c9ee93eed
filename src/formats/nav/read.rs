//! Reads a mesh of version 5 to 16. The file does not name its game, so each layout is tried.

use anyhow::{Context, Result, bail, ensure};

use super::data::{Layout, MAGIC, NEWEST_VERSION, NavArea, NavFile, NavLadder, since};
use super::list::{Entry, List};
use crate::formats::bytes::{Cursor, in_range};
use crate::geometry::Vec3;

const OLDEST_VERSION: u32 = 5;
const MOST_AREAS: usize = 500_000;
const MOST_LADDERS: usize = 50_000;
/// The most ids in one of an area's lists of neighbours or ladders.
const LONGEST_LIST: usize = 4096;

/// In the order of their subversions.
const LAYOUTS: [Layout; 3] = [Layout::Plain, Layout::CounterStrike, Layout::TeamFortress];

pub fn read(bytes: &[u8]) -> Result<NavFile> {
    ensure!(!bytes.is_empty(), "the file is empty");
    let mut cursor = Cursor::new(bytes);
    ensure!(cursor.u32().ok() == Some(MAGIC), "not a Source navigation mesh");
    let version = cursor.u32()?;
    ensure!(
        (OLDEST_VERSION..=NEWEST_VERSION).contains(&version),
        "the mesh is of version {version}; only {OLDEST_VERSION} to {NEWEST_VERSION} can be read"
    );
    let subversion = if version >= since::SUBVERSION { cursor.u32()? } else { 0 };
    let attempt =
        |layout| Reader { cursor: Cursor::new(cursor.rest()), version, layout }.file(subversion);
    let named = LAYOUTS.get(subversion as usize).copied();
    let likely = named.unwrap_or(Layout::Plain);
    let error = match attempt(likely) {
        Ok(file) => return Ok(file),
        Err(error) => error,
    };
    let mut others = LAYOUTS.into_iter().filter(|&layout| layout != likely);
    match others.find_map(|layout| attempt(layout).ok()) {
        Some(file) => Ok(file),
        None if named.is_some() => Err(error),
        None => bail!(
            "the mesh is {}'s (subversion {subversion}); \
             only those of NT;RE, CS:S, CS:GO and TF2 can be read",
            match subversion {
                13 | 14 => "Left 4 Dead",
                256 | 257 => "TF2 Classic",
                _ => "another game",
            }
        ),
    }
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    version: u32,
    layout: Layout,
}

impl Reader<'_> {
    fn file(mut self, subversion: u32) -> Result<NavFile> {
        let mut file = NavFile {
            version: self.version,
            subversion,
            layout: self.layout,
            ..NavFile::default()
        };
        self.header(&mut file).context("the header")?;
        file.areas = self.many("area", MOST_AREAS, Self::area)?;
        if self.version >= since::LADDERS {
            file.ladders = self.many("ladder", MOST_LADDERS, Self::ladder)?;
        }
        let left = self.cursor.rest().len();
        ensure!(left == 0, "{left} bytes follow the end of the mesh: damaged, or another game's");
        Ok(file)
    }

    fn header(&mut self, file: &mut NavFile) -> Result<()> {
        file.bsp_size = self.cursor.u32()?;
        if self.version >= since::ANALYSED {
            file.analysed = self.cursor.u8()? != 0;
        }
        for _ in 0..self.cursor.u16()? {
            let length = self.cursor.u16()?;
            file.places.push(self.cursor.take(length.into())?.to_vec());
        }
        if self.version >= since::UNNAMED_AREAS {
            file.has_unnamed_areas = self.cursor.u8()? != 0;
        }
        Ok(())
    }

    fn many<T>(
        &mut self,
        what: &str,
        most: usize,
        one: fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = self.cursor.count().with_context(|| format!("the count of {what}s"))?;
        ensure!(count <= most, "it claims {count} {what}s; the limit is {most}");
        (1..=count).map(|n| one(self).with_context(|| format!("{what} {n} of {count}"))).collect()
    }

    fn area(&mut self) -> Result<NavArea> {
        let id = self.cursor.u32()?;
        let attributes = match self.version {
            since::LONG_ATTRIBUTES.. => self.cursor.u32()?,
            since::SHORT_ATTRIBUTES.. => self.cursor.u16()?.into(),
            _ => self.cursor.u8()?.into(),
        };
        let corners = self.cursor.record(32)?;
        let (north_west, south_east) = (corners.point(0)?, corners.point(12)?);
        let north_east_z = in_range(north_west.with_x(south_east.x).with_z(corners.f32(24)))?.z;
        let south_west_z = in_range(south_east.with_x(north_west.x).with_z(corners.f32(28)))?.z;
        let mut area = NavArea {
            id,
            attributes,
            north_west,
            south_east,
            north_east_z,
            south_west_z,
            links: [self.ids()?, self.ids()?, self.ids()?, self.ids()?],
            hiding_spots: self.short_list()?,
            ..NavArea::default()
        };
        self.rest_of_area(&mut area)?;
        Ok(area)
    }

    fn rest_of_area(&mut self, area: &mut NavArea) -> Result<()> {
        if self.version < since::NO_APPROACHES {
            area.approaches = self.short_list()?;
        }
        area.encounters = self.long_list()?;
        area.place = self.cursor.u16()?;
        if self.version >= since::AREA_LADDERS {
            (area.ladders_up, area.ladders_down) = (self.ids()?, self.ids()?);
        }
        if self.version >= since::OCCUPY_TIMES {
            area.occupy_times = self.floats()?;
        }
        if self.version >= since::LIGHT {
            area.light = self.floats()?;
        }
        if self.version >= since::VISIBILITY {
            (area.visible, area.inherits_from) = (self.long_list()?, self.cursor.u32()?);
        }
        match self.layout {
            Layout::Plain => {}
            Layout::CounterStrike => area.game_approaches = self.short_list()?,
            Layout::TeamFortress => area.game_flags = self.cursor.u32()?,
        }
        Ok(())
    }

    fn ladder(&mut self) -> Result<NavLadder> {
        let shape = self.cursor.record(40)?;
        let dangling = self.version == since::LADDERS && self.cursor.u8()? != 0;
        let areas = self.cursor.record(20)?;
        let (width, length) = (shape.f32(4), shape.f32(32));
        in_range(Vec3::new(width, length, 0.0)).context("its width and length")?;
        Ok(NavLadder {
            id: shape.u32(0),
            width,
            top: shape.point(8)?,
            bottom: shape.point(20)?,
            length,
            direction: shape.u32(36),
            top_forward: areas.u32(0),
            top_left: areas.u32(4),
            top_right: areas.u32(8),
            top_behind: areas.u32(12),
            bottom_area: areas.u32(16),
            dangling,
        })
    }

    fn ids(&mut self) -> Result<Vec<u32>> {
        let count = self.cursor.count()?;
        ensure!(count <= LONGEST_LIST, "it claims {count} links; the limit is {LONGEST_LIST}");
        Ok(self.cursor.records(count, 4)?.map(|id| id.u32(0)).collect())
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let record = self.cursor.record(4 * N)?;
        Ok(std::array::from_fn(|index| record.f32(4 * index)))
    }

    fn short_list<T: Entry>(&mut self) -> Result<List<T>> {
        let count = self.cursor.u8()?;
        List::read(&mut self.cursor, count.into())
    }

    fn long_list<T: Entry>(&mut self) -> Result<List<T>> {
        let count = self.cursor.count()?;
        List::read(&mut self.cursor, count)
    }
}

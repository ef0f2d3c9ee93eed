//! Reads a mesh of version 5 to 16. The file does not name its game, so each layout is tried.

use anyhow::{Context, Result, bail, ensure};

use super::data::{MAGIC, NEWEST_VERSION, NavArea, NavFile, NavLadder};
use crate::formats::bytes::{Cursor, in_range};
use crate::geometry::Vec3;

const OLDEST_VERSION: u32 = 5;
const MOST_AREAS: usize = 500_000;
const MOST_LADDERS: usize = 50_000;
/// The most ids in one of an area's lists of neighbours or ladders.
const LONGEST_LIST: usize = 4096;

const HIDING_SPOT_BYTES: usize = 17;
const APPROACH_BYTES: usize = 14;
const ENCOUNTER_HEAD_BYTES: usize = 10;
/// An id and one more byte: a spot along an encounter path, or a visible area.
const TAGGED_ID_BYTES: usize = 5;

/// What a game adds to the end of each area.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Plain,
    CounterStrike,
    TeamFortress,
}

impl Layout {
    /// In the order of their subversions.
    const ALL: [Self; 3] = [Self::Plain, Self::CounterStrike, Self::TeamFortress];
}

pub fn read(bytes: &[u8]) -> Result<NavFile> {
    ensure!(!bytes.is_empty(), "the file is empty");
    let mut cursor = Cursor::new(bytes);
    ensure!(cursor.u32().ok() == Some(MAGIC), "not a Source navigation mesh");
    let version = cursor.u32()?;
    ensure!(
        (OLDEST_VERSION..=NEWEST_VERSION).contains(&version),
        "the mesh is of version {version}; only {OLDEST_VERSION} to {NEWEST_VERSION} can be read"
    );
    let subversion = if version >= 10 { cursor.u32()? } else { 0 };
    let attempt = |layout| Reader { cursor: Cursor::new(cursor.rest()), version, layout }.file();
    let named = Layout::ALL.get(subversion as usize).copied();
    let likely = named.unwrap_or(Layout::Plain);
    let error = match attempt(likely) {
        Ok(file) => return Ok(file),
        Err(error) => error,
    };
    let mut others = Layout::ALL.into_iter().filter(|&layout| layout != likely);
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
    fn file(mut self) -> Result<NavFile> {
        let bsp_size = self.header().context("the header")?;
        let areas = self.many("area", MOST_AREAS, Self::area)?;
        let ladders = if self.version >= 6 {
            self.many("ladder", MOST_LADDERS, Self::ladder)?
        } else {
            vec![]
        };
        let left = self.cursor.rest().len();
        ensure!(left == 0, "{left} bytes follow the end of the mesh: damaged, or another game's");
        Ok(NavFile { bsp_size, areas, ladders })
    }

    fn header(&mut self) -> Result<u32> {
        let bsp_size = self.cursor.u32()?;
        self.skip_since(14, 1)?; // Analysed.
        for _place in 0..self.cursor.u16()? {
            let length = self.cursor.u16()?;
            self.cursor.take(length.into())?;
        }
        self.skip_since(12, 1)?; // Has unnamed areas.
        Ok(bsp_size)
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
            ..=8 => self.cursor.u8()?.into(),
            9..=12 => self.cursor.u16()?.into(),
            _ => self.cursor.u32()?,
        };
        let corners = self.cursor.record(32)?;
        let (north_west, south_east) = (corners.point(0)?, corners.point(12)?);
        let north_east_z = in_range(north_west.with_x(south_east.x).with_z(corners.f32(24)))?.z;
        let south_west_z = in_range(south_east.with_x(north_west.x).with_z(corners.f32(28)))?.z;
        let links = [self.ids()?, self.ids()?, self.ids()?, self.ids()?];
        self.skip_tactics()?;
        let (ladders_up, ladders_down) =
            if self.version >= 7 { (self.ids()?, self.ids()?) } else { Default::default() };
        self.skip_area_tail()?;
        Ok(NavArea {
            id,
            attributes,
            north_west,
            south_east,
            north_east_z,
            south_west_z,
            links,
            ladders_up,
            ladders_down,
        })
    }

    /// Hiding spots, approaches, encounter paths and the place.
    fn skip_tactics(&mut self) -> Result<()> {
        self.skip_short_list(HIDING_SPOT_BYTES)?;
        if self.version < 15 {
            self.skip_short_list(APPROACH_BYTES)?;
        }
        for _path in 0..self.cursor.u32()? {
            self.cursor.take(ENCOUNTER_HEAD_BYTES)?;
            self.skip_short_list(TAGGED_ID_BYTES)?;
        }
        self.cursor.u16().map(drop)
    }

    fn skip_area_tail(&mut self) -> Result<()> {
        self.skip_since(8, 8)?; // Occupy times.
        self.skip_since(11, 16)?; // Corner light.
        if self.version >= 16 {
            let visible = self.cursor.count()?;
            self.cursor.skip(visible, TAGGED_ID_BYTES)?;
            self.cursor.u32()?;
        }
        match self.layout {
            Layout::Plain => Ok(()),
            Layout::CounterStrike => self.skip_short_list(APPROACH_BYTES),
            Layout::TeamFortress => self.cursor.u32().map(drop),
        }
    }

    fn ladder(&mut self) -> Result<NavLadder> {
        let shape = self.cursor.record(40)?;
        if self.version == 6 {
            self.cursor.u8()?; // Dangling.
        }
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
        })
    }

    fn ids(&mut self) -> Result<Vec<u32>> {
        let count = self.cursor.count()?;
        ensure!(count <= LONGEST_LIST, "it claims {count} links; the limit is {LONGEST_LIST}");
        Ok(self.cursor.records(count, 4)?.map(|id| id.u32(0)).collect())
    }

    fn skip_short_list(&mut self, size: usize) -> Result<()> {
        let count = self.cursor.u8()?;
        self.cursor.skip(count.into(), size)
    }

    fn skip_since(&mut self, version: u32, length: usize) -> Result<()> {
        self.cursor.skip(usize::from(self.version >= version), length)
    }
}

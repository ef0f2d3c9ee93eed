//! Little-endian numbers from untrusted bytes, and the checks that every reader makes of them.

use anyhow::{Context, Result, ensure};

use crate::geometry::Vec3;

/// No coordinate may lie further from zero, in units. The engine's world ends at 16,384.
const FURTHEST: f32 = 1.0e6;
pub const MIB: u64 = 1 << 20;

/// Refuses a size over a limit. Both are in bytes.
pub fn check_size(size: u64, limit: u64) -> Result<()> {
    ensure!(size <= limit, "{size} bytes is over the limit of {} MiB", limit / MIB);
    Ok(())
}

/// Reads each item. An error names the item as `what` and its index.
pub fn read_each<I, T>(
    what: &str,
    items: impl Iterator<Item = I>,
    mut read: impl FnMut(I) -> Result<T>,
) -> Result<Vec<T>> {
    let one = |(index, item)| read(item).with_context(|| format!("{what} {index}"));
    items.enumerate().map(one).collect()
}

/// Passes a point on if it is finite and within reach of any map.
pub fn in_range(point: Vec3) -> Result<Vec3> {
    ensure!(point.is_finite(), "the coordinates {point} are not finite numbers");
    ensure!(
        point.abs().max_element() <= FURTHEST,
        "the coordinates [{:e}, {:e}, {:e}] are beyond the limit of {FURTHEST} units",
        point.x,
        point.y,
        point.z
    );
    Ok(point)
}

/// A record whose length is known to cover every offset asked of it.
#[derive(Clone, Copy)]
pub struct Record<'a>(pub &'a [u8]);

impl Record<'_> {
    fn array<const N: usize>(self, offset: usize) -> [u8; N] {
        *self.0[offset..].first_chunk().expect("the field lies within its record")
    }

    pub fn u8(self, offset: usize) -> u8 {
        self.0[offset]
    }

    pub fn u16(self, offset: usize) -> u16 {
        u16::from_le_bytes(self.array(offset))
    }

    pub fn u32(self, offset: usize) -> u32 {
        u32::from_le_bytes(self.array(offset))
    }

    pub fn i32(self, offset: usize) -> i32 {
        i32::from_le_bytes(self.array(offset))
    }

    /// A count, an index or an offset. A negative one comes out too large for any use.
    pub fn index(self, offset: usize) -> usize {
        self.u32(offset) as usize
    }

    pub fn f32(self, offset: usize) -> f32 {
        f32::from_le_bytes(self.array(offset))
    }

    pub fn vector(self, offset: usize) -> Vec3 {
        Vec3::new(self.f32(offset), self.f32(offset + 4), self.f32(offset + 8))
    }

    /// A vector that has passed [`in_range`].
    pub fn point(self, offset: usize) -> Result<Vec3> {
        in_range(self.vector(offset))
    }
}

/// The `length` bytes at `offset`, if they are all there.
pub fn slice(bytes: &[u8], offset: usize, length: usize) -> Option<&[u8]> {
    bytes.get(offset..)?.get(..length)
}

/// The bytes before the first NUL, or all of them.
pub fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// Reads from front to back.
pub struct Cursor<'a> {
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let (taken, rest) = self.rest.split_at_checked(length).context("it ends too soon")?;
        self.rest = rest;
        Ok(taken)
    }

    pub fn record(&mut self, length: usize) -> Result<Record<'a>> {
        self.take(length).map(Record)
    }

    /// `count` records of `size` bytes each.
    pub fn records(
        &mut self,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = Record<'a>> + use<'a>> {
        Ok(self.take(count.saturating_mul(size))?.chunks_exact(size).map(Record))
    }

    pub fn skip(&mut self, count: usize, size: usize) -> Result<()> {
        self.take(count.saturating_mul(size)).map(drop)
    }

    pub fn u8(&mut self) -> Result<u8> {
        Ok(self.record(1)?.u8(0))
    }

    pub fn u16(&mut self) -> Result<u16> {
        Ok(self.record(2)?.u16(0))
    }

    pub fn u32(&mut self) -> Result<u32> {
        Ok(self.record(4)?.u32(0))
    }

    pub fn count(&mut self) -> Result<usize> {
        Ok(self.record(4)?.index(0))
    }
}

//! An area's analysed data. It is most of a file and is seldom looked at, so it stays packed.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use anyhow::Result;

use crate::formats::bytes::{Cursor, Record};
use crate::geometry::Vec3;

/// An id and one more byte: a visible area, or a spot along an encounter path.
const TAGGED_ID_BYTES: usize = 5;
const HIDING_SPOT_BYTES: usize = 17;
const APPROACH_BYTES: usize = 14;
/// Two tagged ids and the count of spots.
const ENCOUNTER_HEAD_BYTES: usize = 2 * TAGGED_ID_BYTES + 1;

/// One record of a [`List`].
pub trait Entry: Sized {
    /// Moves past `count` records.
    fn skip(cursor: &mut Cursor, count: usize) -> Result<()>;
    /// Reads one record from bytes that `skip` has passed.
    fn decode(record: Record) -> Self;
    fn encode(&self, out: &mut Vec<u8>);
}

/// Records in the file's own bytes. A clone shares them.
#[derive(Clone, PartialEq)]
pub struct List<T> {
    count: usize,
    bytes: Arc<[u8]>,
    entry: PhantomData<T>,
}

impl<T: Entry> List<T> {
    pub(super) fn read(cursor: &mut Cursor, count: usize) -> Result<Self> {
        if count == 0 {
            return Ok(Self::default());
        }
        Ok(Self { count, bytes: take::<T>(cursor, count)?.into(), entry: PhantomData })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        let mut cursor = Cursor::new(&self.bytes);
        (0..self.count).map_while(move |_| Some(T::decode(Record(take::<T>(&mut cursor, 1).ok()?))))
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        *self = self.iter().filter(keep).collect();
    }
}

fn take<'a, T: Entry>(cursor: &mut Cursor<'a>, count: usize) -> Result<&'a [u8]> {
    let before = cursor.rest();
    T::skip(cursor, count)?;
    Ok(&before[..before.len() - cursor.rest().len()])
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { count: 0, bytes: Arc::default(), entry: PhantomData }
    }
}

impl<T: Entry> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        let mut bytes = Vec::new();
        let count = entries.into_iter().inspect(|entry| entry.encode(&mut bytes)).count();
        Self { count, bytes: bytes.into(), entry: PhantomData }
    }
}

impl<T: Entry + fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

fn put_tagged_id(out: &mut Vec<u8>, id: u32, tag: u8) {
    out.extend(id.to_le_bytes());
    out.push(tag);
}

/// How well another area is seen from the one that lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visible {
    pub id: u32,
    /// 0 not at all, 1 in part, 2 or 3 wholly.
    pub value: u8,
}

impl Visible {
    /// An entry that overrules an inherited one.
    pub fn hidden(id: u32) -> Self {
        Self { id, value: 0 }
    }

    pub fn partly(id: u32) -> Self {
        Self { id, value: 1 }
    }

    pub fn is_seen(&self) -> bool {
        self.value != 0
    }
}

impl Entry for Visible {
    fn skip(cursor: &mut Cursor, count: usize) -> Result<()> {
        cursor.skip(count, TAGGED_ID_BYTES)
    }

    fn decode(record: Record) -> Self {
        Self { id: record.u32(0), value: record.u8(4) }
    }

    fn encode(&self, out: &mut Vec<u8>) {
        put_tagged_id(out, self.id, self.value);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HidingSpot {
    /// Unique in the file, and counted from 0.
    pub id: u32,
    pub position: Vec3,
    /// 1 in cover, 2 good for sniping, 4 ideal for it, 8 exposed.
    pub flags: u8,
}

impl Entry for HidingSpot {
    fn skip(cursor: &mut Cursor, count: usize) -> Result<()> {
        cursor.skip(count, HIDING_SPOT_BYTES)
    }

    fn decode(record: Record) -> Self {
        Self { id: record.u32(0), position: record.vector(4), flags: record.u8(16) }
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.extend(self.id.to_le_bytes());
        out.extend(self.position.to_array().map(f32::to_le_bytes).as_flattened());
        out.push(self.flags);
    }
}

/// A way by which others come to an area. `here`, `previous` and `next` are area ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Approach {
    pub here: u32,
    pub previous: u32,
    pub previous_how: u8,
    pub next: u32,
    pub next_how: u8,
}

impl Entry for Approach {
    fn skip(cursor: &mut Cursor, count: usize) -> Result<()> {
        cursor.skip(count, APPROACH_BYTES)
    }

    fn decode(record: Record) -> Self {
        Self {
            here: record.u32(0),
            previous: record.u32(4),
            previous_how: record.u8(8),
            next: record.u32(9),
            next_how: record.u8(13),
        }
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.extend(self.here.to_le_bytes());
        put_tagged_id(out, self.previous, self.previous_how);
        put_tagged_id(out, self.next, self.next_how);
    }
}

/// A way through an area, from one neighbour to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encounter {
    pub from: u32,
    pub from_side: u8,
    pub to: u32,
    pub to_side: u8,
    /// At most 255 hiding spots to watch: each one's id, and the share of the way in 255ths.
    pub spots: Vec<(u32, u8)>,
}

impl Entry for Encounter {
    fn skip(cursor: &mut Cursor, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| {
            let spots = cursor.record(ENCOUNTER_HEAD_BYTES)?.u8(ENCOUNTER_HEAD_BYTES - 1);
            cursor.skip(spots.into(), TAGGED_ID_BYTES)
        })
    }

    fn decode(record: Record) -> Self {
        let spots = record.0[ENCOUNTER_HEAD_BYTES..].chunks_exact(TAGGED_ID_BYTES).map(Record);
        Self {
            from: record.u32(0),
            from_side: record.u8(4),
            to: record.u32(5),
            to_side: record.u8(9),
            spots: spots.map(|spot| (spot.u32(0), spot.u8(4))).collect(),
        }
    }

    fn encode(&self, out: &mut Vec<u8>) {
        put_tagged_id(out, self.from, self.from_side);
        put_tagged_id(out, self.to, self.to_side);
        let spots = self.spots.iter().take(u8::MAX.into());
        out.push(spots.len() as u8);
        spots.for_each(|&(id, share)| put_tagged_id(out, id, share));
    }
}

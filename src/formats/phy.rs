//! A model's collision shape (.phy): solids, each a tree whose leaves are convex pieces.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::bytes::{Cursor, Record, in_range, read_each, slice, until_nul};
use super::{keyvalues, text};
use crate::geometry::Vec3;

const HEADER_BYTES: usize = 16;
const SOLID_HEADER_BYTES: usize = 28;
const SURFACE_BYTES: usize = 48;
const NODE_BYTES: usize = 28;
/// The length of a piece's header, of a triangle and of a point.
const ITEM_BYTES: usize = 16;
const METRES_PER_UNIT: f32 = 0.0254;

const MOST_SOLIDS: usize = 1024;
const MOST_TRIANGLES_PER_PIECE: usize = 4096;
const MOST_TRIANGLES: usize = 500_000;

pub struct Phy {
    /// The pieces of each solid. A model with several solids is jointed.
    pub solids: Vec<Vec<Piece>>,
    /// What the first solid is made of, in lower case; empty if the file does not say.
    pub surface: String,
    /// It names models to break into.
    pub has_break_pieces: bool,
}

/// A convex piece, in game units. It may be flat.
pub struct Piece {
    pub points: Vec<Vec3>,
    /// Indices into `points`, anticlockwise from outside.
    pub triangles: Vec<[usize; 3]>,
}

pub fn read(bytes: &[u8]) -> Result<Phy> {
    let mut cursor = Cursor::new(bytes);
    let header = cursor.record(HEADER_BYTES)?;
    ensure!(header.index(0) == HEADER_BYTES, "not a Source collision model");
    let count = header.index(8);
    ensure!(count <= MOST_SOLIDS, "it claims {count} solids; the limit is {MOST_SOLIDS}");
    let mut triangles = 0;
    let next = |_| {
        let length = cursor.count()?;
        solid(cursor.take(length)?, &mut triangles)
    };
    let solids = read_each("solid", 0..count, next)?;
    let keys = keyvalues::parse(&text::decode(until_nul(cursor.rest()))).unwrap_or_default();
    let surface = keys.find("solid").and_then(|solid| solid.text("surfaceprop"));
    let surface = surface.unwrap_or_default().to_lowercase();
    Ok(Phy { solids, surface, has_break_pieces: keys.find("break").is_some() })
}

fn solid(bytes: &[u8], triangles: &mut usize) -> Result<Vec<Piece>> {
    // The oldest files start straight with the surface.
    let mut surface = 0;
    if bytes.starts_with(b"VPHY") {
        let kind = record(bytes, 0, SOLID_HEADER_BYTES)?.u16(6);
        ensure!(kind == 0, "it is of type {kind}, not made of convex pieces");
        surface = SOLID_HEADER_BYTES;
    }
    let mut pending = vec![moved(surface, record(bytes, surface, SURFACE_BYTES)?.i32(32))];
    let mut visited = HashSet::new();
    let mut pieces = Vec::new();
    while let Some(at) = pending.pop() {
        ensure!(visited.insert(at), "its tree has a cycle");
        let node = record(bytes, at, NODE_BYTES)?;
        if node.i32(0) != 0 {
            // An inner node's own piece wraps its children, and would fill a doorway in.
            pending.extend([moved(at, node.i32(0)), at + NODE_BYTES]);
            continue;
        }
        let piece = piece(bytes, moved(at, node.i32(4)))?;
        *triangles += piece.triangles.len();
        ensure!(*triangles <= MOST_TRIANGLES, "more triangles than the limit of {MOST_TRIANGLES}");
        pieces.push(piece);
    }
    Ok(pieces)
}

fn piece(bytes: &[u8], at: usize) -> Result<Piece> {
    let header = record(bytes, at, ITEM_BYTES)?;
    let count = usize::from(header.u16(12));
    ensure!(
        (1..=MOST_TRIANGLES_PER_PIECE).contains(&count),
        "a piece has {count} triangles; the limit is 1 to {MOST_TRIANGLES_PER_PIECE}"
    );
    let triangles = record(bytes, at + ITEM_BYTES, count * ITEM_BYTES)?.0.chunks_exact(ITEM_BYTES);
    let triangles: Vec<[u16; 3]> =
        triangles.map(|triangle| [4, 8, 12].map(|offset| Record(triangle).u16(offset))).collect();
    // Pieces can share one array of points, so each takes only those that it names.
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    let array = moved(at, header.i32(0));
    let point = |&index: &u16| {
        let at = array.saturating_add(usize::from(index) * ITEM_BYTES);
        let metres = record(bytes, at, ITEM_BYTES)?.vector(0);
        in_range(Vec3::new(metres.x, metres.z, -metres.y) / METRES_PER_UNIT)
    };
    let renumber = |index: u16| used.partition_point(|&other| other < index);
    Ok(Piece {
        points: used.iter().map(point).collect::<Result<_>>()?,
        triangles: triangles.iter().map(|triangle| triangle.map(renumber)).collect(),
    })
}

/// A position before the start becomes the largest one, so that reading there fails.
fn moved(at: usize, offset: i32) -> usize {
    at.checked_add_signed(offset as isize).unwrap_or(usize::MAX)
}

fn record(bytes: &[u8], at: usize, length: usize) -> Result<Record<'_>> {
    slice(bytes, at, length).map(Record).context("an offset leads outside it")
}

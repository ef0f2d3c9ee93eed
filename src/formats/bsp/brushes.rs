//! Brushes, and which model each belongs to.

use std::io::{Read, Seek};
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::lumps::{Kind, Lump, Lumps};
use super::materials::Materials;
use crate::formats::bytes::{Record, in_range, read_each};
use crate::geometry::{Bounds, Vec3};

/// A leaf gives each of its brushes as a 16-bit index.
const MOST_BRUSHES: usize = 65_536;
const MOST_SIDES_PER_BRUSH: usize = 1024;
const MOST_SIDES: usize = 2_000_000;
/// The limit on nodes, leaves and leaf brushes met in the trees of all models together.
const MOST_TREE_STEPS: usize = 8_000_000;
/// How far the square of a normal's length may be from 1.
const NORMAL_TOLERANCE: f32 = 0.1;

/// The space behind all its sides.
pub struct Brush {
    pub contents: u32,
    pub sides: Vec<Side>,
    /// In lower case; empty if the map does not say.
    pub material: Rc<str>,
}

#[derive(Clone, Copy)]
pub struct Side {
    pub normal: Vec3,
    pub distance: f32,
    /// It adds no volume, and is there for swept boxes.
    pub is_bevel: bool,
    /// Its index among the map's materials.
    pub material: usize,
}

/// The world, or the shape of a brush entity before it is turned and moved.
pub struct BrushModel {
    pub bounds: Bounds,
    /// Indices of brushes, ascending.
    pub brushes: Vec<usize>,
}

/// The brushes, and the names of their sides' materials.
pub(super) fn read(lumps: &mut Lumps<impl Read + Seek>) -> Result<(Vec<Brush>, Vec<Rc<str>>)> {
    let planes = lumps.read(Kind::PLANES)?;
    let brushes = lumps.read(Kind::BRUSHES)?;
    let sides = lumps.read(Kind::BRUSH_SIDES)?;
    let mut materials = Materials::read(lumps)?;
    let count = brushes.len();
    ensure!(count <= MOST_BRUSHES, "it has {count} brushes; the limit is {MOST_BRUSHES}");
    let mut total = 0;
    let one = |brush: Record| {
        let (first, count) = (brush.index(0), brush.index(4));
        ensure!(
            count <= MOST_SIDES_PER_BRUSH,
            "{count} sides; the limit is {MOST_SIDES_PER_BRUSH}"
        );
        total += count;
        ensure!(total <= MOST_SIDES, "the map has more sides than the limit of {MOST_SIDES}");
        let mut own = Vec::with_capacity(count);
        for index in 0..count {
            own.push(side(sides.get(first.saturating_add(index))?, &planes, &mut materials)?);
        }
        let material = materials.of_brush(own.iter().map(|side| side.material));
        Ok(Brush { contents: brush.u32(8), sides: own, material })
    };
    Ok((read_each("brush", brushes.records(), one)?, materials.names))
}

fn side(side: Record, planes: &Lump, materials: &mut Materials) -> Result<Side> {
    let plane = planes.get(side.u16(0).into())?;
    let (normal, distance) = (plane.point(0)?, plane.f32(12));
    ensure!(
        (normal.length_squared() - 1.0).abs() <= NORMAL_TOLERANCE,
        "the normal {normal} is not of length 1"
    );
    in_range(normal * distance)?;
    Ok(Side {
        normal,
        distance,
        is_bevel: side.u8(6) != 0,
        material: materials.of_side(side.u16(2)),
    })
}

pub(super) fn read_models(
    lumps: &mut Lumps<impl Read + Seek>,
    brush_count: usize,
) -> Result<Vec<BrushModel>> {
    let models = lumps.read(Kind::MODELS)?;
    ensure!(models.len() > 0, "it has no world model");
    let nodes = lumps.read(Kind::NODES)?;
    let leaves = if lumps.version(Kind::LEAVES) == 0 { Kind::LIT_LEAVES } else { Kind::LEAVES };
    let mut trees = Trees {
        reached_by: vec![usize::MAX; nodes.len()],
        nodes,
        leaves: lumps.read(leaves)?,
        leaf_brushes: lumps.read(Kind::LEAF_BRUSHES)?,
        steps: 0,
    };
    let one = |(number, model): (usize, Record)| {
        let brushes = trees.brushes_under(number, model.i32(36))?;
        if let Some(&last) = brushes.last() {
            ensure!(last < brush_count, "there is no brush {last}");
        }
        Ok(BrushModel { bounds: Bounds::between(model.point(0)?, model.point(12)?), brushes })
    };
    read_each("model", models.records().enumerate(), one)
}

/// The BSP trees of all models. A negative child is the complement of a leaf's index.
struct Trees {
    nodes: Lump,
    leaves: Lump,
    leaf_brushes: Lump,
    /// For each node, the latest model whose tree held it.
    reached_by: Vec<usize>,
    steps: usize,
}

impl Trees {
    fn brushes_under(&mut self, model: usize, head: i32) -> Result<Vec<usize>> {
        let mut brushes = Vec::new();
        let mut pending = vec![head];
        while let Some(child) = pending.pop() {
            if let Ok(index) = usize::try_from(child) {
                let node = self.nodes.get(index)?;
                ensure!(self.reached_by[index] != model, "its tree has a cycle at node {index}");
                self.reached_by[index] = model;
                pending.extend([node.i32(4), node.i32(8)]);
            } else {
                let leaf = self.leaves.get(!child as usize)?;
                let (first, count) = (usize::from(leaf.u16(24)), usize::from(leaf.u16(26)));
                for index in first..first + count {
                    brushes.push(self.leaf_brushes.get(index)?.u16(0).into());
                }
                self.steps += count;
            }
            self.steps += 1;
            ensure!(
                self.steps <= MOST_TREE_STEPS,
                "the trees have more entries than the limit of {MOST_TREE_STEPS}"
            );
        }
        brushes.sort_unstable();
        brushes.dedup();
        Ok(brushes)
    }
}

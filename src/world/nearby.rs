//! The solids round the latest sweeps, as a flat list whose bounds are tested four at a time.

use glam::{Vec3A, Vec4};

use super::{Contents, SolidId, World};
use crate::geometry::Bounds;

const LANES: usize = 4;

/// The bounds of four solids. A spare lane overlaps nothing.
struct BoundsBlock {
    min: [Vec4; 3],
    max: [Vec4; 3],
}

pub(super) struct Nearby {
    min: Vec3A,
    max: Vec3A,
    /// Every solid that touches the region from `min` to `max`, in the order of their ids.
    solids: Vec<SolidId>,
    blocks: Vec<BoundsBlock>,
    /// All that those solids are made of.
    pub contents: Contents,
}

impl Nearby {
    pub fn new() -> Self {
        Self {
            min: Vec3A::INFINITY,
            max: Vec3A::NEG_INFINITY,
            solids: Vec::new(),
            blocks: Vec::new(),
            contents: Contents::empty(),
        }
    }

    #[inline(always)]
    pub fn covers(&self, min: Vec3A, max: Vec3A) -> bool {
        (self.min.cmple(min) & max.cmple(self.max)).all()
    }

    #[inline(never)]
    pub fn refill(&mut self, world: &World, min: Vec3A, max: Vec3A) {
        (self.min, self.max) = (min, max);
        world.gather(Bounds { min: min.into(), max: max.into() }, &mut self.solids);
        self.contents = Contents::empty();
        self.blocks.clear();
        for ids in self.solids.chunks(LANES) {
            let mut block = BoundsBlock { min: [Vec4::INFINITY; 3], max: [Vec4::NEG_INFINITY; 3] };
            for (lane, &id) in ids.iter().enumerate() {
                let solid = world.solid(id);
                self.contents |= solid.contents;
                for axis in 0..3 {
                    block.min[axis][lane] = solid.min[axis];
                    block.max[axis][lane] = solid.max[axis];
                }
            }
            self.blocks.push(block);
        }
    }

    /// Visits the solids whose bounds touch a box, in order, until `visit` returns false.
    #[inline(always)]
    pub fn each_touching(&self, min: Vec3A, max: Vec3A, mut visit: impl FnMut(SolidId) -> bool) {
        let (min, max) = (min.to_array().map(Vec4::splat), max.to_array().map(Vec4::splat));
        for (index, block) in self.blocks.iter().enumerate() {
            let touches = |i: usize| block.min[i].cmple(max[i]) & block.max[i].cmpge(min[i]);
            let mut lanes = (touches(0) & touches(1) & touches(2)).bitmask();
            while lanes != 0 {
                if !visit(self.solids[index * LANES + lanes.trailing_zeros() as usize]) {
                    return;
                }
                lanes &= lanes - 1;
            }
        }
    }
}

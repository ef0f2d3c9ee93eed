//! The solids round the latest sweeps, as flat lists whose bounds are tested four at a time.

use glam::{Vec3A, Vec4};

use super::{BodyId, Contents, Solid, SolidId, Traits, World};
use crate::geometry::Bounds;

const LANES: usize = 4;
const BLOCKS_A_MASK: usize = u64::BITS as usize / LANES;
// How far a list reaches round the sweep that filled it, in units.
// Less refills it more often; more makes every sweep look at more solids.
const NEAR_MARGIN: Vec3A = Vec3A::new(24.0, 24.0, 20.0);
const WIDE_MARGIN: Vec3A = Vec3A::new(96.0, 96.0, 72.0);
const FAR_MARGIN: Vec3A = Vec3A::splat(24.0);
// The largest sweep that moves a list, by its bounds, in units. A player's fit the near list.
const LARGEST_NEAR: Vec3A = Vec3A::new(48.0, 48.0, 112.0);
const LARGEST_WIDE: Vec3A = Vec3A::splat(256.0);
/// A wide list with no more solids than this is as quick as a part of it, and lasts much longer.
const FEW_SOLIDS: usize = 12;

/// Three lists: one for a few ticks, one for a link's trials, and one for the odd long probe.
pub(super) struct Surroundings {
    near: List,
    wide: List,
    far: List,
    broken: Vec<BodyId>,
    found: Vec<SolidId>,
}

impl Surroundings {
    pub fn new() -> Self {
        let [near, wide, far] = [(); 3].map(|()| List::new());
        Self { near, wide, far, broken: Vec::new(), found: Vec::new() }
    }

    pub fn remove(&mut self, body: BodyId) {
        self.broken.push(body);
        self.forget();
    }

    pub fn restore(&mut self) {
        if !self.broken.is_empty() {
            self.broken.clear();
            self.forget();
        }
    }

    fn forget(&mut self) {
        for list in [&mut self.near, &mut self.wide, &mut self.far] {
            list.begin(Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        }
    }

    /// A list that holds every unbroken solid touching the region from `min` to `max`.
    #[inline(always)]
    pub fn round(&mut self, world: &World, min: Vec3A, max: Vec3A) -> &List {
        if self.near.covers(min, max) { &self.near } else { self.seek(world, min, max) }
    }

    /// The shortest list that holds every unbroken solid touching the region, if one does as it is.
    #[inline(always)]
    pub fn at_hand(&self, min: Vec3A, max: Vec3A) -> Option<&List> {
        [&self.near, &self.wide].into_iter().find(|list| list.covers(min, max))
    }

    /// The near list, if it holds every unbroken solid touching the region.
    #[inline(always)]
    pub fn near(&self, min: Vec3A, max: Vec3A) -> Option<&List> {
        self.near.covers(min, max).then_some(&self.near)
    }

    /// The same as `round`, but it leaves the near list where it is, for the hull that will be back.
    #[inline(always)]
    pub fn round_probe(&mut self, world: &World, min: Vec3A, max: Vec3A) -> &List {
        if self.wide.covers(min, max) { &self.wide } else { self.seek(world, min, max) }
    }

    #[inline(never)]
    fn seek(&mut self, world: &World, min: Vec3A, max: Vec3A) -> &List {
        let Self { near, wide, far, broken, found } = self;
        let mut from_tree = |list: &mut List, margin: Vec3A| {
            list.begin(min - margin, max + margin);
            world.gather(Bounds { min: list.min.into(), max: list.max.into() }, found);
            let solids = found.iter().map(|&id| (id, world.solid(id)));
            solids.filter(|(_, solid)| !broken.contains(&solid.body)).for_each(|s| list.push(s));
        };
        let is_within = |largest: Vec3A| (max - min).cmple(largest).all();
        if !wide.covers(min, max) {
            if !is_within(LARGEST_WIDE) {
                if !far.covers(min, max) {
                    from_tree(far, FAR_MARGIN);
                }
                return far;
            }
            from_tree(wide, WIDE_MARGIN);
        }
        if !is_within(LARGEST_NEAR) {
            return wide;
        }
        let margin = if wide.solids.len() <= FEW_SOLIDS { Vec3A::INFINITY } else { NEAR_MARGIN };
        near.begin((min - margin).max(wide.min), (max + margin).min(wide.max));
        wide.each_touching(near.min, near.max, |id, solid| {
            near.push((id, solid));
            true
        });
        near
    }
}

/// The bounds of four solids. A spare lane overlaps nothing.
struct Block {
    min: [Vec4; 3],
    max: [Vec4; 3],
}

/// Every solid that touches the region from `min` to `max`, in the order of their ids.
pub(super) struct List {
    pub min: Vec3A,
    pub max: Vec3A,
    /// Of all those solids together.
    pub contents: Contents,
    pub traits: Traits,
    blocks: Vec<Block>,
    solids: Vec<(SolidId, Solid)>,
}

impl List {
    fn new() -> Self {
        let (min, max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        Self {
            min,
            max,
            contents: Contents::empty(),
            traits: Traits::empty(),
            blocks: Vec::new(),
            solids: Vec::new(),
        }
    }

    fn begin(&mut self, min: Vec3A, max: Vec3A) {
        (self.min, self.max) = (min, max);
        self.solids.clear();
        (self.contents, self.traits) = Default::default();
        self.blocks.clear();
    }

    #[inline(always)]
    fn push(&mut self, (id, solid): (SolidId, &Solid)) {
        let lane = self.solids.len() % LANES;
        if lane == 0 {
            let (min, max) = ([Vec4::INFINITY; 3], [Vec4::NEG_INFINITY; 3]);
            self.blocks.push(Block { min, max });
        }
        let Some(block) = self.blocks.last_mut() else { return };
        for axis in 0..3 {
            block.min[axis].as_mut()[lane] = solid.min[axis];
            block.max[axis].as_mut()[lane] = solid.max[axis];
        }
        self.contents |= solid.contents;
        self.traits |= solid.traits;
        self.solids.push((id, *solid));
    }

    #[inline(always)]
    fn covers(&self, min: Vec3A, max: Vec3A) -> bool {
        (self.min.cmple(min) & max.cmple(self.max)).all()
    }

    /// The solids whose bounds touch a box, unless the list has more than 64.
    #[inline(always)]
    pub fn few_touching(&self, min: Vec3A, max: Vec3A) -> Option<Picked<'_>> {
        let is_short = self.blocks.len() <= BLOCKS_A_MASK;
        is_short.then(|| Picked { solids: &self.solids, mask: touching(&self.blocks, min, max) })
    }

    /// The same for a list of any length, 64 solids at a time.
    #[inline(always)]
    pub fn batches(&self, min: Vec3A, max: Vec3A) -> impl Iterator<Item = Picked<'_>> {
        let (mut blocks, mut solids) = (self.blocks.chunks(BLOCKS_A_MASK), &self.solids[..]);
        std::iter::from_fn(move || {
            let picked = Picked { mask: touching(blocks.next()?, min, max), solids };
            solids = solids.get(BLOCKS_A_MASK * LANES..).unwrap_or_default();
            Some(picked)
        })
    }

    /// Visits the solids whose bounds touch a box, in order, until `visit` returns false. It returns
    /// whether all were visited.
    #[inline(always)]
    pub fn each_touching(
        &self,
        min: Vec3A,
        max: Vec3A,
        mut visit: impl FnMut(SolidId, &Solid) -> bool,
    ) -> bool {
        for batch in self.batches(min, max) {
            for (id, solid) in batch {
                if !visit(*id, solid) {
                    return false;
                }
            }
        }
        true
    }
}

/// Some of up to 64 solids of a list, in order.
#[derive(Clone, Copy)]
pub(super) struct Picked<'l> {
    solids: &'l [(SolidId, Solid)],
    mask: u64,
}

impl<'l> Picked<'l> {
    #[inline(always)]
    pub fn peek(mut self) -> Option<&'l (SolidId, Solid)> {
        self.next()
    }

    pub fn is_empty(self) -> bool {
        self.mask == 0
    }
}

impl<'l> Iterator for Picked<'l> {
    type Item = &'l (SolidId, Solid);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let index = std::num::NonZero::new(self.mask)?.trailing_zeros();
        self.mask &= self.mask - 1;
        self.solids.get(index as usize)
    }
}

/// A bit for each solid whose bounds touch a box. No branch depends on a solid.
#[inline(always)]
fn touching(blocks: &[Block], min: Vec3A, max: Vec3A) -> u64 {
    let (min, max) = (min.to_array().map(Vec4::splat), max.to_array().map(Vec4::splat));
    blocks.iter().rev().fold(0, |mask, block| {
        let touches = |i: usize| block.min[i].cmple(max[i]) & min[i].cmple(block.max[i]);
        mask << LANES | u64::from((touches(0) & touches(1) & touches(2)).bitmask())
    })
}

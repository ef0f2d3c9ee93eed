//! The solids round the latest sweeps, as flat lists whose bounds are tested four at a time.

use glam::Vec4;

use super::{BodyId, Contents, Solid, SolidId, Traits, World};
use crate::geometry::{Bounds, Vec3};

const LANES: usize = 4;
const BLOCKS_A_MASK: usize = u64::BITS as usize / LANES;
// How far a list reaches round the sweep that filled it, in units.
// Less refills it more often; more makes every sweep look at more solids.
const NEAR_MARGIN: Vec3 = Vec3::new(24.0, 24.0, 20.0);
const WIDE_MARGIN: Vec3 = Vec3::new(96.0, 96.0, 72.0);
const FAR_MARGIN: Vec3 = Vec3::splat(24.0);
// The largest sweep that moves a list, by its bounds, in units. A player's fit the near list.
const LARGEST_NEAR: Vec3 = Vec3::new(48.0, 48.0, 112.0);
const LARGEST_WIDE: Vec3 = Vec3::splat(256.0);
/// When the wide list has no more solids than this, the near one is a copy of it, and so lasts longer.
const FEW_SOLIDS: usize = 12;

/// Three lists: one for a few ticks, one for a link's trials, and one for the odd long probe.
/// A list "serves" a region if it holds every unbroken solid that touches it.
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
            list.begin(Bounds::EMPTY);
        }
    }

    /// The near list, if it serves a region as it is.
    #[inline(always)]
    pub fn near(&self, region: Bounds) -> Option<&List> {
        self.near.serves(region).then_some(&self.near)
    }

    /// The same, or else the wide list.
    #[inline(always)]
    pub fn at_hand(&self, region: Bounds) -> Option<&List> {
        self.near(region).or(self.wide.serves(region).then_some(&self.wide))
    }

    /// A list that serves a region. It is filled again if need be.
    #[inline(always)]
    pub fn round(&mut self, world: &World, region: Bounds) -> &List {
        if self.near.serves(region) { &self.near } else { self.seek(world, region) }
    }

    /// The same, but where it can it leaves the near list to the player, who will need it next.
    #[inline(always)]
    pub fn round_probe(&mut self, world: &World, region: Bounds) -> &List {
        if self.wide.serves(region) { &self.wide } else { self.round(world, region) }
    }

    /// The widest list that serves a region and has none of these contents, if there is one.
    pub fn lacking(&mut self, world: &World, region: Bounds, contents: Contents) -> Option<&List> {
        let lacks_them = |list: &List| !list.contents.intersects(contents);
        if self.wide.serves(region) && lacks_them(&self.wide) {
            return Some(&self.wide);
        }
        Some(self.round(world, region)).filter(|list| lacks_them(list))
    }

    #[inline(never)]
    fn seek(&mut self, world: &World, region: Bounds) -> &List {
        let Self { near, wide, far, broken, found } = self;
        let mut from_tree = |list: &mut List, margin: Vec3| {
            list.begin(region.grown(margin));
            world.gather(list.region, found);
            let solids = found.iter().map(|&id| (id, world.solid(id)));
            solids.filter(|(_, solid)| !broken.contains(&solid.body)).for_each(|s| list.push(s));
        };
        let is_within = |largest: Vec3| region.size().cmple(largest).all();
        if !wide.serves(region) {
            if !is_within(LARGEST_WIDE) {
                if !far.serves(region) {
                    from_tree(far, FAR_MARGIN);
                }
                return far;
            }
            from_tree(wide, WIDE_MARGIN);
        }
        if !is_within(LARGEST_NEAR) {
            return wide;
        }
        let part = region.grown(NEAR_MARGIN).intersection(wide.region);
        near.begin(if wide.solids.len() <= FEW_SOLIDS { wide.region } else { part });
        wide.all_touching(near.region, |id, solid| {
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

/// Every solid that touches a region, in the order of their ids.
pub(super) struct List {
    pub region: Bounds,
    /// Of all those solids together.
    pub contents: Contents,
    pub traits: Traits,
    blocks: Vec<Block>,
    solids: Vec<(SolidId, Solid)>,
}

impl List {
    fn new() -> Self {
        Self {
            region: Bounds::EMPTY,
            contents: Contents::empty(),
            traits: Traits::empty(),
            blocks: Vec::new(),
            solids: Vec::new(),
        }
    }

    fn begin(&mut self, region: Bounds) {
        self.region = region;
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
            block.min[axis].as_mut()[lane] = solid.bounds.min[axis];
            block.max[axis].as_mut()[lane] = solid.bounds.max[axis];
        }
        self.contents |= solid.contents;
        self.traits |= solid.traits;
        self.solids.push((id, *solid));
    }

    #[inline(always)]
    fn serves(&self, region: Bounds) -> bool {
        self.region.encloses(region)
    }

    /// The solids whose bounds touch a box, unless the list has more than 64.
    #[inline(always)]
    pub fn few_touching(&self, region: Bounds) -> Option<Picked<'_>> {
        let is_short = self.blocks.len() <= BLOCKS_A_MASK;
        is_short.then(|| Picked { solids: &self.solids, mask: touching(&self.blocks, region) })
    }

    /// The same for a list of any length, 64 solids at a time.
    #[inline(always)]
    pub fn batches(&self, region: Bounds) -> impl Iterator<Item = Picked<'_>> {
        let (mut blocks, mut solids) = (self.blocks.chunks(BLOCKS_A_MASK), &self.solids[..]);
        std::iter::from_fn(move || {
            let picked = Picked { mask: touching(blocks.next()?, region), solids };
            solids = solids.get(BLOCKS_A_MASK * LANES..).unwrap_or_default();
            Some(picked)
        })
    }

    /// Whether all the solids whose bounds touch a box pass a test. It takes them in order, until one fails.
    #[inline(always)]
    pub fn all_touching(
        &self,
        region: Bounds,
        mut test: impl FnMut(SolidId, &Solid) -> bool,
    ) -> bool {
        for batch in self.batches(region) {
            for (id, solid) in batch {
                if !test(*id, solid) {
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
    pub fn only(solid: &'l (SolidId, Solid)) -> Self {
        Self { solids: std::slice::from_ref(solid), mask: 1 }
    }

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
fn touching(blocks: &[Block], Bounds { min, max }: Bounds) -> u64 {
    let (min, max) = (min.to_array().map(Vec4::splat), max.to_array().map(Vec4::splat));
    blocks.iter().rev().fold(0, |mask, block| {
        let touches = |i: usize| block.min[i].cmple(max[i]) & min[i].cmple(block.max[i]);
        mask << LANES | u64::from((touches(0) & touches(1) & touches(2)).bitmask())
    })
}

//! The mesh as one class's planner sees it, and the searches over it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

use crate::bot::Planner;
use crate::mesh::regions::Network;
use crate::mesh::{AreaIndex, Link, Mesh};
use crate::movement::Class;

/// A way round is sought no further than this, in units.
pub const LONGEST_DETOUR: f32 = 4000.0;
/// Nor through more areas than this, which bounds the work for each site.
const MOST_DETOUR_AREAS: usize = 1500;

/// Every link of a mesh, walked or not. A link is known by its place here.
pub struct Links<'a> {
    pub mesh: &'a Mesh,
    pub all: Vec<Link>,
    /// Where each area's links begin, and where the last one's end.
    starts: Vec<usize>,
}

impl<'a> Links<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        let (mut all, mut starts) = (Vec::new(), vec![0]);
        for area in mesh.areas() {
            all.extend(mesh.links_from(area));
            starts.push(all.len());
        }
        Self { mesh, all, starts }
    }

    fn leaving(&self, area: AreaIndex) -> Range<usize> {
        self.starts[area.get()]..self.starts[area.get() + 1]
    }

    pub fn place(&self, link: &Link) -> Option<usize> {
        self.leaving(link.from).find(|&place| self.all[place].id == link.id)
    }

    /// The ground that a link covers, in units.
    fn length(&self, link: &Link) -> f32 {
        self.mesh[link.from].centre().distance(self.mesh[link.to].centre())
    }
}

/// In rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Refused,
    /// The planner takes it, and no trial arrived.
    Allowed,
    Passable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detour {
    /// So many units further than the link itself.
    Extra(f32),
    /// There is none nearby. One may exist far off.
    NoneNear,
    Impossible,
}

pub struct ClassGraph<'a> {
    pub links: &'a Links<'a>,
    pub access: Vec<Access>,
    costs: Vec<f32>,
}

/// The planner's routes from one area: for each other, the link by which it is entered.
pub struct Tree(Vec<Option<u32>>);

/// Orders costs, none of which is negative, and breaks ties by area.
fn queued(cost: f64, area: AreaIndex) -> Reverse<(u64, AreaIndex)> {
    Reverse((cost.to_bits(), area))
}

impl<'a> ClassGraph<'a> {
    pub fn new(links: &'a Links<'a>, class: Class, access: Vec<Access>) -> Self {
        let cost = |link| Planner::cost(links.mesh, link, class).max(0.0);
        Self { links, access, costs: links.all.iter().map(cost).collect() }
    }

    pub fn plan_from(&self, source: AreaIndex) -> Tree {
        let count = self.links.mesh.areas().len();
        let (mut best, mut tree) = (vec![f64::INFINITY; count], vec![None; count]);
        best[source.get()] = 0.0;
        let mut waiting = BinaryHeap::from([queued(0.0, source)]);
        while let Some(Reverse((bits, area))) = waiting.pop() {
            let so_far = f64::from_bits(bits);
            if so_far > best[area.get()] {
                continue;
            }
            for place in self.links.leaving(area) {
                let (to, cost) = (self.links.all[place].to, so_far + f64::from(self.costs[place]));
                if self.access[place] != Access::Refused && cost < best[to.get()] {
                    (best[to.get()], tree[to.get()]) = (cost, Some(place as u32));
                    waiting.push(queued(cost, to));
                }
            }
        }
        Tree(tree)
    }

    /// The links of the route to an area, from its end back. It is empty if there is no route.
    pub fn route<'t>(&'t self, tree: &'t Tree, to: AreaIndex) -> impl Iterator<Item = usize> + 't {
        let into = |area: AreaIndex| tree.0[area.get()].map(|place| place as usize);
        std::iter::successors(into(to), move |&place| into(self.links.all[place].from))
    }

    /// The areas joined by the links of at least some access.
    pub fn network(&self, least: Access) -> Network<'a> {
        let links = self.links.all.iter().zip(&self.access);
        let open = links.filter(|&(_, &access)| access >= least).map(|(link, _)| link);
        Network::new(self.links.mesh, open)
    }

    /// The shortest way from a link's source to its destination by passable links not in `avoided`,
    /// which is sorted.
    pub fn detour(&self, link: &Link, avoided: &[usize]) -> Detour {
        let mut best = HashMap::from([(link.from, 0.0)]);
        let mut waiting = BinaryHeap::from([queued(0.0, link.from)]);
        let direct = self.links.length(link);
        while let Some(Reverse((bits, area))) = waiting.pop() {
            let so_far = f64::from_bits(bits);
            let extra = so_far as f32 - direct;
            if area == link.to {
                return Detour::Extra(extra.max(0.0));
            } else if extra > LONGEST_DETOUR || best.len() > MOST_DETOUR_AREAS {
                return Detour::NoneNear;
            }
            for place in self.links.leaving(area) {
                if self.access[place] == Access::Passable && avoided.binary_search(&place).is_err()
                {
                    let next = &self.links.all[place];
                    let length = so_far + f64::from(self.links.length(next));
                    let known = best.entry(next.to).or_insert(f64::INFINITY);
                    if length < *known {
                        *known = length;
                        waiting.push(queued(length, next.to));
                    }
                }
            }
        }
        Detour::Impossible
    }
}

//! The one best-first search. It expands areas in the game's order and sums in 32 bits as the game
//! does, because a bot's plan depends on both.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{AreaIndex, Link, LinkIndex, Mesh};

// The game makes every step raise the cost so far by at least this factor and this sum, so that a
// short step still counts after a climb has put the cost in the millions.
const LEAST_STEP_FACTOR: f32 = 1.00001;
const LEAST_STEP: f32 = 0.00001;

/// A search's working memory, and afterwards its result. Keep one for many searches, on any
/// meshes: it is never cleared, so a search costs only as much as the areas that it reaches.
#[derive(Default)]
pub struct Search {
    nodes: Vec<Node>,
    /// The open areas, least total first, and of equals the one that got its total first.
    /// An entry is stale once its area has another ticket.
    open: BinaryHeap<Reverse<Ticket>>,
    /// The area of each ticket of this search, by the ticket's number.
    holders: Vec<AreaIndex>,
    /// Counts the searches. A node that carries another count has not been reached.
    round: u32,
}

/// An entry of the open list: the bits of a total, which is never negative, above a serial number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ticket(u64);

impl Ticket {
    fn new(total: f32, number: usize) -> Self {
        Self(u64::from(total.to_bits()) << 32 | number as u64)
    }

    fn has_total(self, total: f32) -> bool {
        (self.0 >> 32) as u32 == total.to_bits()
    }

    fn number(self) -> usize {
        self.0 as u32 as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    round: u32,
    cost: f32,
    /// The link by which it is entered. The start has none.
    way_in: Option<LinkIndex>,
    /// Its entry in the open list, while it is open.
    ticket: Option<Ticket>,
}

impl Search {
    /// Takes areas in order of their cost so far plus `estimate`, until `stop` says so of one, and
    /// returns that one. `cost` gives what a link into an area costs, or nothing to refuse it.
    /// `stop` is also given the cost so far. No estimate may be negative.
    pub fn run(
        &mut self,
        mesh: &Mesh,
        start: AreaIndex,
        mut cost: impl FnMut(LinkIndex, AreaIndex) -> Option<f32>,
        estimate: impl Fn(AreaIndex) -> f32,
        mut stop: impl FnMut(AreaIndex, f32) -> bool,
    ) -> Option<AreaIndex> {
        self.begin(mesh);
        self.reach(start, None, 0.0, estimate(start));
        while let Some(area) = self.take() {
            let so_far = self.nodes[area.get()].cost;
            if stop(area, so_far) {
                return Some(area);
            }
            let least = so_far * LEAST_STEP_FACTOR + LEAST_STEP;
            for (link, to) in mesh.steps_from(area) {
                let known = self.cost_to(to);
                let is_no_better = |new: f32| known.is_some_and(|known| known <= new);
                if is_no_better(least) {
                    continue;
                }
                let Some(step) = cost(link, to) else { continue };
                let new = (step + so_far).max(least);
                if !is_no_better(new) {
                    self.reach(to, Some(link), new, new + estimate(to));
                }
            }
        }
        None
    }

    fn begin(&mut self, mesh: &Mesh) {
        if self.round == u32::MAX {
            *self = Self::default();
        }
        self.round += 1;
        if self.nodes.len() < mesh.areas().len() {
            self.nodes.resize(mesh.areas().len(), Node::default());
        }
        self.open.clear();
        self.holders.clear();
    }

    fn reach(&mut self, area: AreaIndex, way_in: Option<LinkIndex>, cost: f32, total: f32) {
        let node = &mut self.nodes[area.get()];
        if node.round != self.round {
            (node.round, node.ticket) = (self.round, None);
        }
        (node.cost, node.way_in) = (cost, way_in);
        // An open area whose total rounds to what it was keeps its turn.
        if !node.ticket.is_some_and(|ticket| ticket.has_total(total)) {
            let ticket = Ticket::new(total, self.holders.len());
            node.ticket = Some(ticket);
            self.holders.push(area);
            self.open.push(Reverse(ticket));
        }
    }

    fn take(&mut self) -> Option<AreaIndex> {
        while let Some(Reverse(ticket)) = self.open.pop() {
            let area = self.holders[ticket.number()];
            if self.nodes[area.get()].ticket.take_if(|held| *held == ticket).is_some() {
                return Some(area);
            }
        }
        None
    }

    fn node(&self, area: AreaIndex) -> Option<&Node> {
        self.nodes.get(area.get()).filter(|node| node.round == self.round)
    }

    /// The cost of the best way to an area that the last search found, if it reached it.
    pub fn cost_to(&self, area: AreaIndex) -> Option<f32> {
        self.node(area).map(|node| node.cost)
    }

    /// The links of that way, from its end back. There are none to the start or to an unreached area.
    pub fn links_back<'m>(&self, mesh: &'m Mesh, to: AreaIndex) -> impl Iterator<Item = &'m Link> {
        let way_in = move |area| Some(&mesh[self.node(area)?.way_in?]);
        std::iter::successors(way_in(to), move |link| way_in(link.from))
    }

    /// The same links from the start on.
    pub fn path_to(&self, mesh: &Mesh, to: AreaIndex) -> Vec<LinkIndex> {
        let mut path: Vec<LinkIndex> = self.links_back(mesh, to).map(|link| link.index).collect();
        path.reverse();
        path
    }
}

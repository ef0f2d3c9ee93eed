//! Every link of a mesh, built once.

use std::ops::{Index, Range};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::{
    Area, AreaFlags, AreaIndex, Direction, Kinds, Ladder, Link, LinkId, LinkIndex, Mesh, Way,
};

/// A floor link that rises or falls by more than this, in units, is a climb or a drop.
const LEVEL_RISE: f32 = 18.01;

pub(super) struct Graph {
    links: Vec<Link>,
    /// Where each leads. A search reads these alone, which keeps a large mesh within the cache.
    ends: Vec<AreaIndex>,
    /// Where each area's links begin, and where the last one's end.
    starts: Vec<u32>,
    /// The links into each area. Few callers need them.
    incoming: OnceLock<Vec<Vec<LinkIndex>>>,
}

impl Graph {
    pub fn new(areas: &[Area], ladders: &[Ladder]) -> Self {
        let (links, ends, incoming) = Default::default();
        let mut graph = Self { links, ends, starts: vec![0], incoming };
        // For each area, the latest to have a floor link to it.
        let mut linked_from = vec![None; areas.len()];
        for from in areas {
            for direction in Direction::ALL {
                for to in from.neighbours(direction) {
                    if linked_from[to.get()].replace(from.index) != Some(from.index) {
                        let link = Link::across(from, &areas[to.get()], direction);
                        graph
                            .links
                            .push(Link { index: LinkIndex(graph.links.len() as u32), ..link });
                    }
                }
            }
            graph.add_ladder_links(from, areas, ladders);
            graph.starts.push(graph.links.len() as u32);
        }
        graph.ends = graph.links.iter().map(|link| link.to).collect();
        graph
    }

    fn leaving(&self, area: AreaIndex) -> Range<usize> {
        self.starts[area.get()] as usize..self.starts[area.get() + 1] as usize
    }

    fn add_ladder_links(&mut self, from: &Area, areas: &[Area], ladders: &[Ladder]) {
        let up = from.ladders_up.iter().flat_map(|&index| {
            let ladder = &ladders[index.get()];
            // A climb up and a climb down to one area would share a name. The descent keeps it.
            let goes_down =
                move |to| from.ladders_down.contains(&index) && ladder.bottom_area == Some(to);
            let exits = ladder.exits().filter(move |&to| !goes_down(to));
            exits.map(move |to| (ladder, to, Way::Up(index), ladder.bottom, ladder.top))
        });
        let down = from.ladders_down.iter().filter_map(|&index| {
            let ladder = &ladders[index.get()];
            Some((ladder, ladder.bottom_area?, Way::Down(index), ladder.top, ladder.bottom))
        });
        let first = self.links.len();
        for (ladder, to, way, entry, exit) in up.chain(down) {
            let id = LinkId { from: from.id, to: areas[to.get()].id, ladder: Some(ladder.id) };
            if self.links[first..].iter().all(|link| link.id != id) {
                self.links.push(Link {
                    index: LinkIndex(self.links.len() as u32),
                    id,
                    from: from.index,
                    to,
                    way,
                    kinds: Kinds::LADDER,
                    point: entry,
                    rise: exit.z - entry.z,
                });
            }
        }
    }
}

impl Link {
    /// The floor link that would join two areas, whether or not the mesh has it. Its index is that
    /// of no link.
    pub fn across(from: &Area, to: &Area, direction: Direction) -> Self {
        let rise = from.rise(to, direction);
        let mut kinds = Kinds::empty();
        kinds.set(Kinds::CROUCH, (from.flags | to.flags).contains(AreaFlags::CROUCH));
        kinds.set(Kinds::DROP, rise < -LEVEL_RISE);
        kinds.set(Kinds::CLIMB, rise > LEVEL_RISE);
        kinds.set(Kinds::WALK, kinds.is_empty());
        Self {
            index: LinkIndex(u32::MAX),
            id: LinkId { from: from.id, to: to.id, ladder: None },
            from: from.index,
            to: to.index,
            way: Way::Floor(direction),
            kinds,
            point: from.portal(to, direction).middle,
            rise,
        }
    }
}

impl Mesh {
    /// Every link, area by area in file order, which [`LinkIndex`] counts.
    pub fn all_links(&self) -> &[Link] {
        &self.graph.links
    }

    /// A copy of each of [`Self::all_links`].
    pub fn links(&self) -> impl ExactSizeIterator<Item = Link> {
        self.all_links().iter().copied()
    }

    /// An area's links in the game's order: north, east, south, west, up ladders, down ladders.
    pub fn links_from(&self, from: &Area) -> &[Link] {
        &self.graph.links[self.graph.leaving(from.index)]
    }

    /// The same links, each as its index and the area that it leads to.
    #[inline]
    pub(super) fn steps_from(
        &self,
        from: AreaIndex,
    ) -> impl Iterator<Item = (LinkIndex, AreaIndex)> {
        let links = self.graph.leaving(from);
        links.clone().zip(&self.graph.ends[links]).map(|(index, &to)| (LinkIndex(index as u32), to))
    }

    pub fn links_into(&self, to: AreaIndex) -> impl Iterator<Item = &Link> {
        let incoming = self.graph.incoming.get_or_init(|| {
            let mut incoming = vec![Vec::new(); self.areas().len()];
            self.all_links().iter().for_each(|link| incoming[link.to.get()].push(link.index));
            incoming
        });
        incoming[to.get()].iter().map(|&link| &self[link])
    }

    pub fn link(&self, id: LinkId) -> Result<Link> {
        let from = self.area_by_id(id.from).with_context(|| format!("no area {}", id.from))?;
        let link = self.links_from(from).iter().find(|link| link.id == id);
        link.copied().with_context(|| format!("no link {id}"))
    }
}

impl Index<LinkIndex> for Mesh {
    type Output = Link;

    fn index(&self, index: LinkIndex) -> &Link {
        &self.graph.links[index.get()]
    }
}

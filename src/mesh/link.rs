//! Links: the directed steps of a mesh, their kinds and their names.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use bitflags::bitflags;

use super::{Area, AreaFlags, AreaId, AreaIndex, Direction, Ladder, LadderId, LadderIndex, Mesh};
use crate::geometry::Vec3;

/// A floor link that rises or falls by more than this, in units, is a climb or a drop.
const LEVEL_RISE: f32 = 18.01;

bitflags! {
    /// The kinds of one link, or a choice of kinds. Prints as `crouch+drop`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Kinds: u8 {
        const CROUCH = 1 << 0;
        const DROP = 1 << 1;
        const LADDER = 1 << 2;
        const CLIMB = 1 << 3;
        const WALK = 1 << 4;
    }
}

impl Kinds {
    /// What is walked unless the user chooses.
    pub const USUAL: Self = Self::CROUCH.union(Self::DROP).union(Self::LADDER);
    const NAMES: [&str; 5] = ["crouch", "drop", "ladder", "climb", "walk"];

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.iter().map(|kind| Self::NAMES[kind.bits().trailing_zeros() as usize])
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.names().collect::<Vec<_>>().join("+"))
    }
}

/// Reads one kind, several joined by `+`, or `all`.
impl FromStr for Kinds {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split('+').map(str::trim).try_fold(Self::empty(), |kinds, name| {
            if name.eq_ignore_ascii_case("all") {
                return Ok(Self::all());
            }
            let known = Self::NAMES.into_iter().chain(["all"]);
            let kind = Self::from_name(&name.to_ascii_uppercase());
            Ok(kinds | kind.ok_or_else(|| crate::words::unknown("kind", name, known))?)
        })
    }
}

/// A link's name: `12>13`, or `12>L7>13` by a ladder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId {
    pub from: AreaId,
    pub to: AreaId,
    pub ladder: Option<LadderId>,
}

impl LinkId {
    /// The form for a command line, where `>` would redirect: `12-L7-13`.
    pub fn for_shell(self) -> String {
        self.to_string().replace('>', "-")
    }
}

impl fmt::Display for LinkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ladder {
            Some(ladder) => write!(f, "{}>L{ladder}>{}", self.from, self.to),
            None => write!(f, "{}>{}", self.from, self.to),
        }
    }
}

impl FromStr for LinkId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts: Vec<&str> = text.split(['>', '-']).map(str::trim).collect();
        let area = |part: &str| part.parse().ok().map(AreaId);
        let id = || match parts[..] {
            [from, to] => Some(Self { from: area(from)?, to: area(to)?, ladder: None }),
            [from, ladder, to] => {
                let ladder = LadderId(ladder.strip_prefix(['L', 'l'])?.parse().ok()?);
                Some(Self { from: area(from)?, to: area(to)?, ladder: Some(ladder) })
            }
            _ => None,
        };
        id().ok_or_else(|| anyhow!("{text:?} is not a link; write 12-13, or 12-L7-13 by ladder 7"))
    }
}

/// How a link gets from one area to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    Floor(Direction),
    Up(LadderIndex),
    Down(LadderIndex),
}

impl Way {
    pub fn ladder(self) -> Option<LadderIndex> {
        match self {
            Self::Floor(_) => None,
            Self::Up(ladder) | Self::Down(ladder) => Some(ladder),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub id: LinkId,
    pub from: AreaIndex,
    pub to: AreaIndex,
    pub way: Way,
    pub kinds: Kinds,
    /// The portal's midpoint, or the end of the ladder where one gets on.
    pub point: Vec3,
    /// The height gained, in units: between the two portals, or the ladder's two ends.
    pub rise: f32,
}

impl Mesh {
    /// Every link, area by area in file order.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.areas().iter().flat_map(|area| self.links_from(area))
    }

    /// An area's links: north, east, south, west, up ladders, down ladders.
    pub fn links_from(&self, from: &Area) -> Vec<Link> {
        let floor = Direction::ALL.into_iter().flat_map(|direction| {
            let neighbours = from.neighbours(direction).iter();
            neighbours.map(move |&to| floor_link(from, &self[to], direction))
        });
        let up = from.ladders_up.iter().map(|&ladder| &self[ladder]).flat_map(|ladder| {
            let goes_down =
                |to| from.ladders_down.contains(&ladder.index) && ladder.bottom_area == to;
            let exits = ladder.exits().filter(move |&to| !goes_down(Some(to)));
            exits.map(|to| ladder_link(from, &self[to], ladder, Way::Up(ladder.index)))
        });
        let down = from.ladders_down.iter().map(|&ladder| &self[ladder]).filter_map(|ladder| {
            Some(ladder_link(from, &self[ladder.bottom_area?], ladder, Way::Down(ladder.index)))
        });
        let mut seen = HashSet::new();
        floor.chain(up).chain(down).filter(|link| seen.insert(link.id)).collect()
    }

    pub fn link(&self, id: LinkId) -> Result<Link> {
        let from = self.area_by_id(id.from).with_context(|| format!("no area {}", id.from))?;
        let link = self.links_from(from).into_iter().find(|link| link.id == id);
        link.with_context(|| format!("no link {id}"))
    }
}

fn floor_link(from: &Area, to: &Area, direction: Direction) -> Link {
    let rise = from.rise(to, direction);
    let mut kinds = Kinds::empty();
    kinds.set(Kinds::CROUCH, (from.flags | to.flags).contains(AreaFlags::CROUCH));
    kinds.set(Kinds::DROP, rise < -LEVEL_RISE);
    kinds.set(Kinds::CLIMB, rise > LEVEL_RISE);
    kinds.set(Kinds::WALK, kinds.is_empty());
    Link {
        id: LinkId { from: from.id, to: to.id, ladder: None },
        from: from.index,
        to: to.index,
        way: Way::Floor(direction),
        kinds,
        point: from.portal(to, direction).middle,
        rise,
    }
}

fn ladder_link(from: &Area, to: &Area, ladder: &Ladder, way: Way) -> Link {
    let (entry, exit) = match way {
        Way::Down(_) => (ladder.top, ladder.bottom),
        _ => (ladder.bottom, ladder.top),
    };
    Link {
        id: LinkId { from: from.id, to: to.id, ladder: Some(ladder.id) },
        from: from.index,
        to: to.index,
        way,
        kinds: Kinds::LADDER,
        point: entry,
        rise: exit.z - entry.z,
    }
}

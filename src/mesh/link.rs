//! Links: the directed steps of a mesh, their kinds and their names.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow};
use bitflags::bitflags;

use super::{AreaId, AreaIndex, Direction, LadderId, LadderIndex};
use crate::geometry::Vec3;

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

/// A link's index in its mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkIndex(pub(super) u32);

impl LinkIndex {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub index: LinkIndex,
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

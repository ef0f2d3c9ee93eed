//! The five fields in which a ladder names an area.

use crate::formats::nav::{NavArea, NavLadder};
use crate::mesh::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Forward,
    Left,
    Right,
    Behind,
    Bottom,
}

impl Slot {
    pub const ALL: [Self; 5] = [Self::Forward, Self::Left, Self::Right, Self::Behind, Self::Bottom];

    pub fn name(self) -> &'static str {
        ["forward", "left", "right", "behind", "bottom"][self as usize]
    }

    /// The id that a ladder holds here, which is 0 for none.
    pub fn of(self, ladder: &NavLadder) -> u32 {
        *self.of_mut(&mut ladder.clone())
    }

    /// The way from a ladder's top to the area in this slot. The bottom has none.
    pub fn heading(self, ladder: &NavLadder) -> Option<Direction> {
        let turns_from_facing = match self {
            Self::Behind => 0,
            Self::Right => 1,
            Self::Forward => 2,
            Self::Left => 3,
            Self::Bottom => return None,
        };
        Some(Direction::ALL[(ladder.facing() as usize + turns_from_facing) % Direction::ALL.len()])
    }

    pub(super) fn of_mut(self, ladder: &mut NavLadder) -> &mut u32 {
        match self {
            Self::Forward => &mut ladder.top_forward,
            Self::Left => &mut ladder.top_left,
            Self::Right => &mut ladder.top_right,
            Self::Behind => &mut ladder.top_behind,
            Self::Bottom => &mut ladder.bottom_area,
        }
    }

    /// The list of ladders by which an area in this slot gets on.
    pub(super) fn list_in(self, area: &mut NavArea) -> &mut Vec<u32> {
        if self == Self::Bottom { &mut area.ladders_up } else { &mut area.ladders_down }
    }
}

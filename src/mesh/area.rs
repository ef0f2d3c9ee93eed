//! One rectangle of the mesh, and where it meets another.

use std::fmt;

use bitflags::bitflags;
use glam::Vec4;

use super::LadderIndex;
use crate::geometry::{Bounds, Vec3, X_AND_Y, cross, unit};

/// An area's number in the game. It does not survive regeneration of the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AreaId(pub u32);

impl fmt::Display for AreaId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An area's index in its mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AreaIndex(pub(super) u32);

impl AreaIndex {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

bitflags! {
    /// An area's attributes, under the names that the game's editor uses.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct AreaFlags: u32 {
        const CROUCH = 0x1;
        const JUMP = 0x2;
        const PRECISE = 0x4;
        const NO_JUMP = 0x8;
        const STOP = 0x10;
        const RUN = 0x20;
        const WALK = 0x40;
        const AVOID = 0x80;
        const TRANSIENT = 0x100;
        const DONT_HIDE = 0x200;
        const STAND = 0x400;
        const NO_HOSTAGES = 0x800;
        const STAIRS = 0x1000;
        const NO_MERGE = 0x2000;
        const OBSTACLE_TOP = 0x4000;
        const CLIFF = 0x8000;
        const FUNC_COST = 0x2000_0000;
        const HAS_ELEVATOR = 0x4000_0000;
        const BLOCKED = 0x8000_0000;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    /// In the order of an area's link lists.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn vector(self) -> Vec3 {
        match self {
            Self::North => Vec3::NEG_Y,
            Self::East => Vec3::X,
            Self::South => Vec3::Y,
            Self::West => Vec3::NEG_X,
        }
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The coordinate that changes when travelling this way: 0 for x, 1 for y.
    pub fn axis(self) -> usize {
        usize::from(matches!(self, Self::North | Self::South))
    }

    /// The coordinate that runs along an edge which faces this way.
    pub fn edge_axis(self) -> usize {
        1 - self.axis()
    }
}

/// The stretch of an area's edge that faces another area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Portal {
    /// On the edge, at the area's height.
    pub middle: Vec3,
    pub half_width: f32,
}

#[derive(Clone, Debug)]
pub struct Area {
    pub index: AreaIndex,
    pub id: AreaId,
    /// As stored in the file. The game changes some when it loads the mesh.
    pub flags: AreaFlags,
    /// The corner with the least x and y.
    pub north_west: Vec3,
    pub south_east: Vec3,
    pub north_east_z: f32,
    pub south_west_z: f32,
    pub(super) links: [Vec<AreaIndex>; 4],
    pub ladders_up: Vec<LadderIndex>,
    pub ladders_down: Vec<LadderIndex>,
}

impl Area {
    /// The areas that this one leads to across one edge.
    pub fn neighbours(&self, direction: Direction) -> &[AreaIndex] {
        &self.links[direction as usize]
    }

    /// Halfway between the north-west and south-east corners, which can be off a warped surface.
    pub fn centre(&self) -> Vec3 {
        (self.north_west + self.south_east) * 0.5
    }

    /// Its extent along x and y.
    pub fn size(&self) -> Vec3 {
        (self.south_east - self.north_west).with_z(0.0)
    }

    /// North-west, north-east, south-east, south-west.
    pub fn corners(&self) -> [Vec3; 4] {
        let (nw, se) = (self.north_west, self.south_east);
        [nw, Vec3::new(se.x, nw.y, self.north_east_z), se, Vec3::new(nw.x, se.y, self.south_west_z)]
    }

    pub fn bounds(&self) -> Bounds {
        let [nw, ne, se, sw] = self.corners();
        Bounds::between(nw, se).union(Bounds::between(ne, sw))
    }

    /// The upward normal of the plane through its north-west, north-east and south-west corners.
    pub fn normal(&self) -> Vec3 {
        let [nw, ne, _, sw] = self.corners();
        unit(cross(ne - nw, sw - nw))
    }

    /// Whether a point is over or under it, edges included.
    pub fn covers(&self, point: Vec3) -> bool {
        (self.north_west.cmple(point) & point.cmple(self.south_east)).bitmask() & X_AND_Y == X_AND_Y
    }

    /// Its height at a point's x and y; outside it, the height of its nearest point.
    pub fn height_at(&self, point: Vec3) -> f32 {
        let (nw, size) = (self.north_west, self.size());
        let heights = Vec4::new(nw.z, self.south_east.z, self.north_east_z, self.south_west_z);
        if heights == Vec4::splat(nw.z) || size.x <= 0.0 || size.y <= 0.0 {
            return self.north_east_z;
        }
        let east = ((point.x - nw.x) / size.x).clamp(0.0, 1.0);
        let south = ((point.y - nw.y) / size.y).clamp(0.0, 1.0);
        let north_z = nw.z + east * (self.north_east_z - nw.z);
        let south_z = self.south_west_z + east * (self.south_east.z - self.south_west_z);
        north_z + south * (south_z - north_z)
    }

    /// A point's x and y at this area's height.
    pub fn level(&self, point: Vec3) -> Vec3 {
        point.with_z(self.height_at(point))
    }

    /// Its point nearest to another, seen from above.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.level(point.max(self.north_west).min(self.south_east))
    }

    /// As `nearest`, but `inset` inside its border, or in the middle of an axis too short for that.
    pub fn nearest_inside(&self, point: Vec3, inset: f32) -> Vec3 {
        let centre = self.centre();
        let (min, max) = (self.north_west + inset, self.south_east - inset);
        self.level(point.max(min.min(centre)).min(max.max(centre)))
    }

    /// The coordinate of the edge that faces `direction`.
    pub fn edge(&self, direction: Direction) -> f32 {
        match direction {
            Direction::North | Direction::West => self.north_west[direction.axis()],
            Direction::South | Direction::East => self.south_east[direction.axis()],
        }
    }

    pub fn portal(&self, to: &Area, direction: Direction) -> Portal {
        let along = direction.edge_axis();
        let onto_edge = |value: f32| value.max(self.north_west[along]).min(self.south_east[along]);
        let (low, high) = (onto_edge(to.north_west[along]), onto_edge(to.south_east[along]));
        let mut middle = Vec3::ZERO;
        middle[direction.axis()] = self.edge(direction);
        middle[along] = (low + high) * 0.5;
        Portal { middle: self.level(middle), half_width: (high - low) * 0.5 }
    }

    /// How much higher `to` is at its own portal than this area is at its own.
    pub fn rise(&self, to: &Area, direction: Direction) -> f32 {
        to.portal(self, direction.opposite()).middle.z - self.portal(to, direction).middle.z
    }
}

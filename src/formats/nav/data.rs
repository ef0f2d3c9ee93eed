//! What a .nav says about areas and ladders. Ids are as stored: 0 means none, and any may dangle.

use crate::geometry::Vec3;

pub(super) const MAGIC: u32 = 0xFEED_FACE;
pub(super) const NEWEST_VERSION: u32 = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NavFile {
    /// The size in bytes of the .bsp that the mesh was saved for.
    pub bsp_size: u32,
    pub areas: Vec<NavArea>,
    pub ladders: Vec<NavLadder>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NavArea {
    pub id: u32,
    pub attributes: u32,
    /// The corner with the least x and y.
    pub north_west: Vec3,
    pub south_east: Vec3,
    pub north_east_z: f32,
    pub south_west_z: f32,
    /// The areas that it leads to: north, east, south, west.
    pub links: [Vec<u32>; 4],
    pub ladders_up: Vec<u32>,
    pub ladders_down: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NavLadder {
    pub id: u32,
    pub width: f32,
    pub top: Vec3,
    pub bottom: Vec3,
    pub length: f32,
    /// The way its face looks, toward the climber: 0 north, 1 east, 2 south, 3 west.
    pub direction: u32,
    pub top_forward: u32,
    pub top_left: u32,
    pub top_right: u32,
    pub top_behind: u32,
    pub bottom_area: u32,
}

//! The navigation mesh (.nav). What is read is written back byte for byte.

mod data;
mod list;
mod read;
mod sight;
mod write;

pub use data::{Layout, NavArea, NavFile, NavLadder};
pub use list::{Approach, Encounter, HidingSpot, List, Visible};
pub use read::read;
pub use sight::Sight;
pub use write::write;

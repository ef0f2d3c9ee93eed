//! The navigation mesh (.nav).

mod data;
mod read;
mod write;

pub use data::{NavArea, NavFile, NavLadder};
pub use read::read;
pub use write::write;

const MAGIC: u32 = 0xFEED_FACE;
const NEWEST_VERSION: u32 = 16;

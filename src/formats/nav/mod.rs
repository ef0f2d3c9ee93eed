//! The navigation mesh (.nav).

mod data;
mod read;
mod write;

pub use data::{NavArea, NavFile, NavLadder};
pub use read::read;
pub use write::write;

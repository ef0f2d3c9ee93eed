//! The navigation mesh (.nav).

mod data;
mod read;
#[cfg(test)]
mod write;

pub use data::{NavArea, NavFile, NavLadder};
pub use read::read;
#[cfg(test)]
pub use write::write;

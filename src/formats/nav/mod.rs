//! The navigation mesh (.nav).

mod data;

pub use data::{NavArea, NavFile, NavLadder};

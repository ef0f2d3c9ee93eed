//! Bytes to plain data, and back. No file system and no game logic.

pub mod bsp;
mod bytes;
pub mod keyvalues;
mod lzma;
pub mod mdl;
pub mod nav;
pub mod phy;
pub mod rows;
pub mod settings;
pub mod stuck_log;
pub mod table;
#[cfg(test)]
pub mod tests;
pub mod text;
pub mod version;
pub mod vpk;

pub use bytes::{MIB, check_size, in_range};

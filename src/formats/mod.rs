//! Bytes to plain data. No file system and no game logic.

mod bytes;
mod lzma;
pub mod rows;
pub mod stuck_log;
#[cfg(test)]
mod tests;

pub mod bsp;
pub mod keyvalues;
pub mod mdl;
pub mod nav;
pub mod phy;
pub mod settings;
pub mod table;
pub mod text;
pub mod version;
pub mod vpk;

pub use bytes::in_range;

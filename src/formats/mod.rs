//! Bytes to plain data. No file system and no game logic.

mod bytes;
mod lzma;

pub mod bsp;
pub mod keyvalues;
pub mod nav;
pub mod settings;
pub mod table;
pub mod text;

pub use bytes::in_range;

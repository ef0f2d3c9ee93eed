//! Bytes to plain data. No file system and no game logic.

pub mod nav;

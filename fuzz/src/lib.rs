//! The readers, compiled from the main crate's sources, since that crate exports no API.

#[path = "../../src/formats/mod.rs"]
pub mod formats;
#[path = "../../src/geometry.rs"]
pub mod geometry;
#[path = "../../src/words.rs"]
pub mod words;

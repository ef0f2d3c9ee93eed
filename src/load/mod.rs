//! Finds files and models, and turns a .bsp and its .nav, or a scene, into one [`Map`].

mod map;

pub use map::{Features, InputFile, Landmark, Map, MissingModel};

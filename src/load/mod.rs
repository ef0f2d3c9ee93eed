//! Finds files and models, and turns a .bsp and its .nav, or a scene, into one [`Map`].

mod assemble;
mod builtin;
mod collection;
mod discover;
mod features;
mod files;
mod game;
mod layout;
mod loader;
mod map;
pub mod names;
mod paths;
mod scene;
mod source;
#[cfg(test)]
mod tests;

pub use builtin::builtin_maps;
#[cfg(test)]
pub use builtin::scene;
pub use collection::Collection;
pub use discover::{Discovery, Need, Problem, Reason, discover};
pub use features::{Effect, Features, Hazard, HazardIndex, Hurt, Landmark, Team, Teleport};
pub use files::{read_nav, read_text};
pub use loader::{Loader, Shortfall, load_mesh, load_nav};
pub use map::{InputFile, Level, Map, MeshOrigin, MissingModel};
pub use paths::local_path;
pub use scene::{edit as scene_edit, scene_from_text};
pub use source::MapSource;

//! The gate: lint, diff, compare, premerge and nightly, as their users run them.

#[path = "../forge/mod.rs"]
mod forge;
#[path = "../support/mod.rs"]
mod support;

// The program's own reader and writer of meshes, so that tests can edit real ones.
#[allow(dead_code)]
#[path = "../../src/formats"]
mod formats {
    pub mod bytes;
    pub mod nav;
}
#[allow(dead_code)]
#[path = "../../src/geometry.rs"]
mod geometry;

mod compare;
mod corpus;
mod diff;
mod edits;
mod lint;
mod nightly;
mod premerge;
mod scenes;
mod versions;
mod waivers;

//! Faults of the mesh, and the causes of failure on the maps rebuilt from bug reports.

#[path = "../support/mod.rs"]
mod support;

mod corpus;
mod known_again;
mod maps;
mod meshes;
mod reported_causes;
mod scenes;

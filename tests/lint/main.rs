//! Faults of the mesh, and the causes of failure on the maps rebuilt from bug reports.

#[path = "../forge/mod.rs"]
mod forge;
#[allow(dead_code, reason = "no position is mapped here")]
#[path = "../forge/remake.rs"]
mod remake;
#[path = "../support/mod.rs"]
mod support;

mod compiled;
mod corpus;
mod known_again;
mod maps;
mod meshes;
mod reported_causes;
mod scenes;

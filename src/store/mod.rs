//! Writes and reads the run folder, whole or not at all.

pub mod draft;
pub mod interrupt;
pub mod links;
pub mod manifest;
pub mod mesh_record;
mod placing;
pub mod routes;
pub mod run;
pub mod sites;
pub mod trials;

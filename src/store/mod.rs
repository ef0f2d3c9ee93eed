//! Writes and reads the run folder, whole or not at all.

pub mod draft;
pub mod manifest;
pub mod mesh_record;
pub mod run;
pub mod verdicts;
pub mod waiver_file;

//! Writes and reads the run folder, whole or not at all.

pub mod draft;
pub mod manifest;
pub mod verdicts;

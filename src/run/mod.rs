//! From a request to a run folder. It knows no flags and prints nothing.

pub mod explain;
pub mod focus;
pub mod inputs;
pub mod job;
mod map_output;
pub mod mend;
pub mod pipeline;
pub mod progress;
pub mod replay;
mod reports;
mod trajectory;
pub mod walk_file;

//! From a request to a run folder. It knows no flags and prints nothing.

pub mod explain;
pub mod focus;
pub mod job;
pub mod map_output;
pub mod mend;
pub mod pipeline;
pub mod progress;
pub mod replay;
pub mod reports;
pub mod trajectory;
pub mod walk_file;

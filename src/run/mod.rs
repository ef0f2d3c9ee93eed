//! From a request to a run folder. It knows no flags and prints nothing.

pub mod job;
pub mod mend;
pub mod pipeline;
pub mod progress;
pub mod records;
pub mod replay;
pub mod reports;
pub mod trajectory;
pub mod walk_file;

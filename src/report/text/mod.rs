//! What the terminal shows.

pub mod closing;
pub mod explanation;
pub mod faults;
pub mod rule_list;
pub mod thinks;
pub mod verdicts;

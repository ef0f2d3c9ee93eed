//! Conclusions from results.

pub mod lint;
pub mod tally;

//! Conclusions from results.

pub mod tally;

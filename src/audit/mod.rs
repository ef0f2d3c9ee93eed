//! Conclusions from results.

pub mod lint;
pub mod locator;
pub mod network;
pub mod tally;

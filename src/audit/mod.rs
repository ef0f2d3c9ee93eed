//! Conclusions from results.

pub mod causes;
pub mod findings;
pub mod impact;
pub mod lint;
pub mod locator;
pub mod network;
pub mod refusals;
pub mod section;
pub mod sites;
pub mod tally;

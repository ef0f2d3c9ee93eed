//! Conclusions from results.

pub mod causes;
pub mod impact;
pub mod lint;
pub mod map_audit;
pub mod picture;
pub mod refusals;
pub mod sites;
pub mod tally;

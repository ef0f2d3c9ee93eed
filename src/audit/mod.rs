//! Conclusions about one walk of one map: faults, causes, sites, ranks and pictures.

pub mod causes;
pub mod impact;
pub mod lint;
pub mod map_audit;
pub mod picture;
pub mod refusals;
pub mod sites;
pub mod tally;

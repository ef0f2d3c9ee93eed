//! Conclusions from results.

pub mod causes;
pub mod compare;
pub mod diff;
pub mod findings;
pub mod impact;
pub mod lint;
pub mod locator;
pub mod matching;
pub mod network;
pub mod reach;
pub mod refusals;
pub mod section;
pub mod sites;
pub mod tally;
pub mod waivers;

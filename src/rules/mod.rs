//! The proposed changes to the bot, one file each. `docs/rules.md` shows how to add one.

mod break_cover;
mod crawl_exit;
mod crouch_gap;
mod crouch_gap_centre;
mod definition;
mod drop_column;
mod headroom_duck;
mod ladder_rework;
mod set;
mod small_block_test;

pub use definition::{Definition, Provenance, Stage, Value};
pub use set::{Choices, NamedSets, RuleSet, Setting};

/// Every rule. The planner gives the first refusal, and a bot takes the first answer, in this order.
pub const CATALOGUE: &[&Definition] = &[
    &crouch_gap::RULE,
    &crouch_gap_centre::RULE,
    &drop_column::RULE,
    &small_block_test::RULE,
    &headroom_duck::RULE,
    &ladder_rework::RULE,
    &crawl_exit::RULE,
    &break_cover::RULE,
];

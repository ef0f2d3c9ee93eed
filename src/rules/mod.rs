//! Changes to the stock bot, one file each. `docs/rules.md` shows how to add one.

mod baseline;
mod break_cover;
mod class_sizes;
mod crawl_exit;
mod crouch_gap;
mod crouch_gap_centre;
mod definition;
mod drop_column;
mod drop_overrun;
mod fall_recovery;
mod goal_recheck;
mod headroom_duck;
mod held_climb;
mod juggernaut_replan;
mod jump_limits;
mod ladder_adopt;
mod ladder_cap;
mod ladder_descent;
mod ladder_foot;
mod ladder_rework;
mod path_breakables;
mod path_costs;
mod precise_steering;
mod recon_jumps;
mod set;
mod small_block_test;

pub use baseline::{BASELINES, Baseline};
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
    &jump_limits::RULE,
    &recon_jumps::RULE,
    &ladder_descent::RULE,
    &ladder_foot::RULE,
    &ladder_adopt::RULE,
    &ladder_cap::RULE,
    &precise_steering::RULE,
    &drop_overrun::RULE,
    &fall_recovery::RULE,
    &goal_recheck::RULE,
    &juggernaut_replan::RULE,
    &path_breakables::RULE,
    &path_costs::RULE,
    &class_sizes::RULE,
];

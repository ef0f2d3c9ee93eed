//! The gate: lint, diff, compare, premerge and nightly, as their users run them.

#[path = "../forge/mod.rs"]
mod forge;
#[path = "../support/mod.rs"]
mod support;

mod compare;
mod corpus;
mod diff;
mod edits;
mod lint;
mod nightly;
mod premerge;
mod scenes;
mod versions;
mod waivers;

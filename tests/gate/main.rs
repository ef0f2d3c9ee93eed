//! The gate: diff, compare, premerge and nightly, as their users run them.

#[path = "../forge/mod.rs"]
mod forge;
#[path = "../support/mod.rs"]
mod support;

mod compare;
mod corpus;
mod diff;
mod edits;
mod nightly;
mod policy;
mod premerge;
mod random_edits;
mod repo;
mod scenes;
mod selection;
mod town;
mod versions;
mod waivers;

//! The Markdown pages.

pub mod comparison;
pub mod diff;
pub mod list;
pub mod mends;
pub mod summary;
pub mod template;

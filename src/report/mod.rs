//! Terminal text, CSV, Markdown, HTML and JUnit. It renders and decides nothing.

pub mod comparison;
pub mod diff;
pub mod entry;
pub mod escape;
pub mod explanation;
pub mod faults;
pub mod html;
pub mod junit;
pub mod list;
pub mod mends;
pub mod rows;
pub mod rule_list;
pub mod stuck_log;
pub mod summary;
pub mod table;
pub mod thinks;
pub mod verdicts;
pub mod wording;

//! Terminal text, CSV, Markdown, HTML and JUnit. It renders and decides nothing.

pub mod escape;
pub mod faults;
pub mod rows;
pub mod rule_list;
pub mod story;
pub mod table;
pub mod thinks;
pub mod verdicts;

//! Terminal text, CSV, Markdown, HTML and JUnit. It renders, and decides nothing.

pub mod console_lines;
pub mod cost;
pub mod edits;
pub mod entry;
pub mod escape;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod measurement;
pub mod mends;
pub mod overview;
pub mod stuck_log;
pub mod table;
pub mod text;
pub mod wording;

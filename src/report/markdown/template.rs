//! Fills the templates that hold the prose of the long pages.

use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use crate::report::escape;
use crate::words;

/// Every value is escaped as Markdown, unless the template marks it `safe`.
pub fn render(template: &str, page: &impl Serialize) -> Result<String> {
    let mut environment = Environment::new();
    environment
        .set_syntax(SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_formatter(|out, _, value| {
        let text = value.to_string();
        Ok(out.write_str(&if value.is_safe() { text } else { escape::markdown(&text) })?)
    });
    environment.add_filter("counted", |number: usize, noun: &str| words::count(number, noun));
    Ok(environment.render_str(template, Serde(page))?)
}

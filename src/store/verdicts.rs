//! What a run's `links.csv` says of one link.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::formats::rows;
use crate::mesh::LinkId;

#[derive(Deserialize)]
pub struct StoredVerdict {
    map: String,
    link: String,
    pub class: String,
    pub rules: String,
    pub verdict: String,
    cause: String,
    blocker: String,
    have: String,
    need: String,
}

impl StoredVerdict {
    /// The cause with its measurements and blocker, if the run has one.
    pub fn cause(&self) -> Option<String> {
        let text = || cause_text(&self.cause, rows::uncell(&self.blocker), &self.have, &self.need);
        (!self.cause.is_empty()).then(text)
    }
}

/// Four cells of a row as "too-low, 57 against 59, at brush 3". All but the cause may be empty.
pub(super) fn cause_text(cause: &str, blocker: &str, have: &str, need: &str) -> String {
    let mut text = cause.to_owned();
    if !have.is_empty() && !need.is_empty() {
        text += &format!(", {have} against {need}");
    }
    if !blocker.is_empty() {
        text += &format!(", at {blocker}");
    }
    text
}

/// A row for each class and rule set that walked the link.
pub fn of_link(run: &Path, map: &str, link: LinkId) -> Result<Vec<StoredVerdict>> {
    let (path, link) = (run.join("links.csv"), link.to_string());
    let is_other = |row: &StoredVerdict| row.link != link || rows::uncell(&row.map) != map;
    let read = || {
        let rows = csv::Reader::from_path(&path)?.into_deserialize();
        rows.filter(|row| !row.as_ref().is_ok_and(is_other)).collect::<csv::Result<_>>()
    };
    read().with_context(|| path.display().to_string())
}

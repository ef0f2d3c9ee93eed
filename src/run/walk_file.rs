//! Walk files: TOML that says which maps, kinds, classes and rule sets to run.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::formats::{settings, version};
use crate::load::{self, names};
use crate::mesh::Kinds;
use crate::movement::Class;
use crate::rules::{NamedSets, RuleSet};
use crate::walk::MOST_TRIALS;
use crate::walk::journeys::MOST_ROUTES;

/// The newest version of the format that this release reads.
const FORMAT: u32 = 1;
pub const ENDING: &str = ".toml";

/// What a walk file says. An empty list is one that it leaves to the default.
#[derive(Clone, Debug, Default)]
pub struct WalkFile {
    /// Paths are ready to open: those relative to the file have its folder put in front.
    pub maps: Vec<PathBuf>,
    pub game: Vec<PathBuf>,
    /// Patterns for the names of the maps to walk.
    pub only: Vec<String>,
    pub kinds: Vec<Kinds>,
    pub classes: Vec<Class>,
    pub rules: Vec<String>,
    pub sets: NamedSets,
    pub trials: Option<u32>,
    pub routes: Option<u32>,
    pub seed: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Text {
    #[serde(rename = "format")]
    _format: Option<u32>,
    maps: Option<List>,
    game: Option<List>,
    only: Option<List>,
    kinds: Option<List>,
    classes: Option<List>,
    rules: Option<List>,
    #[serde(default)]
    sets: NamedSets,
    trials: Option<u32>,
    routes: Option<u32>,
    seed: Option<u64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text in quotes, or a list of them in square brackets")]
enum List {
    One(String),
    Several(Vec<String>),
}

impl WalkFile {
    /// Whether a path names a walk file and not a scene, a map or a folder.
    pub fn is_named_by(path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.ends_with(ENDING) && names::kind_of(path).is_none() && !path.is_dir()
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = load::read_text(path)?;
        Self::parse(&text, path.parent().unwrap_or(Path::new("")))
            .with_context(|| path.display().to_string())
    }

    /// `folder` is where the file lies.
    fn parse(source: &str, folder: &Path) -> Result<Self> {
        version::check_toml(source, FORMAT)?;
        let text: Text = settings::parse(source)?;
        let is_blank =
            source.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#'));
        ensure!(!is_blank, "the walk file is empty");
        let at = |key: &'static str| move || line_of(source, key);
        let paths = |list, key| -> Result<Vec<PathBuf>> {
            let items = items(list).with_context(at(key))?;
            Ok(items.iter().map(|path| folder.join(path.replace('\\', "/"))).collect())
        };
        RuleSet::check_named(&text.sets)?;
        let rules: Vec<String> = names(text.rules).with_context(at("rules"))?;
        for name in &rules {
            RuleSet::parse(name, &text.sets).with_context(at("rules"))?;
        }
        let trials_are_valid = text.trials.is_none_or(|trials| (1..=MOST_TRIALS).contains(&trials));
        ensure!(trials_are_valid, "{}: must be from 1 to {MOST_TRIALS}", line_of(source, "trials"));
        let routes_are_valid = text.routes.is_none_or(|routes| routes <= MOST_ROUTES);
        ensure!(routes_are_valid, "{}: must be from 0 to {MOST_ROUTES}", line_of(source, "routes"));
        Ok(Self {
            maps: paths(text.maps, "maps")?,
            game: paths(text.game, "game")?,
            only: items(text.only).with_context(at("only"))?,
            kinds: names(text.kinds).with_context(at("kinds"))?,
            classes: names(text.classes).with_context(at("classes"))?,
            rules,
            sets: text.sets,
            trials: text.trials,
            routes: text.routes,
            seed: text.seed,
        })
    }
}

fn items(list: Option<List>) -> Result<Vec<String>> {
    match list {
        None => Ok(Vec::new()),
        Some(List::One(item)) => Ok(vec![item]),
        Some(List::Several(items)) => {
            ensure!(!items.is_empty(), "the list is empty; leave the key out for the default");
            Ok(items)
        }
    }
}

/// A list of names, any item of which may itself be a comma list, as on the command line.
fn names<T: FromStr<Err: Into<anyhow::Error>>>(list: Option<List>) -> Result<Vec<T>> {
    let items = items(list)?;
    items
        .iter()
        .flat_map(|item| item.split(','))
        .map(|name| name.trim().parse().map_err(Into::into))
        .collect()
}

/// "line 4: kinds", for a message about a key's value.
fn line_of(source: &str, key: &str) -> String {
    let sets_key = |line: &str| {
        line.split('=').next().is_some_and(|name| name.trim().eq_ignore_ascii_case(key))
    };
    match source.lines().position(sets_key) {
        Some(index) => format!("line {}: {key}", index + 1),
        None => key.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(source: &str) -> String {
        format!("{:#}", WalkFile::parse(source, Path::new("walks")).unwrap_err())
    }

    #[test]
    fn paths_are_relative_to_the_file_with_either_slash() {
        let file =
            WalkFile::parse(r"maps = ['..\my maps', 'a/b.bsp']", Path::new("walks")).unwrap();
        assert_eq!(file.maps, [Path::new("walks/../my maps"), Path::new("walks/a/b.bsp")]);
    }

    #[test]
    fn a_list_may_be_one_text_with_commas_in_any_case() {
        let file = WalkFile::parse("Classes = 'Recon, SUPPORT'", Path::new("")).unwrap();
        assert_eq!(file.classes, [Class::Recon, Class::Support]);
    }

    #[test]
    fn mistakes_name_the_line_and_the_cause() {
        assert_eq!(
            error("\nkinds = ['ladders']"),
            "line 2: kinds: unknown kind \"ladders\"; did you mean \"ladder\"?"
        );
        assert!(error("rules = ['drop-colum']").contains("did you mean \"drop-column\""));
        assert!(error("trails = 3").contains("trials"));
        assert!(error("trials = 0").starts_with("line 1: trials: must be"));
        assert!(error("format = 2\nnew_key = 1").contains("newer"));
        assert!(error("# nothing").contains("empty"));
    }
}

//! `run.json`: what a run is of, and how it was made.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::formats::version;
use crate::load;
use crate::mesh::{Kinds, LinkId};
use crate::movement::Class;
use crate::rules::{Choices, RuleSet};
use crate::walk::Plan;

pub const FILE: &str = "run.json";
/// The version of the whole run folder's layout.
pub const FORMAT: u32 = 1;
pub const TOOL: &str = env!("CARGO_PKG_NAME");
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub tool: String,
    pub version: String,
    pub settings: Settings,
    /// The files that were read. A built-in map's path is empty.
    pub inputs: Vec<Input>,
    /// The maps that were walked, in the order of the CSV files.
    pub maps: Vec<WalkedMap>,
    /// The maps and inputs that could not be read. With any, the run is not the whole job.
    pub unread: Vec<Unread>,
    /// Files in the given folders that are half a map.
    pub skipped: Vec<String>,
    pub warnings: Vec<String>,
    /// The rows of `trials.csv`.
    pub trials: u64,
    /// The ticks that were really simulated for those trials.
    pub ticks: u64,
    pub seconds: f64,
    /// Every other file of the run, relative to its folder, with forward slashes.
    pub files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub name: String,
    kinds: Vec<Named<Kinds>>,
    classes: Vec<Named<Class>>,
    pub rule_sets: Vec<StoredRuleSet>,
    pub trials: u32,
    /// For each map, class and rule set.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub routes: u32,
    pub seed: u64,
    /// The patterns that chose the maps, if any.
    pub only: Vec<String>,
    links: Vec<Named<LinkId>>,
    /// The `--game` paths, made absolute.
    pub game: Vec<String>,
    /// False for `--no-report`: no causes, lint or reports.
    pub report: bool,
}

/// A value that is stored as its name.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Named<T>(T);

impl<T: Display> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

impl Settings {
    pub fn new(
        name: &str,
        plan: &Plan,
        only: Vec<String>,
        game: Vec<String>,
        report: bool,
    ) -> Self {
        let sets = plan.roster.indices().map(|index| plan.roster.set(index));
        Self {
            name: name.to_owned(),
            kinds: plan.kinds.iter().map(Named).collect(),
            classes: plan.classes.iter().copied().map(Named).collect(),
            rule_sets: sets
                .map(|set| StoredRuleSet { name: set.name.clone(), rules: set.choices() })
                .collect(),
            trials: plan.trials,
            routes: plan.routes,
            seed: plan.seed,
            only,
            links: plan.links.iter().copied().map(Named).collect(),
            game,
            report,
        }
    }

    pub fn kinds(&self) -> Kinds {
        self.kinds.iter().map(|named| named.0).collect()
    }

    pub fn classes(&self) -> Vec<Class> {
        self.classes.iter().map(|named| named.0).collect()
    }

    /// The links that alone were walked, if any.
    pub fn links(&self) -> Vec<LinkId> {
        self.links.iter().map(|named| named.0).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredRuleSet {
    pub name: String,
    /// Each of its rules with every parameter.
    pub rules: Choices,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub map: String,
    /// Absolute. A map's first input is its .bsp or scene.
    pub path: String,
    pub hash: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WalkedMap {
    pub name: String,
    pub links: usize,
    /// Its rows in `routes.csv`, under all rule sets together.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub routes: u32,
    /// Solid models that were not found, sorted.
    pub missing_models: Vec<String>,
    /// Where they were sought.
    pub searched: Vec<String>,
    /// By rule set, then by each of its rules that changes trials: how many trials it acted in.
    pub acted: BTreeMap<String, BTreeMap<String, u64>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unread {
    /// None when the input named no single map.
    pub map: Option<String>,
    pub error: String,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// What every version of the file starts with.
#[derive(Deserialize)]
struct Stamp {
    format: u32,
    tool: String,
}

impl Manifest {
    /// Reads the `run.json` of a run's folder.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if !path.is_file() {
            let cause =
                if folder.is_dir() { "it has no run.json" } else { "there is no such folder" };
            bail!("{}: not a run: {cause}", folder.display());
        }
        Self::parse(&load::read_text(&path)?).with_context(|| path.display().to_string())
    }

    /// Where a map lay when it was walked, unless it is built in.
    pub fn path_of(&self, map: &WalkedMap) -> Option<PathBuf> {
        let first = self.inputs.iter().find(|input| input.map == map.name)?;
        (!first.path.is_empty()).then(|| PathBuf::from(&first.path))
    }

    /// Where the run was told to seek models.
    pub fn game(&self) -> Vec<PathBuf> {
        self.settings.game.iter().map(PathBuf::from).collect()
    }

    /// The run's own rule set of this name, or else what the name means anywhere.
    pub fn rule_set(&self, name: &str) -> Result<RuleSet> {
        match self.settings.rule_sets.iter().find(|set| set.name == name) {
            Some(set) => RuleSet::from_choices(name, &set.rules),
            None => RuleSet::parse(name, &Default::default()),
        }
    }

    fn parse(text: &str) -> Result<Self> {
        let Stamp { format, tool } = serde_json::from_str(text).context("not a run of linkwalk")?;
        ensure!(tool == TOOL, "not a run of linkwalk");
        version::check(format, FORMAT)?;
        Ok(serde_json::from_str(text)?)
    }
}

//! Reads a run back, wherever it has been moved.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;

use super::draft::{Draft, stays_inside};
use super::manifest::{Manifest, StoredRuleSet, WalkedMap};
use super::mesh_record::{MeshRecord, StoredMap};
use super::verdicts;
use crate::compare::{LinkRecord, LinkRecords, Side};
use crate::formats::rows;
use crate::mesh::LinkId;
use crate::movement::Class;
use crate::walk::{Counts, MOST_TRIALS};
use crate::words;

const LINKS_FILE: &str = "links.csv";
const COPY_CHUNK_BYTES: u64 = 4 << 20;

#[derive(Clone)]
pub struct Run {
    pub folder: PathBuf,
    pub manifest: Manifest,
}

/// A run's results under some of its rule sets.
pub struct Results<'a> {
    run: &'a Run,
    /// By map, then by rule set.
    links: HashMap<&'a str, HashMap<&'a str, LinkRecords>>,
}

/// The results of one map, with its mesh.
pub struct MapResults<'a> {
    path: PathBuf,
    stored: StoredMap,
    links: &'a HashMap<&'a str, LinkRecords>,
}

impl Run {
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self { folder: folder.to_owned(), manifest: Manifest::read(folder)? })
    }

    /// The rule set of that name or, with none given, the only one.
    pub fn rule_set(&self, name: Option<&str>) -> Result<&StoredRuleSet> {
        let (sets, folder) = (&self.manifest.settings.rule_sets, self.folder.display());
        let names = || sets.iter().map(|set| set.name.as_str());
        let Some(name) = name else {
            let [only] = &sets[..] else {
                let names = names().collect::<Vec<_>>().join(", ");
                bail!(
                    "{folder}: name one of the run's rule sets, as in {folder}:NAME; it has {names}"
                );
            };
            return Ok(only);
        };
        let exact = sets.iter().find(|set| set.name == name);
        let found = exact.or_else(|| sets.iter().find(|set| set.name.eq_ignore_ascii_case(name)));
        found.ok_or_else(|| words::unknown("rule set", name, names()).context(folder.to_string()))
    }

    pub fn results<'a>(
        &'a self,
        sets: impl Iterator<Item = &'a StoredRuleSet>,
    ) -> Result<Results<'a>> {
        let blank: HashMap<_, _> = sets.map(|set| (&*set.name, LinkRecords::new())).collect();
        let links = self.manifest.maps.iter().map(|map| (&*map.name, blank.clone())).collect();
        let (mut results, path) = (Results { run: self, links }, self.folder.join(LINKS_FILE));
        results.read_links(&path).with_context(|| path.display().to_string())?;
        Ok(results)
    }

    /// Puts a copy of the run at `destination`, whole or not at all.
    pub fn copy_to(&self, destination: &Path) -> Result<()> {
        let mut draft = Draft::begin(destination)?;
        for name in &self.manifest.files {
            let path = self.path_of(name)?;
            let about = || path.display().to_string();
            let mut file = File::open(&path).with_context(about)?;
            loop {
                let mut chunk = Vec::new();
                file.by_ref().take(COPY_CHUNK_BYTES).read_to_end(&mut chunk).with_context(about)?;
                draft.append(name, &chunk)?;
                if (chunk.len() as u64) < COPY_CHUNK_BYTES {
                    break;
                }
            }
        }
        draft.commit(&mut self.manifest.clone())
    }

    fn path_of(&self, name: &str) -> Result<PathBuf> {
        ensure!(
            stays_inside(name),
            "{}: {name} is not a name inside the run",
            self.folder.display()
        );
        Ok(self.folder.join(name))
    }
}

impl Results<'_> {
    fn read_links(&mut self, path: &Path) -> Result<()> {
        let mut reader = csv::Reader::from_path(path)?;
        let columns = Columns::of(reader.headers()?)?;
        let mut row = StringRecord::new();
        while reader.read_record(&mut row)? {
            let map = self.links.get_mut(rows::uncell(&row[columns.map]));
            if let Some(links) = map.and_then(|map| map.get_mut(rows::uncell(&row[columns.rules])))
            {
                let line = || format!("line {}", row.position().map_or(0, csv::Position::line));
                let (key, record) = columns.read(&row).with_context(line)?;
                links.insert(key, record);
            }
        }
        for WalkedMap { name, links, .. } in &self.run.manifest.maps {
            let expected = links.saturating_mul(self.run.manifest.settings.classes.len());
            for held in self.links[&**name].values().map(LinkRecords::len) {
                ensure!(
                    held == expected,
                    "it has {held} rows for {name}, but the run made {expected}"
                );
            }
        }
        Ok(())
    }

    /// `map` is one of the run's own.
    pub fn map(&self, map: &WalkedMap) -> Result<MapResults<'_>> {
        let path = self.run.path_of(&MeshRecord::file_name(&map.name))?;
        Ok(MapResults { stored: MeshRecord::read(&path)?, path, links: &self.links[&*map.name] })
    }
}

impl MapResults<'_> {
    /// `rules` is one of the sets that were read.
    pub fn side(&self, rules: &StoredRuleSet) -> Result<Side<'_>> {
        let side = self.stored.side(&rules.name, self.links[&*rules.name].clone());
        side.with_context(|| self.path.display().to_string())
    }
}

/// Where in a row of `links.csv` each value is.
struct Columns {
    map: usize,
    rules: usize,
    key: [usize; 2],
    verdict: usize,
    counts: [usize; 3],
    why: [usize; 5],
    confidence: usize,
}

impl Columns {
    fn of(header: &StringRecord) -> Result<Self> {
        let at = |name: &str| {
            let place = header.iter().position(|column| column == name);
            place.with_context(|| format!("there is no column {name:?}"))
        };
        Ok(Self {
            map: at("map")?,
            rules: at("rules")?,
            key: [at("link")?, at("class")?],
            verdict: at("verdict")?,
            counts: [at("trials")?, at("clean")?, at("arrived")?],
            why: [at("refusal")?, at("cause")?, at("blocker")?, at("have")?, at("need")?],
            confidence: at("confidence")?,
        })
    }

    fn read(&self, row: &StringRecord) -> Result<((LinkId, Class), LinkRecord)> {
        let [trials, clean, arrived] = self.counts.map(|column| {
            row[column].parse::<u32>().with_context(|| format!("{:?} is not a count", &row[column]))
        });
        let counts = Counts { trials: trials?, clean: clean?, arrived: arrived? };
        ensure!(
            counts.clean.max(counts.arrived) <= counts.trials && counts.trials <= MOST_TRIALS,
            "its counts of trials do not add up"
        );
        let record = LinkRecord {
            verdict: row[self.verdict].parse()?,
            counts,
            confidence: row[self.confidence].parse()?,
            why: self.why(row).map(String::into_boxed_str),
        };
        Ok(((row[self.key[0]].parse()?, row[self.key[1]].parse()?), record))
    }

    fn why(&self, row: &StringRecord) -> Option<String> {
        let [refusal, cause, blocker, have, need] = self.why.map(|at| rows::uncell(&row[at]));
        if !refusal.is_empty() {
            return Some(refusal.to_owned());
        }
        (!matches!(cause, "" | "unknown")).then(|| verdicts::cause_text(cause, blocker, have, need))
    }
}

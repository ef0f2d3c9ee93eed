//! Reads a run back, wherever it has been moved.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::draft::{Draft, stays_inside};
use super::links::{self, LinkRow};
use super::manifest::{Manifest, StoredRuleSet, WalkedMap};
use super::mesh_record::{MeshRecord, StoredMap};
use crate::audit::causes::Cause;
use crate::compare::{LinkRecord, LinkRecords, Side};
use crate::words;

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
        let mut results = Results { run: self, links };
        results.read_links()?;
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
    fn read_links(&mut self) -> Result<()> {
        let Run { folder, manifest } = self.run;
        links::read(folder, |row| {
            if let Some(links) = self.links.get_mut(row.map).and_then(|map| map.get_mut(row.rules))
            {
                links.insert((row.link, row.class), record(&row));
            }
            Ok(())
        })?;
        let (path, classes) = (folder.join(links::FILE), manifest.settings.classes().len());
        for WalkedMap { name, links, .. } in &manifest.maps {
            let expected = links.saturating_mul(classes);
            for held in self.links[&**name].values().map(LinkRecords::len) {
                ensure!(
                    held == expected,
                    "{}: it has {held} rows for {name}, but the run made {expected}",
                    path.display()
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

fn record(row: &LinkRow) -> LinkRecord {
    let refusal = (!row.refusal.is_empty()).then(|| row.refusal.into());
    let cause = row.why.as_ref().filter(|why| why.cause != Cause::Unknown.name());
    let why = refusal.or_else(|| cause.map(|why| why.to_string().into()));
    LinkRecord { verdict: row.verdict, counts: row.counts, confidence: row.doubts, why }
}

//! Reads a run back, wherever it has been moved.

mod results;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::draft::{Draft, stays_inside};
use super::manifest::{Manifest, StoredRuleSet};
use super::mesh_record::MeshRecord;
use crate::formats::rows;
use crate::words;

pub use results::Results;

const COPY_CHUNK_BYTES: u64 = 4 << 20;

#[derive(Clone)]
pub struct Run {
    pub folder: PathBuf,
    pub manifest: Manifest,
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

    /// Puts a copy of the run at `destination`, whole or not at all. `more` names maps of another
    /// run, with the same settings, whose results the copy gains. Its reports are left as they are.
    pub fn copy_to(&self, destination: &Path, more: Option<(&Run, &[&str])>) -> Result<()> {
        let (mut draft, mut manifest) = (Draft::begin(destination)?, self.manifest.clone());
        self.manifest.files.iter().try_for_each(|name| self.copy_file(name, &mut draft))?;
        if let Some((other, maps)) = more {
            for name in other.manifest.files.iter().filter(|name| name.ends_with(".csv")) {
                let rows =
                    rows_of(&other.path_of(name)?, maps, !self.manifest.files.contains(name))?;
                draft.append(name, &rows)?;
            }
            for map in other.manifest.maps.iter().filter(|map| maps.contains(&&*map.name)) {
                other.copy_file(&MeshRecord::file_name(&map.name), &mut draft)?;
                let inputs = other.manifest.inputs.iter().filter(|input| input.map == map.name);
                manifest.inputs.extend(inputs.cloned());
                manifest.maps.push(map.clone());
            }
        }
        draft.commit(&mut manifest)
    }

    fn copy_file(&self, name: &str, draft: &mut Draft) -> Result<()> {
        let path = self.path_of(name)?;
        let about = || path.display().to_string();
        let mut file = File::open(&path).with_context(about)?;
        loop {
            let mut chunk = Vec::new();
            file.by_ref().take(COPY_CHUNK_BYTES).read_to_end(&mut chunk).with_context(about)?;
            draft.append(name, &chunk)?;
            if (chunk.len() as u64) < COPY_CHUNK_BYTES {
                return Ok(());
            }
        }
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

/// The rows of some maps in one of a run's CSV files, each of which starts with the column `map`.
fn rows_of(path: &Path, maps: &[&str], with_header: bool) -> Result<Vec<u8>> {
    let copy = || {
        let (mut reader, mut writer) =
            (csv::Reader::from_path(path)?, csv::Writer::from_writer(Vec::new()));
        if with_header {
            writer.write_record(reader.headers()?)?;
        }
        let mut row = csv::StringRecord::new();
        while reader.read_record(&mut row)? {
            if row.get(0).is_some_and(|map| maps.contains(&rows::uncell(map))) {
                writer.write_record(&row)?;
            }
        }
        anyhow::Ok(writer.into_inner()?)
    };
    copy().with_context(|| path.display().to_string())
}

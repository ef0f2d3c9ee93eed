//! Where mended meshes and their backups go, and how they are put there.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::map::Output;
use super::{Completed, Request, TABLE};
use crate::formats::rows::uncell;
use crate::load::{MapSource, names};
use crate::report::markdown::mends::{MendedMap, Verdict};
use crate::store::interrupt::Uninterrupted;

impl Request<'_> {
    /// The names that a map's mesh can have in the output folder.
    fn destinations(&self, map: &str) -> [PathBuf; 2] {
        [false, true].map(|is_scene| self.out.join(file_name(map, is_scene)))
    }

    fn is_input(&self, path: &Path) -> bool {
        let mut inputs = self.job.found.maps.iter().flat_map(MapSource::paths);
        path.canonicalize()
            .is_ok_and(|path| inputs.any(|i| i.canonicalize().is_ok_and(|i| i == path)))
    }

    pub(super) fn check_output_folder(&self) -> Result<()> {
        let out = self.out.display();
        ensure!(self.out.is_dir() || !self.out.exists(), "{out}: it is not a folder");
        for path in self.job.found.maps.iter().flat_map(|map| self.destinations(map.name())) {
            ensure!(
                self.is_in_place || !self.is_input(&path),
                "{}: it is an input; choose another --out, or say --in-place",
                path.display()
            );
        }
        Ok(())
    }

    /// Adds a map's files to those that are to be written. A backup goes before what replaces it.
    pub(super) fn add(
        &self,
        output: Output,
        done: &mut Completed,
        files: &mut Vec<(PathBuf, Vec<u8>)>,
    ) -> Result<()> {
        let Output { map, bytes, source, mut warnings, lacks_models } = output;
        if let (Some(bytes), Verdict::Written { file, .. }) = (bytes, &map.verdict) {
            match source.filter(|_| self.is_in_place) {
                Some(source) => {
                    let about = || source.display().to_string();
                    let (backup, original) =
                        (free_backup(&source), fs::read(&source).with_context(about)?);
                    let replacement =
                        if names::is_packed(&source) { bzipped(&bytes)? } else { bytes.clone() };
                    files.push((backup.clone(), original));
                    files.push((source.canonicalize().with_context(about)?, replacement));
                    done.backups.push((source, backup));
                }
                None if self.is_in_place => warnings.push(format!(
                    "its mesh is no file of its own, so it is only in {}",
                    self.out.display()
                )),
                None => {}
            }
            let copy = self.out.join(file);
            files.extend((!self.is_input(&copy)).then_some((copy, bytes)));
        }
        if lacks_models && self.job.options.strict {
            done.errors.push(format!("--strict: solid models are missing on {}", map.name));
        }
        done.warnings.extend(warnings.iter().map(|warning| format!("{}: {warning}", map.name)));
        done.maps.push(map);
        Ok(())
    }

    /// What an earlier `mend` wrote here for maps that now have no edit. It would pass for theirs.
    pub(super) fn stale_meshes(&self, maps: &[MendedMap]) -> Vec<PathBuf> {
        let rows = csv::Reader::from_path(self.out.join(TABLE)).into_iter();
        let earlier: Vec<_> = rows.flat_map(csv::Reader::into_records).flatten().collect();
        let was_mended =
            |name: &str| earlier.iter().any(|row| row.get(0).map(uncell) == Some(name));
        let unmended =
            maps.iter().filter(|map| map.edits().next().is_none() && was_mended(&map.name));
        let paths = unmended.flat_map(|map| self.destinations(&map.name));
        paths.filter(|path| path.is_file() && !self.is_input(path)).collect()
    }
}

pub fn file_name(map: &str, is_scene: bool) -> String {
    format!("{map}.{}", if is_scene { "scene.toml" } else { "nav" })
}

/// `NAME.nav.bak`, or `.bak2` and so on, so that no earlier backup is lost.
fn free_backup(file: &Path) -> PathBuf {
    let endings =
        ["bak".to_owned()].into_iter().chain((2..).map(|number: u32| format!("bak{number}")));
    let mut paths = endings.map(|ending| file.with_added_extension(ending));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

fn bzipped(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Writes every file beside its place before it renames any, so a full disk changes nothing.
pub fn place(files: &[(PathBuf, Vec<u8>)], stale: &[PathBuf]) -> Result<()> {
    let _held = Uninterrupted::begin();
    let stage = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let folder = std::path::absolute(path)?.parent().context("it has no folder")?.to_owned();
        ensure!(!path.is_dir(), "it is a folder");
        fs::create_dir_all(&folder)?;
        let create = |name: &Path| fs::File::create_new(name);
        let mut staged = tempfile::Builder::new().prefix(".mend-").make_in(folder, create)?;
        staged.write_all(bytes)?;
        staged.as_file().sync_all()?;
        if let Ok(old) = fs::metadata(path) {
            staged.as_file().set_permissions(old.permissions())?;
        }
        Ok(staged.into_temp_path())
    };
    let about = |path: &Path| format!("cannot write {}", path.display());
    let staged = files.iter().map(|file| stage(file).with_context(|| about(&file.0)));
    for (staged, (path, _)) in staged.collect::<Result<Vec<_>>>()?.into_iter().zip(files) {
        staged.persist(path).with_context(|| about(path))?;
    }
    stale.iter().try_for_each(|path| fs::remove_file(path).with_context(|| about(path)))
}

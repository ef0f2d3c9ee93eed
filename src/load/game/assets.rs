//! The files that one map can reach: its pakfile, what the user named, then its own install.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};

use super::{Model, SearchPath, lock};
use crate::formats::bsp::Pak;
use crate::formats::keyvalues::{self, Block};
use crate::formats::{MIB, text};

const LARGEST_FILE: u64 = 64 * MIB;
/// The cache is emptied when its models hold more than this, in bytes.
const CACHE_BYTES: usize = 64 << 20;
/// The game's table of the types on which a model's `prop_data` can be based.
const PROP_TYPES: &str = "scripts/propdata.txt";
const LONGEST_CHAIN_OF_TYPES: usize = 8;

/// Models from outside pakfiles, kept from one map to the next.
#[derive(Default)]
pub(super) struct ModelCache(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    /// By name. Each comes with the install that it was sought in.
    models: HashMap<String, (Arc<SearchPath>, Arc<Model>)>,
    bytes: usize,
}

impl ModelCache {
    fn get(&self, install: &Arc<SearchPath>, name: &str) -> Option<Arc<Model>> {
        let cached = lock(&self.0);
        let (source, model) = cached.models.get(name)?;
        Arc::ptr_eq(source, install).then(|| Arc::clone(model))
    }

    fn put(&self, install: &Arc<SearchPath>, name: &str, model: &Arc<Model>) {
        let mut cached = lock(&self.0);
        if cached.bytes > CACHE_BYTES {
            *cached = Cached::default();
        }
        cached.bytes += model.bytes();
        cached.models.insert(name.to_owned(), (Arc::clone(install), Arc::clone(model)));
    }
}

pub struct Assets<'g> {
    pak: Option<Pak<File>>,
    given: &'g SearchPath,
    install: Arc<SearchPath>,
    cache: &'g ModelCache,
    /// Every model that was asked for, found or not.
    models: BTreeMap<String, Option<Arc<Model>>>,
    /// Read when it is first needed.
    prop_types: Option<Block>,
    /// The .vmt files that bear on climbing.
    pub(super) materials: BTreeSet<String>,
    warnings: BTreeSet<String>,
}

impl<'g> Assets<'g> {
    pub(super) fn new(
        pak: Option<Pak<File>>,
        given: &'g SearchPath,
        install: Arc<SearchPath>,
        cache: &'g ModelCache,
    ) -> Self {
        let warnings = given.warnings.iter().chain(&install.warnings).cloned().collect();
        let (models, materials) = Default::default();
        Self { pak, given, install, cache, models, prop_types: None, materials, warnings }
    }

    /// Nothing if the model is not found, or cannot be used, which also leaves a warning.
    pub fn model(&mut self, name: &str) -> Option<Arc<Model>> {
        if let Some(known) = self.models.get(name) {
            return known.clone();
        }
        let model = self.read_model(name).unwrap_or_else(|error| {
            self.warnings.insert(format!("the model {name} is taken as missing: {error:#}"));
            None
        });
        self.models.insert(name.to_owned(), model.clone());
        model
    }

    fn read_model(&mut self, name: &str) -> Result<Option<Arc<Model>>> {
        let [mdl_name, phy_name] = files_of(name)?;
        let is_shared = !self.is_packed(&mdl_name) && !self.is_packed(&phy_name);
        if is_shared && let Some(model) = self.cache.get(&self.install, name) {
            return Ok(Some(model));
        }
        let Some(mdl) = self.read(&mdl_name)? else { return Ok(None) };
        let model = Arc::new(Model::parse(&mdl, self.read(&phy_name)?.as_deref())?);
        if is_shared {
            self.cache.put(&self.install, name, &model);
        }
        Ok(Some(model))
    }

    /// A number in a model's `prop_data`, or else in the types that it is based on.
    pub fn prop_number(&mut self, model: &Model, key: &str) -> Option<f32> {
        self.in_prop_data(model, |data| data.number(key))
    }

    /// What `pick` finds in a model's `prop_data`, or else in the types that it is based on.
    pub fn in_prop_data<T>(
        &mut self,
        model: &Model,
        pick: impl Fn(&Block) -> Option<T>,
    ) -> Option<T> {
        let data = model.prop_data()?;
        pick(data).or_else(|| self.in_type(data.text("base")?, pick))
    }

    /// What `pick` finds in a type of prop, or else in those that it is based on.
    pub fn in_type<T>(&mut self, name: &str, pick: impl Fn(&Block) -> Option<T>) -> Option<T> {
        let types = self.prop_types();
        let find = |name: &str| types.find(&name.to_lowercase());
        let chain = std::iter::successors(find(name), |data| find(data.text("base")?));
        chain.take(LONGEST_CHAIN_OF_TYPES).find_map(pick)
    }

    fn prop_types(&mut self) -> &Block {
        let types = self.prop_types.take().unwrap_or_else(|| {
            let parse = |bytes: Option<Vec<u8>>| {
                keyvalues::parse(&text::decode(&bytes.unwrap_or_default()))
            };
            self.read(PROP_TYPES).and_then(parse).unwrap_or_else(|error| {
                self.warnings.insert(format!("{PROP_TYPES} is not used: {error:#}"));
                Block::default()
            })
        });
        self.prop_types.insert(types)
    }

    fn is_packed(&self, name: &str) -> bool {
        self.pak.as_ref().is_some_and(|pak| pak.holds(name))
    }

    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        if let Some(pak) = self.pak.as_mut().filter(|pak| pak.holds(name)) {
            return pak.read(name, LARGEST_FILE).with_context(|| format!("the packed {name}"));
        }
        for mount in self.given.mounts.iter().chain(&self.install.mounts) {
            if let Some(bytes) = mount.read(name, LARGEST_FILE)? {
                return Ok(Some(bytes));
            }
            if let Some(fault) = mount.fault() {
                self.warnings.insert(format!("an archive is not searched, because of {fault}"));
            }
        }
        Ok(None)
    }

    /// A file that a map names, if its path is a plain one and it can be read.
    pub(super) fn read_plain(&mut self, name: &str) -> Option<Vec<u8>> {
        plain_path(name).ok().filter(|plain| plain == name)?;
        self.read(name).ok()?
    }

    /// Where files are sought, in order, in words.
    pub fn searched(&self) -> Vec<String> {
        let mut searched = vec!["the map's pakfile".to_owned()];
        for mount in self.given.mounts.iter().chain(&self.install.mounts).map(ToString::to_string) {
            if !searched.contains(&mount) {
                searched.push(mount);
            }
        }
        searched
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().cloned()
    }

    /// Hands over, with its name, each file from outside the pakfile that has been of use so far.
    pub fn each_used_file(
        &mut self,
        mut visit: impl FnMut(&str, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut names = Vec::from_iter(self.prop_types.is_some().then(|| PROP_TYPES.to_owned()));
        for (name, _) in self.models.iter().filter(|(_, model)| model.is_some()) {
            names.extend(files_of(name)?);
        }
        names.extend(self.materials.iter().cloned());
        names.retain(|name| !self.is_packed(name));
        for name in names {
            if let Some(bytes) = self.read(&name)? {
                visit(&name, &bytes)?;
            }
        }
        Ok(())
    }
}

/// The names of a model's .mdl and .phy.
fn files_of(model: &str) -> Result<[String; 2]> {
    let path = plain_path(model)?;
    let stem = path.strip_suffix(".mdl").context("its name does not end in .mdl")?;
    Ok([format!("{stem}.mdl"), format!("{stem}.phy")])
}

/// A game file's name in a form that is safe to join to a folder on any system.
fn plain_path(name: &str) -> Result<String> {
    let mut parts = Vec::new();
    for part in name.split('/') {
        if part == ".." {
            parts.pop().context("its path climbs out of the game's folder")?;
        } else {
            // Windows drops dots and spaces from the end of a name, and a colon names a drive.
            ensure!(
                !part.contains(':') && !part.ends_with(['.', ' ']),
                "its path is not a plain one"
            );
            parts.push(part);
        }
    }
    Ok(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::files_of;

    #[test]
    fn no_model_name_leads_out_of_a_folder() {
        assert_eq!(files_of("models/a/../b.mdl").unwrap(), ["models/b.mdl", "models/b.phy"]);
        for name in ["../b.mdl", "models/../../b.mdl", "c:/b.mdl", "models/.. /b.mdl", "models/b"] {
            assert!(files_of(name).is_err(), "{name}");
        }
    }
}

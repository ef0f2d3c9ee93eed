//! Pairs the rule sets and the maps of two runs, and says what could not be paired.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::compare::{BASE, HEAD};
use crate::load::{self, names};
use crate::store::manifest::{self, Manifest, StoredRuleSet, WalkedMap};
use crate::store::run::Run;

/// The base and the head, and which of their rule sets to compare.
pub struct Sides {
    /// None for a side that has no map at all.
    pub runs: [Option<Run>; 2],
    pub pairs: Vec<[RunSide; 2]>,
    /// The head's rule sets that have nothing to be compared with.
    pub unpaired: Vec<String>,
}

/// One side of one comparison.
pub struct RunSide {
    pub title: String,
    pub rules: Option<StoredRuleSet>,
}

impl Sides {
    /// Each side is `RUN` or `RUN:RULESET`.
    pub fn named(base: &Path, head: &Path) -> Result<Self> {
        let ((base_folder, base_set), (head_folder, head_set)) = (split(base), split(head));
        let (base_run, head_run) = (Run::open(&base_folder)?, Run::open(&head_folder)?);
        let is_one_run = base_run.folder == head_run.folder;
        let side = |given: &Path, run: &Run, set| -> Result<RunSide> {
            let set = run.rule_set(set)?;
            let title = if is_one_run { set.name.clone() } else { given.display().to_string() };
            Ok(RunSide { title, rules: Some(set.clone()) })
        };
        let pair = [side(base, &base_run, base_set)?, side(head, &head_run, head_set)?];
        Ok(Self { runs: [Some(base_run), Some(head_run)], pairs: vec![pair], unpaired: Vec::new() })
    }

    /// Pairs the rule sets that two runs share. If they share none, the bot itself is what changed,
    /// and each of the head's is set against the base's first.
    pub fn of_runs(titles: [&str; 2], runs: [Option<Run>; 2]) -> Self {
        let [base, head] = runs
            .each_ref()
            .map(|run| run.as_ref().map_or(&[][..], |run| &run.manifest.settings.rule_sets));
        let namesake = |set: &StoredRuleSet| base.iter().find(|other| other.name == set.name);
        let shared = head.iter().filter_map(|set| Some([Some(namesake(set)?), Some(set)]));
        let mut sets: Vec<[Option<&StoredRuleSet>; 2]> = shared.collect();
        if head.is_empty() {
            sets.push([base.first(), None]);
        } else if sets.is_empty() {
            sets.extend(head.iter().map(|set| [base.first(), Some(set)]));
        }
        let is_paired = |set: &&StoredRuleSet| sets.iter().any(|pair| pair[HEAD] == Some(set));
        let unpaired = head.iter().filter(|set| !is_paired(set)).map(|set| set.name.clone());
        let unpaired = unpaired.collect();
        let is_all_stock = base.iter().chain(head).all(|set| set.rules.is_empty());
        let side = |title: &str, set: Option<&StoredRuleSet>| RunSide {
            title: match set.filter(|_| !is_all_stock) {
                Some(set) => format!("{title} ({})", set.name),
                None => title.to_owned(),
            },
            rules: set.cloned(),
        };
        let pairs =
            sets.iter().map(|sets| [BASE, HEAD].map(|i| side(titles[i], sets[i]))).collect();
        Self { runs, pairs, unpaired }
    }
}

/// A side's folder and rule set. The colon of a Windows drive is not the one that parts them.
fn split(side: &Path) -> (PathBuf, Option<&str>) {
    let whole = load::local_path(side);
    if whole.is_file() && whole.ends_with(manifest::FILE) {
        return (whole.with_file_name("."), None);
    }
    let parts = side.to_str().and_then(|text| text.rsplit_once(':'));
    match parts.filter(|(_, set)| !whole.is_dir() && !set.contains(['/', '\\'])) {
        Some((folder, set)) => (load::local_path(Path::new(folder)), Some(set)),
        None => (whole, None),
    }
}

/// One map as one side walked it.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub map: &'a WalkedMap,
    /// Of its files, the .bsp or scene first.
    pub hashes: Vec<&'a str>,
}

impl<'a> Entry<'a> {
    fn all(manifest: &'a Manifest) -> Vec<Self> {
        let mut hashes: HashMap<&str, Vec<&str>> = HashMap::new();
        manifest
            .inputs
            .iter()
            .for_each(|input| hashes.entry(&input.map).or_default().push(&input.hash));
        let entry = |map: &'a WalkedMap| Self {
            map,
            hashes: hashes.remove(&*map.name).unwrap_or_default(),
        };
        manifest.maps.iter().map(entry).collect()
    }

    /// Whether the two have one .bsp or scene.
    pub fn is_same_file(&self, other: &Self) -> bool {
        !self.hashes.is_empty() && self.hashes.first() == other.hashes.first()
    }

    fn key(&self) -> String {
        names::key(&self.map.name)
    }
}

/// Which map of the head each map of the base has become.
pub(super) struct MapPairs<'a> {
    pub pairs: Vec<[Entry<'a>; 2]>,
    pub added: Vec<Entry<'a>>,
    /// Each name is followed by the new one, if the map was renamed.
    pub removed: Vec<String>,
}

impl<'a> MapPairs<'a> {
    /// Pairs maps by name, and then a removed map with an added one of the same .bsp.
    /// A map that either side could not read is left out.
    pub fn new(sides: [Option<&'a Manifest>; 2]) -> Self {
        let unread = sides.iter().flatten().flat_map(|manifest| &manifest.unread);
        let unread: BTreeSet<String> =
            unread.filter_map(|unread| unread.map.as_deref().map(names::key)).collect();
        let [mut base, mut added] = sides.map(|side| side.map_or(Vec::new(), Entry::all));
        base.retain(|entry| !unread.contains(&entry.key()));
        added.retain(|entry| !unread.contains(&entry.key()));
        let mut pairs = Vec::new();
        let mut pair_with = |old: &Entry<'a>, is_it: &dyn Fn(&Entry<'a>) -> bool| {
            let new = added.remove(added.iter().position(is_it)?);
            pairs.push([old.clone(), new.clone()]);
            Some(new)
        };
        base.retain(|old| pair_with(old, &|new| new.key() == old.key()).is_none());
        let name = |old: &Entry<'a>| match pair_with(old, &|new| new.is_same_file(old)) {
            Some(new) => format!("{}, which is now named {}", old.map.name, new.map.name),
            None => old.map.name.clone(),
        };
        let removed = base.iter().map(name).collect();
        Self { pairs, added, removed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_letter_is_no_rule_set() {
        let parts = |side| split(Path::new(side));
        assert_eq!(parts(r"Q:\runs\a"), (r"Q:\runs\a".into(), None));
        assert_eq!(parts("Q:/runs/a"), ("Q:/runs/a".into(), None));
        assert_eq!(parts(r"Q:\runs\a:crouch-gap"), (r"Q:\runs\a".into(), Some("crouch-gap")));
    }
}

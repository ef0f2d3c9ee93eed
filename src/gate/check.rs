//! Compares two runs, map by map, and applies the waivers.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::pairing::{Entry, MapPairs, RunSide, Sides};
use super::{alike, waiver_file};
use crate::compare::waivers::{Waiver, Waivers};
use crate::compare::{self, AddedMap, BASE, Chance, Comparison, Figures, HEAD, RuleActs, Terms};
use crate::movement::Class;
use crate::store::manifest::{Manifest, StoredRuleSet};
use crate::store::run::{Results, Run};

/// What a check accepts that would otherwise fail it, and what it knows besides the two runs.
#[derive(Default)]
pub struct Policy {
    pub waivers: Vec<Waiver>,
    pub allows_removed_maps: bool,
    /// The head may have models that the base lacked, because adding them is the edit under test.
    pub allows_found_models: bool,
    /// This and the next two are handed on to each [`Comparison`].
    pub brief_trials: Option<u32>,
    pub gaps: Vec<String>,
    pub warnings: Vec<String>,
}

impl Policy {
    pub fn with_waivers(file: Option<&Path>) -> Result<Self> {
        Ok(Self { waivers: file.map_or(Ok(Vec::new()), waiver_file::read)?, ..Self::default() })
    }

    /// Takes the errors of the head's walk as gaps, but for those that the run itself records.
    pub fn note_errors(&mut self, head: &Run, errors: &[String]) {
        let is_recorded = |error: &String| head.manifest.unread.iter().any(|u| u.error == *error);
        self.gaps.extend(errors.iter().filter(|error| !is_recorded(error)).cloned());
    }

    /// A comparison for each pair of rule sets. Each file of the runs is read once for them all.
    pub fn check(&self, sides: &Sides) -> Result<Vec<Comparison>> {
        let read = |side: usize| {
            let sets = sides.pairs.iter().filter_map(|pair| pair[side].rules.as_ref());
            sides.runs[side].as_ref().map(|run| Results::read(run, sets)).transpose()
        };
        let (base, head) = (read(BASE)?, read(HEAD)?);
        let manifests = sides.runs.each_ref().map(|run| run.as_ref().map(|run| &run.manifest));
        let mut maps = MapPairs::new(manifests);
        let common = self.what_all_share(manifests, &mut maps)?;
        let classes: Vec<Class> = common.figures.iter().map(|&(class, _)| class).collect();
        let begin = |pair @ [base, head]: &[RunSide; 2]| Comparison {
            is_same_bot: both_sets(pair).is_none_or(|[old, new]| old.rules == new.rules),
            titles: [base.title.clone(), head.title.clone()],
            rules: head.rules.as_ref().map_or(String::new(), |set| set.name.clone()),
            ..common.clone()
        };
        let comparisons = sides.pairs.iter().map(begin).collect();
        let mut check = Check { sides, classes, comparisons, waivers: Waivers::new(&self.waivers) };
        if let Some((base, head)) = base.as_ref().zip(head.as_ref()) {
            check.compare_maps([base, head], &maps.pairs)?;
        }
        if let Some(head) = &head {
            maps.added.iter().try_for_each(|map| check.list_added(head, map))?;
        }
        Ok(check.finish(&maps.pairs))
    }

    /// The part of a comparison that holds under every rule set. Maps that cannot be compared are
    /// taken out of `maps`.
    fn what_all_share(
        &self,
        manifests: [Option<&Manifest>; 2],
        maps: &mut MapPairs,
    ) -> Result<Comparison> {
        let mut common = Comparison {
            brief_trials: self.brief_trials,
            gaps: self.gaps.clone(),
            warnings: self.warnings.clone(),
            removed: maps.removed.clone(),
            ..Comparison::default()
        };
        if let [Some(base), Some(head)] = manifests {
            alike::require(&base.settings, &head.settings)?;
            common.warnings.extend(alike::differences(base, head));
            common.trials = [base.settings.trials, head.settings.trials];
            common.routes = [base.settings.routes, head.settings.routes];
            common.seed = head.settings.seed;
            common.kinds = Some(head.settings.kinds());
        }
        let classes = manifests[HEAD].iter().flat_map(|manifest| manifest.settings.classes());
        common.figures = classes.map(|class| (class, Figures::default())).collect();
        for (side, manifest) in ["base", "head"].into_iter().zip(manifests) {
            let unread = manifest.iter().flat_map(|manifest| &manifest.unread);
            common
                .gaps
                .extend(unread.map(|map| format!("the {side} could not read {}", map.error)));
        }
        for name in maps.removed.iter().filter(|_| !self.allows_removed_maps) {
            common
                .gaps
                .push(format!("the head lacks the map {name}; --allow-removed accepts that"));
        }
        maps.pairs.retain(|pair| {
            let gap = alike::model_gap(pair, self.allows_found_models);
            common.gaps.extend(gap.clone());
            gap.is_none()
        });
        Ok(common)
    }
}

/// A check in progress.
struct Check<'a> {
    sides: &'a Sides,
    classes: Vec<Class>,
    /// One for each pair of `sides`.
    comparisons: Vec<Comparison>,
    waivers: Waivers<'a>,
}

impl Check<'_> {
    fn compare_maps(&mut self, [base, head]: [&Results; 2], maps: &[[Entry; 2]]) -> Result<()> {
        let links: usize = maps.iter().map(|[_, new]| new.map.links).sum();
        let chance = Chance::among(links * self.classes.len(), maps.len() * self.classes.len());
        let versions =
            self.sides.runs.each_ref().map(|run| run.as_ref().map(|run| &run.manifest.version));
        for [old, new] in maps {
            let (before, after) = (base.map(old.map)?, head.map(new.map)?);
            for (pair, comparison) in self.sides.pairs.iter().zip(&mut self.comparisons) {
                let Some([old_set, new_set]) = both_sets(pair) else { continue };
                let terms =
                    Terms { classes: &self.classes, chance, is_same_bot: comparison.is_same_bot };
                let (mut base, head) = (before.side(old_set)?, after.side(new_set)?);
                // A fault that only one version finds in the very same files is no change to them.
                base.lint = base
                    .lint
                    .filter(|_| versions[BASE] == versions[HEAD] || old.hashes != new.hashes);
                let mut map = compare::sides(&new.map.name, &base, &head, terms);
                self.waivers.apply(&map.name, &mut map.changes);
                let sums = comparison.figures.iter_mut();
                sums.zip(&map.figures).for_each(|((_, sum), more)| sum.add(more));
                comparison.maps.push(map);
            }
        }
        Ok(())
    }

    fn list_added(&mut self, head: &Results, Entry { map, .. }: &Entry) -> Result<()> {
        let stored = head.map(map)?;
        for ([_, head], comparison) in self.sides.pairs.iter().zip(&mut self.comparisons) {
            let Some(set) = &head.rules else { continue };
            let mut added = AddedMap::new(&map.name, &stored.side(set)?, &self.classes);
            self.waivers.apply(&map.name, &mut added.changes);
            comparison.added.push(added);
        }
        Ok(())
    }

    fn finish(mut self, maps: &[[Entry; 2]]) -> Vec<Comparison> {
        for (pair, comparison) in self.sides.pairs.iter().zip(&mut self.comparisons) {
            if let Some(sets) =
                both_sets(pair).filter(|_| !comparison.is_same_bot && !maps.is_empty())
            {
                comparison.acts = acts(sets, maps);
                comparison.warnings.extend(idle_rules(sets, comparison));
            }
        }
        if let Some(last) = self.comparisons.last_mut() {
            let new = |set| format!("the rule set {set} is new, so it is not compared");
            last.warnings.extend(self.sides.unpaired.iter().map(new));
            last.unused_waivers = self.waivers.unused();
        }
        self.comparisons
    }
}

fn both_sets([base, head]: &[RunSide; 2]) -> Option<[&StoredRuleSet; 2]> {
    Some([base.rules.as_ref()?, head.rules.as_ref()?])
}

/// In how many trials each rule acted, over all the maps.
fn acts(sets: [&StoredRuleSet; 2], maps: &[[Entry; 2]]) -> Vec<RuleActs> {
    let mut totals: BTreeMap<&str, [Option<u64>; 2]> = BTreeMap::new();
    for side in [BASE, HEAD] {
        let counts = maps.iter().filter_map(|pair| pair[side].map.acted.get(&sets[side].name));
        for (rule, count) in counts.flatten() {
            let total = totals.entry(rule).or_default()[side].get_or_insert(0);
            *total = total.saturating_add(*count);
        }
    }
    totals.into_iter().map(|(rule, trials)| RuleActs { rule: rule.to_owned(), trials }).collect()
}

/// A rule that sets the sides apart and never came into play has not been tested.
fn idle_rules(sets: [&StoredRuleSet; 2], comparison: &Comparison) -> Vec<String> {
    let has_replanned = comparison.figures.iter().any(|(_, f)| f.planning_changes() > 0);
    let mut warnings = Vec::new();
    for (own, other) in [(HEAD, BASE), (BASE, HEAD)] {
        let differing =
            sets[own].rules.iter().filter(|(r, v)| sets[other].rules.get(*r) != Some(v));
        for (rule, _) in differing {
            let acts = comparison.acts.iter().find(|acts| acts.rule == *rule);
            let idleness = match acts.and_then(|acts| acts.trials[own]) {
                Some(0) => "acted in no trial",
                None if !has_replanned => "acted in no trial and changed no verdict of the planner",
                _ => continue,
            };
            warnings.push(format!("the rule {rule} {idleness}, so this says nothing about it"));
        }
    }
    warnings.dedup();
    warnings
}

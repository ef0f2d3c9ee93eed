//! Sets two runs side by side: checks that they can be compared, pairs their maps, and compares each.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::cli::gate::RunSide;
use crate::compare::waivers::Waivers;
use crate::compare::{self, AddedMap, Chance, Comparison, Figures, Terms};
use crate::mesh::Kinds;
use crate::movement::Class;
use crate::store::manifest::{Manifest, Settings, WalkedMap};
use crate::store::run::Results;

/// A message names no more than this many models.
const MOST_NAMED: usize = 5;

/// Differences between the sides that would otherwise make the check incomplete.
#[derive(Clone, Copy)]
pub struct Allowances {
    pub removed_maps: bool,
    /// The head may have models that the base lacked, because adding them is the edit under test.
    pub found_models: bool,
}

/// One map as one side walked it.
#[derive(Clone, Copy)]
struct Entry<'a> {
    results: &'a Results<'a>,
    map: &'a WalkedMap,
}

impl<'a> Entry<'a> {
    fn all(results: Option<&'a Results<'a>>) -> Vec<Self> {
        let entries = |results: &'a Results<'a>| {
            results.run.manifest.maps.iter().map(move |map| Self { results, map })
        };
        results.into_iter().flat_map(entries).collect()
    }

    /// Of its .bsp or scene.
    fn hash(self) -> Option<&'a str> {
        let inputs = &self.results.run.manifest.inputs;
        inputs.iter().find(|input| input.map == self.map.name).map(|input| input.hash.as_str())
    }

    fn is_same_file(self, other: Self) -> bool {
        self.hash().is_some() && self.hash() == other.hash()
    }
}

pub fn parties(
    parties: &[RunSide; 2],
    allowances: Allowances,
    waivers: &mut Waivers,
) -> Result<Comparison> {
    let titles = parties.each_ref().map(|party| party.title.clone());
    let [base, head] = parties.each_ref().map(|party| party.run.map(|(run, set)| run.results(set)));
    let (base, head) = (base.transpose()?, head.transpose()?);
    let mut comparison = Comparison { titles, ..Comparison::default() };
    let manifests = parties.each_ref().map(|party| party.run.map(|(run, _)| &run.manifest));
    if let [Some(base), Some(head)] = manifests {
        check_alike(&base.settings, &head.settings)?;
        comparison.warnings = differences(base, head);
        comparison.trials = [base.settings.trials, head.settings.trials];
        comparison.kinds = Some(head.settings.kinds.join("+").parse::<Kinds>()?);
    }
    let class_names = manifests[1].iter().flat_map(|manifest| &manifest.settings.classes);
    let classes: Vec<Class> = class_names.map(|name| name.parse()).collect::<Result<_>>()?;
    let Pairing { mut pairs, added } =
        Pairing::new([base.as_ref(), head.as_ref()], allowances, &mut comparison);
    pairs.retain(|&[old, new]| {
        let gap = model_gap(old, new, allowances);
        comparison.gaps.extend(gap.clone());
        gap.is_none()
    });
    compare_maps(&pairs, &classes, waivers, &mut comparison)?;
    for Entry { results, map } in added {
        comparison.added.push(AddedMap::new(&map.name, &results.side(map)?, &classes));
    }
    let idle = idle_rules(&pairs, &comparison);
    comparison.warnings.extend(idle);
    Ok(comparison)
}

fn compare_maps(
    pairs: &[[Entry; 2]],
    classes: &[Class],
    waivers: &mut Waivers,
    comparison: &mut Comparison,
) -> Result<()> {
    let links: usize = pairs.iter().map(|[_, new]| new.map.links).sum();
    let chance = Chance::among(links * classes.len());
    comparison.figures = classes.iter().map(|&class| (class, Figures::default())).collect();
    for [old, new] in pairs {
        let is_same_bot = old.results.rules.rules == new.results.rules.rules;
        let (base, head) = (old.results.side(old.map)?, new.results.side(new.map)?);
        let terms = Terms { classes, chance, is_same_bot };
        let (mut map, figures) = compare::sides(&new.map.name, &base, &head, terms);
        waivers.apply(&map.name, &mut map.changes);
        comparison.maps.push(map);
        comparison.figures.iter_mut().zip(&figures).for_each(|((_, sum), more)| sum.add(more));
    }
    Ok(())
}

/// Refuses sides that did not walk the same things.
fn check_alike(base: &Settings, head: &Settings) -> Result<()> {
    let lists = [
        ("class", "--class", &base.classes, &head.classes),
        ("kind", "--kind", &base.kinds, &head.kinds),
        ("link", "--link", &base.links, &head.links),
    ];
    for (what, flag, base, head) in lists {
        for (side, own, other) in [("base", base, head), ("head", head, base)] {
            let alone: Vec<&str> =
                own.iter().filter(|item| !other.contains(item)).map(String::as_str).collect();
            ensure!(
                alone.is_empty(),
                "only the {side} was walked with the {what} {}; walk both sides with the same {flag}",
                alone.join(", ")
            );
        }
    }
    Ok(())
}

fn differences(base: &Manifest, head: &Manifest) -> Vec<String> {
    let (old, new) = (&base.settings, &head.settings);
    let mut warnings = Vec::new();
    if base.version != head.version {
        warnings.push(format!(
            "the base was walked by linkwalk {} and the head by {}, so a change may be the tool's",
            base.version, head.version
        ));
    }
    if (old.seed, old.trials) != (new.seed, new.trials) {
        warnings.push("the sides differ in --seed or --trials, so more changes are chance".into());
    }
    let unlinted = match (old.report, new.report) {
        (true, true) => None,
        (false, true) => Some("the base was"),
        (true, false) => Some("the head was"),
        (false, false) => Some("both sides were"),
    };
    warnings.extend(unlinted.map(|who| {
        format!("{who} walked with --no-report, which skips lint, so mesh faults are not compared")
    }));
    if !new.links.is_empty() {
        warnings.push(format!("only these links were walked: {}", new.links.join(", ")));
    }
    warnings
}

struct Pairing<'a> {
    pairs: Vec<[Entry<'a>; 2]>,
    added: Vec<Entry<'a>>,
}

impl<'a> Pairing<'a> {
    /// Pairs maps by name, and then a removed map with an added one of the same .bsp.
    /// What is unread or removed goes into `comparison`.
    fn new(
        sides: [Option<&'a Results<'a>>; 2],
        allowances: Allowances,
        comparison: &mut Comparison,
    ) -> Self {
        let mut unread = BTreeSet::new();
        for (side, results) in ["base", "head"].into_iter().zip(sides) {
            for failure in results.iter().flat_map(|results| &results.run.manifest.unread) {
                comparison.gaps.push(format!("the {side} could not read {}", failure.error));
                unread.extend(failure.map.as_ref().map(|name| name.to_lowercase()));
            }
        }
        let key = |entry: &Entry| entry.map.name.to_lowercase();
        let [mut removed, mut added] = sides.map(Entry::all);
        removed.retain(|entry| !unread.contains(&key(entry)));
        added.retain(|entry| !unread.contains(&key(entry)));
        let mut pairs = Vec::new();
        let mut pair_with = |old: Entry<'a>, is_it: &dyn Fn(&Entry<'a>) -> bool| {
            let new = added.remove(added.iter().position(is_it)?);
            pairs.push([old, new]);
            Some(new)
        };
        removed.retain(|old| pair_with(*old, &|new| key(new) == key(old)).is_none());
        for old in removed {
            let name = match pair_with(old, &|new| new.is_same_file(old)) {
                Some(new) => format!("{}, which is now named {}", old.map.name, new.map.name),
                None => old.map.name.clone(),
            };
            if !allowances.removed_maps {
                let gap = format!("the head lacks the map {name}; --allow-removed accepts that");
                comparison.gaps.push(gap);
            }
            comparison.removed.push(name);
        }
        Self { pairs, added }
    }
}

/// A side that lost its models would show the failures at props as mended.
fn model_gap(old: Entry, new: Entry, allowances: Allowances) -> Option<String> {
    let only_lacked_by = |own: Entry, other: Entry| {
        let models = own.map.missing_models.iter();
        models.filter(|model| !other.map.missing_models.contains(model)).cloned().collect()
    };
    let (lost, found): (Vec<_>, Vec<_>) = (only_lacked_by(new, old), only_lacked_by(old, new));
    let (side, models) = match (lost.is_empty(), found.is_empty() || allowances.found_models) {
        _ if !old.is_same_file(new) => return None,
        (true, true) => return None,
        (true, false) => ("base", found),
        (false, _) => ("head", lost),
    };
    let mut named = models[..models.len().min(MOST_NAMED)].join(", ");
    if models.len() > MOST_NAMED {
        named += &format!(" and {} more", models.len() - MOST_NAMED);
    }
    Some(format!(
        "{} is not compared: the .bsp is the same, but only the {side} is missing the models {named}",
        new.map.name
    ))
}

/// A rule that sets the sides apart and never came into play has not been tested.
fn idle_rules(pairs: &[[Entry; 2]], comparison: &Comparison) -> Vec<String> {
    let Some(first) = pairs.first() else { return Vec::new() };
    let sets = first.map(|entry| entry.results.rules);
    let has_replanned = comparison.figures.iter().any(|(_, f)| f.planning_changes() > 0);
    let mut warnings = Vec::new();
    for (own, other) in [(1, 0), (0, 1)] {
        let differing =
            sets[own].rules.iter().filter(|(r, v)| sets[other].rules.get(*r) != Some(v));
        for (rule, _) in differing {
            let acts = pairs.iter().map(|pair| pair[own].map.acted.get(&sets[own].name)?.get(rule));
            let idleness = match acts.sum::<Option<u64>>() {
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

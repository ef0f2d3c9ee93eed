//! The rule sets of a walk, and the distinct rules among them.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use crate::bot::{Planner, Rule, RuleMask, Rulebook, Rules, Selection, Terrain};
use crate::movement::{Class, Stance};
use crate::rules::{RuleSet, Setting};

/// A rule set's index in its roster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SetIndex(usize);

impl SetIndex {
    /// Every roster has this one.
    pub const FIRST: Self = Self(0);

    pub fn get(self) -> usize {
        self.0
    }
}

pub struct Roster {
    sets: Vec<Entry>,
    /// Each distinct rule that acts while a bot walks, in the catalogue's order. Masks refer to these.
    settings: Vec<Setting>,
    rulebook: Rulebook,
}

struct Entry {
    set: RuleSet,
    planner_rules: Vec<(&'static str, Box<dyn Rule>)>,
    selection: Selection,
    first_with_its_hulls: SetIndex,
}

impl Roster {
    pub fn stock() -> Self {
        Self::of(vec![RuleSet::stock()], Vec::new())
    }

    /// A name that is given twice counts once.
    pub fn new(given: Vec<RuleSet>) -> Result<Self> {
        let (mut sets, mut settings, mut names) = (Vec::new(), Vec::new(), HashSet::new());
        let most = RuleMask::CAPACITY;
        for set in given.into_iter().filter(|set| names.insert(set.name.clone())) {
            for setting in set.settings.iter().filter(|s| s.definition().stage.changes_trials()) {
                if !settings.contains(setting) {
                    settings.push(setting.clone());
                }
            }
            ensure!(
                settings.len() <= most,
                "one walk can try at most {most} differently tuned rules"
            );
            sets.push(set);
        }
        ensure!(!sets.is_empty(), "no rule set is chosen");
        settings.sort_by_key(Setting::index);
        Ok(Self::of(sets, settings))
    }

    fn of(sets: Vec<RuleSet>, settings: Vec<Setting>) -> Self {
        let rulebook = Rulebook::new(settings.iter().map(Setting::build).collect());
        let mut firsts = HashMap::new();
        let entry = |(index, set): (usize, RuleSet)| {
            let planning = set.settings.iter().filter(|s| s.definition().stage.changes_planner());
            let planner_rules = planning.map(|s| (s.definition().name, s.build())).collect();
            let held = (0..settings.len()).filter(|&i| set.settings.contains(&settings[i]));
            let selection = rulebook.select(held.fold(RuleMask::NONE, RuleMask::with));
            let hulls = Class::ALL.map(|class| {
                let build = rulebook.rules(&selection).physique(class).build;
                [Stance::Standing, Stance::Ducked].map(|stance| build.height(stance).to_bits())
            });
            let first_with_its_hulls = *firsts.entry(hulls).or_insert(SetIndex(index));
            Entry { set, planner_rules, selection, first_with_its_hulls }
        };
        Self { sets: sets.into_iter().enumerate().map(entry).collect(), settings, rulebook }
    }

    pub fn indices(&self) -> impl ExactSizeIterator<Item = SetIndex> + Clone + use<> {
        (0..self.sets.len()).map(SetIndex)
    }

    pub fn set(&self, index: SetIndex) -> &RuleSet {
        &self.sets[index.0].set
    }

    /// Which of the roster's trial rules a set holds.
    pub fn mask(&self, index: SetIndex) -> RuleMask {
        self.rules(index).mask()
    }

    /// What a bot goes by under one set.
    pub fn rules(&self, index: SetIndex) -> Rules<'_> {
        self.rulebook.rules(&self.sets[index.0].selection)
    }

    /// The first set under which every class has the hulls that it has under this one.
    pub(super) fn first_with_hulls_of(&self, index: SetIndex) -> SetIndex {
        self.sets[index.0].first_with_its_hulls
    }

    /// Whether two sets have the same rules for the planner.
    pub(super) fn plan_alike(&self, a: SetIndex, b: SetIndex) -> bool {
        let planning = |index| {
            self.set(index).settings.iter().filter(|s| s.definition().stage.changes_planner())
        };
        planning(a).eq(planning(b))
    }

    /// The planner of one set on one map. Ask it with the probes of that set's rules.
    pub fn planner<'a>(&'a self, index: SetIndex, terrain: &'a Terrain<'a>) -> Planner<'a> {
        let rules = self.sets[index.0].planner_rules.iter();
        Planner::new(terrain, rules.map(|(name, rule)| (*name, rule.as_ref())))
    }

    /// The names of those of a set's rules that are in a mask from one of its trials.
    pub fn names_in(&self, index: SetIndex, acted: RuleMask) -> impl Iterator<Item = &'static str> {
        let mask = self.mask(index).intersection(acted);
        let held = self.settings.iter().enumerate().filter(move |(i, _)| mask.contains(*i));
        held.map(|(_, setting)| setting.definition().name)
    }
}

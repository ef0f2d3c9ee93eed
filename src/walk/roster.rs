//! The rule sets of a walk, and the distinct rules among them.

use anyhow::{Result, ensure};

use crate::bot::{Part, Planner, Rule, RuleMask, Rules, Terrain};
use crate::rules::{RuleSet, Setting, Stage};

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
    /// Each distinct rule that acts in trials, in the catalogue's order. Masks refer to these.
    settings: Vec<Setting>,
    trial_rules: Vec<Box<dyn Rule>>,
}

struct Entry {
    set: RuleSet,
    planner_rules: Vec<Box<dyn Rule>>,
    trial_rules: RuleMask,
}

impl Roster {
    pub fn stock() -> Self {
        Self::of(vec![RuleSet::stock()], Vec::new())
    }

    /// A name that is given twice counts once.
    pub fn new(given: Vec<RuleSet>) -> Result<Self> {
        let (mut sets, mut settings) = (Vec::<RuleSet>::new(), Vec::new());
        for set in given {
            for setting in set.settings.iter().filter(|s| s.definition().stage == Stage::Trial) {
                if !settings.contains(setting) {
                    settings.push(setting.clone());
                }
            }
            if sets.iter().all(|held| held.name != set.name) {
                sets.push(set);
            }
        }
        ensure!(!sets.is_empty(), "no rule set is chosen");
        let most = RuleMask::CAPACITY;
        ensure!(settings.len() <= most, "one walk can try at most {most} differently tuned rules");
        settings.sort_by_key(Setting::place);
        Ok(Self::of(sets, settings))
    }

    fn of(sets: Vec<RuleSet>, settings: Vec<Setting>) -> Self {
        let entry = |set: RuleSet| {
            let planning = set.settings.iter().filter(|s| s.definition().stage == Stage::Planner);
            let held = (0..settings.len()).filter(|&i| set.settings.contains(&settings[i]));
            let trial_rules = held.fold(RuleMask::NONE, RuleMask::with);
            Entry { planner_rules: planning.map(Setting::build).collect(), trial_rules, set }
        };
        let sets = sets.into_iter().map(entry).collect();
        Self { sets, trial_rules: settings.iter().map(Setting::build).collect(), settings }
    }

    pub fn indices(&self) -> impl ExactSizeIterator<Item = SetIndex> + Clone + use<> {
        (0..self.sets.len()).map(SetIndex)
    }

    pub fn set(&self, index: SetIndex) -> &RuleSet {
        &self.sets[index.0].set
    }

    pub fn planner_rules(&self, index: SetIndex) -> impl Iterator<Item = &dyn Rule> {
        self.sets[index.0].planner_rules.iter().map(Box::as_ref)
    }

    /// Which of the roster's trial rules a set holds.
    pub fn mask(&self, index: SetIndex) -> RuleMask {
        self.sets[index.0].trial_rules
    }

    /// The rules for a trial under one set. The other sets' rules watch it.
    pub fn trial_rules(&self, index: SetIndex) -> impl Iterator<Item = (&dyn Rule, Part)> {
        self.rules(index).parts()
    }

    /// What a bot goes by under one set.
    pub fn rules(&self, index: SetIndex) -> Rules<'_> {
        Rules::new(&self.trial_rules, self.mask(index))
    }

    /// Whether two sets have the same rules for the planner.
    pub fn plan_alike(&self, a: SetIndex, b: SetIndex) -> bool {
        let planning = |index| {
            self.set(index).settings.iter().filter(|s| s.definition().stage.changes_planner())
        };
        planning(a).eq(planning(b))
    }

    /// The planner of one set on one map.
    pub fn planner<'a>(&'a self, index: SetIndex, terrain: &'a Terrain<'a>) -> Planner<'a> {
        Planner::new(terrain, self.planner_rules(index))
    }

    /// The names of those of a set's rules that are in a mask from one of its trials.
    pub fn names_in(&self, index: SetIndex, acted: RuleMask) -> impl Iterator<Item = &'static str> {
        let mask = self.mask(index).intersection(acted);
        let held = self.settings.iter().enumerate().filter(move |(i, _)| mask.contains(*i));
        held.map(|(_, setting)| setting.definition().name)
    }
}

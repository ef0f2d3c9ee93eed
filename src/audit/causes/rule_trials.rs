//! Which rules mend a failing result: each is added to its rule set, and the trials are run again.

use std::collections::BTreeMap;

use anyhow::Result;

use super::failed_trial::UntilStuck;
use crate::bot::{Planner, Probes, RuleMask, Terrain};
use crate::rules::{CATALOGUE, Definition, Provenance, RuleSet, Stage};
use crate::walk::{Attempt, LinkResult, Plan, Roster, SetIndex, Trial, Watcher};

/// For each set of the walk: its own index in a roster, and the indices with a rule added.
type Indices = Vec<(SetIndex, Vec<(&'static Definition, SetIndex)>)>;

/// The rule sets of a walk, each also with one more rule.
pub struct Remedies<'a> {
    plan: &'a Plan,
    /// None if the walk already tunes as many rules as a roster can tell apart.
    extended: Option<Roster>,
    sets: Indices,
}

/// The trials run so far of one link by one class, each with the rules that it was given.
#[derive(Default)]
pub struct Known(Vec<(RuleMask, Trial)>);

fn extend(plan: &Plan) -> Result<(Roster, Indices)> {
    let (mut sets, mut added) = (Vec::new(), Vec::new());
    for own in plan.roster.indices().map(|index| plan.roster.set(index).choices()) {
        let is_new = |rule: &&Definition| {
            rule.provenance != Provenance::Dropped && !own.contains_key(rule.name)
        };
        let rules: Vec<_> = CATALOGUE.iter().copied().filter(is_new).collect();
        sets.push(RuleSet::from_choices(&sets.len().to_string(), &own)?);
        for rule in &rules {
            let mut choices = own.clone();
            choices.insert(rule.name.to_owned(), BTreeMap::new());
            sets.push(RuleSet::from_choices(&sets.len().to_string(), &choices)?);
        }
        added.push(rules);
    }
    let roster = Roster::new(sets)?;
    let mut indices = roster.indices();
    let entry =
        |rules: Vec<_>| Some((indices.next()?, rules.into_iter().zip(&mut indices).collect()));
    Ok((roster, added.into_iter().map_while(entry).collect()))
}

impl<'a> Remedies<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let (extended, sets) = extend(plan).ok().unzip();
        let as_they_are = || plan.roster.indices().map(|set| (set, Vec::new())).collect();
        Self { plan, extended, sets: sets.unwrap_or_else(as_they_are) }
    }

    fn roster(&self) -> &Roster {
        self.extended.as_ref().unwrap_or(&self.plan.roster)
    }

    /// Runs a trial again under its own rules, and notes which others would have acted in it.
    pub fn repeat(
        &self,
        (attempt, result, trial): (&Attempt, &LinkResult, &Trial),
        known: &mut Known,
        watcher: &mut impl Watcher,
    ) {
        self.run((attempt, result, trial), self.sets[result.set.get()].0, known, watcher);
    }

    fn run(
        &self,
        (attempt, result, trial): (&Attempt, &LinkResult, &Trial),
        set: SetIndex,
        known: &mut Known,
        watcher: &mut impl Watcher,
    ) -> Trial {
        let (numbers, rules) = ((trial.number, self.plan.seed), self.roster().trial_rules(set));
        let again = attempt.run(result.class, numbers, trial.start, rules, watcher);
        known.0.push((self.roster().mask(set), again));
        again
    }

    /// `witness` is tried first, since most rules are known to leave it as it was.
    pub fn mending(
        &self,
        (attempt, result, witness): (&Attempt, &LinkResult, &Trial),
        known: &mut Known,
    ) -> Vec<&'static str> {
        let mut names = Vec::new();
        for (rule, set) in self.added(result.set, Stage::Trial) {
            let rules = self.roster().mask(set);
            let is_clean = |trial: &Trial| {
                let serves = |(others, again): &&(RuleMask, Trial)| {
                    again.number == trial.number
                        && others.intersection(again.acted) == rules.intersection(again.acted)
                };
                let again = known.0.iter().find(serves).map(|&(_, again)| again);
                let run = || self.run((attempt, result, trial), set, known, &mut UntilStuck);
                again.unwrap_or_else(run).outcome.is_clean()
            };
            let adds_nothing = rule.implies.is_some_and(|implied| names.contains(&implied));
            if !adds_nothing && std::iter::once(witness).chain(&result.trials).all(is_clean) {
                names.push(rule.name);
            }
        }
        names
    }

    /// For each rule set of the walk, its planner with each further rule.
    pub fn planners(&'a self, terrain: &'a Terrain<'a>) -> Planners<'a> {
        let planner = |set| Planner::new(terrain, self.roster().planner_rules(set));
        let planners = |set| {
            self.added(set, Stage::Planner).map(|(rule, set)| (rule.name, planner(set))).collect()
        };
        Planners(self.plan.roster.indices().map(planners).collect())
    }

    fn added(
        &self,
        set: SetIndex,
        stage: Stage,
    ) -> impl Iterator<Item = (&'static Definition, SetIndex)> {
        self.sets[set.get()].1.iter().copied().filter(move |(rule, _)| rule.stage == stage)
    }
}

pub struct Planners<'a>(Vec<Vec<(&'static str, Planner<'a>)>>);

impl Planners<'_> {
    /// The rules that would turn the planner's verdict on a result.
    pub fn overturning(&self, probes: &Probes, result: &LinkResult) -> Vec<&'static str> {
        let differs = |planner: &Planner| {
            planner.refusal(probes, &result.link).is_some() != result.refusal.is_some()
        };
        let planners = self.0[result.set.get()].iter();
        planners.filter(|(_, planner)| differs(planner)).map(|&(name, _)| name).collect()
    }
}

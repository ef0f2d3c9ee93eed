//! Which rules mend a failing result: each is added to its rule set, and the trials are run again.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::bot::{Planner, Probes, Terrain};
use crate::rules::{CATALOGUE, Definition, RuleSet, Stage};
use crate::walk::{
    Attempt, KnownTrials, LinkResult, Plan, Roster, SetIndex, Trial, TrialSpec, UntilStuck, Watcher,
};

/// For each set of the walk: its own index in a roster, and the indices with a rule added.
type Indices = Vec<(SetIndex, Vec<(&'static Definition, SetIndex)>)>;

/// The rule sets of a walk, each also with one more rule.
pub struct Remedies<'a> {
    plan: &'a Plan,
    /// None if the walk already tunes as many rules as a roster can tell apart.
    extended: Option<Roster>,
    sets: Indices,
}

/// A roster of each set of the walk, followed by that set with each proposed rule that it lacks.
fn extend(plan: &Plan) -> Result<(Roster, Indices)> {
    let (mut sets, mut added) = (Vec::new(), Vec::new());
    for own in plan.roster.indices().map(|index| plan.roster.set(index).choices()) {
        let is_new = |rule: &&Definition| rule.is_proposed() && !own.contains_key(rule.name);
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
        attempt: &Attempt,
        result: &LinkResult,
        trial: &Trial,
        known: &mut KnownTrials,
        watcher: &mut impl Watcher,
    ) {
        let spec = self.spec(result, trial, self.sets[result.set.get()].0);
        known.add(&spec, spec.run(attempt, watcher));
    }

    /// One of a result's trials, under a set of the extended roster.
    fn spec(&self, result: &LinkResult, trial: &Trial, set: SetIndex) -> TrialSpec<'_> {
        TrialSpec { rules: self.roster().rules(set), ..self.plan.again(result, trial) }
    }

    /// The rules under which all of a result's trials are clean. `witness` is tried first, since
    /// `known` shows that most rules leave it failing.
    pub fn mending(
        &self,
        attempt: &Attempt,
        result: &LinkResult,
        witness: &Trial,
        known: &mut KnownTrials,
    ) -> Vec<&'static str> {
        let mut names = Vec::new();
        for (rule, set) in self.added(result.set, Stage::changes_trials) {
            let is_clean = |trial: &Trial| {
                let spec = self.spec(result, trial, set);
                let again = known.find(&spec).unwrap_or_else(|| {
                    let again = spec.run(attempt, &mut UntilStuck);
                    known.add(&spec, again);
                    again
                });
                again.outcome.is_clean()
            };
            let adds_nothing = rule.implies_any(&names);
            if !adds_nothing && std::iter::once(witness).chain(&result.trials).all(is_clean) {
                names.push(rule.name);
            }
        }
        names
    }

    /// For each rule set of the walk, its planner with each further rule.
    pub fn planners(&'a self, terrain: &'a Terrain<'a>) -> Planners<'a> {
        let planner = |set| self.roster().planner(set, terrain);
        let planners = |set| {
            self.added(set, Stage::changes_planner)
                .map(|(rule, set)| (rule.name, planner(set)))
                .collect()
        };
        Planners(self.plan.roster.indices().map(planners).collect())
    }

    fn added(
        &self,
        set: SetIndex,
        changes: fn(Stage) -> bool,
    ) -> impl Iterator<Item = (&'static Definition, SetIndex)> {
        self.sets[set.get()].1.iter().copied().filter(move |(rule, _)| changes(rule.stage))
    }
}

/// By rule set of the walk: each rule that could be added, and the planner with that rule.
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

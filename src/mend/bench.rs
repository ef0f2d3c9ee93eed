//! Trials of single links on one version of a patch, each run at most once.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::iter::Sum;
use std::ops::{Add, Range};

use super::trips::MadeTrips;
use crate::audit::map_audit::MapAudit;
use crate::bot::{Refusal, Rules, Terrain};
use crate::load::Map;
use crate::mesh::{Link, LinkId, Mesh};
use crate::movement::Class;
use crate::walk::{Attempt, Outcome, Plan, SetIndex, TrialSpec, UntilStuck, Walker, Watcher};
use crate::world::Tracer;

/// The trials of each link, by each class, behind an edit's figures.
pub const PROOF_TRIALS: u32 = 12;
/// Turns the seed on which edits are chosen into the one on which they are proved.
const PROOF_SEED: u64 = 0x5EED_0000_0000;

/// A class under a rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Tester {
    pub class: Class,
    pub set: SetIndex,
}

/// The classes that no edit may harm: the usual ones, whether or not a plan has them, and its own.
pub fn guarded_classes(plan: &Plan) -> Vec<Class> {
    let classes = Class::USUAL.iter().chain(&plan.classes).copied();
    classes.collect::<BTreeSet<_>>().into_iter().collect()
}

/// For whom a mend is made, and whom it must not harm.
pub(super) struct Terms<'a> {
    pub plan: &'a Plan,
    pub testers: Vec<Tester>,
    /// The classes whose failures earn an edit.
    pub playing: Vec<Class>,
}

impl<'a> Terms<'a> {
    pub fn of(audit: &MapAudit<'a>) -> Self {
        let plan = audit.walker.plan;
        let testers = guarded_classes(plan)
            .into_iter()
            .flat_map(|class| plan.roster.indices().map(move |set| Tester { class, set }));
        let playing = plan.classes.iter().copied().filter(|&class| audit.plays(class));
        Self { plan, testers: testers.collect(), playing: playing.collect() }
    }

    pub fn plays(&self, tester: Tester) -> bool {
        self.playing.contains(&tester.class)
    }

    pub fn players(&self) -> impl Iterator<Item = Tester> {
        self.testers.iter().copied().filter(|&tester| self.plays(tester))
    }

    pub fn seed(&self, batch: Batch) -> u64 {
        self.plan.seed ^ if batch == Batch::Proof { PROOF_SEED } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Batch {
    /// The three trials of every walk, whose starts no seed moves.
    Usual,
    /// More, by which a candidate is chosen.
    Choice,
    /// Others, on a seed that played no part in the choice.
    Proof,
}

impl Batch {
    pub fn numbers(self) -> Range<u32> {
        match self {
            Self::Usual => 0..3,
            Self::Choice => 3..6,
            Self::Proof => 3..PROOF_TRIALS,
        }
    }
}

/// Trials on links that the planner allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub trials: u32,
    pub failing: u32,
}

impl Score {
    pub(super) fn is_crossed(self) -> bool {
        self.trials > 0 && self.failing == 0
    }
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { trials: self.trials + other.trials, failing: self.failing + other.failing }
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), Add::add)
    }
}

pub(super) type Scores = HashMap<(LinkId, Tester, Batch), Score>;

pub(super) struct Bench<'a> {
    pub terms: &'a Terms<'a>,
    pub walker: Walker<'a>,
    pub tracer: &'a Tracer<'a>,
    pub scores: RefCell<Scores>,
    pub trips: RefCell<MadeTrips>,
}

impl<'a> Bench<'a> {
    pub fn new(terms: &'a Terms, terrain: &'a Terrain, tracer: &'a Tracer, known: Scores) -> Self {
        Self {
            terms,
            walker: Walker::new(terrain, terms.plan),
            tracer,
            scores: known.into(),
            trips: RefCell::default(),
        }
    }

    pub fn map(&self) -> &'a Map {
        self.walker.terrain.map
    }

    pub fn mesh(&self) -> &'a Mesh {
        self.walker.terrain.mesh
    }

    pub fn refusal(&self, link: &Link, tester: Tester) -> Option<Refusal> {
        self.walker.refusal(self.tracer, link, tester.class, tester.set)
    }

    /// A link that the planner refuses has no trials.
    pub fn score(&self, link: &Link, tester: Tester, batch: Batch) -> Score {
        let walk = || {
            if self.refusal(link, tester).is_some() {
                return Score::default();
            }
            let attempt = Attempt::new(self.walker.terrain, self.tracer, link);
            let outcomes =
                self.outcomes(attempt, (tester.class, self.rules(tester)), batch, || UntilStuck);
            outcomes.map(|outcome| Score { trials: 1, failing: (!outcome.is_clean()).into() }).sum()
        };
        *self.scores.borrow_mut().entry((link.id, tester, batch)).or_insert_with(walk)
    }

    /// The usual trials and another batch, for some testers together.
    pub fn total(&self, link: &Link, testers: &[Tester], batch: Batch) -> Score {
        let both =
            |&tester| self.score(link, tester, Batch::Usual) + self.score(link, tester, batch);
        testers.iter().map(both).sum()
    }

    /// Whether the mesh has a link, some class that plays fails on it, and no class crosses it.
    pub fn is_uncrossed(&self, id: LinkId) -> bool {
        let Ok(link) = self.mesh().link(id) else { return false };
        let usual = |tester| self.score(&link, tester, Batch::Usual);
        self.terms.players().any(|tester| usual(tester).failing > 0)
            && !self.terms.testers.iter().any(|&tester| usual(tester).is_crossed())
    }

    /// Whether any bot gets across at all, even after being stuck, or none can be tried.
    pub fn is_passable(&self, link: &Link, tester: Tester) -> bool {
        let usual = self.score(link, tester, Batch::Usual);
        let attempt = Attempt::new(self.walker.terrain, self.tracer, link);
        let arrives = |batch| {
            self.outcomes(attempt, (tester.class, self.rules(tester)), batch, || ())
                .any(Outcome::has_arrived)
        };
        usual.failing < usual.trials.max(1) || arrives(Batch::Usual) || arrives(Batch::Proof)
    }

    /// Whether a bot that never stands up crosses in the usual trials.
    pub fn is_crossed_ducked(&self, link: &Link, tester: Tester) -> bool {
        let attempt = Attempt::new(self.walker.terrain, self.tracer, link);
        let ducked = (tester.class, self.rules(tester).kept_ducked());
        self.outcomes(attempt, ducked, Batch::Usual, || UntilStuck).all(Outcome::is_clean)
    }

    fn rules(&self, tester: Tester) -> Rules<'a> {
        self.terms.plan.roster.rules(tester.set)
    }

    fn outcomes<W: Watcher>(
        &self,
        attempt: Attempt,
        (class, rules): (Class, Rules),
        batch: Batch,
        watcher: fn() -> W,
    ) -> impl Iterator<Item = Outcome> {
        let seed = self.terms.seed(batch);
        batch.numbers().filter_map(move |number| {
            let start = attempt.starts(rules, &[class], number, seed)[0]?;
            Some(
                TrialSpec { class, number, seed, start, rules }
                    .run(&attempt, &mut watcher())
                    .outcome,
            )
        })
    }
}

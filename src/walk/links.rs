//! Walks one map: every chosen link, by every class, under every rule set.

use super::doubts::DoubtfulPlaces;
use super::{
    Attempt, Doubts, KnownTrials, LinkResult, Plan, RouteResult, SetIndex, Trial, TrialSpec,
    Watcher,
};
use crate::bot::{Bot, Planner, Probes, Refusal, Start, Terrain};
use crate::geometry::Vec3;
use crate::mesh::{Link, LinkIndex};
use crate::movement::{Class, Stance};
use crate::pool::Pool;
use crate::world::Tracer;

pub struct MapResults {
    /// By link in file order, then by class, then by rule set.
    pub links: Vec<LinkResult>,
    /// By route, then by rule set. [`Walker::walk`] leaves this empty.
    pub routes: Vec<RouteResult>,
    /// The ticks that were really simulated. A shared trial counts once.
    pub ticks: u64,
}

pub struct Walker<'a> {
    pub terrain: &'a Terrain<'a>,
    pub plan: &'a Plan,
    /// The links that the plan chooses, in file order.
    pub links: Vec<Link>,
    planners: Vec<Planner<'a>>,
    doubts: DoubtfulPlaces<'a>,
}

/// Where the feet were at each think.
struct Trail(Vec<Vec3>);

impl Watcher for Trail {
    fn thought(&mut self, bot: &Bot) {
        self.0.push(bot.feet());
    }
}

impl<'a> Walker<'a> {
    pub fn new(terrain: &'a Terrain<'a>, plan: &'a Plan) -> Self {
        let planner = |set| plan.roster.planner(set, terrain);
        Self {
            terrain,
            plan,
            links: terrain.mesh.links().filter(|link| plan.selects(link)).collect(),
            planners: plan.roster.indices().map(planner).collect(),
            doubts: DoubtfulPlaces::new(terrain.map),
        }
    }

    /// A tracer for one thread's work on this map.
    pub fn tracer(&self) -> Tracer<'a> {
        Tracer::new(&self.terrain.map.level.world)
    }

    /// The planner's verdict on any link of the mesh, walked or not.
    pub fn refusal(
        &self,
        tracer: &Tracer,
        link: &Link,
        class: Class,
        set: SetIndex,
    ) -> Option<Refusal> {
        self.planners[set.get()]
            .refusal(&self.plan.roster.rules(set).probes(self.terrain, tracer, class), link)
    }

    /// `on_link` is called as each link is finished, from any thread.
    pub fn walk(&self, pool: &Pool, on_link: impl Fn() + Sync) -> MapResults {
        let parts = pool.map(
            &self.links,
            || self.tracer(),
            |tracer, link| {
                let results = self.walk_link(tracer, link);
                on_link();
                results
            },
        );
        let ticks = parts.iter().map(|part| part.ticks).sum();
        MapResults {
            links: parts.into_iter().flat_map(|part| part.links).collect(),
            routes: Vec::new(),
            ticks,
        }
    }

    pub fn walk_link(&self, tracer: &Tracer, link: &Link) -> MapResults {
        self.walk_link_up_to(tracer, link, self.plan.trials)
    }

    /// The same with another number of trials.
    pub fn walk_link_up_to(&self, tracer: &Tracer, link: &Link, trials: u32) -> MapResults {
        let plan = self.plan;
        let attempt = Attempt::new(self.terrain, tracer, link);
        let link_doubts = self.doubts.of_link(self.terrain, tracer, link);
        let roster = &plan.roster;
        let mut results = MapResults { links: Vec::new(), routes: Vec::new(), ticks: 0 };
        // By rule set, trial and class. A set with an earlier one's hulls has that one's starts.
        let search = |set| {
            let trials = if roster.first_with_hulls_of(set) == set { trials } else { 0 };
            let rules = roster.rules(set);
            (0..trials).map(|k| attempt.starts(rules, &plan.classes, k, plan.seed)).collect()
        };
        let starts: Vec<Vec<_>> = roster.indices().map(search).collect();
        for (column, &class) in plan.classes.iter().enumerate() {
            let first = results.links.len();
            results.links.extend(roster.indices().map(|set| LinkResult {
                link: *link,
                class,
                set,
                refusal: self.refusal(tracer, link, class, set),
                goal: attempt.goal.point,
                trials: Vec::with_capacity(trials as usize),
                confidence: link_doubts,
            }));
            for number in 0..trials {
                let start =
                    |set| starts[roster.first_with_hulls_of(set).get()][number as usize][column];
                results.ticks +=
                    self.try_under_each_set(&attempt, number, start, &mut results.links[first..]);
            }
        }
        results
    }

    /// Adds one trial to each rule set's result, and returns the ticks that this took.
    fn try_under_each_set(
        &self,
        attempt: &Attempt,
        number: u32,
        start: impl Fn(SetIndex) -> Option<Start>,
        results: &mut [LinkResult],
    ) -> u64 {
        let (mut known, mut ticks) = (KnownTrials::default(), 0);
        let is_shared = self.plan.reuses_trials && results.len() > 1;
        for result in results {
            let Some(start) = start(result.set) else { continue };
            let rules = self.plan.roster.rules(result.set);
            let spec =
                TrialSpec { class: result.class, number, seed: self.plan.seed, start, rules };
            let trial = known.find(&spec).unwrap_or_else(|| {
                let trial = self.run(attempt, &spec);
                ticks += u64::from(trial.ticks);
                if is_shared {
                    known.add(&spec, trial);
                }
                trial
            });
            result.confidence |= trial.doubts;
            result.trials.push(trial);
        }
        ticks
    }

    fn run(&self, attempt: &Attempt, spec: &TrialSpec) -> Trial {
        const USUAL_THINKS: usize = 100;
        let mut trail = Trail(Vec::with_capacity(USUAL_THINKS));
        let trial = spec.run(attempt, &mut trail);
        trail.0.push(trial.end);
        Trial { doubts: trial.doubts | self.doubts_along(&trail.0, spec.class), ..trial }
    }

    /// The doubts along the way that a class's feet went. For one place, give it twice.
    pub fn doubts_along(&self, trail: &[Vec3], class: Class) -> Doubts {
        self.doubts.of_trail(trail, class.hull(Stance::Standing))
    }

    /// The doubts on being stuck at a place, while taking a link if there is one.
    pub(super) fn doubts_at(&self, probes: &Probes, feet: Vec3, link: Option<LinkIndex>) -> Doubts {
        let of_link = |link: LinkIndex| {
            self.doubts.of_link(self.terrain, probes.tracer, &self.terrain.mesh[link])
        };
        // The link's own point may be far from the bot.
        let lasting = link.map_or(Doubts::empty(), of_link) - Doubts::MISSING_MODEL;
        lasting | self.doubts_along(&[feet; 2], probes.class)
    }

    pub fn planner(&self, set: SetIndex) -> &Planner<'a> {
        &self.planners[set.get()]
    }
}

//! The numbers of the table that sets two sides next to each other.

use super::links::Links;
use super::origins::LinkOrigins;
use super::ratio::{Ratio, Sample};
use super::routes::RoutePair;
use super::side::State;
use super::{BASE, HEAD, Pair};
use crate::mesh::Way;
use crate::walk::{RouteOutcome, Verdict};

/// For one class. Each pair is the base's and the head's.
#[derive(Clone, Debug, Default)]
pub struct Figures {
    pub walked_links: [usize; 2],
    pub failing_links: [usize; 2],
    pub failing_trials: [usize; 2],
    /// Of the ladder links that the planner allows, going up and then going down.
    pub ladders: [[LadderTrials; 2]; 2],
    /// Newly refused links on which no trial had arrived.
    pub refused_failed: usize,
    /// Newly refused links that had been failing, though some trials arrived.
    pub refused_recovered: usize,
    pub refused_crossed: usize,
    /// Newly refused links that had had no trial.
    pub refused_untried: usize,
    pub newly_allowed: usize,
    /// One for each route that both sides walked.
    routes: Vec<RouteSample>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LadderTrials {
    pub failing: usize,
    pub all: usize,
}

#[derive(Clone, Copy, Debug)]
struct RouteSample {
    stuck_events: Sample,
    has_no_path: Sample,
    /// Zero unless it arrives on both sides.
    ticks: Sample,
}

/// The head against the base, over the routes that both walked.
pub struct RouteRatios {
    pub routes: usize,
    pub stuck_events: Ratio,
    pub no_path: Ratio,
    /// In ticks, of the routes that arrive on both sides.
    pub travel_time: Ratio,
    pub arriving: usize,
}

impl RouteSample {
    fn of(pair: &RoutePair) -> Self {
        let both_arrive = pair.iter().all(|route| route.outcome.has_arrived());
        Self {
            stuck_events: pair.map(|route| route.stuck.len() as u32),
            has_no_path: pair.map(|route| (route.outcome == RouteOutcome::NoPath).into()),
            ticks: pair.map(|route| if both_arrive { route.ticks } else { 0 }),
        }
    }
}

impl Figures {
    pub(super) fn of(links: &Links, routes: &[RoutePair]) -> Self {
        let sum = |count: fn(&State) -> usize| {
            [&links.base, &links.head].map(|states| states.iter().map(count).sum())
        };
        let mut figures = Self {
            walked_links: sum(|state| state.record().is_some().into()),
            failing_links: sum(|state| state.is_failing().into()),
            failing_trials: sum(failing_trials),
            routes: routes.iter().map(RouteSample::of).collect(),
            ..Self::default()
        };
        let sides = [(links.pair.base.mesh, &links.base), (links.pair.head.mesh, &links.head)];
        for (side, (mesh, states)) in sides.into_iter().enumerate() {
            for (link, state) in
                mesh.all_links().iter().zip(states).filter(|(_, s)| !s.is_refused())
            {
                let [up, down] = &mut figures.ladders;
                let trials = match link.way {
                    Way::Floor(_) => continue,
                    Way::Up(_) => &mut up[side],
                    Way::Down(_) => &mut down[side],
                };
                trials.failing += failing_trials(state);
                trials.all += state.record().map_or(0, |record| record.counts.trials as usize);
            }
        }
        for (link, head) in links.pair.head.mesh.all_links().iter().zip(&links.head) {
            let base = links.before(link.index);
            if *base == State::Absent || base.is_refused() == head.is_refused() {
                continue;
            }
            let count = match base.record().filter(|base| base.counts.trials > 0) {
                _ if base.is_refused() => &mut figures.newly_allowed,
                None => &mut figures.refused_untried,
                Some(base) if base.verdict == Verdict::Crossed => &mut figures.refused_crossed,
                Some(base) if base.counts.arrived > 0 => &mut figures.refused_recovered,
                Some(_) => &mut figures.refused_failed,
            };
            *count += 1;
        }
        figures
    }

    /// The links, walked or not, on which the planner changed its mind.
    pub fn planning_changes(&self) -> usize {
        let refused = self.refused_failed + self.refused_recovered + self.refused_crossed;
        refused + self.refused_untried + self.newly_allowed
    }

    /// None if no route was walked on both sides.
    pub fn route_ratios(&self, seed: u64) -> Option<RouteRatios> {
        let ratio = |of: fn(&RouteSample) -> Sample| Ratio::of(self.routes.iter().map(of), seed);
        (!self.routes.is_empty()).then(|| RouteRatios {
            routes: self.routes.len(),
            stuck_events: ratio(|route| route.stuck_events),
            no_path: ratio(|route| route.has_no_path),
            travel_time: ratio(|route| route.ticks),
            arriving: self.routes.iter().filter(|route| route.ticks != [0, 0]).count(),
        })
    }

    pub fn add(&mut self, other: &Self) {
        for side in [BASE, HEAD] {
            self.walked_links[side] += other.walked_links[side];
            self.failing_links[side] += other.failing_links[side];
            self.failing_trials[side] += other.failing_trials[side];
            for (own, more) in self.ladders.iter_mut().zip(other.ladders) {
                own[side].failing += more[side].failing;
                own[side].all += more[side].all;
            }
        }
        self.routes.extend_from_slice(&other.routes);
        self.refused_failed += other.refused_failed;
        self.refused_recovered += other.refused_recovered;
        self.refused_crossed += other.refused_crossed;
        self.refused_untried += other.refused_untried;
        self.newly_allowed += other.newly_allowed;
    }
}

fn failing_trials(state: &State) -> usize {
    let failing = state.record().filter(|record| record.verdict.is_failing());
    failing.map_or(0, |record| (record.counts.trials - record.counts.clean) as usize)
}

/// The failing trials of all classes together, for each link of the base and then each new one.
pub(super) struct FailingTrials(Vec<Sample>);

impl FailingTrials {
    pub fn new(pair: &Pair) -> Self {
        Self(vec![[0, 0]; pair.base.mesh.all_links().len() + pair.head.mesh.all_links().len()])
    }

    pub fn add(&mut self, links: &Links, origins: &LinkOrigins) {
        for (sample, state) in self.0.iter_mut().zip(&links.base) {
            sample[BASE] += failing_trials(state) as u32;
        }
        for (link, state) in links.pair.head.mesh.all_links().iter().zip(&links.head) {
            let new = links.base.len() + link.index.get();
            let index = origins[link.index].link().map_or(new, |old| old.get());
            self.0[index][HEAD] += failing_trials(state) as u32;
        }
    }

    pub fn into_samples(self) -> Vec<Sample> {
        self.0.into_iter().filter(|&sample| sample != [0, 0]).collect()
    }
}

//! Walking links and routes: what to walk, where trials start, how they end, and the verdicts that follow.

mod doubts;
pub mod journeys;
mod links;
mod plan;
mod results;
mod reuse;
mod roster;
mod route_results;
mod routes;
mod starts;
mod trace;
mod trial;

pub use crate::bot::RouteType;
pub use doubts::{Doubts, has_floor};
pub use links::{MapResults, Walker};
pub use plan::{MOST_TRIALS, Plan};
pub use results::{Counts, LinkResult, Outcome, Trial, Verdict};
pub use reuse::KnownTrials;
pub use roster::{Roster, SetIndex};
pub use route_results::{RouteOutcome, RouteResult, StuckEvent};
pub use routes::{MapRoutes, PlannedRoute, RouteSpec, Router};
pub use starts::{Goal, resting_spot, round, rounded};
pub use trace::{Think, Thinks};
pub use trial::{Attempt, TrialSpec, Watcher};

/// Shorthand for tests that walk the built-in scenes.
#[cfg(test)]
pub mod testing {
    use super::{LinkResult, Plan, Roster, Verdict, Walker};
    use crate::bot::Terrain;
    use crate::load::Map;
    use crate::mesh::Kinds;
    use crate::movement::Class;
    use crate::pool::Pool;
    use crate::rules::RuleSet;

    /// `rules` is a rule set's name, or the TOML of one such as `crouch-gap.step = 4`.
    pub fn result(map: &Map, link: &str, class: Class, rules: &str) -> LinkResult {
        let set = match toml::from_str(rules) {
            Ok(choices) => RuleSet::from_choices("tuned", &choices),
            Err(_) => RuleSet::parse(rules, &Default::default()),
        };
        let plan = Plan {
            kinds: Kinds::all(),
            classes: vec![class],
            roster: Roster::new(vec![set.unwrap()]).unwrap(),
            links: vec![link.parse().unwrap()],
            ..Plan::default()
        };
        let terrain = Terrain::new(map);
        Walker::new(&terrain, &plan).walk(&Pool::new(1), || {}).links.remove(0)
    }

    pub fn verdict(map: &Map, link: &str, class: Class, rules: &str) -> Verdict {
        result(map, link, class, rules).verdict()
    }
}

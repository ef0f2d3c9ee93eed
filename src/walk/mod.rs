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
pub use doubts::{Doubts, MISSING_MODEL_REACH, has_floor};
pub use links::{MapResults, Walker};
pub use plan::{MOST_TRIALS, Plan};
pub use results::{Counts, LinkResult, Outcome, Trial, Verdict};
pub use reuse::KnownTrials;
pub use roster::{Roster, SetIndex};
pub use route_results::{RouteOutcome, RouteResult, StuckEvent};
pub use routes::RouteSpec;
pub use starts::{Goal, resting_spot, round, rounded};
pub use trace::{Think, Thinks};
pub use trial::{Attempt, TrialSpec, UntilStuck, Watcher};

/// Shorthand for tests that walk the built-in scenes.
#[cfg(test)]
pub mod testing {
    use super::{
        LinkResult, Plan, Roster, RouteResult, RouteSpec, RouteType, SetIndex, Verdict, Walker,
    };
    use crate::bot::{Clock, Terrain};
    use crate::geometry::Vec3;
    use crate::load::Map;
    use crate::mesh::Kinds;
    use crate::movement::Class;
    use crate::pool::Pool;
    use crate::rules::RuleSet;

    /// `rules` is a rule set's name, or the TOML of one such as `crouch-gap.step = 4`.
    fn plan(rules: &str) -> Plan {
        let set = match toml::from_str(rules) {
            Ok(choices) => RuleSet::from_choices("tuned", &choices),
            Err(_) => RuleSet::parse(rules, &Default::default()),
        };
        Plan {
            kinds: Kinds::all(),
            roster: Roster::new(vec![set.unwrap()]).unwrap(),
            ..Plan::default()
        }
    }

    pub fn result(map: &Map, link: &str, class: Class, rules: &str) -> LinkResult {
        let plan = Plan { classes: vec![class], links: vec![link.parse().unwrap()], ..plan(rules) };
        let terrain = Terrain::new(map);
        Walker::new(&terrain, &plan).walk(&Pool::new(1), || {}).links.remove(0)
    }

    /// Assault's fastest route between two points, setting out eastward.
    pub fn route(map: &Map, [start, goal]: [[f32; 3]; 2], rules: &str) -> RouteResult {
        let spec = RouteSpec {
            number: 0,
            class: Class::Assault,
            start: Vec3::from(start) + Vec3::Z / 32.0,
            yaw: 0.0,
            think_phase: 0,
            entity: 1,
            clock: Clock::OF_A_TRIAL.0,
            route_type: RouteType::Fastest,
            goal: goal.into(),
        };
        let (terrain, plan) = (Terrain::new(map), plan(rules));
        let walker = Walker::new(&terrain, &plan);
        walker.router(&walker.tracer(), SetIndex::FIRST).run(&spec, &mut ())
    }

    pub fn verdict(map: &Map, link: &str, class: Class, rules: &str) -> Verdict {
        result(map, link, class, rules).verdict()
    }
}

//! A recorded route, planned and walked again.

use anyhow::Result;

use super::{Check, Recording};
use crate::compare::SAME_PLACE;
use crate::formats::rows::Rows;
use crate::formats::table::Row;
use crate::store::routes::{self, RecordedRoute};
use crate::walk::{RouteOutcome, SetIndex, Thinks, Walker};
use crate::world::Tracer;

impl Recording for RecordedRoute {
    const NOUN: &str = "route";
    const HEADER: &str = routes::ROUTES_HEADER;
    const SUBJECT: &str = "map,route,class,rules,";
    /// Nothing more is compared, since after a stuck event the bot draws random numbers.
    const MATTERS: &[&str] = &["the plan", "clean or not", "the first stuck place"];

    fn parse(row: &Row) -> Result<Self> {
        Self::parse(row)
    }

    fn write_subject(&self, rows: &mut Rows, map: &str, rules: &str) {
        rows.text(map).value(self.spec.number).value(self.spec.class).text(rules);
    }

    fn run(
        &self,
        _: &str,
        walker: &Walker,
        tracer: &Tracer,
        mut thinks: Option<&mut Thinks>,
        rows: &mut Rows,
    ) -> Result<Vec<Check>> {
        let (map, spec) = (walker.terrain.map, &self.spec);
        let ours = walker.router(tracer, SetIndex::FIRST).run(spec, &mut thinks);
        routes::write(rows, map, &walker.plan.roster.set(SetIndex::FIRST).name, &ours);

        let check = |agrees: Option<bool>, how: &dyn Fn() -> String| {
            let said = || format!("route {} {}: {}", spec.number, spec.class, how());
            agrees.map_or(Check::NotRecorded, |agrees| Check::of(agrees, said))
        };
        let planned = ours.planned.iter().map(|&area| map.mesh[area].id);
        let outcome = self.outcome.filter(|_| self.is_robust);
        let is_near = |theirs| {
            ours.stuck.first().is_some_and(|ours| ours.position.distance(theirs) <= SAME_PLACE)
        };
        Ok(vec![
            check(self.planned.as_ref().map(|theirs| planned.eq(theirs.iter().copied())), &|| {
                "another plan".into()
            }),
            check(outcome.map(|theirs| theirs.is_clean() == ours.outcome.is_clean()), &|| {
                format!("{}, recorded as {}", ours.outcome, outcome.map_or("", RouteOutcome::name))
            }),
            check(self.first_stuck.filter(|_| self.is_robust).map(is_near), &|| {
                "not first stuck at the recorded place".into()
            }),
        ])
    }
}

//! A recorded trial, run again from exactly its start to its goal.

use anyhow::Result;

use super::{Check, Recording};
use crate::formats::rows::Rows;
use crate::formats::table::Row;
use crate::store::trials::{self, RecordedTrial};
use crate::walk::{Attempt, SetIndex, Thinks, TrialSpec, Walker};
use crate::world::Tracer;

impl Recording for RecordedTrial {
    const NOUN: &str = "trial";
    const HEADER: &str = trials::HEADER;
    const SUBJECT: &str = "map,link,class,rules,trial,";
    /// Nothing more is compared, since after a stuck event the bot draws random numbers.
    const MATTERS: &[&str] = &["clean or not"];

    fn parse(row: &Row) -> Result<Self> {
        Self::parse(row)
    }

    fn write_subject(&self, rows: &mut Rows, map: &str, rules: &str) {
        rows.text(map).value(self.link).value(self.class).text(rules).value(self.number);
    }

    fn run(
        &self,
        map: &str,
        walker: &Walker,
        tracer: &Tracer,
        mut thinks: Option<&mut Thinks>,
        rows: &mut Rows,
    ) -> Result<Vec<Check>> {
        let (Self { link: id, class, number, start, goal, outcome }, plan) = (*self, walker.plan);
        let link = walker.terrain.mesh.link(id)?;
        let mut attempt = Attempt::new(walker.terrain, tracer, &link);
        attempt.goal.point = goal;
        let rules = plan.roster.rules(SetIndex::FIRST);
        let trial =
            TrialSpec { class, number, seed: plan.seed, start, rules }.run(&attempt, &mut thinks);
        let rules = &plan.roster.set(SetIndex::FIRST).name;
        trials::write(rows, map, rules, (id, class), goal, &[trial]);
        Ok(vec![outcome.map_or(Check::NotRecorded, |theirs| {
            Check::of(theirs.is_clean() == trial.outcome.is_clean(), || {
                format!("{id} {class}: {}, recorded as {theirs}", trial.outcome)
            })
        })])
    }
}

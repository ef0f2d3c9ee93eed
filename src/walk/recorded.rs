//! Trials as a CSV file gives them, to be run again exactly.

use anyhow::{Context, Result, ensure};

use super::{Attempt, Goal, Outcome, Trial, Watcher};
use crate::bot::{Part, Rule, Start, THINK_INTERVAL, Terrain};
use crate::formats::in_range;
use crate::formats::table::Row;
use crate::geometry::Vec3;
use crate::mesh::LinkId;
use crate::movement::{Class, Stance};
use crate::words;
use crate::world::Tracer;

#[derive(Clone, Debug, PartialEq)]
pub struct RecordedTrial {
    pub link: LinkId,
    pub class: Class,
    pub number: u32,
    pub start: Start,
    pub goal: Vec3,
    /// What came of it, if the file says.
    pub outcome: Option<Outcome>,
}

impl RecordedTrial {
    pub fn parse(row: &Row) -> Result<Self> {
        let line = row.line();
        let point = |name: &str| -> Result<Vec3> {
            let [x, y, z] = ["x", "y", "z"].map(|axis| row.number(&format!("{name}_{axis}")));
            in_range(Vec3::new(x?, y?, z?)).with_context(|| format!("line {line}: {name}"))
        };
        let whole = |name: &str, most: u32| -> Result<u32> {
            let number = row.number(name)?;
            let is_valid = number.fract() == 0.0 && (0.0..=most as f32).contains(&number);
            ensure!(
                is_valid,
                "line {line}: {name} is {number}, but must be a whole number from 0 to {most}"
            );
            Ok(number as u32)
        };
        let stances = [
            ("0", Stance::Standing),
            ("1", Stance::Ducked),
            ("false", Stance::Standing),
            ("true", Stance::Ducked),
        ];
        let stance =
            words::choose("start_ducked", row.text("start_ducked")?, stances, |(name, _)| name);
        let yaw = row.number("start_yaw")? % 360.0;
        Ok(Self {
            link: row.parse("link")?,
            class: row.parse("class")?,
            number: row.optional("trial").map_or(Ok(0), |_| whole("trial", u16::MAX.into()))?,
            start: Start {
                feet: point("start")?,
                yaw: if yaw.abs() > 180.0 { yaw - 360.0f32.copysign(yaw) } else { yaw },
                stance: stance.with_context(|| format!("line {line}"))?.1,
                think_phase: whole("think_phase", THINK_INTERVAL - 1)?,
            },
            goal: point("goal")?,
            outcome: row.optional("outcome").map(|_| row.parse("outcome")).transpose()?,
        })
    }

    pub fn run(
        &self,
        terrain: &Terrain,
        tracer: &Tracer,
        rules: &[Box<dyn Rule>],
        seed: u64,
        watcher: &mut impl Watcher,
    ) -> Result<Trial> {
        let link = terrain.mesh.link(self.link)?;
        let goal = Goal { point: self.goal, ..Goal::of(terrain, tracer, &link) };
        let rules = rules.iter().map(|rule| (rule.as_ref(), Part::Acting));
        let attempt = Attempt { terrain, tracer, link: &link, goal };
        Ok(attempt.run(self.class, (self.number, seed), self.start, rules, watcher))
    }
}

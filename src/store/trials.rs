//! `trials.csv`: its rows are written, and read to be run again exactly.

use anyhow::{Context, Result, ensure};

use crate::bot::{Part, Rule, Start, THINK_INTERVAL, Terrain};
use crate::formats::in_range;
use crate::formats::rows::Rows;
use crate::formats::table::Row;
use crate::geometry::Vec3;
use crate::mesh::LinkId;
use crate::movement::{Class, Stance};
use crate::walk::{Attempt, Goal, Outcome, Trial, Watcher};
use crate::world::Tracer;

pub const FILE: &str = "trials.csv";
pub const HEADER: &str = "map,link,class,rules,trial,start_x,start_y,start_z,start_yaw,start_ducked,\
    think_phase,goal_x,goal_y,goal_z,outcome,ticks,end_x,end_y,end_z\n";

/// Adds a row for each trial of one link by one class.
pub fn write(
    rows: &mut Rows,
    map: &str,
    rules: &str,
    (link, class): (LinkId, Class),
    goal: Vec3,
    trials: &[Trial],
) {
    let mut subject = None;
    for Trial { number, start, outcome, ticks, end, .. } in trials {
        rows.shared(&mut subject, |rows| rows.text(map).value(link).word(class.name()).text(rules));
        rows.count(*number).point(start.feet).number(start.yaw);
        rows.count((start.stance == Stance::Ducked).into()).count(start.think_phase);
        rows.point(goal).word(outcome.name()).count(*ticks).point(*end).end_row();
    }
}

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
        let is_ducked = match row.text("start_ducked")?.to_lowercase().parse() {
            Ok(truth) => truth,
            Err(_) => whole("start_ducked", 1)? == 1,
        };
        let yaw = row.number("start_yaw")? % 360.0;
        Ok(Self {
            link: row.parse("link")?,
            class: row.parse("class")?,
            number: row.optional("trial").map_or(Ok(0), |_| whole("trial", u16::MAX.into()))?,
            start: Start {
                feet: point("start")?,
                yaw: if yaw.abs() > 180.0 { yaw - 360.0f32.copysign(yaw) } else { yaw },
                stance: if is_ducked { Stance::Ducked } else { Stance::Standing },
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::table::Table;

    fn stance(cell: &str) -> Result<Stance> {
        let text = format!(
            "link;class;start_x;start_y;start_z;start_yaw;think_phase;goal_x;goal_y;goal_z;start_ducked
            1>2;recon;0;0;0;0;0;0;0;0;{cell}"
        );
        let table = Table::parse(&text, "link")?;
        Ok(RecordedTrial::parse(&table.rows().next().unwrap())?.start.stance)
    }

    #[test]
    fn a_stance_is_read_as_spreadsheets_and_data_frames_write_it() {
        assert!(["1", "1.0", "1,0", "TRUE"].iter().all(|c| stance(c).unwrap() == Stance::Ducked));
        assert!(["0", "0.0", "False"].iter().all(|c| stance(c).unwrap() == Stance::Standing));
        assert!(stance("2").unwrap_err().to_string().starts_with("line 2: start_ducked is 2"));
    }
}

//! `trials.csv`: its rows are written, and read to be run again exactly.

use anyhow::{Context, Result, ensure};

use crate::bot::{Start, THINK_INTERVAL};
use crate::formats::in_range;
use crate::formats::rows::Rows;
use crate::formats::table::Row;
use crate::geometry::Vec3;
use crate::mesh::LinkId;
use crate::movement::{Class, Stance};
use crate::walk::{Outcome, Trial};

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
    let (mut subject, mut bound_for) = (None, None);
    for Trial { number, start, outcome, ticks, end, .. } in trials {
        rows.shared(&mut subject, |rows| rows.text(map).value(link).word(class.name()).text(rules));
        rows.count(*number).point(start.feet).number(start.yaw);
        rows.count((start.stance == Stance::Ducked).into()).count(start.think_phase);
        rows.shared(&mut bound_for, |rows| rows.point(goal))
            .word(outcome.name())
            .count(*ticks)
            .point(*end)
            .end_row();
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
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
        let is_ducked = match row.text("start_ducked")?.to_lowercase().parse() {
            Ok(truth) => truth,
            Err(_) => whole(row, "start_ducked", 1)? == 1,
        };
        Ok(Self {
            link: row.parse("link")?,
            class: row.parse("class")?,
            number: row
                .optional("trial")
                .map_or(Ok(0), |_| whole(row, "trial", u16::MAX.into()))?,
            start: Start {
                feet: point(row, ["start_x", "start_y", "start_z"])?,
                yaw: start_yaw(row)?,
                stance: if is_ducked { Stance::Ducked } else { Stance::Standing },
                think_phase: whole(row, "think_phase", THINK_INTERVAL - 1)?,
            },
            goal: point(row, ["goal_x", "goal_y", "goal_z"])?,
            outcome: row.optional("outcome").map(|_| row.parse("outcome")).transpose()?,
        })
    }
}

pub(super) fn point(row: &Row, columns: [&str; 3]) -> Result<Vec3> {
    let [x, y, z] = columns.map(|column| row.number(column));
    in_range(Vec3::new(x?, y?, z?))
        .with_context(|| format!("line {}: {}", row.line(), columns[0].trim_end_matches("_x")))
}

/// A whole number, which a data frame may have written as `3.0`.
pub(super) fn whole(row: &Row, name: &str, most: u32) -> Result<u32> {
    if let Some(number) = row.text(name)?.parse().ok().filter(|&number| number <= most) {
        return Ok(number);
    }
    let number = row.number(name)?;
    ensure!(
        number.fract() == 0.0 && (0.0..=most as f32).contains(&number),
        "line {}: {name} is {number}, but must be a whole number from 0 to {most}",
        row.line()
    );
    Ok(number as u32)
}

/// In degrees from −180 to 180.
pub(super) fn start_yaw(row: &Row) -> Result<f32> {
    let yaw = row.number("start_yaw")? % 360.0;
    Ok(if yaw.abs() > 180.0 { yaw - 360.0f32.copysign(yaw) } else { yaw })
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

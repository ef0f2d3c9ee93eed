//! CSV: the rows of `links.csv` and `trials.csv`, and a writer for any others.

use std::fmt::{self, Display, Write as _};

use super::escape;
use crate::geometry::Vec3;
use crate::mesh::LinkId;
use crate::movement::{Class, Stance};
use crate::walk::{LinkResult, Trial};

pub const LINKS_HEADER: &str = "map,link,kinds,class,rules,verdict,refusal,trials,clean,arrived,x,y,z,cause,blocker,have,need,confidence\n";
pub const TRIALS_HEADER: &str = "map,link,class,rules,trial,start_x,start_y,start_z,start_yaw,start_ducked,\
    think_phase,goal_x,goal_y,goal_z,outcome,ticks,end_x,end_y,end_z\n";

/// A number with three decimals, and never `-0.000`.
#[derive(Clone, Copy)]
pub struct Fixed(pub f32);

impl Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let thousandths = (f64::from(self.0) * 1000.0).round() as i64;
        let (sign, size) = (if thousandths < 0 { "-" } else { "" }, thousandths.unsigned_abs());
        write!(f, "{sign}{}.{:03}", size / 1000, size % 1000)
    }
}

/// The columns of `links.csv` that say why a result fails.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Why {
    pub cause: &'static str,
    pub blocker: String,
    /// In units.
    pub have: Option<f32>,
    pub need: Option<f32>,
}

/// Builds CSV text in memory, cell by cell.
pub struct Rows {
    csv: csv::Writer<Vec<u8>>,
    scratch: String,
}

impl Rows {
    /// `header` is a whole line, or empty.
    pub fn new(header: &str) -> Self {
        let csv = csv::WriterBuilder::new().flexible(true).from_writer(header.as_bytes().to_vec());
        Self { csv, scratch: String::new() }
    }

    /// A cell that comes from a user's file.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.value(escape::cell(text))
    }

    /// A cell that the program made.
    pub fn value(&mut self, value: impl Display) -> &mut Self {
        // Writing to memory cannot fail.
        self.scratch.clear();
        write!(self.scratch, "{value}").ok();
        self.csv.write_field(&self.scratch).ok();
        self
    }

    pub fn optional(&mut self, value: Option<impl Display>) -> &mut Self {
        match value {
            Some(value) => self.value(value),
            None => self.value(""),
        }
    }

    pub fn point(&mut self, point: Vec3) -> &mut Self {
        self.value(Fixed(point.x)).value(Fixed(point.y)).value(Fixed(point.z))
    }

    pub fn end_row(&mut self) {
        self.csv.write_record(None::<&[u8]>).ok();
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.csv.into_inner().unwrap_or_default()
    }

    pub fn link(&mut self, map: &str, rules: &str, result: &LinkResult, why: Option<&Why>) {
        let (link, counts) = (&result.link, result.counts());
        let tenths = |size: Option<f32>| size.map(|size| (size * 10.0).round() / 10.0 + 0.0);
        self.text(map).value(link.id).value(link.kinds).value(result.class).text(rules);
        self.value(result.verdict()).optional(result.refusal);
        self.value(counts.trials).value(counts.clean).value(counts.arrived).point(link.point);
        self.optional(why.map(|why| why.cause)).text(why.map_or("", |why| &why.blocker));
        self.optional(why.and_then(|why| tenths(why.have)))
            .optional(why.and_then(|why| tenths(why.need)));
        self.value(result.confidence).end_row();
    }

    pub fn trial(
        &mut self,
        map: &str,
        rules: &str,
        (link, class): (LinkId, Class),
        goal: Vec3,
        trial: &Trial,
    ) {
        let start = &trial.start;
        self.text(map).value(link).value(class).text(rules).value(trial.number);
        self.point(start.feet)
            .value(Fixed(start.yaw))
            .value(u8::from(start.stance == Stance::Ducked));
        self.value(start.think_phase).point(goal);
        self.value(trial.outcome).value(trial.ticks).point(trial.end).end_row();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_three_decimals_and_zero_has_no_sign() {
        let shown =
            [-47.9, 0.03125, -0.0001, -0.25, 12345.678].map(|number| Fixed(number).to_string());
        assert_eq!(shown, ["-47.900", "0.031", "0.000", "-0.250", "12345.678"]);
    }

    #[test]
    fn a_users_text_stays_one_harmless_cell() {
        let mut rows = Rows::new("a,b\n");
        rows.text("=1+1").text("x,\"y\"").end_row();
        assert_eq!(String::from_utf8(rows.into_bytes()).unwrap(), "a,b\n'=1+1,\"x,\"\"y\"\"\"\n");
    }
}

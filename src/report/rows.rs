//! CSV: the rows of `links.csv` and `trials.csv`, and a writer for any others.

use std::fmt::{self, Display, Write as _};
use std::ops::Range;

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

impl Fixed {
    /// By hand, since most of `trials.csv` is such numbers and `write!` is ten times as slow.
    fn write(self, bytes: &mut Vec<u8>) {
        let scaled = f64::from(self.0) * 1000.0;
        let thousandths = (scaled.abs() + 0.5) as u64;
        if scaled < 0.0 && thousandths > 0 {
            bytes.push(b'-');
        }
        bytes.extend_from_slice(itoa::Buffer::new().format(thousandths / 1000).as_bytes());
        let digit = |place: u64| b'0' + (thousandths / place % 10) as u8;
        bytes.extend_from_slice(&[b'.', digit(100), digit(10), digit(1)]);
    }
}

impl Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        f.write_str(&String::from_utf8_lossy(&bytes))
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
    /// Each cell is followed by a comma, which the end of its row replaces.
    bytes: Vec<u8>,
    scratch: String,
}

impl Rows {
    /// `header` is a whole line, or empty.
    pub fn new(header: &str) -> Self {
        Self { bytes: header.as_bytes().to_vec(), scratch: String::new() }
    }

    /// A cell that comes from a user's file.
    pub fn text(&mut self, text: &str) -> &mut Self {
        quote(&escape::cell(text), &mut self.bytes);
        self
    }

    /// A cell that the program made.
    pub fn value(&mut self, value: impl Display) -> &mut Self {
        // Writing to memory cannot fail.
        self.scratch.clear();
        write!(self.scratch, "{value}").ok();
        quote(&self.scratch, &mut self.bytes);
        self
    }

    pub fn optional(&mut self, value: Option<impl Display>) -> &mut Self {
        match value {
            Some(value) => self.value(value),
            None => self.word(""),
        }
    }

    /// A cell that is known to need no quotes.
    fn word(&mut self, word: &str) -> &mut Self {
        self.bytes.extend_from_slice(word.as_bytes());
        self.bytes.push(b',');
        self
    }

    fn count(&mut self, count: u32) -> &mut Self {
        self.word(itoa::Buffer::new().format(count))
    }

    fn number(&mut self, number: f32) -> &mut Self {
        Fixed(number).write(&mut self.bytes);
        self.word("")
    }

    pub fn point(&mut self, point: Vec3) -> &mut Self {
        self.number(point.x).number(point.y).number(point.z)
    }

    pub fn end_row(&mut self) {
        self.bytes.pop();
        self.bytes.push(b'\n');
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn link(&mut self, map: &str, rules: &str, result: &LinkResult, why: Option<&Why>) {
        let (link, counts) = (&result.link, result.counts());
        let tenths = |size: Option<f32>| size.map(|size| (size * 10.0).round() / 10.0 + 0.0);
        self.text(map).value(link.id).value(link.kinds).word(result.class.name()).text(rules);
        self.word(result.verdict().name()).optional(result.refusal);
        self.count(counts.trials).count(counts.clean).count(counts.arrived).point(link.point);
        self.optional(why.map(|why| why.cause)).text(why.map_or("", |why| &why.blocker));
        self.optional(why.and_then(|why| tenths(why.have)))
            .optional(why.and_then(|why| tenths(why.need)));
        self.value(result.confidence).end_row();
    }

    /// A row for each trial of one link by one class.
    pub fn trials(
        &mut self,
        map: &str,
        rules: &str,
        (link, class): (LinkId, Class),
        goal: Vec3,
        trials: &[Trial],
    ) {
        let mut opening = None;
        for Trial { number, start, outcome, ticks, end, .. } in trials {
            let row = self.bytes.len();
            match &opening {
                Some(cells) => self.bytes.extend_from_within(Range::clone(cells)),
                None => {
                    self.text(map).value(link).word(class.name()).text(rules);
                    opening = Some(row..self.bytes.len());
                }
            }
            self.count(*number).point(start.feet).number(start.yaw);
            self.count((start.stance == Stance::Ducked).into()).count(start.think_phase);
            self.point(goal).word(outcome.name()).count(*ticks).point(*end).end_row();
        }
    }
}

/// Adds a cell and its comma, in quotes if it needs them.
fn quote(cell: &str, bytes: &mut Vec<u8>) {
    if cell.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\r' | b'\n')) {
        // A record of one cell, less its line end.
        csv::Writer::from_writer(&mut *bytes).write_record([cell]).ok();
        bytes.pop();
    } else {
        bytes.extend_from_slice(cell.as_bytes());
    }
    bytes.push(b',');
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

//! The one CSV writer, and the guard that keeps a cell from being run as a formula.

use std::borrow::Cow;
use std::fmt::{self, Display, Write as _};
use std::ops::Range;

use crate::geometry::Vec3;

/// A spreadsheet runs a cell that starts with one of these. The apostrophe is the guard itself.
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// A text cell of a CSV file. One that would be a formula gets an apostrophe in front.
pub fn cell(text: &str) -> Cow<'_, str> {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}").into() } else { text.into() }
}

/// The text that [`cell`] was given.
pub fn uncell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell)
}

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
        quote(&cell(text), &mut self.bytes);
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

    /// A number with at most so many decimals, or an empty cell. Adding zero takes the sign off "-0".
    pub fn rounded(&mut self, number: Option<f32>, decimals: u32) -> &mut Self {
        let parts = 10_u32.pow(decimals) as f32;
        self.optional(number.map(|number| (number * parts).round() / parts + 0.0))
    }

    /// A cell that is known to need no quotes.
    pub fn word(&mut self, word: &str) -> &mut Self {
        self.bytes.extend_from_slice(word.as_bytes());
        self.bytes.push(b',');
        self
    }

    pub fn count(&mut self, count: u32) -> &mut Self {
        self.word(itoa::Buffer::new().format(count))
    }

    pub fn number(&mut self, number: f32) -> &mut Self {
        Fixed(number).write(&mut self.bytes);
        self.word("")
    }

    pub fn point(&mut self, point: Vec3) -> &mut Self {
        self.number(point.x).number(point.y).number(point.z)
    }

    /// Adds cells that several rows have in common. `written` remembers them, so that `write` is
    /// called only for the first of those rows.
    pub fn shared(
        &mut self,
        written: &mut Option<Range<usize>>,
        write: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        let start = self.bytes.len();
        match written {
            Some(cells) => self.bytes.extend_from_within(cells.clone()),
            None => *written = Some(start..write(self).bytes.len()),
        }
        self
    }

    pub fn end_row(&mut self) {
        self.bytes.pop();
        self.bytes.push(b'\n');
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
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
    fn a_formula_is_guarded_and_comes_back_whole() {
        for text in ["=1+1", "-x", "@sum", "'=1", "'quoted", "plain"] {
            assert!(!cell(text).starts_with(['=', '-', '@']));
            assert_eq!(uncell(&cell(text)), text);
        }
    }

    #[test]
    fn a_users_text_stays_one_harmless_cell() {
        let mut rows = Rows::new("a,b\n");
        rows.text("=1+1").text("x,\"y\"").end_row();
        assert_eq!(String::from_utf8(rows.into_bytes()).unwrap(), "a,b\n'=1+1,\"x,\"\"y\"\"\"\n");
    }
}

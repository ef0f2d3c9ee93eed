//! CSV as people and spreadsheets save it.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord};

const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// Rows under a header, whose columns are found by name in any case and order.
#[derive(Debug)]
pub struct Table {
    columns: Vec<String>,
    /// Each with the line that it starts on.
    records: Vec<(u64, StringRecord)>,
}

impl Table {
    /// The header is the first row that names the column `key`, and titles above it are passed over,
    /// as are blank rows, rows that start with `#` and Excel's `sep=` line. The delimiter is
    /// whichever of comma, semicolon and tab the header has most of.
    pub fn parse(text: &str, key: &str) -> Result<Self> {
        let is_comment = |line: &str| line.trim_start().starts_with('#');
        let is_key = |cell: &str| cell.trim().trim_matches('"').trim().eq_ignore_ascii_case(key);
        let no_header = || format!("there is no header row with a column {key:?}");
        let header =
            text.lines().find(|line| !is_comment(line) && line.split(DELIMITERS).any(is_key));
        let header = header.with_context(no_header)?;
        let delimiter = DELIMITERS.into_iter().max_by_key(|&c| header.matches(c).count());
        let mut reader = ReaderBuilder::new()
            .delimiter(delimiter.unwrap_or(',') as u8)
            .comment(Some(b'#'))
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let mut records = Vec::new();
        for record in reader.records() {
            let record = record?;
            let is_title = records.is_empty() && !record.iter().any(is_key);
            if record.iter().any(|cell| !cell.is_empty()) && !is_comment(&record[0]) && !is_title {
                records.push((first_line(text, &record), record));
            }
        }
        ensure!(!records.is_empty(), no_header());
        let (line, header) = records.remove(0);
        let table = Self { columns: header.iter().map(column_name).collect(), records };
        table.check_shape(line)?;
        Ok(table)
    }

    fn check_shape(&self, header_line: u64) -> Result<()> {
        let mut names: Vec<&String> = self.columns.iter().filter(|name| !name.is_empty()).collect();
        names.sort();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            bail!("line {header_line}: two columns are named {:?}", pair[0]);
        }
        let width = self.columns.len();
        for (line, record) in &self.records {
            ensure!(
                record.iter().skip(width).all(str::is_empty),
                "line {line}: {} values, but the header on line {header_line} has {width}; \
                 quote a value that holds the delimiter",
                record.len()
            );
        }
        Ok(())
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.records.iter().map(|(line, record)| Row { table: self, line: *line, record })
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.eq_ignore_ascii_case(name))
    }
}

fn column_name(heading: &str) -> String {
    heading.to_lowercase().replace([' ', '-'], "_")
}

/// The reader places a record before the empty lines and comments that precede it.
fn first_line(text: &str, record: &StringRecord) -> u64 {
    let Some(position) = record.position() else { return 1 };
    let lines = text.get(position.byte() as usize..).unwrap_or_default().lines();
    position.line()
        + lines.take_while(|line| line.is_empty() || line.starts_with('#')).count() as u64
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    line: u64,
    record: &'a StringRecord,
}

impl<'a> Row<'a> {
    /// Counted from 1, as an editor shows it.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Nothing if the column is absent or the cell is empty.
    pub fn optional(&self, name: &str) -> Option<&'a str> {
        self.record.get(self.table.column(name)?).filter(|cell| !cell.is_empty())
    }

    pub fn text(&self, name: &str) -> Result<&'a str> {
        ensure!(
            self.table.column(name).is_some(),
            "line {}: there is no column {name:?}",
            self.line
        );
        self.optional(name).with_context(|| format!("{}: it is empty", self.place(name)))
    }

    /// A finite number, with a decimal point or a decimal comma.
    pub fn number(&self, name: &str) -> Result<f32> {
        let text = self.text(name)?;
        let number = text.replacen(',', ".", 1).replacen('−', "-", 1).parse::<f32>().ok();
        number
            .filter(|number| number.is_finite())
            .with_context(|| format!("{}: {text:?} is not a number", self.place(name)))
    }

    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        let text = self.text(name)?;
        text.parse().map_err(|error| anyhow!("{}: cannot read {text:?}: {error}", self.place(name)))
    }

    fn place(&self, name: &str) -> String {
        format!("line {}, column {name}", self.line)
    }
}

//! The one reader of CSV as people and spreadsheets save it.
//!
//! Blank rows, comments, code fences, Excel's `sep=` line and titles above the first row are passed
//! over. Cells are parted by commas, semicolons or tabs, and columns are found by name.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord};

use super::{rows, version};

const DELIMITERS: [char; 3] = ['\t', ';', ','];
const BYTE_ORDER_MARK: char = '\u{feff}';
/// A quote that is not closed within so many lines is taken as a stray one.
const MOST_LINES_A_VALUE: usize = 20;

#[derive(Debug, Default)]
pub struct Table {
    /// The names of the columns under each header.
    headers: Vec<Vec<String>>,
    entries: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    line: u64,
    /// Its index in `headers`.
    header: usize,
    cells: StringRecord,
}

impl Table {
    /// Reads rows under one header, which is the first row that names the column `key`. The delimiter
    /// is the one that the header has most of. A line that starts with `#` is a comment, unless it
    /// is a whole row with no space after the `#`.
    pub fn parse(text: &str, key: &str) -> Result<Self> {
        let is_key = |cell: &str| bare(cell).eq_ignore_ascii_case(key);
        let mut lines = lines(text).filter(|(_, line)| !is_blank(line));
        let (header_line, header) = lines
            .find(|(_, line)| !is_comment(line) && line.split(DELIMITERS).any(is_key))
            .with_context(|| format!("there is no header row with a column {key:?}"))?;
        let delimiter = DELIMITERS.into_iter().max_by_key(|&c| header.matches(c).count());
        let delimiter = delimiter.unwrap_or(',');
        let mut table = Self::default();
        table.add_header(&split(&header, delimiter)?, header_line)?;
        let width = table.width();
        for (line, text) in lines {
            let cells = split(&text, delimiter)?;
            let is_whole = cells.len() >= width && filled(&cells) > width / 2;
            let is_remark = cells[0].trim_start().starts_with("# ") || bare(&cells[0]) == "#";
            if is_comment(&text) && (is_remark || !is_whole) {
                continue;
            }
            ensure!(
                used(&cells) <= width,
                "line {line}: {} values, but the header on line {header_line} has {width}; \
                 quote a value that holds the delimiter",
                cells.len()
            );
            table.add_row(cells, line);
        }
        Ok(table)
    }

    /// Reads a list that people paste lines into, so each line has its own delimiter. It needs no
    /// header if its cells are in the order of `columns`. The last of those is free text, which may
    /// hold the delimiter. Every line that starts with `#` is a comment. A line such as `format,1`
    /// gives the file's format, which may be at most `newest`.
    pub fn parse_list(text: &str, columns: &[&str], newest: u32) -> Result<Self> {
        let mut table = Self::default();
        table.add_header(&StringRecord::from(columns), 0)?;
        let mut titles = Vec::new();
        for (line, text) in lines(text).filter(|(_, text)| !is_blank(text) && !is_comment(text)) {
            if let Some(format) = stated_format(&text) {
                version::check(format, newest).with_context(|| format!("line {line}"))?;
                continue;
            }
            let delimiter = delimiter_of(&text, columns.len());
            let cells = split(&text, delimiter)?;
            let has = |name: &&str| cells.iter().any(|cell| bare(cell).eq_ignore_ascii_case(name));
            let is_first = table.entries.is_empty() && table.headers.len() == 1;
            if columns.iter().copied().filter(has).count() > columns.len() / 2 {
                if let Some(name) = columns.iter().find(|name| !has(name)) {
                    bail!("line {line}: the header has no column {name:?}");
                }
                table.add_header(&cells, line)?;
            } else if is_first && filled(&cells) <= columns.len() / 2 {
                titles.push(line);
            } else {
                let cells = table.with_free_text(cells, columns, delimiter);
                table.add_row(cells.with_context(|| format!("line {line}"))?, line);
            }
        }
        // A title with nothing under it may be a row that was cut short, or another kind of file.
        if let Some(line) =
            titles.first().filter(|_| table.headers.len() + table.entries.len() == 1)
        {
            bail!("line {line}: expected {}; start a comment with #", columns.join(","));
        }
        Ok(table)
    }

    /// Joins the cells that an unquoted delimiter in the last column has parted.
    fn with_free_text(
        &self,
        cells: StringRecord,
        columns: &[&str],
        delimiter: char,
    ) -> Result<StringRecord> {
        let (used, width) = (used(&cells), self.width());
        if used <= width {
            return Ok(cells);
        }
        let last = self.headers.last().and_then(|header| header.last());
        ensure!(
            last.map(String::as_str) == columns.last().copied()
                && number(bare(&cells[width - 1])).is_none(),
            "it has {used} values, not {width}; write decimals with a point, or quote the values"
        );
        let cells: Vec<&str> = cells.iter().take(used).collect();
        let free_text = cells[width - 1..].join(&delimiter.to_string());
        Ok(cells[..width - 1].iter().copied().chain([free_text.as_str()]).collect())
    }

    fn add_header(&mut self, cells: &StringRecord, line: u64) -> Result<()> {
        let name = |heading| bare(heading).to_lowercase().replace([' ', '-'], "_");
        let columns: Vec<String> = cells.iter().take(used(cells)).map(name).collect();
        let mut names: Vec<&String> = columns.iter().filter(|name| !name.is_empty()).collect();
        names.sort();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            bail!("line {line}: two columns are named {:?}", pair[0]);
        }
        self.headers.push(columns);
        Ok(())
    }

    fn add_row(&mut self, cells: StringRecord, line: u64) {
        self.entries.push(Entry { line, header: self.headers.len() - 1, cells });
    }

    /// The number of columns under the latest header.
    fn width(&self) -> usize {
        self.headers.last().map_or(0, Vec::len)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.entries.iter().map(|entry| Row { columns: &self.headers[entry.header], entry })
    }
}

/// Each line with its number. The lines of a quoted value are joined.
fn lines(text: &str) -> impl Iterator<Item = (u64, Cow<'_, str>)> {
    let has_odd_quotes = |line: &str| line.matches('"').count() % 2 == 1;
    let opens_a_value = |line: &str| {
        let mut cells = line.split(DELIMITERS);
        cells.any(|cell| cell.starts_with('"')) && !line.trim_start().starts_with('#')
    };
    let mut lines = (1..).zip(text.lines());
    std::iter::from_fn(move || {
        let (number, line) = lines.next()?;
        let mut whole = Cow::from(line.trim_matches([' ', BYTE_ORDER_MARK]));
        if has_odd_quotes(&whole) && opens_a_value(&whole) {
            let end = lines.clone().take(MOST_LINES_A_VALUE).position(|(_, l)| has_odd_quotes(l));
            for (_, next) in lines.by_ref().take(end.map_or(0, |end| end + 1)) {
                whole.to_mut().extend(["\n", next]);
            }
        }
        Some((number, whole))
    })
}

/// A line less the spaces, quotes and delimiters that a spreadsheet may have put round it.
fn content(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == '"' || DELIMITERS.contains(&c))
}

fn is_blank(line: &str) -> bool {
    let content = content(line);
    let starts_with = |start: &str| {
        content.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
    };
    content.is_empty() || starts_with("```") || starts_with("sep=")
}

fn is_comment(line: &str) -> bool {
    content(line).starts_with('#')
}

fn stated_format(line: &str) -> Option<u32> {
    content(&content(line).to_lowercase().strip_prefix("format")?.replace('=', " ")).parse().ok()
}

/// The first delimiter outside quotes that comes often enough to part all the columns.
fn delimiter_of(line: &str, columns: usize) -> char {
    let unquoted: String = line.split('"').step_by(2).collect();
    let mut present = unquoted.chars().filter(|c| DELIMITERS.contains(c));
    let enough = DELIMITERS.map(|c| (unquoted.matches(c).count() + 1 >= columns).then_some(c));
    present.clone().find(|&c| enough.contains(&Some(c))).or(present.next()).unwrap_or(',')
}

/// There is always at least one cell.
fn split(line: &str, delimiter: char) -> Result<StringRecord> {
    // Building a reader takes far longer than splitting a line that has no quotes.
    if !line.contains('"') {
        let mut cells =
            StringRecord::with_capacity(line.len(), line.matches(delimiter).count() + 1);
        cells.extend(line.split(delimiter));
        return Ok(cells);
    }
    let mut builder = ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).delimiter(delimiter as u8).from_reader(line.as_bytes());
    Ok(reader.records().next().transpose()?.unwrap_or_else(|| StringRecord::from(vec![""])))
}

/// The number of cells up to the last that holds something.
fn used(cells: &StringRecord) -> usize {
    cells.len() - cells.iter().rev().take_while(|cell| bare(cell).is_empty()).count()
}

fn filled(cells: &StringRecord) -> usize {
    cells.iter().filter(|cell| !bare(cell).is_empty()).count()
}

/// A cell less the spaces round it. After a space, its quotes were not taken as such, so they go too.
fn bare(cell: &str) -> &str {
    let text = cell.trim();
    let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| !cell.starts_with('"')).unwrap_or(text)
}

/// A finite number, with a decimal point or a decimal comma.
fn number(text: &str) -> Option<f32> {
    let as_typed = || rows::uncell(text).replacen(',', ".", 1).replacen('−', "-", 1).parse();
    text.parse::<f32>().or_else(|_| as_typed()).ok().filter(|number| number.is_finite())
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    columns: &'a [String],
    entry: &'a Entry,
}

impl<'a> Row<'a> {
    /// Counted from 1, as an editor shows it.
    pub fn line(&self) -> u64 {
        self.entry.line
    }

    /// Nothing if the column is absent or the cell is empty.
    pub fn optional(&self, name: &str) -> Option<&'a str> {
        self.entry.cells.get(self.column(name)?).map(bare).filter(|cell| !cell.is_empty())
    }

    pub fn text(&self, name: &str) -> Result<&'a str> {
        self.optional(name).ok_or_else(|| match self.column(name) {
            Some(_) => anyhow!("{}: it is empty", self.whereabouts(name)),
            None => anyhow!("line {}: there is no column {name:?}", self.line()),
        })
    }

    /// A finite number, with a decimal point or a decimal comma.
    pub fn number(&self, name: &str) -> Result<f32> {
        let text = self.text(name)?;
        number(text)
            .with_context(|| format!("{}: {text:?} is not a number", self.whereabouts(name)))
    }

    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        let text = self.text(name)?;
        let unreadable =
            |error| anyhow!("{}: cannot read {text:?}: {error}", self.whereabouts(name));
        text.parse().map_err(unreadable)
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.eq_ignore_ascii_case(name))
    }

    fn whereabouts(&self, name: &str) -> String {
        format!("line {}, column {name}", self.line())
    }
}

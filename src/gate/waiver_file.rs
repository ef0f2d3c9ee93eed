//! Waiver files: a line for each accepted harm. `docs/compare.md` describes them.
//!
//! Each line is read by itself, because people paste the lines that a check prints, with commas,
//! under what a spreadsheet has saved with semicolons.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::compare::Comparison;
use crate::compare::waivers::{Scope, Waiver, harms_to_waive};
use crate::formats::rows;
use crate::geometry::Vec3;
use crate::load;
use crate::report::escape;
use crate::report::markdown::comparison::wording;
use crate::report::wording::position;
use crate::words;

const FORMAT: u32 = 1;
const COLUMNS: [&str; 6] = ["map", "class", "x", "y", "z", "reason"];
const DELIMITERS: [char; 3] = [',', ';', '\t'];
const MOST_LINES_A_VALUE: usize = 20;
const MAP_ENDINGS: [&str; 4] = [".bz2", ".bsp", ".nav", ".scene.toml"];

/// Which cell of a line holds each of [`COLUMNS`].
struct Layout {
    indices: [usize; 6],
    width: usize,
}

pub fn read(path: &Path) -> Result<Vec<Waiver>> {
    let path = load::local_path(path);
    parse(&load::read_text(&path)?).with_context(|| path.display().to_string())
}

/// The lines that would accept every harm.
pub fn lines(comparison: &Comparison) -> Vec<String> {
    let lines = comparison.maps.iter().flat_map(|map| {
        harms_to_waive(&map.changes).into_iter().map(move |change| {
            let (scope, at) =
                (Scope::of(change).name(), position(change.position).replace(' ', ","));
            // A line that starts with # is a comment, but a map may be given as a path.
            let name = if map.name.starts_with('#') { "./" } else { "" }.to_owned() + &map.name;
            format!("{},{scope},{at},{}", quoted(&name), quoted(&wording::brief(change)))
        })
    });
    lines.collect()
}

fn quoted(text: &str) -> String {
    let text = escape::line(&rows::cell(text));
    let is_plain = |c: char| c.is_alphanumeric() || " _-.:>".contains(c);
    if text.chars().all(is_plain) { text } else { format!("\"{}\"", text.replace('"', "\"\"")) }
}

fn parse(text: &str) -> Result<Vec<Waiver>> {
    let mut layout = Layout { indices: [0, 1, 2, 3, 4, 5], width: COLUMNS.len() };
    let mut waivers = Vec::new();
    for (number, line) in logical_lines(text) {
        let mut take = || {
            let Some((cells, delimiter)) = cells(&line)? else { return Ok(()) };
            if let Some(header) = Layout::of_header(&cells)? {
                layout = header;
            } else {
                waivers.push(layout.waiver(&cells, delimiter, number)?);
            }
            anyhow::Ok(())
        };
        take().with_context(|| format!("line {number}"))?;
    }
    Ok(waivers)
}

/// Each line with its number. A quoted value that a spreadsheet has broken over lines is joined.
fn logical_lines(text: &str) -> Vec<(usize, String)> {
    let has_odd_quotes = |line: &str| line.matches('"').count() % 2 == 1;
    let is_open = |line: &str| {
        let opens_a_value = DELIMITERS.iter().any(|before| line.contains(&format!("{before}\"")));
        opens_a_value && has_odd_quotes(line) && !line.trim_start().starts_with('#')
    };
    let (mut lines, mut joined) = ((1..).zip(text.lines()), Vec::new());
    while let Some((number, line)) = lines.next() {
        let mut whole = line.to_owned();
        let mut ahead = lines.clone().take(MOST_LINES_A_VALUE);
        let end = is_open(line).then(|| ahead.position(|(_, next)| has_odd_quotes(next))).flatten();
        for (_, next) in lines.by_ref().take(end.map_or(0, |end| end + 1)) {
            whole.extend([" ", next]);
        }
        joined.push((number, whole));
    }
    joined
}

/// None for a line that holds neither a header nor a waiver.
fn cells(line: &str) -> Result<Option<(Vec<String>, char)>> {
    let is_filler =
        |c: char| c.is_whitespace() || c == '"' || c == '\u{feff}' || DELIMITERS.contains(&c);
    let content = line.trim_matches(is_filler).to_lowercase();
    let version = content.strip_prefix("format");
    let version = version
        .and_then(|rest| rest.trim_matches(|c| is_filler(c) || c == '=').parse::<u32>().ok());
    if let Some(format) = version {
        ensure!(format <= FORMAT, "format {format} is newer than this linkwalk reads ({FORMAT})");
        return Ok(None);
    }
    if content.is_empty() || ["#", "```", "sep="].iter().any(|start| content.starts_with(start)) {
        return Ok(None);
    }
    let line = line.trim_matches([' ', '\u{feff}']);
    let delimiter = delimiter_of(line);
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter as u8)
        .from_reader(line.as_bytes());
    let record = reader.records().next().transpose()?.unwrap_or_default();
    Ok(Some((record.iter().map(str::to_owned).collect(), delimiter)))
}

/// The first one outside quotes that comes often enough to part all the columns.
fn delimiter_of(line: &str) -> char {
    let unquoted: String = line.split('"').step_by(2).collect();
    let is_enough = |&c: &char| unquoted.matches(c).count() >= COLUMNS.len() - 1;
    let mut present = unquoted.chars().filter(|c| DELIMITERS.contains(c));
    present.clone().find(is_enough).or(present.next()).unwrap_or(',')
}

impl Layout {
    fn of_header(cells: &[String]) -> Result<Option<Self>> {
        let index = |name: &str| cells.iter().position(|c| bare(c).eq_ignore_ascii_case(name));
        if COLUMNS.iter().filter_map(|name| index(name)).count() <= COLUMNS.len() / 2 {
            return Ok(None);
        }
        let mut indices = [0; 6];
        for (slot, name) in indices.iter_mut().zip(COLUMNS) {
            *slot = index(name).with_context(|| format!("the header has no column {name:?}"))?;
        }
        let width = cells.iter().rposition(|cell| !bare(cell).is_empty()).unwrap_or(0) + 1;
        Ok(Some(Self { indices, width }))
    }

    fn waiver(&self, cells: &[String], delimiter: char, line: usize) -> Result<Waiver> {
        let [map, class, x, y, z, reason] =
            self.indices.map(|index| cells.get(index).map_or("", |cell| bare(cell)));
        if [map, class, x, y, z].contains(&"") {
            bail!("expected {}; start a comment with #", COLUMNS.join(","));
        }
        let scope = words::choose("class", class, Scope::every(), Scope::name)?;
        let position = Vec3::new(number("x", x)?, number("y", y)?, number("z", z)?);
        ensure!(!reason.is_empty(), "give a reason for the waiver");
        let used = cells.iter().rposition(|cell| !bare(cell).is_empty()).unwrap_or(0) + 1;
        let mut reason = reason.to_owned();
        if used > self.width {
            // A reason in the last column may hold the delimiter, unquoted.
            let first = self.indices[5];
            ensure!(
                first + 1 == self.width && number("reason", &reason).is_err(),
                "it has {used} values, not {}; write decimals with a point, or quote the values",
                self.width
            );
            reason = cells[first..used].join(&delimiter.to_string()).trim().to_owned();
        }
        let reason = rows::uncell(&reason).to_owned();
        Ok(Waiver { map: map_name(rows::uncell(map)), scope, position, reason, line })
    }
}

/// Less the spaces round it, and the quotes that a space before them kept from counting.
fn bare(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

fn number(column: &str, text: &str) -> Result<f32> {
    let plain = rows::uncell(text).replacen(',', ".", 1).replacen('−', "-", 1);
    let number = plain.parse::<f32>().ok().filter(|number| number.is_finite());
    number.with_context(|| format!("{column}: {text:?} is not a number"))
}

/// A map may be given by the path of one of its files.
fn map_name(text: &str) -> String {
    let mut name = text.rsplit(['/', '\\']).next().unwrap_or(text).to_owned();
    for ending in MAP_ENDINGS {
        if name.to_ascii_lowercase().ends_with(ending) {
            name.truncate(name.len() - ending.len());
        }
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::movement::Class;

    fn error(text: &str) -> String {
        format!("{:#}", parse(text).unwrap_err())
    }

    #[test]
    fn every_usual_way_of_writing_a_waiver_gives_the_same_one() {
        for text in [
            "duct,support,12.5,-30,0,too low, and known",
            "format,1\nmap,class,x,y,z,reason\n\n# why\nduct,support,12.5,-30,0,\"too low, and known\"",
            "duct,support,12.5,-30,0,\"too low,\nand known\"",
            "Format = 1\n  duct , Support , 12.5 , -30 , 0 , too low, and known ",
            "sep=;\nformat;1;;;;\n;;;;;\nduct;SUPPORT;12,5;−30;0,0;too low, and known;;",
            "Reason\tZ\tY\tX\tClass\tMap\tBy\ntoo low, and known\t0\t-30\t12,5\tsupport\tduct\tme",
            "```csv\nC:\\maps\\duct.BSP,support,\"12,5\",-30,0,\"too low, and known\"\n```",
        ] {
            let [waiver] = &parse(text).unwrap()[..] else { panic!("{text}") };
            assert_eq!((&*waiver.map, waiver.scope), ("duct", Scope::Class(Class::Support)));
            assert_eq!(waiver.position, Vec3::new(12.5, -30.0, 0.0), "{text}");
            assert_eq!(waiver.reason, "too low, and known", "{text}");
        }
    }

    #[test]
    fn lines_with_commas_can_follow_lines_with_semicolons() {
        let text = "map;class;x;y;z;reason\na;all;1;2;3;old\nb,mesh,4,5,6,new; pasted";
        let waivers = parse(text).unwrap();
        assert_eq!((waivers[1].line, &*waivers[1].reason), (3, "new; pasted"));
    }

    #[test]
    fn mistakes_name_the_line_and_the_cause() {
        assert_eq!(
            error("\na,suport,1,2,3,r"),
            "line 2: unknown class \"suport\"; did you mean \"support\"?"
        );
        assert_eq!(error("a,all,1,north,3,r"), "line 1: y: \"north\" is not a number");
        assert_eq!(error("a,all,1,2,3"), "line 1: give a reason for the waiver");
        assert!(error("a,all,1,2,NaN,r").contains("not a number"));
        assert!(error("a,all,12,5,30,0,r").contains("write decimals with a point"));
        assert!(error("Our waivers").starts_with("line 1: expected map,class"));
        assert!(error("map,class,x,y,z").contains("no column \"reason\""));
        assert!(error("format,2\nanything").contains("newer"));
    }
}

//! Waiver files: a line for each accepted harm. `docs/compare.md` describes them.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::compare::Comparison;
use crate::compare::waivers::{Scope, Waiver, places_to_waive};
use crate::formats::rows;
use crate::formats::table::{Row, Table};
use crate::geometry::Vec3;
use crate::load::{self, names};
use crate::report::escape;
use crate::report::wording::position;
use crate::words;

const FORMAT: u32 = 1;
const COLUMNS: [&str; 6] = ["map", "class", "x", "y", "z", "reason"];
/// What stands for the reason in a printed line. It is refused as one.
const PLACEHOLDER: &str = "YOUR REASON HERE";

pub fn read(path: &Path) -> Result<Vec<Waiver>> {
    let path = load::local_path(path);
    parse(&load::read_text(&path)?).with_context(|| path.display().to_string())
}

/// The lines that would accept every harm, one for each place, once they have their reasons.
pub fn lines(comparison: &Comparison) -> Vec<String> {
    let lines = comparison.changes_by_map().flat_map(|(map, changes)| {
        // A line that starts with # is a comment, but a map may be given as a path.
        let folder = if map.trim_start().starts_with('#') { "./" } else { "" };
        let name = quoted(&format!("{folder}{map}"));
        places_to_waive(changes.iter()).into_iter().map(move |(place, scopes)| {
            let at = position(place).replace(' ', ",");
            format!("{name},{},{at},{PLACEHOLDER}", Scope::names(&scopes))
        })
    });
    lines.collect()
}

/// Quotes more than a CSV writer would, since a waiver file may be parted by semicolons or tabs.
fn quoted(text: &str) -> String {
    let text = escape::line(&rows::cell(text));
    let is_plain = |c: char| c.is_alphanumeric() || " _-.:>".contains(c);
    if text.chars().all(is_plain) { text } else { format!("\"{}\"", text.replace('"', "\"\"")) }
}

fn parse(text: &str) -> Result<Vec<Waiver>> {
    Table::parse_list(text, &COLUMNS, FORMAT)?.rows().map(waiver).collect()
}

fn waiver(row: Row) -> Result<Waiver> {
    let line = row.line();
    let map = names::map_name(rows::uncell(row.text("map")?)).to_owned();
    let scope = |name| words::choose("class", name, Scope::every(), Scope::name);
    let scopes = row.text("class")?.split('+').map(scope).collect::<Result<_>>();
    let scopes = scopes.with_context(|| format!("line {line}"))?;
    let position = Vec3::new(row.number("x")?, row.number("y")?, row.number("z")?);
    let reason = row.optional("reason").map(rows::uncell);
    let reason = reason.with_context(|| format!("line {line}: give a reason for the waiver"))?;
    ensure!(
        !reason.eq_ignore_ascii_case(PLACEHOLDER),
        "line {line}: put your reason in the place of {PLACEHOLDER:?}"
    );
    Ok(Waiver { map, scopes, position, reason: reason.replace('\n', " "), line })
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
            assert_eq!(
                (&*waiver.map, &waiver.scopes),
                ("duct", &[Scope::Class(Class::Support)].into())
            );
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
        assert_eq!(error("a,all,1,north,3,r"), "line 1, column y: \"north\" is not a number");
        assert_eq!(error("a,all,1,2,3"), "line 1: give a reason for the waiver");
        assert!(error("a,all,1,2,NaN,r").contains("not a number"));
        assert!(error("a,all,12,5,30,0,r").contains("write decimals with a point"));
        assert!(error("Our waivers").starts_with("line 1: expected map,class"));
        assert!(error("map,class,x,y,z").contains("no column \"reason\""));
        assert!(error("format,2\nanything").contains("newer"));
    }
}

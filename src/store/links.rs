//! `links.csv`: one typed row, its writer and its reader.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use csv::StringRecord;

use crate::bot::Refusal;
use crate::formats::rows::{Rows, uncell};
use crate::geometry::Vec3;
use crate::mesh::{Kinds, LinkId};
use crate::movement::Class;
use crate::walk::{Counts, Doubts, LinkResult, MOST_TRIALS, Verdict};

pub const FILE: &str = "links.csv";
pub const HEADER: &str = "map,link,kinds,class,rules,verdict,refusal,trials,clean,arrived,x,y,z,cause,blocker,have,need,confidence\n";
const COLUMNS: usize = 18;

/// One link, for one class under one rule set.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkRow<'a> {
    pub map: &'a str,
    pub link: LinkId,
    pub kinds: Kinds,
    pub class: Class,
    pub rules: &'a str,
    pub verdict: Verdict,
    /// Empty if the planner allows the link.
    pub refusal: &'a str,
    pub counts: Counts,
    pub point: Vec3,
    pub why: Option<Reason<'a>>,
    pub doubts: Doubts,
}

/// The columns that say why a result fails. Prints as "too-low, 57 against 59, at brush 3".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reason<'a> {
    pub cause: &'a str,
    pub blocker: String,
    /// In units.
    pub have: Option<f32>,
    pub need: Option<f32>,
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.cause)?;
        if let Some((have, need)) = self.have.zip(self.need) {
            write!(f, ", {have} against {need}")?;
        }
        if !self.blocker.is_empty() {
            write!(f, ", at {}", self.blocker)?;
        }
        Ok(())
    }
}

impl<'a> LinkRow<'a> {
    pub fn of(map: &'a str, rules: &'a str, result: &LinkResult, why: Option<&Reason<'a>>) -> Self {
        let counts = result.counts();
        Self {
            map,
            link: result.link.id,
            kinds: result.link.kinds,
            class: result.class,
            rules,
            verdict: Verdict::of(result.refusal.is_some(), counts),
            refusal: result.refusal.map_or("", Refusal::name),
            counts,
            point: result.link.point,
            why: why.cloned(),
            doubts: result.confidence,
        }
    }

    pub fn write(&self, rows: &mut Rows) {
        let Counts { trials, clean, arrived } = self.counts;
        rows.text(self.map).value(self.link).value(self.kinds).word(self.class.name());
        rows.text(self.rules).word(self.verdict.name()).word(self.refusal);
        rows.count(trials).count(clean).count(arrived).point(self.point);
        let none = Reason::default();
        let why = self.why.as_ref().unwrap_or(&none);
        rows.word(why.cause).text(&why.blocker).rounded(why.have, 1).rounded(why.need, 1);
        rows.value(self.doubts).end_row();
    }

    /// The cells are in the order of [`HEADER`].
    fn parse(cells: [&'a str; COLUMNS]) -> Result<Self> {
        let [
            map,
            link,
            kinds,
            class,
            rules,
            verdict,
            refusal,
            trials,
            clean,
            arrived,
            x,
            y,
            z,
            cause,
            blocker,
            have,
            need,
            doubts,
        ] = cells;
        let count = |cell: &str| cell.parse().with_context(|| format!("{cell:?} is not a count"));
        let number = |cell: &str| cell.parse().with_context(|| format!("{cell:?} is not a number"));
        let size = |cell: &str| (!cell.is_empty()).then(|| number(cell)).transpose();
        let counts =
            Counts { trials: count(trials)?, clean: count(clean)?, arrived: count(arrived)? };
        ensure!(
            counts.clean.max(counts.arrived) <= counts.trials && counts.trials <= MOST_TRIALS,
            "its counts of trials do not add up"
        );
        let why = Reason {
            cause,
            blocker: uncell(blocker).to_owned(),
            have: size(have)?,
            need: size(need)?,
        };
        Ok(Self {
            map: uncell(map),
            link: link.parse()?,
            kinds: kinds.parse()?,
            class: class.parse()?,
            rules: uncell(rules),
            verdict: verdict.parse()?,
            refusal,
            counts,
            point: Vec3::new(number(x)?, number(y)?, number(z)?),
            why: (!cause.is_empty()).then_some(why),
            doubts: doubts.parse()?,
        })
    }
}

/// Hands each row of a run's `links.csv` to `take`. An error from that names the row's line too.
pub fn read(run: &Path, mut take: impl FnMut(LinkRow) -> Result<()>) -> Result<()> {
    let path = run.join(FILE);
    let mut read = || {
        let mut reader = csv::Reader::from_path(&path)?;
        let (header, mut columns) = (reader.headers()?, [0; COLUMNS]);
        for (column, name) in columns.iter_mut().zip(HEADER.trim_end().split(',')) {
            let index = header.iter().position(|cell| cell == name);
            *column = index.with_context(|| format!("there is no column {name:?}"))?;
        }
        let mut record = StringRecord::new();
        while reader.read_record(&mut record)? {
            let line = || format!("line {}", record.position().map_or(0, csv::Position::line));
            let row = LinkRow::parse(columns.map(|column| &record[column]));
            row.and_then(&mut take).with_context(line)?;
        }
        anyhow::Ok(())
    };
    read().with_context(|| path.display().to_string())
}

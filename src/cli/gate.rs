//! What `compare`, `premerge` and `nightly` share: their flags, their output and their exit status.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Status, console};
use crate::compare::waivers::{Waiver, Waivers};
use crate::compare::{Comparison, Effect};
use crate::gate::pairing::{self, Allowances};
use crate::gate::waiver_file;
use crate::report::markdown::comparison as report;
use crate::store::manifest::StoredRuleSet;
use crate::store::run::Run;

const LEAST_BYTES: u64 = 4096;

#[derive(clap::Args)]
pub struct Flags {
    /// A file of known harms to accept
    #[arg(long, value_name = "FILE")]
    waivers: Option<PathBuf>,
    /// Pass though the head lacks a map that the base has
    #[arg(long)]
    allow_removed: bool,
    #[arg(long, value_enum, default_value_t = Format::Markdown)]
    format: Format,
    /// Cut the Markdown to this size; a pull request's comment holds 65536
    #[arg(long, value_name = "N", default_value_t = report::STEP_SUMMARY_BYTES as u64,
        value_parser = clap::value_parser!(u64).range(LEAST_BYTES..))]
    max_bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[value(alias = "md")]
    Markdown,
    Csv,
}

/// One side of a comparison.
pub struct RunSide<'a> {
    pub title: String,
    /// None when the side has no map at all.
    pub run: Option<(&'a Run, &'a StoredRuleSet)>,
}

pub struct Gate {
    format: Format,
    max_bytes: usize,
    pub waivers: Vec<Waiver>,
    pub allowances: Allowances,
}

impl Gate {
    /// Reads the waivers now, so that a mistake in them does not cost a walk.
    pub fn new(flags: Flags) -> Result<Self> {
        Ok(Self {
            format: flags.format,
            max_bytes: usize::try_from(flags.max_bytes).unwrap_or(usize::MAX),
            waivers: flags.waivers.as_deref().map_or(Ok(Vec::new()), waiver_file::read)?,
            allowances: Allowances { removed_maps: flags.allow_removed, found_models: false },
        })
    }

    /// Says why there was nothing to compare.
    pub fn say(&self, sentence: &str) -> Result<()> {
        if self.format == Format::Csv {
            console::note(sentence);
            return console::print(report::CSV_HEADER);
        }
        console::print(crate::report::escape::markdown(sentence) + "\n")
    }

    /// Compares two runs under each rule set that they share or, if each has just one, under those.
    pub fn check_runs(self, runs: [(&str, Option<&Run>); 2]) -> Result<Status> {
        let [base, head] =
            runs.map(|(_, run)| run.map_or(&[][..], |r| &r.manifest.settings.rule_sets));
        let namesake = |set: &StoredRuleSet| base.iter().find(|other| other.name == set.name);
        let pairs: Vec<[Option<&StoredRuleSet>; 2]> = match (base, head) {
            ([] | [_], [] | [_]) | (_, []) => vec![[base.first(), head.first()]],
            ([], _) => head.iter().map(|set| [None, Some(set)]).collect(),
            _ => head.iter().filter_map(|set| Some([Some(namesake(set)?), Some(set)])).collect(),
        };
        ensure!(!pairs.is_empty(), "{} and {} have no rule set in common", runs[0].0, runs[1].0);
        if pairs.len() < head.len() {
            for set in head.iter().filter(|set| namesake(set).is_none()) {
                console::warn(format_args!(
                    "the rule set {} is new, so it is not compared",
                    set.name
                ));
            }
        }
        let is_all_stock = base.iter().chain(head).all(|set| set.rules.is_empty());
        let parties = pairs.into_iter().map(|sets| {
            [0, 1].map(|side| {
                let (title, run) = runs[side];
                let set = sets[side].filter(|_| !is_all_stock);
                let title = set.map_or(title.to_owned(), |set| format!("{title} ({})", set.name));
                RunSide { title, run: run.zip(sets[side]) }
            })
        });
        self.check(&parties.collect::<Vec<_>>())
    }

    /// Compares each pair of base and head, and prints the results.
    pub fn check(mut self, pairs: &[[RunSide; 2]]) -> Result<Status> {
        let mut waivers = Waivers::new(std::mem::take(&mut self.waivers));
        let compare = |pair| pairing::parties(pair, self.allowances, &mut waivers);
        let mut comparisons: Vec<Comparison> = pairs.iter().map(compare).collect::<Result<_>>()?;
        if let Some(last) = comparisons.last_mut() {
            last.unused_waivers = waivers.into_unused();
        }
        match self.format {
            Format::Markdown => {
                let share = self.max_bytes / pairs.len().max(1) - 1;
                let pages: Vec<_> =
                    comparisons.iter().map(|c| report::markdown(c, share)).collect();
                console::print(pages.join("\n"))?;
            }
            Format::Csv => {
                console::print(report::CSV_HEADER)?;
                for (comparison, [_, head]) in comparisons.iter().zip(pairs) {
                    console::print(report::csv(
                        comparison,
                        head.run.map_or("", |(_, set)| &set.name),
                    ))?;
                    note_what_rows_cannot_say(comparison);
                }
            }
        }
        Ok(comparisons.iter().map(conclude).max().unwrap_or(Status::Done))
    }
}

fn note_what_rows_cannot_say(comparison: &Comparison) {
    for map in &comparison.added {
        let failures = crate::words::count(map.failures.len(), "failure");
        console::note(format_args!("added: {}, with {failures}", map.name));
    }
    comparison.removed.iter().for_each(|map| console::note(format_args!("removed: {map}")));
    let lines = report::waiver_lines(comparison);
    if !lines.is_empty() {
        console::note(
            "To accept this harm, add these lines to the waiver file, with your reasons:",
        );
        lines.iter().for_each(console::note);
    }
}

/// Repeats the warnings and errors on stderr, for those who send the report elsewhere.
fn conclude(comparison: &Comparison) -> Status {
    comparison.warnings.iter().for_each(console::warn);
    for waiver in &comparison.unused_waivers {
        console::warn(format_args!("a waiver matches nothing: {}", report::unused_waiver(waiver)));
    }
    comparison.gaps.iter().for_each(|gap| console::note(format_args!("error: {gap}")));
    if !comparison.gaps.is_empty() {
        return Status::Incomplete;
    }
    Status::found_if(comparison.changes(Effect::Harm).next().is_some())
}

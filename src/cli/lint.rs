//! `linkwalk lint`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::{Status, console};
use crate::audit::lint::{self, Check, Fault};
use crate::bot::Terrain;
use crate::load::{self, Loader, MapSource, Need};
use crate::pool::Pool;
use crate::report::text::faults;
use crate::run::job;
use crate::words;

#[derive(clap::Args)]
#[command(after_help = "A mesh alone is enough for every check but unmarked-crouch and \
    ladder-unmeshed, which run when its map is found.")]
pub struct Args {
    /// Meshes, maps, folders of them, or a walk file
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Only these checks, such as trap,ladder-no-exit [default: all]
    #[arg(long = "check", value_delimiter = ',', value_name = "CHECKS")]
    checks: Vec<Check>,
    /// Only maps whose name matches (repeatable)
    #[arg(long = "map", value_name = "GLOB")]
    only: Vec<String>,
    /// A mod folder, a folder of models or a VPK to seek models in (repeatable)
    #[arg(long, value_name = "DIR")]
    game: Vec<PathBuf>,
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
}

pub fn run(args: Args) -> Result<Status> {
    let (found, game) = job::choose_maps(&args.inputs, &args.only, Need::MeshOnly)?;
    let (loader, pool) =
        (Loader::new(&[args.game, game].concat())?, Pool::new(job::threads(args.jobs)));
    if args.format == Format::Csv {
        console::print(faults::CSV_HEADER)?;
    }
    let (mut counts, mut checked) = (BTreeMap::new(), 0);
    let work = |source: &MapSource| (source.name().to_owned(), check(&loader, source, &pool));
    pool.stream(&found.maps, work, |(map, checked_map)| {
        let (mut faults, warnings) = match checked_map {
            Ok(found) => found,
            Err(error) => {
                console::error(&error);
                return Ok(());
            }
        };
        checked += 1;
        warnings.iter().for_each(|warning| console::warn(format_args!("{map}: {warning}")));
        faults.retain(|fault| args.checks.is_empty() || args.checks.contains(&fault.check));
        faults.iter().for_each(|fault| *counts.entry(fault.check).or_default() += 1);
        match args.format {
            Format::Text => console::print(faults::text(&map, &faults)),
            Format::Csv => console::print(faults::csv(&map, &faults)),
        }
    })?;
    let alone = found.maps.iter().filter(|source| !source.has_geometry()).count();
    if alone > 0 {
        console::note(format_args!(
            "note: no .bsp was found for {}, so unmarked-crouch and ladder-unmeshed did not run there",
            words::count(alone, "map")
        ));
    }
    if args.format == Format::Text && checked > 0 {
        console::print(closing_text(&counts, checked))?;
    }
    let is_whole = found.errors().next().is_none() && checked == found.maps.len();
    Ok(if is_whole { Status::found_if(!counts.is_empty()) } else { Status::Incomplete })
}

/// A map's faults, and the warnings from reading it.
fn check(loader: &Loader, source: &MapSource, pool: &Pool) -> Result<(Vec<Fault>, Vec<String>)> {
    Ok(if source.has_geometry() {
        let map = loader.load(source)?;
        (lint::of_map(&Terrain::new(&map), pool), map.warnings)
    } else {
        (lint::of_mesh(&load::load_mesh(source)?), Vec::new())
    })
}

fn closing_text(counts: &BTreeMap<Check, usize>, maps: usize) -> String {
    let maps = words::count(maps, "map");
    match counts.values().sum() {
        0 => format!("No faults in {maps}.\n"),
        total => {
            format!("\n{}\n{} in {maps}.\n", faults::mends(counts), words::count(total, "fault"))
        }
    }
}

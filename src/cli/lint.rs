//! `linkwalk lint`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::{Status, console, options};
use crate::audit::lint::{self, Check};
use crate::load::{Loader, MapSource, Need};
use crate::pool::Pool;
use crate::report::text::faults;
use crate::run::job;

#[derive(clap::Args)]
#[command(after_help = "A mesh alone is enough for the checks of its links, ladders and \
    visibility. The others run when its map is found.\n\n\
    Exit status is 1 for an error or a warning. Notes alone give 0.")]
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
    let (found, game) = options::choose_maps(&args.inputs, &args.only, Need::MeshOnly)?;
    let (loader, pool) =
        (Loader::new(&[args.game, game].concat())?, Pool::new(job::threads(args.jobs)));
    if args.format == Format::Csv {
        console::print(faults::CSV_HEADER)?;
    }
    let mut totals = faults::Totals::default();
    let work =
        |source: &MapSource| (source.name().to_owned(), lint::of_source(&loader, source, &pool));
    pool.stream(&found.maps, work, |(map, linted)| {
        let Ok((mut faults, warnings)) = linted.inspect_err(console::error) else { return Ok(()) };
        warnings.iter().for_each(|warning| console::warn(format_args!("{map}: {warning}")));
        faults.retain(|fault| args.checks.is_empty() || args.checks.contains(&fault.check));
        totals.add_map(&faults);
        match args.format {
            Format::Text => console::print(faults::text(&map, &faults)),
            Format::Csv => console::print(faults::csv(&map, &faults)),
        }
    })?;
    let alone = found.maps.iter().filter(|source| !source.has_geometry()).count();
    if let Some(note) = faults::checks_not_run(alone, &args.checks) {
        console::note(format_args!("note: {note}"));
    }
    if args.format == Format::Text && totals.maps > 0 {
        console::print(totals.text())?;
    }
    let is_whole = found.errors().next().is_none() && totals.maps == found.maps.len();
    Ok(Status::found_if(totals.has_harm()).if_whole(is_whole))
}

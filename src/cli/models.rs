//! `linkwalk models`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::{Status, console, options};
use crate::load::{Collection, Loader, Need, Shortfall};
use crate::report::escape;
use crate::words::count;

#[derive(clap::Args)]
#[command(after_help = "Give the folder to `walk --game` on a machine that lacks the game.")]
pub struct Args {
    /// Maps, folders of them, or a walk file. No mesh is needed.
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// The folder to copy into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Only maps whose name matches (repeatable)
    #[arg(long = "map", value_name = "GLOB")]
    only: Vec<String>,
    /// A mod folder, a folder of models or a VPK to seek models in (repeatable)
    #[arg(long, value_name = "DIR")]
    game: Vec<PathBuf>,
    /// Exit with 2 if a solid model is missing
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let (found, game) = options::choose_maps(&args.inputs, &args.only, Need::GeometryOnly)?;
    if found.maps.is_empty() {
        return Ok(Status::Incomplete);
    }
    let loader = Loader::new(&[args.game, game].concat())?;
    let mut collection = Collection::open(&args.out)?;
    let (mut done, mut missing) = (0, BTreeSet::new());
    for source in &found.maps {
        match loader.each_needed_file(source, |name, bytes| collection.add(name, bytes)) {
            Ok(shortfall) => {
                done += 1;
                warn(source.name(), &shortfall);
                missing.extend(shortfall.missing_models.into_iter().map(|model| model.name));
            }
            Err(error) => console::error(&error),
        }
    }
    console::print(format!(
        "Copied {} ({} KiB) for {} to {}.\n",
        count(collection.files(), "file"),
        collection.bytes().div_ceil(1024),
        count(done, "map"),
        escape::line(&args.out.to_string_lossy()),
    ))?;
    let fails_strict = args.strict && !missing.is_empty();
    let lack = format!("the copy lacks {}", count(missing.len(), "solid model"));
    if fails_strict {
        console::failure(format_args!("--strict: {lack}"));
    } else if !missing.is_empty() {
        console::warn(format_args!("{lack}; name the game's folder with --game"));
    }
    let is_whole = found.errors().next().is_none() && done == found.maps.len() && !fails_strict;
    Ok(Status::Done.if_whole(is_whole))
}

fn warn(map: &str, shortfall: &Shortfall) {
    shortfall.warnings.iter().for_each(|warning| console::warn(format_args!("{map}: {warning}")));
    for model in &shortfall.missing_models {
        console::warn(format_args!("{map}: {} was not found", model.name));
    }
    if !shortfall.missing_models.is_empty() {
        console::note(format_args!("note: {map}: sought in {}", shortfall.searched.join("; ")));
    }
}

//! `linkwalk replay`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::{Status, console};
use crate::load;
use crate::run::replay::{self, Request};

#[derive(clap::Args)]
#[command(
    after_help = "A trials.csv or routes.csv that still lies in its run takes that run's seed, rule sets, maps \
    and game folders unless the flags say otherwise."
)]
pub struct Args {
    /// Trials or routes (.csv), or recorded inputs for the movement model (.json)
    file: PathBuf,
    /// The rows' maps, or a folder of them (repeatable) [default: the built-in maps]
    #[arg(long, value_name = "DIR")]
    maps: Vec<PathBuf>,
    /// A mod folder, a folder of models or a VPK to seek models in (repeatable)
    #[arg(long, value_name = "DIR")]
    game: Vec<PathBuf>,
    /// Seed of the bots' random choices [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print a row for each think instead of a row for each trial or route
    #[arg(long)]
    thinks: bool,
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn run(Args { file, maps, game, seed, thinks, jobs }: Args) -> Result<Status> {
    let file = load::local_path(&file);
    let replayed = replay::run(&Request { file, maps, game, seed, thinks, jobs })?;
    replayed.errors.iter().for_each(console::error);
    console::print(replayed.csv)?;
    replayed.notes.iter().for_each(console::note);
    Ok(Status::found_if(replayed.disagrees).if_whole(replayed.errors.is_empty()))
}

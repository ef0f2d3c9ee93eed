//! `linkwalk explain`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Status, console};
use crate::movement::Class;
use crate::run::explain::{self, Request, Subject};

#[derive(clap::Args)]
#[command(after_help = "The bots are run again, so the map must be the one that the run walked.")]
pub struct Args {
    /// A run's folder
    run: PathBuf,
    /// The name of one of its maps, or the map's file
    map: PathBuf,
    /// A link, such as 12-13 or 12-L7-13 by ladder 7, or the number of a route
    #[arg(value_name = "LINK|ROUTE")]
    subject: Subject,
    /// Classes [default: the run's]
    #[arg(long = "class", value_delimiter = ',', value_name = "CLASSES")]
    classes: Vec<Class>,
    /// Rule sets, which need not be the run's [default: the run's]
    #[arg(long, value_delimiter = ',', value_name = "SETS")]
    rules: Vec<String>,
    /// Only this trial of a link, counting from 0
    #[arg(long, value_name = "K")]
    trial: Option<u32>,
    /// Tell even the thinks in which nothing changed
    #[arg(long)]
    every_think: bool,
    /// Where the map is now, if it has moved (repeatable)
    #[arg(long, value_name = "DIR")]
    maps: Vec<PathBuf>,
    /// Where to seek models (repeatable) [default: the run's]
    #[arg(long, value_name = "DIR")]
    game: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let Args { run, map, subject, classes, rules, trial, every_think, maps, game } = args;
    let request = Request {
        run,
        map,
        subject,
        classes,
        rules,
        trial,
        is_unabridged: every_think,
        maps,
        game,
    };
    let told = explain::explain(&request)?;
    told.warnings.iter().for_each(console::warn);
    console::print(told.accounts.join("\n"))?;
    Ok(Status::Done)
}

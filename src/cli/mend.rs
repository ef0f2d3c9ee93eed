//! `linkwalk mend`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::options::WalkFlags;
use super::progress::Bar;
use super::{Status, console};
use crate::report::escape;
use crate::run::job::{Defaults, Job};
use crate::run::mend::{self, Completed, Request};

#[derive(clap::Args)]
#[command(after_help = "The defaults are those of audit: --kind all --routes 200 --rules latest. \
    Sites have the numbers that audit gives them with the same flags.")]
pub struct Args {
    /// A walk file, maps, or folders of maps [default: the built-in maps]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    flags: WalkFlags,
    /// Mend only these sites of the map's list, even if they are in doubt
    #[arg(long = "site", value_delimiter = ',', value_name = "N")]
    sites: Vec<NonZeroUsize>,
    /// The folder for the mended meshes, mends.md and mends.csv
    #[arg(long, value_name = "DIR", default_value = "out/mended")]
    out: PathBuf,
    /// Also replace each mesh where it lies, and keep the old one beside it as .bak
    #[arg(long)]
    in_place: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let job = Job::new(&args.inputs, &args.flags.into(), Defaults::audit())?;
    console::problems(&job.found);
    let sites: Vec<usize> = args.sites.iter().map(|site| site.get()).collect();
    let request = Request { job: &job, sites: &sites, out: &args.out, is_in_place: args.in_place };
    let done = mend::mend(&request, &Bar::new(job.found.maps.len()))?;
    job.warnings.iter().chain(&done.warnings).for_each(console::warn);
    done.errors.iter().for_each(console::failure);
    if !done.maps.is_empty() {
        console::print(closing_text(&done, &args.out))?;
    }
    let is_whole = done.errors.is_empty() && job.found.errors().next().is_none();
    Ok(Status::Done.if_whole(is_whole))
}

fn closing_text(done: &Completed, out: &Path) -> String {
    let mut lines = Vec::new();
    for map in &done.maps {
        lines.push(format!("{}: {}.", map.name, map.headline()));
        if map.needs_analysis() {
            lines.push("  It has a new or larger area: run nav_analyze in the game.".to_owned());
        }
    }
    for (file, backup) in &done.backups {
        lines.push(format!("Replaced {}; the old one is {}", file.display(), backup.display()));
    }
    lines.push(format!("Results: {}", out.join(mend::REPORT).display()));
    lines.iter().map(|line| escape::line(line) + "\n").collect()
}

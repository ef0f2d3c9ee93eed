//! `linkwalk walk`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::options::WalkFlags;
use super::{Status, console, progress};
use crate::report::escape;
use crate::report::text::verdicts;
use crate::run::job::{Defaults, Job};
use crate::run::pipeline::Completed;
use crate::words;

#[derive(clap::Args)]
#[command(after_help = "By default the crouch, drop and ladder links get 3 trials each. \
    The built-in maps are walked on links of every kind.")]
pub struct Args {
    /// A walk file, maps, or folders of maps [default: the built-in maps]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    flags: WalkFlags,
    /// The run's folder [default: out/<name of the walk>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Exit with 1 if any link is flaky or failed
    #[arg(long, value_name = "WHAT")]
    fail_on: Option<FailOn>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FailOn {
    Failing,
}

pub fn run(args: Args) -> Result<Status> {
    let job = Job::new(&args.inputs, &args.flags.into(), Defaults::default())?;
    let out = args.out.unwrap_or_else(|| Path::new("out").join(&job.name));
    let (completed, status) = progress::walk(&job, &out)?;
    console::print(closing_text(&job, &completed, &out))?;
    let has_failures = completed.tally.totals(|_| true).failing() > 0;
    Ok(status.max(Status::found_if(args.fail_on == Some(FailOn::Failing) && has_failures)))
}

fn closing_text(job: &Job, completed: &Completed, out: &Path) -> String {
    let (plan, manifest) = (&job.plan, &completed.manifest);
    let mut text = String::new();
    for set in plan.roster.indices() {
        let table = verdicts::by_kind_and_class(&completed.tally, plan, set);
        if !table.is_empty() {
            text +=
                &format!("Rules: {}\n{}\n", escape::line(&plan.roster.set(set).name), table.text());
        }
    }
    let links = manifest.maps.iter().map(|map| map.links).sum();
    text += &format!(
        "Walked {} of {} in {}, {:.1} s.\n",
        words::count(links, "link"),
        words::count(manifest.maps.len(), "map"),
        words::count(manifest.trials as usize, "trial"),
        manifest.seconds,
    );
    let first_to_open = out.join(if job.writes_reports { "report.html" } else { "links.csv" });
    text + &format!("Results: {}\n", escape::line(&first_to_open.to_string_lossy()))
}

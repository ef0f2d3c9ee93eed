//! `linkwalk walk` and `linkwalk audit`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::options::WalkFlags;
use super::{Status, console, progress};
use crate::audit::lint::Check;
use crate::report::text::closing::Closing;
use crate::run::job::{Defaults, Job};
use crate::run::pipeline::Completed;

pub const HELP: &str = "By default the crouch, drop and ladder links get 3 trials each from the \
    stock bot, and no route is walked. The built-in maps are walked on links of every kind.";
pub const AUDIT_HELP: &str = "Flags and a walk file override those defaults. \
    `linkwalk mend` with the same inputs writes the mended meshes.";

#[derive(clap::Args)]
pub struct Args {
    /// A walk file, maps, or folders of maps [default: the built-in maps]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    flags: WalkFlags,
    /// The run's folder [default: out/<name of the walk>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Exit with 1 on finding this
    #[arg(long, value_delimiter = ',', value_name = "WHAT")]
    fail_on: Vec<FailOn>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    /// A flaky or failed link, or a mesh that is not the map's
    Failing,
    /// A fault that keeps bots from playing a map
    Error,
}

impl FailOn {
    fn is_met(self, completed: &Completed) -> bool {
        let mut errors = completed.headlines.iter().flat_map(|map| &map.errors);
        match self {
            Self::Failing => {
                completed.tally.totals(|_| true).failing() > 0
                    || errors.any(|(check, _)| *check == Check::WrongMesh)
            }
            Self::Error => errors.next().is_some(),
        }
    }
}

pub fn run(args: Args, defaults: Defaults) -> Result<Status> {
    let mut job = Job::new(&args.inputs, &args.flags.into(), defaults)?;
    job.is_linted |= !args.fail_on.is_empty();
    let out = args.out.unwrap_or_else(|| Path::new("out").join(&job.inputs.name));
    let completed = progress::walk(&job, &out)?;
    let closing = Closing {
        plan: &job.plan,
        manifest: &completed.manifest,
        tally: &completed.tally,
        maps: &completed.headlines,
        overviews: &completed.overviews,
        has_default_rules: job.has_default_rules,
        out: &out,
    };
    console::print(closing.text())?;
    let is_met = args.fail_on.iter().any(|what| what.is_met(&completed));
    Ok(Status::found_if(is_met).if_whole(completed.errors.is_empty()))
}

//! `linkwalk nightly`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::gate::{Flags, Gate};
use super::{Status, console};
use crate::load::{self, Need};
use crate::mesh::Kinds;
use crate::report::escape;
use crate::run::job::{Defaults, Job, Options};
use crate::run::pipeline;
use crate::store::run::Run;
use crate::words;

const NAME: &str = "nightly";
const USUAL_WALK_FILE: &str = "walks/nightly.toml";
const TONIGHT: &str = "tonight";
const ACCEPTED: &str = "accepted";

#[derive(clap::Args)]
#[command(
    after_help = "By default links of every kind get 3 trials each. The first night is recorded as the accepted run."
)]
pub struct Args {
    /// A walk file, maps, or folders of maps [default: walks/nightly.toml, else the maps of this folder]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Make tonight's run the accepted one, whatever harm it shows
    #[arg(long)]
    accept: bool,
    /// The folder for the runs `tonight` and `accepted` [default: out/nightly-<name of the walk>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: Args) -> Result<Status> {
    let gate = Gate::new(args.flags)?;
    let inputs = if args.inputs.is_empty() { usual_inputs() } else { args.inputs };
    let job =
        Job::new(&inputs, &args.options, Defaults { kinds: Kinds::all(), ..Defaults::default() })?;
    let name = if job.name == NAME { NAME.to_owned() } else { format!("{NAME}-{}", job.name) };
    let out = args.out.unwrap_or_else(|| Path::new("out").join(name));
    let (folder, accepted) = (out.join(TONIGHT), out.join(ACCEPTED));
    let completed = pipeline::run(&job, &folder)?;
    let tonight = Run { folder, manifest: completed.manifest };
    let is_whole = completed.status == Status::Done;
    console::note(format_args!("Tonight's run: {}", tonight.folder.display()));

    let is_first_night = !accepted.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    if is_first_night && is_whole {
        tonight.copy_to(&accepted)?;
        gate.say(&format!(
            "This is the first night. Its run, of {} with {}, is recorded as the accepted one.",
            words::count(tonight.manifest.maps.len(), "map"),
            words::count(completed.tally.totals(|_| true).failing(), "failure"),
        ))?;
        return Ok(Status::Done);
    }
    if is_first_night {
        gate.say(
            "There is no accepted run yet, and tonight's is incomplete, so it is not recorded.",
        )?;
        return Ok(Status::Incomplete);
    }
    let checked = check(gate, &accepted, &tonight);
    if !args.accept {
        return Ok(checked?.max(completed.status));
    }
    if let Err(error) = checked {
        console::warn(format_args!("tonight's run was not compared: {error:#}"));
    }
    if !is_whole {
        console::note("error: tonight's run is incomplete, so the accepted run stays as it was");
        return Ok(Status::Incomplete);
    }
    tonight.copy_to(&accepted)?;
    console::note(format_args!("Accepted: tonight's run is now {}", accepted.display()));
    Ok(Status::Done)
}

/// With no walk file and no map here, that is none, which means the built-in maps.
fn usual_inputs() -> Vec<PathBuf> {
    let (file, here) = (load::local_path(Path::new(USUAL_WALK_FILE)), vec![PathBuf::from(".")]);
    if file.is_file() {
        return vec![file];
    }
    let found = load::discover(&here, Need::Geometry);
    if found.maps.is_empty() && found.skipped.is_empty() { Vec::new() } else { here }
}

fn check(gate: Gate, accepted: &Path, tonight: &Run) -> Result<Status> {
    let accepted = Run::open(accepted)?;
    let (then, now) = (&accepted.manifest.version, &tonight.manifest.version);
    if then == now {
        return gate
            .check_runs([("the accepted run", Some(&accepted)), ("tonight", Some(tonight))]);
    }
    let [base, head] =
        [&accepted, tonight].map(|run| escape::argument(&run.folder.to_string_lossy()));
    console::note(format_args!(
        "To see the difference all the same: linkwalk compare {base} {head}"
    ));
    gate.say(&format!(
        "The accepted run came from another version of linkwalk: {then}, and this is {now}. \
         A difference could be the tool's and not a map's, so the runs are not compared. \
         Run nightly with --accept to start again from tonight."
    ))?;
    Ok(Status::Incomplete)
}

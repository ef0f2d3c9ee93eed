//! `linkwalk nightly`.

use std::path::PathBuf;

use anyhow::Result;

use super::gate::Flags;
use super::options::WalkFlags;
use super::{Status, console, progress};
use crate::gate::check::Policy;
use crate::gate::nightly::{self, Baseline, Nights};
use crate::mesh::Kinds;
use crate::report::escape;
use crate::run::job::{Defaults, Job};
use crate::store::run::Run;
use crate::words;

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
    options: WalkFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let (flags, policy) = (&args.flags, args.flags.policy()?);
    let inputs = if args.inputs.is_empty() { nightly::usual_inputs() } else { args.inputs };
    let job = Job::new(
        &inputs,
        &args.options.into(),
        Defaults { kinds: Kinds::all(), ..Defaults::default() },
    )?;
    let nights = Nights::new(args.out, &job.name);
    let (completed, status) = progress::walk(&job, &nights.tonight)?;
    let tonight = Run { folder: nights.tonight.clone(), manifest: completed.manifest };
    let is_whole = status == Status::Done;
    console::note(format_args!("Tonight's run: {}", tonight.folder.display()));

    if nights.is_first() && is_whole {
        nights.accept(&tonight, is_whole)?;
        flags.say(&format!(
            "This is the first night. Its run, of {} with {}, is recorded as the accepted one.",
            words::count(tonight.manifest.maps.len(), "map"),
            words::count(completed.tally.totals(|_| true).failing(), "failure"),
        ))?;
        return Ok(Status::Done);
    }
    if nights.is_first() {
        flags.say(
            "There is no accepted run yet, and tonight's is incomplete, so it is not recorded.",
        )?;
        return Ok(Status::Incomplete);
    }
    let checked = check(flags, &policy, &nights, &tonight);
    if !args.accept {
        return Ok(checked?.max(status));
    }
    if let Err(error) = checked {
        console::warn(format_args!("tonight's run was not compared: {error:#}"));
    }
    nights.accept(&tonight, is_whole)?;
    console::note(format_args!("Accepted: tonight's run is now {}", nights.accepted.display()));
    Ok(Status::Done)
}

fn check(flags: &Flags, policy: &Policy, nights: &Nights, tonight: &Run) -> Result<Status> {
    let then = match nights.baseline(tonight)? {
        Baseline::Comparable(sides) => return flags.check(policy, &sides),
        Baseline::OtherVersion(version) => version,
    };
    let [base, head] =
        [&nights.accepted, &nights.tonight].map(|run| escape::argument(&run.to_string_lossy()));
    console::note(format_args!(
        "To see the difference all the same: linkwalk compare {base} {head}"
    ));
    flags.say(&format!(
        "The accepted run came from another version of linkwalk: {then}, and this is {}. \
         A difference could be the tool's and not a map's, so the runs are not compared. \
         Run nightly with --accept to start again from tonight.",
        tonight.manifest.version
    ))?;
    Ok(Status::Incomplete)
}

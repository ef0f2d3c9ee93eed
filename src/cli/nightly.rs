//! `linkwalk nightly`.

use std::path::PathBuf;

use anyhow::Result;

use super::gate::{CheckFlags, GateFlags};
use super::{Status, console, progress};
use crate::gate;
use crate::gate::nightly::{self, Night, Nights};
use crate::report::escape;
use crate::run::job::Job;
use crate::store::manifest::VERSION;
use crate::store::run::Run;
use crate::words;

#[derive(clap::Args)]
#[command(
    after_help = "With no walk file, links of every kind get 3 trials each. The first night is recorded as the accepted run."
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
    flags: CheckFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let (flags, mut policy) = (&args.flags.gate, args.flags.gate.policy()?);
    let inputs = if args.inputs.is_empty() { nightly::usual_inputs() } else { args.inputs };
    let job = Job::new(&inputs, &args.flags.walk.into(), gate::defaults())?;
    let nights = Nights::new(args.out, &job.inputs.name)?;
    let completed = progress::walk(&job, &nights.tonight)?;
    let tonight = Run { folder: nights.tonight.clone(), manifest: completed.manifest };
    let is_whole = completed.errors.is_empty();
    policy.note_errors(&tonight, &completed.errors);
    console::note(format_args!("Tonight's run: {}", tonight.folder.display()));

    if nights.is_first() {
        if !is_whole {
            flags.say(
                "There is no accepted run yet, and tonight's is incomplete, so it is not recorded.",
            )?;
            return Ok(Status::Incomplete);
        }
        nights.accept(&tonight, is_whole, policy.allows_removed_maps)?;
        let maps = words::count(tonight.manifest.maps.len(), "map");
        let failures = words::count(completed.tally.totals(|_| true).failing(), "failure");
        flags.say(&format!(
            "This is the first night. Its run, of {maps} with {failures}, is recorded as the accepted one."
        ))?;
        return Ok(Status::Done);
    }
    let (status, comparisons) = match nights.compare(&tonight, &policy) {
        Ok(Night::Compared(comparisons)) => (flags.report(&comparisons)?, comparisons),
        Ok(Night::OtherVersion(then)) => (tell_of_version(flags, &nights, &then)?, Vec::new()),
        Err(error) if args.accept => {
            flags.say(&format!("Tonight's run was not compared: {error:#}."))?;
            (Status::Incomplete, Vec::new())
        }
        Err(error) => return Err(error),
    };
    if args.accept {
        nights.accept(&tonight, is_whole, policy.allows_removed_maps)?;
        console::note(format_args!("Accepted: tonight's run is now {}", nights.accepted.display()));
        return Ok(Status::Done);
    }
    for map in nights.adopt(&tonight, &comparisons)? {
        console::note(format_args!("{map} is new, and is watched from tonight."));
    }
    Ok(status)
}

fn tell_of_version(flags: &GateFlags, nights: &Nights, then: &str) -> Result<Status> {
    let [base, head] =
        [&nights.accepted, &nights.tonight].map(|run| escape::argument(&run.to_string_lossy()));
    console::note(format_args!(
        "To see the difference all the same: linkwalk compare {base} {head}"
    ));
    flags.say(&format!(
        "The accepted run came from another version of linkwalk: {then}, and this is {VERSION}. \
         A difference could be the tool's and not a map's, so the runs are not compared. \
         Run nightly with --accept to start again from tonight."
    ))?;
    Ok(Status::Incomplete)
}

//! `linkwalk compare`.

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::gate::GateFlags;
use crate::gate::pairing::Sides;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  linkwalk compare out/maps:stock out/maps:crouch-gap
  linkwalk compare before after --waivers waivers.csv")]
pub struct Args {
    /// The run before the change, as RUN or, if it holds several rule sets, RUN:RULESET
    base: PathBuf,
    /// The run after it
    head: PathBuf,
    #[command(flatten)]
    flags: GateFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let policy = args.flags.policy()?;
    args.flags.report(&policy.check(&Sides::named(&args.base, &args.head)?)?)
}

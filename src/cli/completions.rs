//! `linkwalk completions`.

use anyhow::Result;
use clap::CommandFactory;

use super::{Cli, Status, console};

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    console::print(script)?;
    Ok(Status::Done)
}

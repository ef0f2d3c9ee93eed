//! Arguments and exit codes, a file for each command.

mod compare;
mod completions;
mod console;
mod diff;
mod explain;
mod gate;
mod links;
mod lint;
mod mend;
mod mend_command;
mod models;
mod nightly;
mod options;
mod premerge;
mod progress;
mod replay;
mod walk;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::report::text::rule_list;
use crate::run::job::Defaults;

/// Finds the navmesh links that NEOTOKYO;REBUILD's bots cannot take, by walking them with a model of the bot.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUS_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS_HELP: &str = "Exit status: 0 nothing to object to; 1 the check found something; 2 the job could not be done in full.";

#[derive(Subcommand)]
enum Command {
    /// Walk the links and routes of maps, and write a run
    #[command(after_help = walk::HELP)]
    Walk(walk::Args),
    /// Walk with a mapper's defaults: --kind all --routes 200 --rules latest
    #[command(after_help = walk::AUDIT_HELP)]
    Audit(walk::Args),
    /// Write mended meshes, each edit proved by walking
    Mend(mend::Args),
    /// List links as CSV
    Links(links::Args),
    /// Find faults of the mesh itself
    Lint(lint::Args),
    /// Tell what changed between two meshes
    Diff(diff::Args),

    /// Check that one run does no harm against another
    Compare(compare::Args),
    /// Walk the maps that changed since a git ref, on both sides, and compare
    Premerge(premerge::Args),
    /// Walk every map and compare with the accepted run
    Nightly(nightly::Args),

    /// Tell one link's trials, or one route, think by think
    Explain(explain::Args),
    /// Run recorded trials, routes or recorded inputs again
    Replay(replay::Args),

    /// List the rules and their parameters
    Rules,

    /// Copy the collision files that maps need, for use without the game
    Models(models::Args),
    /// Print a script that completes linkwalk's commands in a shell
    Completions(completions::Args),
}

/// How a command ended. The worse of two is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// The check found something.
    Found = 1,
    /// The job could not be done in full.
    Incomplete = 2,
}

impl Status {
    fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::Done }
    }

    /// This status if the whole job was done.
    fn if_whole(self, is_whole: bool) -> Self {
        if is_whole { self } else { Self::Incomplete }
    }
}

pub fn main() -> ExitCode {
    let status = run(Cli::parse().command).unwrap_or_else(|error| {
        console::error(&error);
        Status::Incomplete
    });
    ExitCode::from(status as u8)
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Walk(args) => walk::run(args, Defaults::default()),
        Command::Audit(args) => walk::run(args, Defaults::audit()),
        Command::Mend(args) => mend::run(args),
        Command::Links(args) => links::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Diff(args) => diff::run(args),

        Command::Compare(args) => compare::run(args),
        Command::Premerge(args) => premerge::run(args),
        Command::Nightly(args) => nightly::run(args),

        Command::Explain(args) => explain::run(args),
        Command::Replay(args) => replay::run(args),

        Command::Rules => console::print(rule_list::text()).map(|()| Status::Done),

        Command::Models(args) => models::run(args),
        Command::Completions(args) => completions::run(args),
    }
}

//! The flags that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::console;
use crate::load::{Discovery, Need};
use crate::mesh::{Kinds, LinkId};
use crate::movement::Class;
use crate::run::inputs::Inputs;
use crate::run::job::Options;
use crate::walk::MOST_TRIALS;
use crate::walk::journeys::MOST_ROUTES;

/// The flags of every command that walks. They override the walk file.
#[derive(clap::Args)]
pub struct WalkFlags {
    /// Rule sets, such as latest or stock,stock+drop-column; `linkwalk rules` lists them
    #[arg(long, value_delimiter = ',', value_name = "SETS")]
    rules: Vec<String>,
    /// recon, assault, support, juggernaut, vip [default: all but vip]
    #[arg(long = "class", value_delimiter = ',', value_name = "CLASSES")]
    classes: Vec<Class>,
    /// crouch, drop, ladder, climb, walk, or all
    #[arg(long = "kind", value_delimiter = ',', value_name = "KINDS")]
    kinds: Vec<Kinds>,
    /// Only maps whose name matches, such as 'ntre_*_ctg' (repeatable)
    #[arg(long = "map", value_name = "GLOB")]
    only: Vec<String>,
    /// Only this link, such as 12-13 or 12-L7-13, whatever its kind (repeatable)
    #[arg(long = "link", value_delimiter = ',', value_name = "ID")]
    links: Vec<LinkId>,
    /// Trials of each link by each class
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_TRIALS)))]
    trials: Option<u32>,
    /// Whole routes for each map, class and rule set
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MOST_ROUTES)))]
    routes: Option<u32>,
    /// A server's log, whose stuck events are set against the sites (repeatable)
    #[arg(long = "stuck-log", value_name = "FILE")]
    stuck_logs: Vec<PathBuf>,
    /// Seed of the bots' random choices [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// A mod folder, a folder of models or a VPK to seek models in (repeatable)
    #[arg(long, value_name = "DIR")]
    game: Vec<PathBuf>,
    /// Exit with 2 if a solid model is missing
    #[arg(long)]
    strict: bool,
    /// Verdicts only: no causes, lint or reports
    #[arg(long)]
    no_report: bool,
    /// Run every trial under every rule set, even where the result is known to be the same
    #[arg(long)]
    no_reuse: bool,
}

impl From<WalkFlags> for Options {
    fn from(flags: WalkFlags) -> Self {
        Self {
            rules: flags.rules,
            classes: flags.classes,
            kinds: flags.kinds,
            only: flags.only,
            links: flags.links,
            trials: flags.trials,
            routes: flags.routes,
            stuck_logs: flags.stuck_logs,
            seed: flags.seed,
            jobs: flags.jobs,
            game: flags.game,
            strict: flags.strict,
            no_report: flags.no_report,
            no_reuse: flags.no_reuse,
        }
    }
}

/// For a command that does not walk: the maps that `walk` would choose, and the game paths of a
/// walk file among the inputs. What was skipped or is wrong goes to stderr.
pub fn choose_maps(
    inputs: &[PathBuf],
    patterns: &[String],
    need: Need,
) -> Result<(Discovery, Vec<PathBuf>)> {
    let inputs = Inputs::read(inputs)?;
    let found = inputs.choose(patterns, need)?;
    console::problems(&found);
    let wanted = if need == Need::MeshOnly { "mesh" } else { "map" };
    ensure!(
        !found.maps.is_empty() || found.errors().next().is_some(),
        "no {wanted} was found or chosen"
    );
    Ok((found, inputs.file.game))
}

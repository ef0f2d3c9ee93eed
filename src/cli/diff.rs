//! `linkwalk diff`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Status, console};
use crate::compare::diff::{Consequences, Diff};
use crate::compare::matching::Matching;
use crate::gate::check::Policy;
use crate::gate::meshes::MeshFile;
use crate::gate::waiver_file;
use crate::mesh::Kinds;
use crate::report::markdown::{comparison, diff as report};

#[derive(clap::Args)]
pub struct Args {
    /// The mesh before the edit: a .nav, or a map that has one
    old: PathBuf,
    /// The mesh after it
    new: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Markdown)]
    format: Format,
    /// Count only links of these kinds: crouch, drop, ladder, climb, walk [default: all]
    #[arg(long = "kind", value_delimiter = ',', value_name = "KINDS")]
    kinds: Vec<Kinds>,
    /// List every change, however many
    #[arg(long)]
    all: bool,
    /// Exit with 1 if the edit does harm, as far as the two meshes show
    #[arg(long)]
    check: bool,
    /// A file of known harms to accept
    #[arg(long, value_name = "FILE", requires = "check")]
    waivers: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "text", alias = "md")]
    Markdown,
    Json,
}

pub fn run(args: Args) -> Result<Status> {
    let policy = Policy::with_waivers(args.waivers.as_deref())?;
    let (old, new) = (MeshFile::read(&args.old)?, MeshFile::read(&args.new)?);
    let check = args.check.then(|| policy.check_meshes(&old, &new));
    let matching = Matching::new(&old.mesh, &new.mesh);
    let kinds = args.kinds.into_iter().reduce(Kinds::union).unwrap_or(Kinds::all());
    let files = old.nav.as_ref().zip(new.nav.as_ref()).map(Into::into);
    let consequences = Consequences::of(&matching, [&old.faults, &new.faults], files);
    let diff = Diff::new(&matching, kinds);
    console::print(match (args.format, &check) {
        (Format::Json, _) => report::json(&diff, &consequences, check.as_ref()),
        (Format::Markdown, None) => report::markdown(&diff, &consequences, args.all),
        (Format::Markdown, Some(_)) => {
            // The other half is left for the difference.
            let bytes = comparison::STEP_SUMMARY_BYTES / 2;
            let verdict = comparison::markdown(check.as_slice(), waiver_file::lines, bytes);
            verdict + "\n## The difference\n\n" + &report::markdown(&diff, &consequences, args.all)
        }
    })?;
    Ok(Status::found_if(check.is_some_and(|check| check.has_harm())))
}

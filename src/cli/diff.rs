//! `linkwalk diff`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Status, console};
use crate::compare::diff::{Consequences, Diff};
use crate::compare::matching::Matching;
use crate::load::{self, Need};
use crate::mesh::{Kinds, Mesh};
use crate::report::markdown::diff as report;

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
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "text", alias = "md")]
    Markdown,
    Json,
}

pub fn run(args: Args) -> Result<Status> {
    let (old, new) = (read(&args.old)?, read(&args.new)?);
    let matching = Matching::new(&old, &new);
    let kinds = args.kinds.into_iter().reduce(Kinds::union).unwrap_or(Kinds::all());
    let (diff, consequences) = (Diff::new(&matching, kinds), Consequences::of(&matching));
    console::print(match args.format {
        Format::Markdown => report::markdown(&diff, &consequences, args.all),
        Format::Json => report::json(&diff, &consequences),
    })?;
    Ok(Status::Done)
}

/// A file that is not named as a map is read as a mesh, since `git show` and `git difftool` give any name.
fn read(path: &Path) -> Result<Mesh> {
    let path = load::local_path(path);
    if path.is_dir() {
        bail!("{}: it is a folder; name one mesh", path.display());
    }
    let name = path.to_string_lossy().to_lowercase();
    if ![".bsp", ".bsp.bz2", ".scene.toml"].iter().any(|ending| name.ends_with(ending)) {
        return Mesh::new(&load::read_nav(&path)?).with_context(|| path.display().to_string());
    }
    let mut found = load::discover(std::slice::from_ref(&path), Need::MeshOnly);
    found.errors.pop().map_or(Ok(()), Err)?;
    load::load_mesh(found.maps.first().with_context(|| format!("{}: no mesh", path.display()))?)
}

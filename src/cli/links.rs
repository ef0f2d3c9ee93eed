//! `linkwalk links`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Status, console, options};
use crate::formats::rows::{Fixed, Rows};
use crate::load::{self, Need};
use crate::mesh::{Kinds, Mesh};

#[derive(clap::Args)]
pub struct Args {
    /// Meshes, maps, folders of them, or a walk file
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// crouch, drop, ladder, climb, walk, or all [default: crouch,drop,ladder]
    #[arg(long = "kind", value_delimiter = ',', value_name = "KINDS")]
    kinds: Vec<Kinds>,
    /// Only maps whose name matches (repeatable)
    #[arg(long = "map", value_name = "GLOB")]
    only: Vec<String>,
}

pub fn run(args: Args) -> Result<Status> {
    let (found, _) = options::choose_maps(&args.inputs, &args.only, Need::MeshOnly)?;
    let kinds = args.kinds.into_iter().reduce(Kinds::union).unwrap_or(Kinds::USUAL);
    let mut status = Status::Done.if_whole(found.errors().next().is_none());
    console::print("map,link,kinds,from,to,ladder,x,y,z,rise\n")?;
    for source in &found.maps {
        match load::load_mesh(source) {
            Ok(mesh) => console::print(rows(source.name(), &mesh, kinds))?,
            Err(error) => {
                console::error(&error);
                status = Status::Incomplete;
            }
        }
    }
    Ok(status)
}

fn rows(map: &str, mesh: &Mesh, kinds: Kinds) -> Vec<u8> {
    let mut rows = Rows::new("");
    for link in mesh.links().filter(|link| link.kinds.intersects(kinds)) {
        rows.text(map).value(link.id).value(link.kinds);
        rows.value(link.id.from).value(link.id.to).optional(link.id.ladder);
        rows.point(link.point).value(Fixed(link.rise)).end_row();
    }
    rows.into_bytes()
}

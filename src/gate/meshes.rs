//! The check of two meshes alone, with no map and no walk.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::check::Policy;
use crate::audit::lint::{self, Fault, PLAYERS};
use crate::compare::waivers::Waivers;
use crate::compare::{self, Chance, Comparison, Side, Terms};
use crate::formats::nav::NavFile;
use crate::load::names::{self, FileKind};
use crate::load::{self, MeshOrigin, Need};
use crate::mesh::Mesh;

/// One version of a mesh.
pub struct MeshFile {
    /// That of its map.
    name: String,
    title: String,
    pub mesh: Mesh,
    /// None for a scene, which has no visibility.
    pub nav: Option<NavFile>,
    pub faults: Vec<Fault>,
}

impl MeshFile {
    /// A file that is not named as a map is read as a .nav, since `git show` and `git difftool` give any name.
    pub fn read(path: &Path) -> Result<Self> {
        let path = load::local_path(path);
        let title = path.display().to_string();
        ensure!(!path.is_dir(), "{title}: it is a folder; name one mesh");
        let (mesh, nav) = if matches!(names::kind_of(&path), None | Some(FileKind::Nav)) {
            let nav = load::read_nav(&path)?;
            (Mesh::new(&nav).context(title.clone())?, Some(nav))
        } else {
            let found = load::discover(std::slice::from_ref(&path), Need::MeshOnly);
            if let Some(problem) = found.errors().next() {
                bail!("{problem}");
            }
            let loaded = load::load_nav(found.maps.first().context(format!("{title}: no mesh"))?)?;
            (loaded.mesh, (loaded.origin != MeshOrigin::Scene).then(|| (*loaded.nav).clone()))
        };
        let faults =
            nav.as_ref().map_or_else(|| lint::of_mesh(&mesh), |nav| lint::of_nav(&mesh, nav));
        Ok(Self { name: names::map_name(&title).to_owned(), title, mesh, nav, faults })
    }
}

impl Policy {
    /// A link counts as passable for a class unless its height alone makes the planner refuse it.
    pub fn check_meshes(&self, old: &MeshFile, new: &MeshFile) -> Comparison {
        let classes = &PLAYERS;
        let [base, head] = [old, new].map(|file| Side::of_mesh(&file.mesh, &file.faults, classes));
        let terms = Terms { classes, chance: Chance::among(0, 0), is_same_bot: true };
        let (mut map, mut waivers) =
            (compare::sides(&new.name, &base, &head, terms), Waivers::new(&self.waivers));
        waivers.apply(&map.name, &mut map.changes);
        let mut unused_waivers = waivers.unused();
        unused_waivers.retain(|waiver| waiver.is_for(&new.name));
        let titles = [old.title.clone(), new.title.clone()];
        Comparison {
            titles,
            is_same_bot: true,
            maps: vec![map],
            unused_waivers,
            ..Comparison::default()
        }
    }
}

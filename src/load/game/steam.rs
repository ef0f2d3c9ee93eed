//! Where Steam has put an app.

use std::path::{Path, PathBuf};

use crate::formats::keyvalues::{self, Block};
use crate::load::{files, paths};

/// Steam's libraries, the one that holds a given folder first.
pub(super) struct Libraries(Vec<PathBuf>);

impl Libraries {
    pub fn around(folder: &Path) -> Self {
        let own = folder.ancestors().filter(|above| paths::is_named(above, "steamapps"));
        let own = own.filter_map(Path::parent).map(Path::to_owned);
        let installed = steamlocate::locate_all().unwrap_or_default();
        let mut libraries = Vec::new();
        for root in own.chain(installed.iter().map(|steam| steam.path().to_owned())) {
            let listed = listed_by(&root);
            for library in [root].into_iter().chain(listed) {
                if !libraries.contains(&library) {
                    libraries.push(library);
                }
            }
        }
        Self(libraries)
    }

    pub fn app_folder(&self, app: u32) -> Option<PathBuf> {
        self.0.iter().find_map(|library| {
            let apps = library.join("steamapps");
            let manifest = keys_at(&apps.join(format!("appmanifest_{app}.acf")))?;
            let name = manifest.find("appstate")?.text("installdir")?;
            paths::existing(&apps.join("common").join(name))
        })
    }
}

fn listed_by(root: &Path) -> Vec<PathBuf> {
    let mut libraries = Vec::new();
    for folder in ["steamapps", "config"] {
        let keys = keys_at(&root.join(folder).join("libraryfolders.vdf")).unwrap_or_default();
        let Some(list) = keys.find("libraryfolders") else { continue };
        // Steam once wrote each path straight under its number.
        let old = list.texts().filter(|(key, _)| key.parse::<u32>().is_ok()).map(|(_, path)| path);
        let listed = list.blocks().filter_map(|(_, library)| library.text("path")).chain(old);
        libraries.extend(listed.filter_map(|path| paths::existing(Path::new(path))));
    }
    libraries
}

fn keys_at(path: &Path) -> Option<Block> {
    keyvalues::parse_escaped(&files::read_text(&paths::existing(path)?).ok()?).ok()
}

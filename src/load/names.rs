//! What a file is to a map, by its name. Endings and maps' names count in any letter case.

use std::path::Path;

/// The ending of a file that is packed for download.
const PACKED: &str = ".bz2";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Scene,
    Bsp,
    Nav,
}

impl FileKind {
    const ALL: [Self; 3] = [Self::Scene, Self::Bsp, Self::Nav];

    /// The preferred one is first.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Scene => &[".scene.toml"],
            Self::Bsp => &[".bsp", ".bsp.bz2"],
            Self::Nav => &[".nav", ".nav.bz2"],
        }
    }
}

/// The kind of a map's file, and the name of its map as the file spells it.
pub fn map_file(path: &Path) -> Option<(FileKind, String)> {
    split(&path.file_name()?.to_string_lossy()).map(|(kind, name)| (kind, name.to_owned()))
}

pub fn kind_of(path: &Path) -> Option<FileKind> {
    map_file(path).map(|(kind, _)| kind)
}

/// The name of the map that a person means by its name, or by a path of any system to one of its files.
pub fn map_name(text: &str) -> &str {
    let file = text.rsplit(['/', '\\']).next().unwrap_or(text);
    split(file).map_or(file, |(_, name)| name)
}

/// Two names with one key are the same map.
pub fn key(name: &str) -> String {
    name.to_lowercase()
}

/// Whether its name starts with a dot, as do the files that editors and archivers leave about.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether it is a .bz2.
pub fn is_packed(path: &Path) -> bool {
    path.file_name().is_some_and(|name| stem(&name.to_string_lossy(), PACKED).is_some())
}

fn split(file: &str) -> Option<(FileKind, &str)> {
    let as_kind = |kind: FileKind| kind.endings().iter().find_map(|ending| stem(file, ending));
    FileKind::ALL.into_iter().find_map(|kind| Some((kind, as_kind(kind)?)))
}

/// A file's name less an ending, if it has that ending and something before it.
pub fn stem<'a>(file: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, end) = file.split_at_checked(file.len().checked_sub(ending.len())?)?;
    (end.eq_ignore_ascii_case(ending) && !stem.is_empty()).then_some(stem)
}

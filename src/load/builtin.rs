//! The scenes of `maps/`, which the program carries with it.

use super::source::{MapSource, Origin};

macro_rules! scenes {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../maps/", $name, ".scene.toml")))),*]
    };
}

/// Each scene's name and text, sorted by name.
const SCENES: &[(&str, &str)] = scenes![
    "crouch_gap_57",
    "crouch_gap_62",
    "duct_44",
    "duct_47",
    "duct_52",
    "duct_62",
    "hanging_lamp",
    "ladder_hatch",
    "ladder_parapet",
    "ladder_plain",
    "ladder_window",
    "ledge",
    "lintel_52",
    "lintel_60",
    "lipped_gap",
    "roof_hatch",
    "vent_cover",
];

/// Sorted by name.
pub fn builtin_maps() -> Vec<MapSource> {
    let source = |&(name, text): &(&str, &'static str)| MapSource {
        name: name.to_owned(),
        origin: Origin::Builtin(text),
        original: None,
    };
    SCENES.iter().map(source).collect()
}

/// Loads a built-in scene.
#[cfg(test)]
pub fn scene(name: &str) -> super::Map {
    let (_, text) = SCENES.iter().find(|(known, _)| *known == name).expect("a built-in scene");
    super::scene_from_text(name, text).unwrap()
}

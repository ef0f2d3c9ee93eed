//! Whether a material is climbable. Its .vmt says so, and the .bsp does not.

use super::Assets;
use crate::formats::keyvalues::{self, Block};
use crate::formats::text;

/// The surface properties that Half-Life 2, and so NT;RE, declares climbable.
const CLIMBABLE: [&str; 2] = ["ladder", "woodladder"];
/// A material can be a patch of another, and that of a third. No more are followed.
const LONGEST_CHAIN_OF_PATCHES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Plain,
    Climbable,
    /// It is named as a ladder's, but its .vmt was not found.
    Unsure,
}

pub(super) fn is_climbable(property: &str) -> bool {
    CLIMBABLE.iter().any(|name| property.trim().eq_ignore_ascii_case(name))
}

impl Assets<'_> {
    /// `material` is in lower case, with no ending.
    pub fn surface(&mut self, material: &str) -> Surface {
        let is_named_so = material.contains("ladder") && !material.starts_with("tools/");
        let mut read = Vec::new();
        let surface = match self.surface_property(format!("materials/{material}.vmt"), &mut read) {
            Some(property) if is_climbable(&property) => Surface::Climbable,
            None if is_named_so => Surface::Unsure,
            _ => Surface::Plain,
        };
        // Any other material is plain with or without its files, so those need no copying.
        if is_named_so || surface == Surface::Climbable {
            self.materials.extend(read);
        }
        surface
    }

    /// Empty if the material has none, and nothing if it cannot be read. `read` gets its files' names.
    fn surface_property(&mut self, mut file: String, read: &mut Vec<String>) -> Option<String> {
        for _ in 0..LONGEST_CHAIN_OF_PATCHES {
            let bytes = self.read_plain(&file)?;
            read.push(file);
            let keys = keyvalues::parse(&text::decode(&bytes)).ok()?;
            let (_, shader) = keys.blocks().next()?;
            let changes = ["replace", "insert"].into_iter().filter_map(|block| shader.find(block));
            let property = |block: &Block| block.text("$surfaceprop").map(str::to_owned);
            match (changes.chain([shader]).find_map(property), shader.text("include")) {
                (None, Some(patched)) => file = text::game_name(patched),
                (property, _) => return Some(property.unwrap_or_default()),
            }
        }
        None
    }
}

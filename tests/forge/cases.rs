//! Maps to furnish, which fit the meshes of two of the compiled cases.

use std::path::Path;

use super::{Block, Bsp, Model, put};

/// A mesh in `tests/data/cases`.
#[derive(Clone, Copy)]
pub struct Mesh(&'static str);

/// Two CROUCH areas, 1 and 2, that meet at x = 0 in [`corridor`].
pub const CORRIDOR_MESH: Mesh = Mesh("crouch_gap_62");
/// Area 1 at the foot of [`cliff`], area 2 on top, and ladder 1 between them at x = -2.
pub const CLIFF_MESH: Mesh = Mesh("ladder_plain");
/// Fills [`corridor`] where its areas meet.
pub const DOORWAY: Block = [[-4.0, -32.0, 0.0], [4.0, 32.0, 160.0]];

impl Mesh {
    /// As if it had been saved for a map of this many bytes.
    pub fn saved_for(self, bsp_size: usize) -> Vec<u8> {
        let path = format!("{}/tests/data/cases/{}.nav", env!("CARGO_MANIFEST_DIR"), self.0);
        let mut bytes = std::fs::read(path).unwrap();
        bytes[12..16].copy_from_slice(&(bsp_size as u32).to_le_bytes());
        bytes
    }

    /// Writes a map into a folder, and this mesh into `nav` there.
    pub fn put_with(self, bsp: &Bsp, maps: impl AsRef<Path>, name: &str) {
        let (maps, bytes) = (maps.as_ref(), bsp.bytes());
        put(maps.join(format!("nav/{name}.nav")), self.saved_for(bytes.len()));
        put(maps.join(format!("{name}.bsp")), bytes);
    }
}

/// A floor at z = 0 between two walls, along x.
pub fn corridor() -> Bsp {
    Bsp::new(&[
        [[-112.0, -48.0, -16.0], [112.0, 48.0, 0.0]],
        [[-112.0, -48.0, 0.0], [112.0, -32.0, 160.0]],
        [[-112.0, 32.0, 0.0], [112.0, 48.0, 160.0]],
    ])
}

/// A floor, and from x = 0 a block 200 high with nothing to climb.
pub fn cliff() -> Bsp {
    Bsp::new(&[
        [[-256.0, -96.0, -16.0], [256.0, 96.0, 0.0]],
        [[0.0, -96.0, 0.0], [256.0, 96.0, 200.0]],
    ])
}

/// As wide as [`corridor`], with its origin on its underside, and too high to jump on.
pub fn pipe() -> Model {
    Model::new(&[[[-4.0, -32.0, 0.0], [4.0, 32.0, 48.0]]])
}

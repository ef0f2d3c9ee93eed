//! Models made of boxes.

use std::path::Path;

use super::{Block, floats, ints, put, record};

/// Corner numbers, whose bits say which of x, y and z are at their greatest.
const FACES: [[i32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
const NODE_BYTES: usize = 28;

#[derive(Clone)]
pub struct Model {
    pub mdl: Vec<u8>,
    pub phy: Vec<u8>,
}

impl Model {
    pub fn new(pieces: &[Block]) -> Self {
        Self::with_keys(pieces, "", "metal")
    }

    /// `keys` go inside the .mdl's own block.
    pub fn with_keys(pieces: &[Block], keys: &str, surface: &str) -> Self {
        let extreme = |end: usize, pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| pieces.iter().map(|piece| piece[end][axis]).reduce(pick).unwrap())
        };
        let hull = floats([extreme(0, f32::min), extreme(1, f32::max)].as_flattened());
        let keys = format!("mdlkeyvalue {{ {keys} }}\0");
        let place = ints(&[408, keys.len() as i32]);
        let header =
            record(408, &[(0, b"IDST"), (4, &[48]), (104, &hull), (312, &place), (332, &[1])]);
        let solid = solid(pieces);
        let text = format!("solid {{ \"index\" \"0\" \"surfaceprop\" \"{surface}\" }}\0");
        Self {
            mdl: [header, keys.into()].concat(),
            phy: [ints(&[16, 0, 1, 0, solid.len() as i32]), solid, text.into()].concat(),
        }
    }

    /// Writes both files. `stem` is their path less the extension.
    pub fn put(&self, stem: impl AsRef<Path>) {
        put(stem.as_ref().with_extension("mdl"), &self.mdl);
        put(stem.as_ref().with_extension("phy"), &self.phy);
    }
}

/// The pieces, then a tree that leans right.
fn solid(pieces: &[Block]) -> Vec<u8> {
    let mut body = Vec::new();
    let mut starts = Vec::new();
    for block in pieces {
        starts.push(body.len() as i32);
        body.extend(piece(block));
    }
    let root = 48 + body.len() as i32;
    for (n, start) in starts.iter().enumerate() {
        if n + 1 < starts.len() {
            body.extend(record(NODE_BYTES, &[(0, &ints(&[2 * NODE_BYTES as i32]))]));
        }
        body.extend(record(NODE_BYTES, &[(4, &ints(&[start - body.len() as i32]))]));
    }
    let header = record(28, &[(0, b"VPHY\0\x01")]);
    [header, record(48, &[(32, &ints(&[root])), (44, b"IVPS")]), body].concat()
}

fn piece(block: &Block) -> Vec<u8> {
    let mut bytes = ints(&[16 + 12 * 16, 0, 0, 12]);
    for [a, b, c, d] in FACES {
        bytes.extend(ints(&[0, a, b, c, 0, a, c, d]));
    }
    for corner in 0..8 {
        let [x, y, z] = [0, 1, 2].map(|axis| block[corner >> axis & 1][axis] * 0.0254);
        bytes.extend(floats(&[x, -z, y, 0.0]));
    }
    bytes
}

//! A model, as far as a walk cares.

use anyhow::{Context, Result};

use crate::formats::keyvalues::Block;
use crate::formats::{mdl, phy};
use crate::geometry::Bounds;
use crate::world::{Contents, Convex};

/// The surface properties that Half-Life 2, and so NT;RE, declares climbable.
const CLIMBABLE: [&str; 2] = ["ladder", "woodladder"];

pub struct Model {
    pub hull: Bounds,
    pub contents: Contents,
    /// Empty if it has no .phy, or is jointed.
    pub pieces: Vec<Convex>,
    /// Its shape is in several parts, and where they are depends on its animation.
    pub is_jointed: bool,
    pub prop_data: Option<Block>,
}

impl Model {
    pub fn parse(mdl: &[u8], phy: Option<&[u8]>) -> Result<Self> {
        let mdl = mdl::read(mdl)?;
        let mut model = Self {
            hull: mdl.hull,
            contents: match mdl.contents {
                0 => Contents::SOLID,
                bits => Contents::from_bits_retain(bits),
            },
            pieces: Vec::new(),
            is_jointed: false,
            prop_data: mdl.prop_data,
        };
        let Some(phy) = phy.map(phy::read).transpose().context("its .phy")? else {
            return Ok(model);
        };
        if CLIMBABLE.contains(&phy.surface.as_str()) {
            model.contents |= Contents::LADDER;
        }
        model.is_jointed = phy.solids.len() > 1;
        if !model.is_jointed {
            let convex = |piece: phy::Piece| Convex::from_triangles(piece.points, &piece.triangles);
            model.pieces = phy.solids.into_iter().flatten().map(convex).collect();
        }
        Ok(model)
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.pieces.iter().map(Convex::bytes).sum::<usize>()
    }
}

//! A model, as far as a walk cares.

use anyhow::{Context, Result};

use super::surface;
use crate::formats::keyvalues::Block;
use crate::formats::{mdl, phy};
use crate::geometry::Bounds;
use crate::world::{Contents, Convex};

pub struct Model {
    pub hull: Bounds,
    pub contents: Contents,
    /// Empty if it has no .phy, or is jointed.
    pub pieces: Vec<Convex>,
    /// Its shape is in several parts, and where they are depends on its animation.
    pub is_jointed: bool,
    /// Its .phy names models to break into.
    pub has_break_pieces: bool,
    /// The KeyValues of its .mdl.
    pub keys: Block,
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
            has_break_pieces: false,
            keys: mdl.keys,
        };
        let Some(phy) = phy.map(phy::read).transpose().context("its .phy")? else {
            return Ok(model);
        };
        if surface::is_climbable(&phy.surface) {
            model.contents |= Contents::LADDER;
        }
        model.has_break_pieces = phy.has_break_pieces;
        model.is_jointed = phy.solids.len() > 1;
        if !model.is_jointed {
            let convex = |piece: phy::Piece| Convex::from_triangles(piece.points, &piece.triangles);
            model.pieces = phy.solids.into_iter().flatten().map(convex).collect();
        }
        Ok(model)
    }

    /// Only a model that is meant to be a physics prop has this.
    pub fn prop_data(&self) -> Option<&Block> {
        self.keys.find("prop_data")
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.pieces.iter().map(Convex::bytes).sum::<usize>()
    }
}

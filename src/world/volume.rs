//! A space that stops nothing, such as a trigger's, and whether a hull is in it.

use std::fmt;
use std::sync::Arc;

use super::clip::{self, Contact, Course};
use super::{World, WorldBuilder};
use crate::geometry::Bounds;

#[derive(Clone)]
pub struct Volume {
    bounds: Bounds,
    pieces: Arc<World>,
}

impl Volume {
    /// The space that some convex solids fill, whatever their contents. Nothing if there are none.
    pub fn new(pieces: WorldBuilder) -> Option<Self> {
        let pieces = pieces.build();
        let bounds = pieces.solids.iter().map(|solid| solid.bounds).reduce(Bounds::union)?;
        Some(Self { bounds, pieces: Arc::new(pieces) })
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether a box is in it or touches it.
    #[inline]
    pub fn touches(&self, space: Bounds) -> bool {
        self.bounds.overlaps(space) && self.has_piece_at(space)
    }

    fn has_piece_at(&self, space: Bounds) -> bool {
        let centre = space.centre();
        let course = Course { from: centre, to: centre, half: (space.size() * 0.5) };
        self.pieces.solids.iter().any(|solid| {
            let planes = &self.pieces.planes[solid.blocks()];
            solid.bounds.overlaps(space)
                && matches!(clip::convex(solid, planes, &course), Contact::StaysInside)
        })
    }
}

impl fmt::Debug for Volume {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bounds.fmt(f)
    }
}

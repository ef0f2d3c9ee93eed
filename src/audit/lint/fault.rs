//! What `lint` reports.

use std::fmt;

use super::{Check, Severity};
use crate::geometry::{Bounds, Vec3};
use crate::mesh::{Area, AreaId, Ladder, LadderId};
use crate::movement::Class;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub check: Check,
    pub subject: Subject,
    /// Where to stand to see it.
    pub position: Vec3,
    /// What is wrong, as a clause that starts in lower case. It may hold names from the map.
    pub message: String,
    /// The space that it takes up, by which it is known again in another version of the mesh.
    pub extent: Vec<Bounds>,
}

impl Fault {
    /// One that a run stored. A run of 0.1.0 has no severity, and takes the check's own.
    pub fn recorded(
        (check, _severity, _classes): (Check, Option<Severity>, Vec<Class>),
        subject: Subject,
        position: Vec3,
        extent: Vec<Bounds>,
        message: String,
    ) -> Self {
        Self { check, subject, position, message, extent }
    }

    pub fn severity(&self) -> Severity {
        self.check.severity()
    }

    /// The classes that it affects. Empty if it does not depend on the class.
    pub fn classes(&self) -> &[Class] {
        &[]
    }

    pub(super) fn on_area(check: Check, area: &Area, message: String) -> Self {
        let (subject, position) = (Subject::Area(area.id), area.level(area.centre()));
        Self { check, subject, position, message, extent: vec![area.bounds()] }
    }

    pub(super) fn on_ladder(check: Check, ladder: &Ladder, end: Vec3, message: String) -> Self {
        let extent = vec![Bounds::between(end, end)];
        Self { check, subject: Subject::Ladder(ladder.id), position: end, message, extent }
    }
}

/// Prints as `12` for an area, `L7` for a ladder, and `brush 3` for a thing in the map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Area(AreaId),
    Ladder(LadderId),
    /// A brush or a model of which the mesh knows nothing.
    Solid(String),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Area(id) => write!(f, "{id}"),
            Self::Ladder(id) => write!(f, "L{id}"),
            Self::Solid(name) => f.write_str(name),
        }
    }
}

impl From<&str> for Subject {
    fn from(text: &str) -> Self {
        let ladder = || text.strip_prefix('L')?.parse().ok().map(LadderId).map(Self::Ladder);
        let area = text.parse().ok().map(AreaId).map(Self::Area);
        area.or_else(ladder).unwrap_or_else(|| Self::Solid(text.to_owned()))
    }
}

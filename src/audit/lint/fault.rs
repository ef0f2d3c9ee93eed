//! What `lint` reports.

use std::fmt;

use super::{Check, Facts, Severity};
use crate::geometry::{Bounds, Vec3};
use crate::mesh::{Area, AreaId, Ladder, LadderId};
use crate::movement::Class;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub check: Check,
    pub subject: Subject,
    /// Where to stand to see it.
    pub position: Vec3,
    pub facts: Facts,
    /// The places that it covers, by which it is recognised in another version of the mesh.
    pub extent: Vec<Bounds>,
    severity: Severity,
    classes: Vec<Class>,
}

impl Fault {
    pub(super) fn new(facts: Facts, subject: Subject, position: Vec3) -> Self {
        let (check, extent) = (facts.check(), vec![Bounds::at(position)]);
        let (severity, classes) = (check.severity(), Vec::new());
        Self { check, subject, position, facts, extent, severity, classes }
    }

    pub(super) fn on_area(facts: Facts, area: &Area) -> Self {
        Self::new(facts, Subject::Area(area.id), area.level(area.centre())).over([area.bounds()])
    }

    pub(super) fn on_ladder(facts: Facts, ladder: &Ladder, end: Vec3) -> Self {
        Self::new(facts, Subject::Ladder(ladder.id), end)
    }

    /// One that a run stored. A run of 0.1.0 has no severity, and takes the check's own.
    pub fn recorded(
        (check, severity, classes): (Check, Option<Severity>, Vec<Class>),
        subject: Subject,
        position: Vec3,
        extent: Vec<Bounds>,
        message: String,
    ) -> Self {
        let fault = Self::new(Facts::Recorded { check, message }, subject, position);
        fault.over(extent).affecting(classes).graded(severity.unwrap_or(check.severity()))
    }

    pub(super) fn over(self, extent: impl IntoIterator<Item = Bounds>) -> Self {
        Self { extent: extent.into_iter().collect(), ..self }
    }

    pub(super) fn over_points(self, points: impl IntoIterator<Item = Vec3>) -> Self {
        self.over(points.into_iter().map(Bounds::at))
    }

    pub(super) fn affecting(self, classes: Vec<Class>) -> Self {
        Self { classes, ..self }
    }

    pub(super) fn graded(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The classes that it affects. Empty if it does not depend on the class.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }
}

/// Prints as `12` for an area, `L7` for a ladder, and `brush 3` for a thing in the map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Area(AreaId),
    Ladder(LadderId),
    /// Anything that has no id in the mesh: a brush, a model, an entity, or the mesh as a whole.
    Solid(String),
}

impl Subject {
    pub(super) fn whole_mesh() -> Self {
        Self::Solid("mesh".to_owned())
    }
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

//! Finds the parts of one version of a mesh in another. Ids do not survive regeneration, so only
//! geometry counts.
//!
//! What was not touched has a *twin*, and is paired with that alone, so that a neighbour cannot hide
//! a change to it. The rest is matched many to many.

mod twins;

use crate::geometry::{Bounds, Flat, Vec3};
use crate::mesh::locator::Locator;
use crate::mesh::regions::floor_size;
use crate::mesh::{Area, AreaIndex, LadderIndex, Link, LinkId, LinkIndex, Mesh, Way};

/// How far apart matching things may be, in units.
const FLAT_RANGE: f32 = 32.0;
const HEIGHT_RANGE: f32 = 18.0;
const RANGE: Vec3 = Vec3::new(FLAT_RANGE, FLAT_RANGE, HEIGHT_RANGE);
/// How far an area may stick out of another, in units, and still be a piece of it.
pub const PIECE_SLACK: f32 = 1.0;
/// Two areas stand on the same floor when they share this much of the smaller.
const LEAST_SHARED_FLOOR: f64 = 0.25;

pub struct Matching<'m> {
    old: Half<'m>,
    new: Half<'m>,
}

/// One of the two meshes.
struct Half<'m> {
    mesh: &'m Mesh,
    portals: Locator,
    areas: Locator,
    area_twins: Vec<Option<AreaIndex>>,
    ladder_twins: Vec<Option<LadderIndex>>,
}

impl<'m> Matching<'m> {
    pub fn new(old: &'m Mesh, new: &'m Mesh) -> Self {
        let half = |mesh: &'m Mesh, area_twins, ladder_twins| Half {
            mesh,
            portals: Locator::new(mesh.all_links().iter().map(|link| portal(mesh, link))),
            areas: Locator::new(mesh.areas().iter().map(Area::bounds)),
            area_twins,
            ladder_twins,
        };
        let (old_areas, new_areas) = twins::of_areas(old, new);
        let (old_ladders, new_ladders) = twins::of_ladders(old, new);
        Self { old: half(old, old_areas, old_ladders), new: half(new, new_areas, new_ladders) }
    }

    /// Looks up parts of the old mesh in the new.
    pub fn forward(&self) -> View<'_> {
        View { this: &self.old, other: &self.new }
    }

    /// Looks up parts of the new mesh in the old.
    pub fn backward(&self) -> View<'_> {
        View { this: &self.new, other: &self.old }
    }
}

/// What became of a link in the other mesh.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It joins the same rectangles there.
    Twin(LinkIndex),
    /// Its areas are there as they were, with no such link between them.
    Absent,
    /// One of its areas, or its ladder, has no twin.
    Reshaped,
}

/// Takes parts of this mesh and gives parts of the other.
#[derive(Clone, Copy)]
pub struct View<'a> {
    this: &'a Half<'a>,
    other: &'a Half<'a>,
}

impl<'a> View<'a> {
    pub fn reversed(self) -> Self {
        Self { this: self.other, other: self.this }
    }

    pub fn mesh(self) -> &'a Mesh {
        self.this.mesh
    }

    pub fn links(self) -> &'a [Link] {
        self.this.mesh.all_links()
    }

    pub fn area_twin(self, area: AreaIndex) -> Option<&'a Area> {
        self.this.area_twins[area.get()].map(|twin| &self.other.mesh[twin])
    }

    pub fn ladder_twin(self, ladder: LadderIndex) -> Option<LadderIndex> {
        self.this.ladder_twins[ladder.get()]
    }

    pub fn fate(self, link: &Link) -> Fate {
        let fate = || {
            let ladder = match link.way.ladder() {
                Some(ladder) => Some(self.other.mesh[self.ladder_twin(ladder)?].id),
                None => None,
            };
            let (from, to) = (self.area_twin(link.from)?, self.area_twin(link.to)?);
            let id = LinkId { from: from.id, to: to.id, ladder };
            let twin = self.other.mesh.links_from(from).iter().find(|other| other.id == id);
            Some(twin.map_or(Fate::Absent, |twin| Fate::Twin(twin.index)))
        };
        fate().unwrap_or(Fate::Reshaped)
    }

    /// The links that run the same way, through a portal within range of this one's.
    pub fn matches(self, link: &Link) -> impl Iterator<Item = &'a Link> {
        let own = portal(self.mesh(), link);
        let near = self.other.portals.touching(own.grown(RANGE));
        near.into_iter().map(move |index| &self.other.mesh.all_links()[index]).filter(
            move |other| {
                let theirs = portal(self.other.mesh, other);
                let there = theirs.nearest(own.nearest(other.point));
                let here = own.nearest(there);
                let rise = height(self.other.mesh, other, there) - height(self.mesh(), link, here);
                runs_the_same_way(link.way, other.way)
                    && here.flat_distance(there) <= FLAT_RANGE
                    && rise.abs() <= HEIGHT_RANGE
            },
        )
    }

    /// The one link that stands for this one: its twin, or the likest match that was also reshaped.
    pub fn counterpart(self, link: &Link) -> Option<&'a Link> {
        match self.fate(link) {
            Fate::Twin(twin) => Some(&self.other.mesh[twin]),
            Fate::Absent => None,
            Fate::Reshaped => {
                let is_free = |other: &&Link| self.reversed().fate(other) == Fate::Reshaped;
                let free = self.matches(link).filter(is_free);
                free.min_by(|a, b| self.unlikeness(link, a).total_cmp(&self.unlikeness(link, b)))
            }
        }
    }

    /// In units: how far the other link's areas and portal are from this one's.
    fn unlikeness(self, link: &Link, other: &Link) -> f32 {
        let gap = |own: AreaIndex, theirs: AreaIndex| {
            let centre = self.mesh()[own].centre();
            self.other.mesh[theirs].nearest(centre).distance(centre)
        };
        let portal_gap = portal(self.other.mesh, other).nearest(link.point).distance(link.point);
        gap(link.from, other.from) + gap(link.to, other.to) + portal_gap
    }

    /// The areas on the same floor as this one, each with the size of what they share.
    pub fn overlaps(self, area: &Area) -> impl Iterator<Item = (&'a Area, f64)> {
        let near = self.other.areas.touching(area.bounds().grown(Vec3::Z * HEIGHT_RANGE));
        near.into_iter().map(move |index| &self.other.mesh.areas()[index]).filter_map(|other| {
            let (min, max) =
                (area.north_west.max(other.north_west), area.south_east.min(other.south_east));
            let (middle, shared) = (min.midpoint(max), (max - min).as_dvec3());
            let is_level = (area.height_at(middle) - other.height_at(middle)).abs() <= HEIGHT_RANGE;
            let least = floor_size(area).min(floor_size(other)) * LEAST_SHARED_FLOOR;
            (is_level && shared.x * shared.y >= least).then_some((other, shared.x * shared.y))
        })
    }

    /// Its twin, or else the areas on the same floor.
    pub fn same_floor(self, area: &Area) -> Vec<AreaIndex> {
        match self.area_twin(area.index) {
            Some(twin) => vec![twin.index],
            None => self.overlaps(area).map(|(other, _)| other.index).collect(),
        }
    }

    /// The areas within range of a point.
    pub fn areas_near(self, point: Vec3) -> impl Iterator<Item = &'a Area> {
        let near = self.other.areas.touching(Bounds::at(point).grown(RANGE));
        let near = near.into_iter().map(move |index| &self.other.mesh.areas()[index]);
        near.filter(move |area| is_in_range(area.nearest(point), point))
    }

    /// The area, with the same flags, that this one is or is a piece of.
    pub fn whole_of(self, area: AreaIndex) -> Option<&'a Area> {
        let area = &self.mesh()[area];
        let holds = |whole: &&Area| {
            // On a steep area, a small move sideways is a large one in height.
            let gap = |(own, theirs): (Vec3, Vec3)| {
                own.distance(theirs).min(own.distance(whole.nearest(own)))
            };
            area.corners().into_iter().zip(whole.corners()).map(gap).all(|gap| gap <= PIECE_SLACK)
        };
        let whole = self.area_twin(area.index);
        let whole = whole.or_else(|| self.overlaps(area).map(|(other, _)| other).find(holds));
        whole.filter(|whole| whole.flags == area.flags)
    }
}

/// Whether two points are near enough to match.
pub fn is_in_range(a: Vec3, b: Vec3) -> bool {
    a.flat_distance(b) <= FLAT_RANGE && (a.z - b.z).abs() <= HEIGHT_RANGE
}

/// The stretch of edge that a link crosses, or the end of its ladder where one gets on.
pub fn portal(mesh: &Mesh, link: &Link) -> Bounds {
    let Way::Floor(direction) = link.way else { return Bounds::at(link.point) };
    let from = &mesh[link.from];
    let half = direction.vector().left() * from.portal(&mesh[link.to], direction).half_width;
    Bounds::between(from.level(link.point - half), from.level(link.point + half))
}

/// The height of a link's portal at a point on it.
fn height(mesh: &Mesh, link: &Link, point: Vec3) -> f32 {
    if link.way.ladder().is_some() { link.point.z } else { mesh[link.from].height_at(point) }
}

fn runs_the_same_way(a: Way, b: Way) -> bool {
    match (a, b) {
        (Way::Floor(a), Way::Floor(b)) => a == b,
        (Way::Up(_), Way::Up(_)) | (Way::Down(_), Way::Down(_)) => true,
        _ => false,
    }
}

//! Cuts the collision geometry round a site into a side view and a top view, with the bots' paths.

mod change;
mod cut;
mod frame;
mod paths;

use std::collections::{BTreeMap, HashSet};

pub use change::{MeshChange, Patch};
pub use cut::Shape;
pub use paths::{Path, Trip};

use super::causes::Cause;
use super::map_audit::MapAudit;
use super::sites::{Source, Witness};
use crate::geometry::{Bounds, Vec3};
use crate::mesh::{AreaId, AreaIndex, Mesh};
use crate::pool::Pool;
use crate::walk::Walker;
use crate::world::Tracer;
use cut::Cutter;
use frame::Frame;
use paths::paths;

/// So many of a map's sites, from the top of its list, have a picture.
const MOST_PICTURED: usize = 600;
/// Width over height of both views.
const ASPECT: f32 = 1.4;
// Distances, in units.
/// What a window adds to the size of all that it shows.
const MARGINS: Vec3 = Vec3::new(120.0, 80.0, 60.0);
/// A view takes in no path further than this from the site.
const FURTHEST: f32 = 320.0;

/// All coordinates are those of `frame`, whose origin is at the failing hull's feet.
pub struct Picture {
    pub frame: Frame,
    pub window: Bounds,
    /// In x and z.
    pub side: Vec<Shape>,
    /// In x and y.
    pub top: Vec<Shape>,
    /// The link's source and then its destination or, with no link, the bot's area.
    pub areas: Vec<(AreaId, [Vec3; 4])>,
    /// The foot and the top of the mesh's ladder.
    pub ladder: Option<[Vec3; 2]>,
    /// A trial's. A route's is out of sight.
    pub goal: Option<Vec3>,
    /// The trial or the route that the cause is of comes first.
    pub paths: Vec<Path>,
    /// The tick of the first path at which it fails.
    pub moment: u32,
    // In units.
    pub standing_height: f32,
    pub ducked_height: f32,
    /// The clearance or the rise that was measured, from the hull's feet.
    pub measured_height: Option<f32>,
}

/// All that is drawn of one map's sites.
pub struct Drawings {
    /// By a site's number and the index of one of its witnesses.
    pub pictures: BTreeMap<(usize, usize), Picture>,
    /// By a site's number.
    pub changes: BTreeMap<usize, MeshChange>,
}

impl Drawings {
    /// A leading site has a picture for each class and rule set, and any other site has one.
    /// `mended` has, for each site in order, the mesh round it before and after a proved edit.
    pub fn of<'m>(
        audit: &MapAudit,
        mended: impl Iterator<Item = Option<[&'m Mesh; 2]>>,
        pool: &Pool,
    ) -> Self {
        let (walker, mut wanted) = (audit.walker, Vec::new());
        for site in audit.sites.iter().take(MOST_PICTURED) {
            let mut seen = HashSet::new();
            let distinct =
                site.witnesses.iter().enumerate().filter(|(_, w)| seen.insert((w.set, w.class)));
            let most = if site.folded.is_none() { usize::MAX } else { 1 };
            wanted.extend(
                distinct.take(most).map(|(index, witness)| ((site.number, index), witness)),
            );
        }
        let pictures = pool.map(
            &wanted,
            || walker.tracer(),
            |tracer, &(key, witness)| (key, Picture::of(walker, tracer, witness)),
        );
        let changes = audit.sites.iter().zip(mended).filter_map(|(site, meshes)| {
            let [before, after] = meshes?;
            Some((site.number, MeshChange::around(site.position(), before, after)))
        });
        Self { pictures: pictures.into_iter().collect(), changes: changes.collect() }
    }
}

impl Picture {
    fn of(walker: &Walker, tracer: &Tracer, witness: &Witness) -> Self {
        let (mesh, world, measured) =
            (walker.terrain.mesh, tracer.world(), witness.diagnosis.measurement());
        // Hulls are square to the world's axes, so only a view along one shows them to scale.
        let axis = usize::from(measured.facing.y.abs() > measured.facing.x.abs());
        let frame = Frame {
            origin: measured.spot,
            ahead: Vec3::AXES[axis] * measured.facing[axis].signum(),
        };
        let paths = paths(walker, tracer, witness.source, frame);
        let moment = paths[0].moment_at(Vec3::ZERO);
        let standing = measured.bot.standing;

        let goal_and_link = match witness.source {
            Source::Link(result) => Some([result.goal, result.link.point].map(|p| frame.point(p))),
            Source::Route(..) => None,
        };
        // A bot may stand before an obstacle without ever touching it.
        let blocker = measured.blocker.or(measured.measured);
        let hit =
            blocker.map(|solid| frame.point(world.solid(solid).bounds().nearest(measured.spot)));
        let trail = paths.iter().flat_map(|path| &path.samples).map(|sample| sample.feet);
        let window = window(
            trail.chain(goal_and_link.into_iter().flatten()),
            hit.into_iter().chain([moment.feet]),
            standing,
        );

        let cutter = Cutter { world, frame, window, blocker };
        let areas =
            witness.link.map_or(vec![witness.diagnosis.area], |link| vec![link.from, link.to]);
        let area = |area: AreaIndex| {
            (mesh[area].id, mesh[area].corners().map(|corner| frame.point(corner)))
        };
        let ladder = witness.link.and_then(|link| link.way.ladder()).map(|index| &mesh[index]);
        let is_width = matches!(measured.evidence.cause(), Cause::TooNarrow | Cause::GapTooWide);
        let sizes = measured.sizes().filter(|_| !is_width);
        Self {
            frame,
            window,
            side: cutter.side_view(),
            top: cutter.top_view(standing),
            areas: areas.into_iter().map(area).collect(),
            ladder: ladder.map(|ladder| [ladder.bottom, ladder.top].map(|end| frame.point(end))),
            goal: goal_and_link.map(|[goal, _]| goal),
            paths,
            moment: moment.tick,
            standing_height: standing,
            ducked_height: measured.bot.ducked,
            measured_height: sizes.map(|(have, _)| have),
        }
    }
}

/// A box round the points, with room for a hull at each, that has the same shape in both views. It
/// takes in `points` as far as `FURTHEST`, and `needed` however far off they are.
fn window(
    points: impl Iterator<Item = Vec3>,
    needed: impl Iterator<Item = Vec3>,
    hull_height: f32,
) -> Bounds {
    let near = points.map(|point| point.clamp(Vec3::splat(-FURTHEST), Vec3::splat(FURTHEST)));
    let origin = Bounds::between(Vec3::ZERO, Vec3::ZERO);
    let mut bounds = Bounds::around(near.chain(needed)).map_or(origin, |all| all.union(origin));
    bounds.max.z += hull_height;
    let size = bounds.size() + MARGINS;
    let height = size.y.max(size.z).max(size.x / ASPECT);
    let (centre, half) =
        (bounds.centre().round(), (Vec3::new(ASPECT, 1.0, 1.0) * height / 2.0).round());
    Bounds::between(centre - half, centre + half)
}

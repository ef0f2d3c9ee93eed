//! The mesh as one class finds it under one rule set: which links it is sent over and gets across.

use crate::mesh::regions::Network;
use crate::mesh::{Link, LinkIndex, Mesh, Search};
use crate::movement::Class;
use crate::walk::{LinkResult, SetIndex, Walker};

/// A way round is sought no further than this, in units.
const LONGEST_DETOUR: f32 = 4000.0;
/// Nor through more areas than this, which bounds the work for each site.
const MOST_DETOUR_AREAS: usize = 1500;

/// In rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Refused,
    /// The planner takes it, and no trial arrived.
    Allowed,
    Passable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detour {
    /// So many units further than the link itself.
    Extra(f32),
    /// There is none nearby. One may exist far off.
    NoneNear,
    Impossible,
}

pub struct ClassGraph<'a> {
    pub mesh: &'a Mesh,
    /// By link.
    access: Vec<Access>,
}

impl<'a> ClassGraph<'a> {
    /// A link that was not walked is passable if the planner allows it.
    pub fn new(walker: &Walker<'a>, results: &[LinkResult], set: SetIndex, class: Class) -> Self {
        let (mesh, tracer) = (walker.terrain.mesh, walker.tracer());
        let mut walked = vec![None; mesh.all_links().len()];
        for result in results.iter().filter(|result| result.set == set && result.class == class) {
            walked[result.link.index.get()] = Some(result);
        }
        let access = |(link, result): (_, Option<&LinkResult>)| match result {
            Some(result) if result.verdict().is_passable(result.counts()) => Access::Passable,
            Some(result) if result.refusal.is_none() => Access::Allowed,
            None if walker.refusal(&tracer, link, class, set).is_none() => Access::Passable,
            _ => Access::Refused,
        };
        Self { mesh, access: mesh.all_links().iter().zip(walked).map(access).collect() }
    }

    pub fn access(&self, link: LinkIndex) -> Access {
        self.access[link.get()]
    }

    /// The areas joined by the links of at least some access.
    pub fn network(&self, least: Access) -> Network<'a> {
        Network::of(self.mesh, |link| self.access(link.index) >= least)
    }

    /// The shortest way from a link's source to its destination by passable links not in `avoided`,
    /// which is sorted.
    pub fn detour(&self, search: &mut Search, link: &Link, avoided: &[LinkIndex]) -> Detour {
        let mesh = self.mesh;
        let length = |link: &Link| mesh[link.from].centre().distance(mesh[link.to].centre());
        let is_open = |step: LinkIndex| {
            self.access(step) == Access::Passable && avoided.binary_search(&step).is_err()
        };
        let mut taken = 0;
        let end = search.run(
            mesh,
            link.from,
            |step, _| is_open(step).then(|| length(&mesh[step])),
            |_| 0.0,
            |area, so_far| {
                taken += 1;
                area == link.to
                    || so_far - length(link) > LONGEST_DETOUR
                    || taken > MOST_DETOUR_AREAS
            },
        );
        match (end, search.cost_to(link.to)) {
            (Some(end), Some(cost)) if end == link.to => {
                Detour::Extra((cost - length(link)).max(0.0))
            }
            (Some(_), _) => Detour::NoneNear,
            (None, _) => Detour::Impossible,
        }
    }
}

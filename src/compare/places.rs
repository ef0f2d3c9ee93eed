//! The places that a class could reach and now cannot.

use std::collections::{BTreeSet, HashSet};

use super::links::Links;
use super::reach::{Loss, Reach};
use super::{Change, ChangeKind, Effect, LostPlace, Side};
use crate::geometry::Vec3;
use crate::mesh::{AreaIndex, Link, LinkIndex};

/// A loss is harm if it stands even when every doubtful link is taken as passable.
pub(super) fn lost(links: &Links) -> Vec<Change> {
    let (forward, backward) = (links.pair.matching.forward(), links.pair.matching.backward());
    let spawns: Vec<Vec3> = links.pair.head.spawns.iter().map(|spawn| spawn.position).collect();
    let reach =
        Reach::new(forward, those(forward.links(), |i| links.base[i.get()].is_passable()), &spawns);
    let seen = reach.losses(those(backward.links(), |i| links.is_passable(i)));
    if seen.is_empty() {
        return Vec::new();
    }
    let sure =
        reach.losses(those(backward.links(), |i| links.is_passable(i) || links.is_in_doubt(i)));
    let surely_lost: HashSet<AreaIndex> = sure.iter().flat_map(|l| &l.areas).copied().collect();
    let unsure = seen.iter().filter(|loss| !surely_lost.contains(&loss.way_in.to));
    let landmarks = landmarks(links.pair.base);
    let change = |effect, loss: &Loss| {
        let held = landmarks.iter().filter(|(area, _)| loss.areas.contains(area));
        let held: BTreeSet<&str> = held.map(|&(_, class)| class).collect();
        let place = LostPlace {
            way_in: loss.way_in.id,
            areas: loss.areas.len(),
            deleted: loss.deleted,
            landmarks: held.into_iter().map(str::to_owned).collect(),
        };
        let excuse = "the way in may have been no better before".to_owned();
        Change {
            effect,
            class: Some(links.class),
            position: loss.way_in.point,
            what: ChangeKind::Reach(place),
            excuse: (effect == Effect::Unsure).then_some(excuse),
        }
    };
    let harms = sure.iter().map(|loss| change(Effect::Harm, loss));
    harms.chain(unsure.map(|loss| change(Effect::Unsure, loss))).collect()
}

fn those(links: &[Link], is_wanted: impl Fn(LinkIndex) -> bool) -> Vec<&Link> {
    links.iter().filter(|link| is_wanted(link.index)).collect()
}

/// The area and the entity class of each spawn and objective.
fn landmarks<'a>(side: &'a Side) -> Vec<(AreaIndex, &'a str)> {
    let all = side.spawns.iter().chain(side.objectives);
    all.filter_map(|mark| Some((side.mesh.area_of(mark.position)?, mark.class.as_str()))).collect()
}

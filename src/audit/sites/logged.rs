//! Matches the stuck events of servers' logs with sites.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Site;
use crate::geometry::Vec3;
use crate::mesh::locator::Locator;

/// An event is at the site of the nearest failure within the last of these ranges, in units. The
/// game counts a bot as stuck until it is that far away. Trying short ranges first saves work.
const RANGES: [f32; 3] = [2.0, 16.0, 100.0];
/// Events in one cube of this size, in units, are one spot.
const SPOT_SIZE: f32 = 32.0;
/// A spot at no site takes in the smaller ones within this range, in units.
const SAME_PLACE: f32 = 100.0;

/// The mean position of some events, and their number.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub position: Vec3,
    pub events: usize,
}

/// What the logs hold of one map.
#[derive(Clone, Debug)]
pub struct Logged {
    pub events: usize,
    pub at_sites: usize,
    pub spots: Vec<Spot>,
    /// The places of the events at no site, the busiest first.
    pub unfound: Vec<Spot>,
}

impl Logged {
    /// Counts each event in its site's `seen_in_logs`.
    pub(in crate::audit) fn match_with(sites: &mut [Site], events: &[Vec3]) -> Self {
        let mut known = BTreeMap::new();
        for (index, site) in sites.iter().enumerate() {
            let stuck = site.holdups.iter().flat_map(|h| h.stuck()).map(|event| event.position);
            let witnessed =
                site.witnesses.iter().flat_map(|w| [w.position, w.diagnosis.measurement().spot]);
            for position in stuck.chain(witnessed) {
                known.entry(cube(position, 1.0)).or_insert((position, index));
            }
        }
        let known: Vec<(Vec3, usize)> = known.into_values().collect();
        let locator = Locator::of_points(known.iter().map(|&(position, _)| position));
        let mut elsewhere = Vec::new();
        for &event in events {
            let distance = |&index: &usize| known[index].0.distance(event).to_bits();
            match RANGES.iter().find_map(|&range| locator.near(event, range).min_by_key(distance)) {
                Some(index) => sites[known[index].1].seen_in_logs += 1,
                None => elsewhere.push(event),
            }
        }
        Self {
            events: events.len(),
            at_sites: events.len() - elsewhere.len(),
            spots: spots(events),
            unfound: places(spots(&elsewhere)),
        }
    }
}

fn cube(position: Vec3, size: f32) -> [i32; 3] {
    (position / size).floor().as_ivec3().to_array()
}

/// The busiest first.
fn spots(events: &[Vec3]) -> Vec<Spot> {
    let mut cubes = BTreeMap::new();
    for &event in events {
        let spot =
            cubes.entry(cube(event, SPOT_SIZE)).or_insert(Spot { position: event, events: 0 });
        spot.events += 1;
        spot.position += (event - spot.position) / spot.events as f32;
    }
    let mut spots: Vec<Spot> = cubes.into_values().collect();
    spots.sort_by_key(|spot| Reverse(spot.events));
    spots
}

/// Merges each spot with the smaller ones near it. The busiest come first, before and after.
fn places(mut spots: Vec<Spot>) -> Vec<Spot> {
    let locator = Locator::of_points(spots.iter().map(|spot| spot.position));
    for index in 0..spots.len() {
        if spots[index].events > 0 {
            for smaller in locator.near(spots[index].position, SAME_PLACE).filter(|&i| i > index) {
                spots[index].events += std::mem::take(&mut spots[smaller].events);
            }
        }
    }
    spots.retain(|spot| spot.events > 0);
    spots.sort_by_key(|spot| Reverse(spot.events));
    spots
}

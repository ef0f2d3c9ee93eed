//! Nudging a player out of a solid.

use super::{Move, Player};
use crate::geometry::Vec3;

/// Ticks between position tests while all is well.
const CHECK_INTERVAL: u8 = 66;
/// Ticks between nudges: the first whole number over 0.05 s.
const NUDGE_INTERVAL: u8 = 4;
// Sizes of nudges, in units.
const SMALL_NUDGE: f32 = 0.125;
const LARGE_NUDGE: f32 = 2.0;
const LIFTS: [f32; 3] = [0.0, 1.0, 6.0];

#[derive(Clone, Debug, Default)]
pub(super) struct Wedged {
    ticks_since_check: u8,
    /// While in a solid: how many nudges have been tried.
    nudges: Option<usize>,
}

impl Player {
    /// Makes the position test fall due on the ticks that, added to `count`, are multiples of its interval.
    pub fn time_position_tests(&mut self, count: u64) {
        let interval = u64::from(CHECK_INTERVAL);
        self.wedged.ticks_since_check = ((count + interval - 1) % interval) as u8;
    }
}

impl Move<'_> {
    /// Whether the player is known to be inside a solid, and so loses this tick.
    pub(super) fn is_wedged(&mut self) -> bool {
        let wedged = &mut self.player.wedged;
        wedged.ticks_since_check += 1;
        let is_due = wedged.nudges.is_some() || wedged.ticks_since_check >= CHECK_INTERVAL;
        is_due && self.stays_in_solid()
    }

    #[cold]
    fn stays_in_solid(&mut self) -> bool {
        let tried = self.player.wedged.nudges.unwrap_or(0);
        let mut feet = self.player.feet;
        if !self.fits(feet) {
            if self.player.wedged.ticks_since_check < NUDGE_INTERVAL {
                return true;
            }
            feet += nudges().cycle().nth(tried).unwrap_or_default();
            if !self.fits(feet) {
                self.player.wedged = Wedged { ticks_since_check: 0, nudges: Some(tried + 1) };
                return true;
            }
        }
        (self.player.feet, self.player.wedged) = (feet, Wedged::default());
        false
    }
}

/// The offsets that are tried in turn: small ones, then large ones. Some are zero.
fn nudges() -> impl Iterator<Item = Vec3> + Clone {
    const SPREAD: [f32; 3] = [-1.0, 0.0, 1.0];
    let along = |axis: Vec3, size: f32| SPREAD.map(|share| axis * (share * size));
    let small =
        [Vec3::Z, Vec3::Y, Vec3::X].into_iter().flat_map(move |axis| along(axis, SMALL_NUDGE));
    let diagonal = (0..8).map(|corner| {
        let side = |bit: u8| if corner & bit == 0 { -SMALL_NUDGE } else { SMALL_NUDGE };
        Vec3::new(side(4), side(2), side(1))
    });
    let lifts = LIFTS.map(|lift| Vec3::Z * lift);
    let (along_x, along_y) = (along(Vec3::X, LARGE_NUDGE), along(Vec3::Y, LARGE_NUDGE));
    let combined = lifts
        .into_iter()
        .flat_map(move |lift| along_x.into_iter().flat_map(move |x| along_y.map(|y| lift + x + y)));
    small
        .chain(diagonal)
        .chain(lifts)
        .chain(along_y)
        .chain(along_x)
        .chain(combined)
        .chain([Vec3::ZERO])
}

//! `fall-recovery`: four changes to how the follower deals with jumps and falls.

use super::definition::{Definition, Provenance, Stage, parameters};
use crate::bot::{Bot, Fall, Hook, Memory, NodeKind, Redirect, Rule, Tick};
use crate::geometry::{Flat, Vec3};
use crate::mesh::Area;
use crate::movement::STEP_HEIGHT;

pub const RULE: Definition = Definition {
    name: "fall-recovery",
    summary: "Plans again after landing below its path, goes on down a drop, and notices a loop of replans.",
    provenance: Provenance::Upstream,
    stage: Stage::Trial,
    implies: &[],
    parameters: FallRecovery::PARAMETERS,
    build: FallRecovery::build,
};

/// An area up to this far above the feet, in units, still counts as under them.
const UNDERFOOT_MARGIN: f32 = 5.0;

parameters! {
    struct FallRecovery {
        /// Do not turn back to the take-off of a gap that is being jumped or has been.
        gap_resume: bool = true;
        /// Plan again on landing more than a step below the whole path.
        landed_below: bool = true;
        /// Within this of a drop's landing, flat, a bot that is caught part way down goes on, in units.
        part_way_range: f32 = 50.0, 0.0..=512.0;
        /// From this many failures of the path in one place, they no longer end being stuck.
        loop_failures: f32 = 3.0, 1.0..=1000.0;
        /// Each must come within this of the last, in seconds.
        loop_time: f32 = 2.0, 0.0..=60.0;
        /// And within this of the first, in units.
        loop_range: f32 = 8.0, 0.0..=512.0;
    }
}

/// Failures of the path in one place, one soon after another.
#[derive(Clone, Copy)]
struct Run {
    first_at: Vec3,
    latest: Tick,
    count: f32,
}

impl Rule for FallRecovery {
    fn hooks(&self) -> &'static [Hook] {
        &[Hook::SkipsTarget, Hook::Landed, Hook::FellOff]
    }

    fn skips_target(&self, bot: &Bot) -> bool {
        let [node, next, ..] = bot.nodes_ahead() else { return false };
        self.gap_resume
            && node.kind == NodeKind::Gap
            && (bot.is_jumping_gap() || bot.area() == next.area)
    }

    fn landed(&self, bot: &Bot) -> Option<Redirect> {
        let (feet, area) = (bot.feet(), bot.area());
        let is_on_path = || {
            bot.nodes().iter().any(|node| node.area == area)
                && bot.probes.terrain.mesh[area].height_at(feet) - feet.z <= STEP_HEIGHT
        };
        let is_below = self.landed_below
            && bot.nodes_ahead().first()?.kind == NodeKind::Ground
            && !bot.is_mid_jump()
            && !is_on_path()
            && nearest_of_path(bot)?.z - feet.z > STEP_HEIGHT
            && bot.area_finder().area_at(feet).is_some();
        is_below.then_some(Redirect::FallOff)
    }

    fn fell_off(&self, bot: &Bot, memory: &Memory) -> Option<Fall> {
        if self.is_part_way_down(bot) {
            return Some(Fall::Spared);
        }
        let (held, feet) = (memory.of::<Option<Run>>(), bot.feet());
        let goes_on = |run: &Run| {
            bot.now.seconds_since(run.latest) < self.loop_time
                && run.first_at.distance(feet) < self.loop_range
        };
        let (first_at, earlier) =
            held.get().filter(goes_on).map_or((feet, 0.0), |run| (run.first_at, run.count));
        held.set(Some(Run { first_at, latest: bot.now, count: earlier + 1.0 }));
        (earlier + 1.0 >= self.loop_failures).then_some(Fall::StaysStuck)
    }
}

impl FallRecovery {
    fn is_part_way_down(&self, bot: &Bot) -> bool {
        let ([node, landing, ..], feet) = (bot.nodes_ahead(), bot.feet()) else { return false };
        let is_underfoot = |area: &Area| {
            (feet.z - STEP_HEIGHT..=feet.z + UNDERFOOT_MARGIN).contains(&area.height_at(feet))
        };
        node.kind == NodeKind::Drop
            && feet.z - landing.position.z >= STEP_HEIGHT
            && feet.flat_distance(landing.position) < self.part_way_range
            && !bot.probes.terrain.mesh.areas_near(feet, 0.0).any(is_underfoot)
            && bot.probes.is_clear_line(feet, landing.position.with_z(feet.z))
    }
}

/// The point of the lines between the path's nodes that is nearest to the feet.
fn nearest_of_path(bot: &Bot) -> Option<Vec3> {
    let feet = bot.feet();
    let on_each_leg = bot.nodes().iter().map(|node| {
        node.position
            + node.direction * (feet - node.position).dot(node.direction).clamp(0.0, node.length)
    });
    on_each_leg.min_by(|a, b| a.distance_squared(feet).total_cmp(&b.distance_squared(feet)))
}

//! Trials and routes think by think, as CSV.

use crate::bot::{Activity, Events};
use crate::formats::rows::{Fixed, Rows};
use crate::movement::Stance;
use crate::walk::Think;

/// The columns that follow those which name the trial or the route.
pub const COLUMNS: &str = "tick,x,y,z,vx,vy,vz,yaw,pitch,ducked,on_ground,on_ladder,area,buttons,action,target,stuck_event\n";

/// The short name of what a bot is doing.
pub fn action(activity: Activity) -> &'static str {
    match activity {
        Activity::FollowingPath => "follow",
        Activity::SteeringAtGoal => "steer",
        Activity::ApproachingLadder => "approach",
        Activity::Climbing => "climb",
        Activity::Dismounting => "dismount",
        Activity::OlderLadderRoutine => "old_ladder",
        Activity::AttackingBreakable => "attack",
    }
}

/// Adds those columns and ends the row.
pub fn add(rows: &mut Rows, think: &Think) {
    rows.value(think.tick).point(think.feet).point(think.velocity);
    rows.value(Fixed(think.view.yaw())).value(Fixed(think.view.pitch()));
    for flag in [think.stance == Stance::Ducked, think.on_ground, think.is_attached] {
        rows.value(u8::from(flag));
    }
    rows.value(think.area).value(think.buttons).value(action(think.activity));
    rows.optional(think.target).value(u8::from(think.events.contains(Events::STUCK))).end_row();
}

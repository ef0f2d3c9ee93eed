//! The older ladder routine, and the path follower's part in starting it.

use super::{Going, LadderLeg, Rungs, SQUARE_ON};
use crate::bot::follower::NODE_TOLERANCE;
use crate::bot::{Bot, Deadline, Hook, Priority};
use crate::geometry::{Flat, Vec3, cross, unit};
use crate::mesh::{AreaIndex, Way};
use crate::movement::{Buttons, HULL_HALF_WIDTH, STEP_HEIGHT};

// Distances, in units.
const LINE_UP_RANGE: f32 = 50.0;
const CIRCLING_OFFSET: f32 = 10.0;
const LOOK_OFFSET: f32 = 50.0;
/// Steering and looking points lie this far off.
const FAR: f32 = 100.0;
const DOWNWARD_MOUNT_OFFSET: f32 = 8.0;
const ON_THE_SPOT: f32 = 10.0;
const MOST_DRIFT: f32 = 13.0;
// Times, in seconds.
const UPWARD_LOOK: f32 = 2.0;
const DOWNWARD_LOOK: f32 = 1.0;
const LONGEST_LEAVING: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Mount(Going),
    Travel(Going),
    Leave(Deadline),
    LetGo,
}

#[derive(Clone, Copy)]
pub struct Routine {
    rungs: Rungs,
    /// Where it steps off at the top.
    landing: AreaIndex,
    phase: Phase,
}

impl Routine {
    /// One that is already past mounting.
    pub fn under_way(rungs: Rungs, going: Going, landing: AreaIndex) -> Self {
        Self { rungs, landing, phase: Phase::Travel(going) }
    }
}

/// A rule's way of taking the routine down a ladder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Descent {
    /// The level direction to look down along. The stock bot looks away from the face.
    pub facing: Vec3,
    /// Whether steering presses no direction key for now.
    pub waits: bool,
}

impl Bot<'_> {
    pub fn is_in_ladder_routine(&self) -> bool {
        self.routine.is_some()
    }

    /// How often the routine has been claimed or locomotion reset.
    pub fn ladder_handovers(&self) -> u32 {
        self.ladder_handovers
    }

    /// Returns whether a rule has started the routine for a bot that would be let go of a ladder.
    pub(in crate::bot) fn adopt_ladder(&mut self) -> bool {
        if self.player.ladder.is_some() {
            self.routine =
                self.hooks.ask(Hook::AdoptsLadder, |rule, memory| rule.adopts_ladder(self, memory));
        }
        self.routine.is_some()
    }

    fn descent(&self, rungs: &Rungs) -> Descent {
        let by_rule = self.hooks.ask(Hook::Descent, |rule, _| rule.descent(self, rungs));
        by_rule.unwrap_or(Descent { facing: rungs.normal, waits: false })
    }

    /// Starts the routine, unless it is running. While it runs the bot is not detached.
    pub fn claim_ladder(&mut self, leg: &LadderLeg, landing: AreaIndex) {
        self.ladder_handovers += u32::from(self.routine.is_none());
        self.routine.get_or_insert(Routine {
            rungs: leg.rungs,
            landing,
            phase: Phase::Mount(leg.going),
        });
    }

    /// The follower's handling of ladders. Returns whether that is all it does in this think.
    pub(in crate::bot) fn follow_ladder_node(&mut self) -> bool {
        if self.routine.is_some() {
            return true;
        }
        if self.player.ladder.is_some() && self.target_ladder().is_none() {
            self.path.target = self.descent_underfoot().or(self.path.target);
        }
        match self.target_ladder() {
            Some(leg) if leg.going == Going::Up => self.make_for_foot(&leg),
            Some(leg) => self.make_for_top(&leg),
            None => false,
        }
    }

    /// The node of a long way down that a bot has caught by accident.
    fn descent_underfoot(&self) -> Option<usize> {
        let (feet, jump_limit) = (self.feet(), self.probes.beliefs.jump_limit);
        let is_long = |ladder| self.probes.terrain.rungs(ladder).length > jump_limit;
        self.path.target.filter(|&target| target > 0)?;
        self.path.near(feet, LINE_UP_RANGE).find(|&index| {
            let node = &self.path.nodes[index];
            matches!(node.link, Some((_, Way::Down(ladder))) if is_long(ladder))
                && (node.position.z - feet.z).abs() < jump_limit
        })
    }

    fn skip_ladder_node(&mut self) {
        self.path.target = self.path.target.map(|target| target + 1);
    }

    fn make_for_foot(&mut self, leg: &LadderLeg) -> bool {
        let (feet, rungs, normal) = (self.feet(), leg.rungs, leg.rungs.normal);
        if feet.z > rungs.top.z - STEP_HEIGHT {
            self.skip_ladder_node();
            return false;
        }
        let sight = (rungs.top - normal * LOOK_OFFSET).raised(self.probes.ducked_height());
        self.look_at(sight, Priority::High, UPWARD_LOOK);
        let (range, toward) = (feet.flat_distance(rungs.bottom), (rungs.bottom - feet).heading());
        if range >= LINE_UP_RANGE {
            return false;
        }
        let facing = toward.dot(normal);
        if facing < SQUARE_ON {
            self.steer(rungs.bottom);
            if range < NODE_TOLERANCE {
                self.claim_ladder(leg, leg.landing);
            }
        } else {
            let short = LINE_UP_RANGE + (LINE_UP_RANGE - NODE_TOLERANCE) * facing.min(0.0);
            let aside =
                if toward.dot(normal.left()) < 0.0 { CIRCLING_OFFSET } else { -CIRCLING_OFFSET };
            self.steer(rungs.bottom - toward * short + toward.left() * aside);
        }
        true
    }

    fn make_for_top(&mut self, leg: &LadderLeg) -> bool {
        let rungs = leg.rungs;
        if self.feet().z >= rungs.bottom.z + STEP_HEIGHT {
            let sight =
                (rungs.bottom + rungs.normal * LOOK_OFFSET).raised(self.probes.ducked_height());
            self.look_at(sight, Priority::High, DOWNWARD_LOOK);
            let mount = rungs.top + rungs.normal * HULL_HALF_WIDTH;
            if mount.flat_distance(self.feet()) >= NODE_TOLERANCE && self.player.ladder.is_none() {
                return false;
            }
            self.claim_ladder(leg, leg.landing);
        }
        self.skip_ladder_node();
        true
    }

    /// What any steering comes to while the routine has the bot on the rungs.
    /// It corrects a drift to the right and never one to the left.
    pub(in crate::bot) fn ladder_routine_keys(&self) -> Option<Buttons> {
        let Routine { rungs, phase: Phase::Travel(going), .. } = self.routine? else { return None };
        self.player.ladder?;
        if going == Going::Down && self.descent(&rungs).waits {
            return Some(Buttons::empty());
        }
        let right = cross(unit(rungs.top - rungs.bottom), rungs.normal);
        let has_drifted = (self.feet() - rungs.bottom).dot(right) > MOST_DRIFT;
        Some(if has_drifted { Buttons::FORWARD | Buttons::LEFT } else { Buttons::FORWARD })
    }

    /// Returns whether the routine had this think.
    pub(in crate::bot) fn run_ladder_routine(&mut self) -> bool {
        let Some(Routine { rungs, landing, phase }) = self.routine else { return false };
        let (feet, jump_limit) = (self.feet(), self.probes.beliefs.jump_limit);
        let leave = Some(Phase::Leave(self.now.after(LONGEST_LEAVING)));
        let next = match phase {
            Phase::Mount(Going::Up) if feet.z >= rungs.top.z - STEP_HEIGHT => leave,
            Phase::Mount(going)
                if self.player.ladder.is_some()
                    && self.hooks.any(Hook::SkipsMount, |rule| rule.skips_mount(going)) =>
            {
                Some(Phase::Travel(going))
            }
            Phase::Mount(Going::Up) if feet.z <= rungs.bottom.z - jump_limit => None,
            Phase::Mount(Going::Down) if feet.z <= rungs.bottom.z + jump_limit => {
                Some(Phase::LetGo)
            }
            Phase::Mount(going) => Some(self.mount(&rungs, going)),
            Phase::Travel(_) if self.player.ladder.is_none() => None,
            Phase::Travel(Going::Up) if feet.z >= rungs.top.z => leave,
            Phase::Travel(Going::Down) if feet.z <= rungs.bottom.z + STEP_HEIGHT => {
                Some(Phase::LetGo)
            }
            Phase::Travel(going) => {
                let along = match going {
                    Going::Up => Vec3::Z * 2.0 - rungs.normal,
                    Going::Down => self.descent(&rungs).facing - Vec3::Z * 2.0,
                };
                let point = feet + along * FAR;
                self.glance_at(point);
                self.steer(point);
                Some(phase)
            }
            Phase::Leave(gives_up) if gives_up.has_passed(self.now) => None,
            Phase::Leave(_) => (!self.step_off(landing)).then_some(phase),
            Phase::LetGo => {
                self.player.ladder = None;
                None
            }
        };
        self.routine = next.map(|phase| Routine { rungs, landing, phase });
        true
    }

    fn mount(&mut self, rungs: &Rungs, going: Going) -> Phase {
        let to_mount = (rungs.top + rungs.normal * DOWNWARD_MOUNT_OFFSET - self.feet()).flat();
        let point = match going {
            Going::Up => rungs.bottom,
            Going::Down if to_mount.length() < ON_THE_SPOT => {
                self.feet() + self.sample.travel * FAR
            }
            Going::Down if to_mount.dot(rungs.normal) < 0.0 => rungs.top - rungs.normal * FAR,
            Going::Down => rungs.top + rungs.normal * FAR,
        };
        self.face(point);
        self.steer(point);
        if self.player.ladder.is_some() { Phase::Travel(going) } else { Phase::Mount(going) }
    }

    /// Returns whether the bot has got to the middle of the landing.
    fn step_off(&mut self, landing: AreaIndex) -> bool {
        let (landing, feet) = (&self.probes.terrain.mesh[landing], self.feet());
        let ahead = (landing.centre() - feet).heading().with_z(1.0) * FAR;
        self.glance_at(self.player.eye() + ahead);
        self.steer(feet + ahead);
        self.area() == landing.index && landing.centre().flat_distance(feet) < ON_THE_SPOT
    }
}

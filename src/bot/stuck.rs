//! Noticing that a bot is getting nowhere, and what it does about that.

use super::{Action, Bot, Deadline, Events, Hook, Tick};
use crate::geometry::Vec3;
use crate::mesh::{AreaIndex, LinkIndex};
use crate::movement::{Buttons, Class};

/// A bot that gets this far from its anchor, in units, is not stuck.
const ESCAPE_DISTANCE: f32 = 100.0;
/// It is given the time that this share of its speed would take to escape.
const SLOWEST_SHARE: f32 = 0.1;
/// Added to that speed, in units a second.
const SLOWEST_SPEED: f32 = 0.1;
// Times, in seconds.
const IDLE_AFTER: f32 = 0.25;
const EVENT_INTERVAL: f32 = 1.0;
const JUGGERNAUT_PHASE: f32 = 1.0;
/// A sidestep goes left this many times in so many.
const LEFT_ODDS: (usize, usize) = (50, 101);
const EVEN_ODDS: (usize, usize) = (1, 2);

/// What the bot knew at a stuck event, before it planned again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StuckReport {
    pub area: AreaIndex,
    /// The link of its plan that it was taking, on a route.
    pub link: Option<LinkIndex>,
    /// When it got to this place.
    pub since: Tick,
}

pub(super) struct StuckMonitor {
    report: Option<StuckReport>,
    pub is_stuck: bool,
    anchor: Vec3,
    anchored: Tick,
    steered: Tick,
    next_event: Deadline,
    /// The Juggernaut crouches at the events of every other phase.
    phase_ends: Deadline,
    is_crouching_phase: bool,
}

impl StuckMonitor {
    pub fn new(feet: Vec3) -> Self {
        Self {
            report: None,
            is_stuck: false,
            anchor: feet,
            anchored: Tick::ZERO,
            steered: Tick::LONG_AGO,
            next_event: Deadline::PAST,
            phase_ends: Deadline::PAST,
            is_crouching_phase: false,
        }
    }

    pub fn note_steering(&mut self, now: Tick) {
        self.steered = now;
    }

    pub fn clear(&mut self, feet: Vec3, now: Tick) {
        (self.is_stuck, self.anchor, self.anchored) = (false, feet, now);
    }

    /// Returns whether a stuck event is due.
    fn update(&mut self, feet: Vec3, speed: f32, now: Tick) -> bool {
        if now.seconds_since(self.steered) > IDLE_AFTER {
            (self.anchor, self.anchored) = (feet, now);
            return false;
        }
        if feet.distance(self.anchor) > ESCAPE_DISTANCE {
            self.clear(feet, now);
            return false;
        }
        if !self.is_stuck {
            let patience = ESCAPE_DISTANCE / (SLOWEST_SHARE * speed + SLOWEST_SPEED);
            self.is_stuck = now.seconds_since(self.anchored) > patience;
            return self.is_stuck;
        }
        let is_due = self.next_event.has_passed(now);
        if is_due {
            self.next_event = now.after(EVENT_INTERVAL);
        }
        is_due
    }
}

impl Bot<'_> {
    pub(super) fn watch_for_stuck(&mut self) {
        let beliefs = &self.probes.beliefs;
        let speed =
            if self.player.is_recovering() { beliefs.walk_speed } else { beliefs.run_speed };
        if !self.stuck.update(self.player.feet, speed, self.now) {
            return;
        }
        let (area, link, since) = (self.area(), self.link_in_hand(), self.stuck.anchored);
        self.stuck.report = Some(StuckReport { area, link, since });
        self.penalise_area();
        self.events |= Events::STUCK;
        self.jump();
        self.sidestep(LEFT_ODDS);
        match (&self.action, self.player.class) {
            (Action::Travel | Action::Attack(_), Class::Juggernaut) => self.wriggle(),
            (Action::Travel, _) => self.replan(),
            _ => {}
        }
    }

    pub fn is_stuck(&self) -> bool {
        self.stuck.is_stuck
    }

    /// The stuck event of the latest think, if it had one.
    pub fn stuck_report(&self) -> Option<StuckReport> {
        self.stuck.report.filter(|_| self.events.contains(Events::STUCK))
    }

    /// Makes later plans shun the current area.
    pub(super) fn penalise_area(&mut self) {
        let area = self.area();
        if let Some(journey) = self.journey_mut() {
            journey.penalise(area);
        }
    }

    /// The target's link, unless the bot has cut ahead: then the planned link out of its own area.
    fn link_in_hand(&self) -> Option<LinkIndex> {
        let (links, area) = (self.journey()?.links(), self.area());
        let aimed_at = self.path.target_node().and_then(|node| node.link).map(|(index, _)| index);
        let aimed_at = aimed_at.map(|index| &self.probes.terrain.mesh[index]);
        let leaving = || links.iter().find(|link| link.from == area);
        let link = aimed_at.filter(|link| link.to == area).or_else(leaving).or(aimed_at)?;
        Some(link.index)
    }

    fn sidestep(&mut self, (left, of): (usize, usize)) {
        let side = if self.random.below(of) < left { Buttons::LEFT } else { Buttons::RIGHT };
        self.press(side);
    }

    /// What the Juggernaut does instead of planning again.
    fn wriggle(&mut self) {
        self.sidestep(EVEN_ODDS);
        if self.stuck.phase_ends.has_passed(self.now) {
            self.stuck.phase_ends = self.now.after(JUGGERNAUT_PHASE);
            self.stuck.is_crouching_phase ^= true;
        }
        if self.stuck.is_crouching_phase {
            self.press(Buttons::DUCK);
        } else if self.hooks.any(Hook::ReplansWhenStuck, |rule| rule.replans_when_stuck()) {
            self.replan();
        }
    }
}

//! One link's trials in words, think by think.

use std::fmt::{self, Display, Write};

use super::thinks;
use crate::bot::{Crossing, Events, Node, NodeKind, RuleMask};
use crate::geometry::{Flat, Vec3};
use crate::load::Map;
use crate::movement::{Bump, Stance, TICK};
use crate::report::escape;
use crate::walk::{LinkResult, Outcome, Roster, Think, Trial, Verdict};
use crate::words;

const HEADING: &str =
    "   tick  feet                        speed   yaw  area  body     action      node  keys";
/// A bot that has moved less than this since the last row, in units, may be left out.
const STANDSTILL: f32 = 1.0;
/// A surface whose normal points down by more than this is a ceiling.
const CEILING_NORMAL_Z: f32 = -0.7;

const HAPPENINGS: [(Events, &str); 10] = [
    (Events::FELL_OFF_PATH, "finds that it has fallen off its path"),
    (Events::FEELERS_TURNED, "a feeler touches something, so it steers aside"),
    (Events::LEDGE_JUMP, "finds a ledge and jumps at it"),
    (Events::GAP_JUMP, "jumps the gap"),
    (Events::SUPER_JUMP, "super-jumps, as a Recon does when it backs up or is hurt"),
    (Events::TELEPORTED, "has something overhead, and is moved to the ladder's line"),
    (Events::LADDER_STALL, "has stalled on the ladder"),
    (Events::LADDER_KICK, "kicks off the ladder"),
    (Events::BROKE_SOMETHING, "breaks what was in its way"),
    (Events::STUCK, "is stuck, so it jumps and sidesteps"),
];

/// One result with its trials run again.
pub struct Explanation<'a> {
    pub map: &'a Map,
    pub route: Crossing<'a>,
    pub roster: &'a Roster,
    pub result: &'a LinkResult,
    /// What the run says of the cause, if anything.
    pub cause: Option<String>,
    pub trials: Vec<(Trial, Vec<Think>)>,
    /// Whether to tell even the thinks in which nothing changed.
    pub is_unabridged: bool,
}

/// A point as it is typed after `setpos`.
struct Spot(Vec3);

impl Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Vec3 { x, y, z } = (self.0 * 10.0).round() / 10.0 + 0.0;
        f.pad(&format!("{x:.1} {y:.1} {z:.1}"))
    }
}

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.opening(f)?;
        self.trials.iter().try_for_each(|(trial, thinks)| self.trial(f, trial, thinks))
    }
}

impl Explanation<'_> {
    fn opening(&self, out: &mut impl Write) -> fmt::Result {
        let LinkResult { link, class, set, .. } = self.result;
        let (counts, verdict) = (self.result.counts(), self.result.verdict());
        let (map, rules) = (escape::line(&self.map.name), &self.roster.set(*set).name);
        let (id, kinds, title) = (link.id, link.kinds, class.title());
        writeln!(out, "== {map} {id} ({kinds}), {title} under {rules}: {verdict}")?;
        match self.result.refusal {
            Some(refusal) => write!(out, "The planner refuses the link ({refusal}). ")?,
            None => write!(out, "The planner allows the link. ")?,
        }
        if verdict == Verdict::NoStart || counts.trials == 0 {
            writeln!(out, "No trial was made: {title} fits nowhere in area {}.", id.from)?;
        } else {
            let trials = words::count(counts.trials as usize, "trial");
            writeln!(out, "Of {trials}, {} clean and {} arrived.", counts.clean, counts.arrived)?;
        }
        let [standing, ducked] = [Stance::Standing, Stance::Ducked].map(|s| class.height(s));
        writeln!(
            out,
            "The link is at {} and rises {:.0}.",
            Spot(link.point),
            link.rise.round() + 0.0
        )?;
        writeln!(out, "The hull is 32 wide, {standing} high standing and {ducked} ducked.")?;
        if let Some(cause) = &self.cause {
            writeln!(out, "Cause: {}.", escape::line(cause))?;
        }
        if !self.result.confidence.is_empty() {
            writeln!(out, "The geometry may be incomplete here: {}.", self.result.confidence)?;
        }
        Ok(())
    }

    fn trial(&self, out: &mut impl Write, trial: &Trial, thinks: &[Think]) -> fmt::Result {
        let (start, goal) = (Spot(trial.start.feet), Spot(self.route.goal));
        writeln!(out, "\nTrial {}: {}. From {start} to {goal}.", trial.number, trial.outcome)?;
        writeln!(out, "{HEADING}")?;
        let (mut told, mut acted, mut left_out) = (None::<&Think>, RuleMask::NONE, 0);
        for think in thinks {
            let mut notes = self.notes(think, told, acted);
            acted = think.acted;
            if !self.is_unabridged && notes.is_empty() && told.is_some_and(|t| repeats(t, think)) {
                left_out += 1;
                continue;
            }
            same_again(out, std::mem::take(&mut left_out))?;
            row(out, think)?;
            notes.drain(..).try_for_each(|note| writeln!(out, "{:9}- {note}", ""))?;
            told = Some(think);
        }
        same_again(out, left_out)?;
        writeln!(out, "{}", self.ending(trial, thinks))
    }

    fn notes(&self, think: &Think, before: Option<&Think>, acted: RuleMask) -> Vec<String> {
        let rules = |mask| self.roster.names_in(self.result.set, mask);
        let new_rules = rules(think.acted).filter(|name| !rules(acted).any(|old| old == *name));
        let mut notes: Vec<String> = new_rules.map(|name| format!("{name} steps in")).collect();
        let happened = HAPPENINGS.iter().filter(|(event, _)| think.events.contains(*event));
        notes.extend(happened.map(|(_, words)| (*words).to_owned()));
        notes.extend(think.new_path.as_deref().map(plan));
        let is_new = |bump: &Bump| before.is_none_or(|before| before.bump != Some(*bump));
        notes.extend(think.bump.filter(is_new).map(|bump| format!("the hull {}", self.hit(bump))));
        notes
    }

    fn hit(&self, bump: Bump) -> String {
        let body = escape::line(&self.map.level.world.body_of(bump.solid).source.to_string());
        match bump.normal {
            Vec3::ZERO => format!("is inside {body}"),
            normal if normal.z < CEILING_NORMAL_Z => format!("hits the underside of {body}"),
            _ => format!("hits {body}"),
        }
    }

    fn ending(&self, trial: &Trial, thinks: &[Think]) -> String {
        let stuck = thinks.iter().filter(|think| think.events.contains(Events::STUCK)).count();
        let stuck = words::count(stuck, "stuck event");
        let (area, to_goal) = (self.route.to.id, self.route.goal - trial.end);
        let (when, end) = (format!("{:.1} s", trial.ticks as f32 * TICK), Spot(trial.end));
        let side = if to_goal.z > 0.0 { "below" } else { "above" };
        let (across, height) = (to_goal.flat_length(), to_goal.z.abs());
        let short = format!("{across:.0} from the goal and {height:.0} {side} it");
        let ending = match trial.outcome {
            Outcome::Crossed => return format!("It is in area {area} after {when}, at {end}."),
            Outcome::Recovered => {
                return format!("It is in area {area} after {when}, at {end}, but had {stuck}.");
            }
            Outcome::Fell => format!("It has fallen too far to get back after {when}"),
            Outcome::Stuck => format!("Time runs out after {when} and {stuck}"),
            _ => format!("Time runs out after {when}, though it was never stuck"),
        };
        let last = thinks.iter().rev().find_map(|think| think.bump);
        let last =
            last.map_or(String::new(), |bump| format!(" Last, the hull {}.", self.hit(bump)));
        format!("{ending}. It ends at {end}, {short}.{last}")
    }
}

fn repeats(told: &Think, think: &Think) -> bool {
    let manner = |think: &Think| (think.buttons, think.activity, think.target, think.stance);
    told.feet.distance(think.feet) < STANDSTILL && manner(told) == manner(think)
}

fn same_again(out: &mut impl Write, thinks: usize) -> fmt::Result {
    if thinks == 0 {
        return Ok(());
    }
    writeln!(out, "{:9}... the same for {}", "", words::count(thinks, "more think"))
}

fn row(out: &mut impl Write, think: &Think) -> fmt::Result {
    let body = match (think.is_attached, think.on_ground, think.stance) {
        (true, ..) => "ladder",
        (_, false, _) => "in air",
        (.., Stance::Ducked) => "ducked",
        (.., Stance::Standing) => "upright",
    };
    let keys = if think.buttons.is_empty() { "none".to_owned() } else { think.buttons.to_string() };
    writeln!(
        out,
        "{:7}  {:27}{:6.0}{:6.0}{:>6}  {body:9}{:12}{:>4}  {keys}",
        think.tick,
        Spot(think.feet),
        think.velocity.length(),
        think.view.yaw().round() + 0.0,
        think.area.to_string(),
        thinks::action(think.activity),
        think.target.map_or("goal".to_owned(), |node| node.to_string()),
    )
}

fn plan(nodes: &[Node]) -> String {
    let node = |(number, node): (usize, &Node)| {
        let kind = match node.kind {
            NodeKind::Ground => "ground",
            NodeKind::Drop => "drop",
            NodeKind::Climb => "climb",
            NodeKind::Gap => "gap",
            NodeKind::LadderUp => "ladder up",
            NodeKind::LadderDown => "ladder down",
        };
        format!("{number} {kind} ({})", Spot(node.position))
    };
    format!("plans nodes {}", Vec::from_iter(nodes.iter().enumerate().map(node)).join(", "))
}

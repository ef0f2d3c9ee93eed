//! A trial or a route in words, think by think.

mod link;
mod route;

use std::fmt::{self, Display, Write};

pub use link::LinkExplanation;
pub use route::RouteExplanation;

use super::thinks;
use crate::bot::{Events, Node, NodeKind, RuleMask};
use crate::geometry::Vec3;
use crate::load::Map;
use crate::movement::{Bump, Stance, TICK};
use crate::report::escape;
use crate::report::wording::{size, whole};
use crate::walk::{Roster, SetIndex, Think};
use crate::words;

/// So many of a plan's nodes are named, unless the explanation is unabridged.
const MOST_NODES: usize = 6;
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

/// A point as it is typed after `setpos`.
struct Spot(Vec3);

impl Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0.to_array().map(size);
        f.pad(&format!("{x:.1} {y:.1} {z:.1}"))
    }
}

fn seconds(ticks: u32) -> String {
    format!("{:.1} s", ticks as f32 * TICK)
}

/// Tells the thinks of one bot as a table.
#[derive(Clone, Copy)]
pub struct Narrator<'a> {
    pub map: &'a Map,
    pub roster: &'a Roster,
    pub set: SetIndex,
    /// Whether to tell even the thinks in which nothing changed.
    pub is_unabridged: bool,
}

impl Narrator<'_> {
    /// `acted` are the rules that had stepped in before the first of these thinks.
    fn tell(&self, out: &mut impl Write, thinks: &[Think], mut acted: RuleMask) -> fmt::Result {
        writeln!(out, "{HEADING}")?;
        let (mut told, mut left_out) = (None::<&Think>, 0);
        for think in thinks {
            let notes = self.notes(think, told, acted);
            acted = think.acted;
            if !self.is_unabridged && notes.is_empty() && told.is_some_and(|t| repeats(t, think)) {
                left_out += 1;
                continue;
            }
            same_again(out, std::mem::take(&mut left_out))?;
            row(out, think)?;
            notes.iter().try_for_each(|note| writeln!(out, "{:9}- {note}", ""))?;
            told = Some(think);
        }
        same_again(out, left_out)
    }

    fn notes(&self, think: &Think, before: Option<&Think>, acted: RuleMask) -> Vec<String> {
        let most_nodes = if self.is_unabridged { usize::MAX } else { MOST_NODES };
        let rules = |mask| self.roster.names_in(self.set, mask);
        let new_rules = rules(think.acted).filter(|name| !rules(acted).any(|old| old == *name));
        let mut notes: Vec<String> = new_rules.map(|name| format!("{name} steps in")).collect();
        let happened = HAPPENINGS.iter().filter(|(event, _)| think.events.contains(*event));
        notes.extend(happened.map(|(_, words)| (*words).to_owned()));
        notes.extend(think.new_path.as_deref().map(|nodes| plan(nodes, most_nodes)));
        let is_new = |bump: &Bump| before.is_none_or(|before| before.bump != Some(*bump));
        notes.extend(think.bump.filter(is_new).map(|bump| format!("the hull {}", self.hit(bump))));
        notes
    }

    fn hit(&self, bump: Bump) -> String {
        let body = escape::line(&self.map.level.world.body_of(bump.solid).source.to_string());
        match bump.normal {
            normal if normal == Vec3::ZERO => format!("is inside {body}"),
            normal if normal.z < CEILING_NORMAL_Z => format!("hits the underside of {body}"),
            _ => format!("hits {body}"),
        }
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
        whole(think.view.yaw()),
        think.area.to_string(),
        thinks::action(think.activity),
        think.target.map_or("goal".to_owned(), |node| node.to_string()),
    )
}

fn plan(nodes: &[Node], most: usize) -> String {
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
    let mut named = Vec::from_iter(nodes.iter().enumerate().take(most).map(node));
    named.extend((nodes.len() > most).then(|| format!("and {} more", nodes.len() - most)));
    format!("plans nodes {}", named.join(", "))
}

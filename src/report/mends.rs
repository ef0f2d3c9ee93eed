//! What to change in the mesh, the map or the bot at each site, in a mapper's words.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::console_lines::{self, Line};
use super::edits::{in_vain, remedy, step};
use super::wording::classes;
use crate::audit::map_audit::MapAudit;
use crate::audit::sites::{Folded, Site};
use crate::mend::advice::{self, BotChange, MapChange, SiteTrial};
use crate::mend::{Remedy, Score};
use crate::mesh::Mesh;
use crate::mesh::edit::MeshEdit;
use crate::movement::{HULL_WIDTH, STEP_HEIGHT};
use crate::words;

/// Advice describes so many of a site's edits, and counts the rest.
const MOST_STEPS_TOLD: usize = 3;
/// A site that takes more console lines is better left to `linkwalk mend`.
const MOST_LINES: usize = 24;

/// What has to be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Mender {
    Mesh,
    Map,
    Bot,
}

/// What a simulated bot has shown of a tip.
#[derive(Clone, Copy, Debug)]
pub enum Proof {
    Untried,
    Proved,
    /// The tip reports edits that were tried and do not stand.
    InVain,
}

impl Proof {
    pub fn name(self) -> &'static str {
        match self {
            Self::Untried => "untried",
            Self::Proved => "proved",
            Self::InVain => "tried in vain",
        }
    }
}

impl Serialize for Proof {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One thing to change.
#[derive(Clone, Debug, Serialize)]
pub struct Tip {
    pub who: Mender,
    /// A sentence that starts in lower case.
    pub what: String,
    pub proof: Proof,
}

impl Tip {
    pub fn untried(who: Mender, what: impl Into<String>) -> Self {
        Self { who, what: what.into(), proof: Proof::Untried }
    }

    pub fn proved(who: Mender, what: impl Into<String>) -> Self {
        Self { who, what: what.into(), proof: Proof::Proved }
    }
}

/// What a list says to do about one site.
pub struct SiteAdvice {
    /// The best first.
    pub mends: Vec<Tip>,
    pub lines: Vec<Line>,
    pub proved: Option<Proved>,
}

/// The part of the mesh round a site, before and after the edits that were proved there.
pub struct Proved {
    pub before: Mesh,
    pub after: Mesh,
}

/// The advice for each site of a map, in order, given the mends that were tried by site number.
pub fn advise(audit: &MapAudit, mut trials: BTreeMap<usize, SiteTrial>) -> Vec<SiteAdvice> {
    audit.sites.iter().map(|site| SiteAdvice::new(site, trials.remove(&site.number))).collect()
}

impl SiteAdvice {
    fn new(site: &Site, trial: Option<SiteTrial>) -> Self {
        let mut advice = Self { mends: Vec::new(), lines: Vec::new(), proved: None };
        match &trial {
            Some(trial) if !trial.steps.is_empty() => advice.add_proved(trial),
            Some(_) => {}
            None => {
                advice.mends.extend(advice::likely_remedy(site).map(|likely| guess(likely, site)))
            }
        }
        advice.mends.extend(advice::map_change(site).map(map_change));
        advice.mends.extend(advice::bot_changes(site).iter().map(|c| bot_change(c, site)));
        if let Some(trial) = trial.filter(|trial| trial.steps.is_empty()) {
            let what = format!("no edit of the mesh mends it: {}.", in_vain(&trial.tried));
            advice.mends.push(Tip { who: Mender::Mesh, what, proof: Proof::InVain });
        }
        advice
    }

    fn add_proved(&mut self, trial: &SiteTrial) {
        let edits: Vec<MeshEdit> = trial.steps.iter().flat_map(|step| step.edits.clone()).collect();
        let lines = console_lines::of_edits(&trial.before, &edits);
        let lines = lines.filter(|lines| lines.len() <= MOST_LINES);
        let mut told: Vec<String> = trial.steps.iter().take(MOST_STEPS_TOLD).map(step).collect();
        if trial.steps.len() > told.len() {
            told.push(format!("and {}", words::count(trial.steps.len() - told.len(), "more edit")));
        }
        let mut what = format!("{}. On a fresh seed, {}.", told.join("; "), figures(trial.figures));
        if lines.is_none() {
            what += " Leave it to linkwalk mend: the game's editor has no short way to make it.";
        } else if edits.iter().any(|edit| matches!(edit, MeshEdit::MoveLadder { .. })) {
            what += " The game's editor cannot move a ladder, so the console lines leave that out.";
        }
        self.mends.push(Tip::proved(Mender::Mesh, what));
        self.lines = lines.unwrap_or_default();
        let meshes = Mesh::new(trial.before.nav()).ok().zip(Mesh::new(&trial.after).ok());
        self.proved = meshes.map(|(before, after)| Proved { before, after });
    }
}

fn figures([before, after]: [Score; 2]) -> String {
    let before = format!(
        "{} of {} fail before the edit",
        before.failing,
        words::count(before.trials as usize, "trial")
    );
    match after.trials {
        0 => format!("{before}, and no bot is sent that way after it"),
        trials => format!("{before}, and {} of {trials} after it", after.failing),
    }
}

/// For a site at which no edit was tried.
fn guess(likely: Remedy, site: &Site) -> Tip {
    let by_mend = match site.folded {
        // Edits are sought at every leading site, so there was none to try.
        None => ", but linkwalk mend can prove no edit here",
        Some(Folded::ClassAbsent) => "",
        Some(_) => "; linkwalk mend seeks an edit that it can prove",
    };
    Tip::untried(Mender::Mesh, format!("{} often mends this{by_mend}.", remedy(likely)))
}

pub fn map_change(change: MapChange) -> Tip {
    let what = match change {
        MapChange::RaiseCeiling { over } => &format!("raise the ceiling to over {over}."),
        MapChange::Widen => &format!("widen the gap to over {HULL_WIDTH}."),
        MapChange::MoveBreakable => {
            "take the breakable out, or put it where a standing bot meets it first."
        }
        MapChange::OpenByTouch => "have the door open by touch.",
        MapChange::LowerObstacle => &format!("lower it to {STEP_HEIGHT}, or clip it into a ramp."),
        MapChange::AddStep => "add a step, or clip the ledge into a ramp.",
        MapChange::RemoveWall => "take it out, if bots should pass.",
        MapChange::Bridge => "bridge the gap, if bots should cross.",
        MapChange::SmoothCorner => "clip the corner smooth.",
        MapChange::AddLadderBrush => "add a ladder brush there.",
        MapChange::ExtendLadder => "bring the ladder brush down to the floor.",
        MapChange::ClearWayOn => &format!(
            "clear a space over {HULL_WIDTH} square in front of the ladder, and the way to it."
        ),
        MapChange::ClearShaft => {
            &format!("clear the shaft: a climber needs over {HULL_WIDTH} square all the way.")
        }
        MapChange::ClearWayOff => "clear the way off.",
        MapChange::HeightenExit { over } => &format!(
            "keep the opening over {over} high, for the ducked hull and so that the game does not block that area."
        ),
    };
    Tip::untried(Mender::Map, what)
}

pub fn bot_change(change: &BotChange, site: &Site) -> Tip {
    let effect = match change.refuses {
        true => "makes the planner refuse the link",
        false => "makes every trial clean",
    };
    let classes = classes(&change.classes);
    let extent = match site.failures.len() {
        all if all == change.helped => String::new(),
        all => format!(" ({} of {} here)", change.helped, words::count(all, "result")),
    };
    Tip::proved(Mender::Bot, format!("the rule {} {effect} for {classes}{extent}.", change.rule))
}

//! Edits and other advice, in a mapper's words.

use serde::Serialize;

use super::console_lines;
pub use super::console_lines::Line;
use super::wording::{listing, size, some_of};
use crate::audit::map_audit::MapAudit;
use crate::audit::sites::Site;
use crate::mend::advice::{self, BotChange, MapChange, Trial};
use crate::mend::{Objection, Remedy, Score, Step, Tried};
use crate::mesh::edit::MeshEdit;
use crate::mesh::{AreaId, LinkId, Mesh};
use crate::pool::Pool;
use crate::words;

const MOST_NAMED: usize = 6;
/// A site that takes more edits, or more console lines, is better left to `linkwalk mend`.
const MOST_STEPS_TOLD: usize = 3;
const MOST_LINES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Mender {
    Mesh,
    Map,
    Bot,
}

/// One thing to change.
#[derive(Clone, Debug, Serialize)]
pub struct Tip {
    pub who: Mender,
    /// A sentence that starts in lower case.
    pub what: String,
    /// A simulated bot has shown that it works.
    pub is_proved: bool,
}

impl Tip {
    pub fn untried(who: Mender, what: impl Into<String>) -> Self {
        Self { who, what: what.into(), is_proved: false }
    }

    pub fn proved(who: Mender, what: impl Into<String>) -> Self {
        Self { who, what: what.into(), is_proved: true }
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

/// The advice for each site of a map, in order. Edits are tried at the leading ones.
pub fn advise(audit: &MapAudit, pool: &Pool) -> Vec<SiteAdvice> {
    let mut trials = advice::try_leading_sites(audit, pool);
    audit.sites.iter().map(|site| SiteAdvice::new(site, trials.remove(&site.number))).collect()
}

impl SiteAdvice {
    fn new(site: &Site, trial: Option<Trial>) -> Self {
        let mut advice = Self { mends: Vec::new(), lines: Vec::new(), proved: None };
        match &trial {
            Some(trial) if !trial.steps.is_empty() => advice.add_proved(trial),
            Some(_) => {}
            None => advice.mends.extend(advice::likely_remedy(site).map(guess)),
        }
        advice.mends.extend(advice::map_change(site).map(map_change));
        advice.mends.extend(advice::bot_changes(site).iter().map(|c| bot_change(c, site)));
        if let Some(trial) = trial.filter(|trial| trial.steps.is_empty()) {
            let what = format!("no edit of the mesh mends it: {}.", in_vain(&trial.tried));
            advice.mends.push(Tip::proved(Mender::Mesh, what));
        }
        advice
    }

    fn add_proved(&mut self, trial: &Trial) {
        let edits: Vec<MeshEdit> = trial.steps.iter().flat_map(|step| step.edits.clone()).collect();
        let lines = console_lines::of_edits(&trial.before, &edits);
        let lines = lines.filter(|lines| lines.len() <= MOST_LINES);
        let mut told: Vec<String> = trial.steps.iter().take(MOST_STEPS_TOLD).map(step).collect();
        if trial.steps.len() > told.len() {
            told.push(format!("and {} more", words::count(trial.steps.len() - told.len(), "edit")));
        }
        let mut what = format!("{}. On a fresh seed, {}.", told.join("; "), figures(trial.figures));
        if lines.is_none() {
            what += " Leave it to linkwalk mend, since the game's editor is unfit for it.";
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
    let before =
        format!("{} of {} fail", before.failing, words::count(before.trials as usize, "trial"));
    match after.trials {
        0 => format!("{before}; afterwards no bot is sent that way"),
        trials => format!("{before} before, and {} of {trials} after", after.failing),
    }
}

/// What an edit does, as an order. New areas go by the ids of those that they were split from.
pub fn step(step: &Step) -> String {
    let named = |pick: &dyn Fn(MeshEdit) -> Option<String>| {
        let mut names: Vec<String> = Vec::new();
        for name in step.edits.iter().filter_map(|&edit| pick(edit)) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        some_of(names, MOST_NAMED)
    };
    let link = |from, to| LinkId { from: step.origin(from), to: step.origin(to), ladder: None };
    let part = |area: AreaId| match step.origin(area) {
        whole if whole == area => format!("area {area}"),
        whole => format!("a part of area {whole}"),
    };
    let mended = some_of(&step.links, MOST_NAMED);
    let cuts = || {
        named(&|edit| match edit {
            MeshEdit::Cut { from, to } => Some(link(from, to).to_string()),
            MeshEdit::Bar { area, ladder } => {
                Some(format!("the way onto ladder {ladder} from {}", part(area)))
            }
            MeshEdit::Attach { ladder, slot, .. } => {
                Some(format!("the {} area of ladder {ladder}", slot.name()))
            }
            _ => None,
        })
    };
    let links = || {
        named(&|edit| match edit {
            MeshEdit::Connect { from, to, .. } => Some(link(from, to).to_string()),
            _ => None,
        })
    };
    let splits = named(&|edit| match edit {
        MeshEdit::Split { area, .. } => Some(format!("area {}", step.origin(area))),
        _ => None,
    });
    match step.remedy {
        Remedy::Crouch => {
            let marked = named(&|edit| match edit {
                MeshEdit::Mark { area, .. } => Some(part(area)),
                _ => None,
            });
            format!("mark CROUCH on {marked}")
        }
        Remedy::Lanes => format!("split {splits}, and keep {mended} only in the lanes that work"),
        Remedy::AddArea => format!("add an area on top of the obstacle, and lead {mended} over it"),
        Remedy::Relink => format!("link {}, where bots do land, in place of {}", links(), cuts()),
        Remedy::Link if splits.is_empty() => format!("link {}", links()),
        Remedy::Link => format!("split {splits} to fit the opening, and link {} there", links()),
        Remedy::DropDangling => "drop every reference to a missing area or ladder".to_owned(),
        Remedy::Cut => format!("cut {}", cuts()),
        Remedy::FlipLadder | Remedy::MoveLadder | Remedy::FitRim | Remedy::ReconnectLadder => {
            named(&|edit| match edit {
                MeshEdit::FlipLadder(ladder) => Some(format!("flip ladder {ladder}")),
                MeshEdit::MoveLadder { ladder, by } => {
                    Some(format!("move ladder {ladder} by {} {} 0", size(by.x), size(by.y)))
                }
                MeshEdit::Reshape { area, .. } => Some(format!("extend {} to the rim", part(area))),
                MeshEdit::Attach { ladder, slot, area: Some(area) } => {
                    Some(format!("make {} the {} area of ladder {ladder}", part(area), slot.name()))
                }
                _ => None,
            })
        }
    }
}

fn remedy(remedy: Remedy) -> &'static str {
    match remedy {
        Remedy::Crouch => "a CROUCH mark",
        Remedy::Lanes => "a split into lanes",
        Remedy::AddArea => "an area on the obstacle",
        Remedy::Relink => "a link to where bots land",
        Remedy::Link => "a link",
        Remedy::FlipLadder => "flipping the ladder",
        Remedy::MoveLadder => "moving the ladder",
        Remedy::FitRim => "fitting the top areas to the rim",
        Remedy::ReconnectLadder => "giving the ladder another area",
        Remedy::DropDangling => "dropping the references",
        Remedy::Cut => "a cut",
    }
}

/// What was tried, and why each edit does not stand.
pub fn in_vain(tried: &[Tried]) -> String {
    let place = |link: LinkId| match link.from == link.to {
        true => format!("inside area {}", link.from),
        false => format!("on {link}"),
    };
    let mut useless = Vec::new();
    let mut clauses = Vec::new();
    for &Tried { remedy: tried, objection } in tried {
        let harm = match objection {
            Objection::StillFails if tried == Remedy::Cut => {
                "lose a link that mostly works".to_owned()
            }
            Objection::StillFails => {
                useless.push(remedy(tried));
                continue;
            }
            Objection::Loses { link, class } => format!("take {link} from {}", class.title()),
            Objection::Breaks { link, class } => {
                format!("make {} fail {}", class.title(), place(link))
            }
            Objection::CutsOff { link, class } => {
                format!("leave {} no way round {link}", class.title())
            }
            Objection::Sticks => "make bots stick on their way across".to_owned(),
        };
        clauses.push(format!("{} would {harm}", remedy(tried)));
    }
    if !useless.is_empty() {
        clauses.insert(
            0,
            format!("bots still fail after {}", listing(useless).replace(" and ", " or ")),
        );
    }
    if clauses.is_empty() { "there is none to try".to_owned() } else { clauses.join("; ") }
}

fn guess(likely: Remedy) -> Tip {
    let what =
        format!("{} often mends this; linkwalk mend tries it and proves it.", remedy(likely));
    Tip::untried(Mender::Mesh, what)
}

pub fn map_change(change: MapChange) -> Tip {
    let what = match change {
        MapChange::RaiseCeiling { over } => &format!("raise the ceiling to over {over}."),
        MapChange::Widen => "widen the gap to over 32.",
        MapChange::MoveBreakable => {
            "take the breakable out, or put it where a standing bot meets it first."
        }
        MapChange::OpenByTouch => "have the door open by touch.",
        MapChange::LowerObstacle => "lower it to 18, or clip it into a ramp.",
        MapChange::AddStep => "add a step, or clip the ledge into a ramp.",
        MapChange::RemoveWall => "take it out, if bots should pass.",
        MapChange::Bridge => "bridge the gap, if bots should cross.",
        MapChange::SmoothCorner => "clip the corner smooth.",
        MapChange::AddLadderBrush => "add a ladder brush there.",
        MapChange::ExtendLadder => "bring the ladder brush down to the floor.",
        MapChange::ClearWayOn => {
            "clear a space over 32 square in front of the ladder, and the way to it."
        }
        MapChange::ClearShaft => "clear the shaft: a climber needs over 32 square all the way.",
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
    let classes = listing(change.classes.iter().map(|class| class.title()));
    let extent = match site.failures.len() {
        all if all == change.helped => String::new(),
        all => format!(" ({} of {} here)", change.helped, words::count(all, "result")),
    };
    Tip::proved(Mender::Bot, format!("the rule {} {effect} for {classes}{extent}.", change.rule))
}

/// The links, ladders or areas that an edit is about, as a file names them.
pub fn subjects(step: &Step) -> Vec<String> {
    let subject = |edit: &MeshEdit| match *edit {
        MeshEdit::Cut { from, to } | MeshEdit::Connect { from, to, .. } => {
            Some(format!("{}>{}", step.origin(from), step.origin(to)))
        }
        MeshEdit::FlipLadder(ladder)
        | MeshEdit::Attach { ladder, .. }
        | MeshEdit::Bar { ladder, .. } => Some(format!("L{ladder}")),
        _ => None,
    };
    let mut subjects: Vec<String> = match step.links.is_empty() {
        true => step.edits.iter().filter_map(subject).collect(),
        false => step.links.iter().map(LinkId::to_string).collect(),
    };
    subjects.dedup();
    subjects
}

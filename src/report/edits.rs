//! Edits of the mesh in a mapper's words: those that were proved, and those tried in vain.

use std::collections::HashSet;

use super::wording::{joined, size, some_of};
use crate::mend::{Objection, Remedy, Step, Tried};
use crate::mesh::edit::MeshEdit;
use crate::mesh::{AreaId, LinkId};

/// A sentence names so many links or areas, and counts the rest.
const MOST_NAMED: usize = 6;

/// What an edit does, as an instruction. New areas go by the ids of those that they were split from.
pub fn step(step: &Step) -> String {
    let named = |pick: &dyn Fn(MeshEdit) -> Option<String>| {
        let (names, mut seen) = (step.edits.iter().filter_map(|&edit| pick(edit)), HashSet::new());
        some_of(names.filter(|name| seen.insert(name.clone())), MOST_NAMED)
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

/// A kind of edit, as a noun.
pub fn remedy(remedy: Remedy) -> &'static str {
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
        clauses.insert(0, format!("bots still fail after trying {}", joined(useless, "or")));
    }
    if clauses.is_empty() { "there is none to try".to_owned() } else { clauses.join("; ") }
}

/// The links, ladders or areas that an edit is about, as `mends.csv` names them.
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

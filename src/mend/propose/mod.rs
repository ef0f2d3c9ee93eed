//! The candidates for an aim, those that keep most of the mesh first and a cut last.

mod floor;
mod ladder;

use anyhow::Result;

use super::Remedy;
use super::bench::Bench;
use super::draft::Draft;
use super::task::{Aim, Trouble};
use crate::audit::causes::Evidence;
use crate::mesh::edit::{Editor, MeshEdit};
use crate::mesh::{LinkId, Way};

/// The patch as it is before the edit.
#[derive(Clone, Copy)]
pub(super) struct Proposer<'a> {
    pub bench: &'a Bench<'a>,
    pub editor: &'a Editor,
}

/// Makes some candidates, when those before them have failed. One that cannot be made is an error.
type Source<'a> = Box<dyn FnOnce() -> Vec<Result<Draft>> + 'a>;

impl<'a> Proposer<'a> {
    pub fn candidates(self, aim: &'a Aim) -> impl Iterator<Item = Draft> + 'a {
        let sources: Vec<Source> = match *aim {
            Aim::Cure { ref link, trouble, ref others } => match link.way {
                Way::Floor(side) => vec![
                    Box::new(move || self.crouches(link, trouble)),
                    Box::new(move || self.lanes(link, side, trouble)),
                    Box::new(move || self.bridges(link, side, trouble)),
                    Box::new(move || self.relinks(link, side, trouble)),
                    Box::new(move || self.cuts(link.id, trouble, others)),
                ],
                Way::Up(ladder) | Way::Down(ladder) => vec![
                    Box::new(move || self.refits(ladder)),
                    Box::new(move || self.crouches(link, trouble)),
                    Box::new(move || self.reconnections(link, ladder)),
                    Box::new(move || self.cuts(link.id, trouble, others)),
                ],
            },
            Aim::Join(passage) => {
                vec![Box::new(move || self.joins(passage))]
            }
            Aim::Climb(ladder) => vec![Box::new(move || self.completions(ladder))],
            Aim::Seal(ref links) => vec![Box::new(move || vec![self.cut(links)])],
        };
        let drafts = sources.into_iter().flat_map(|source| source()).flatten();
        let mut tried = vec![Vec::new()];
        drafts.filter(move |draft| {
            let is_new = !tried.contains(&draft.edits);
            tried.push(draft.edits.clone());
            is_new
        })
    }

    fn draft(self, remedy: Remedy) -> Draft {
        Draft::new(remedy, self.editor)
    }

    /// The link alone and, since that can leave a trap, with others that fail too.
    fn cuts(self, link: LinkId, trouble: &Trouble, others: &[LinkId]) -> Vec<Result<Draft>> {
        // The link is good as soon as anyone breaks the thing.
        if trouble.evidence == Evidence::Breakable {
            return Vec::new();
        }
        let back = LinkId { from: link.to, to: link.from, ..link };
        let is_uncrossed = |id: &LinkId| self.bench.is_uncrossed(*id);
        let both: Vec<LinkId> = [link].into_iter().chain(Some(back).filter(is_uncrossed)).collect();
        let others = others.iter().copied().filter(|id| !both.contains(id)).filter(is_uncrossed);
        let all: Vec<LinkId> = both.iter().copied().chain(others).collect();
        vec![self.cut(&[link]), self.cut(&both), self.cut(&all)]
    }

    fn cut(self, links: &[LinkId]) -> Result<Draft> {
        let mut draft = self.draft(Remedy::Cut);
        for &LinkId { from, to, ladder } in links {
            let edit = match ladder {
                None => MeshEdit::Cut { from, to },
                Some(_) => {
                    self.ladder_cut(&self.bench.mesh().link(LinkId { from, to, ladder })?)?
                }
            };
            if !draft.edits.contains(&edit) {
                draft.edit(edit)?;
            }
        }
        Ok(draft)
    }
}

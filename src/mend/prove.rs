//! Walks every link that a candidate touches, before and after it, and says whether it stands.
//!
//! It makes none of the allowances that `compare` makes for splits and nudges.

use std::collections::BTreeMap;

use super::Objection;
use super::bench::{Batch, Bench, Score, Scores, Tester};
use super::draft::{Draft, Lineage};
use super::reach::{Need, Rewiring, TesterView, Ways};
use super::task::{Aim, Trouble};
use super::trips::Trip;
use crate::bot::{Refusal, Terrain};
use crate::geometry::{Bounds, Vec3};
use crate::load::Map;
use crate::mesh::edit::{MeshEdit, Touched};
use crate::mesh::{AreaIndex, Link, LinkId, Way};

/// A link is cured when its failing trials fall to one in so many of what they were.
const CURED_TO: u32 = 5;
/// A link is worth cutting when one in so many of its trials fails.
const WORTH_CUTTING: u32 = 4;

/// Of the trips across a new link, one in so many may stick: some turn sharply round its sides.
const NEW_LINK_STICKS: u32 = 10;
/// Bots fail now and then on any ladder, so a class may have so many more failing trials on one.
const LADDER_LUCK: u32 = 2;

/// A candidate that stands.
pub(super) struct Proved {
    pub draft: Draft,
    pub map: Map,
    pub scores: Scores,
    pub rewiring: Rewiring,
    /// Where the links lie that it changes.
    pub places: Vec<Vec3>,
    /// The trials of the links that it adds.
    pub added: Score,
}

/// The whole mesh, and what the task's earlier edits have done to it.
pub(super) struct Beyond<'a> {
    pub ways: &'a Ways<'a>,
    /// From the patch's ids to the whole mesh's.
    pub lineage: &'a Lineage,
    pub rewiring: &'a Rewiring,
}

/// A link from before the edit, if there was one, and the links that have its place after it.
struct Family<'a> {
    id: LinkId,
    parent: Option<Link>,
    heirs: Vec<&'a Link>,
    /// The edit changed an end of it, or its ladder, and not just something beside it.
    is_edited: bool,
}

pub(super) fn prove(
    before: &Bench,
    draft: Draft,
    aim: &Aim,
    beyond: &Beyond,
) -> Result<Proved, Objection> {
    let (draft, scores) = choose_lanes(before, draft, aim)?;
    let map = draft.map(before.map()).map_err(|_| Objection::StillFails)?;
    let terrain = Terrain::new(&map);
    let after = Bench::new(before.terms, &terrain, before.tracer, scores);
    let touched = Touched::between(before.mesh(), after.mesh());
    let families = families(before, &after, &draft.lineage, &touched);
    let proof = Proof { before, after: &after, aim };
    proof.check_aim(&families, Batch::Proof)?;
    families.iter().try_for_each(|family| proof.check_family(family))?;
    let rewiring = proof.check_reach(&families, beyond)?;
    proof.check_trips(&families)?;

    let edited = families.iter().filter(|family| family.is_edited);
    let places = edited
        .flat_map(|f| f.parent.iter().chain(f.heirs.iter().copied()))
        .map(|l| l.point)
        .collect();
    let players: Vec<Tester> = before.terms.players().collect();
    let new = families.iter().filter(|family| family.parent.is_none() && !family.is_seam());
    let added = new.flat_map(|f| &f.heirs).map(|l| after.total(l, &players, Batch::Proof)).sum();
    let mut scores = before.scores.borrow().clone();
    scores.retain(|(id, ..), _| families.iter().all(|family| family.id != *id));
    scores.extend(after.scores.take());
    drop((families, after));
    drop(terrain);
    Ok(Proved { draft, map, scores, rewiring, places, added })
}

/// Tries a candidate on the seed for choosing. Where it has made several links of one, those that
/// fail are cut. Returns the scores that still hold.
fn choose_lanes(before: &Bench, mut draft: Draft, aim: &Aim) -> Result<(Draft, Scores), Objection> {
    let map = draft.map(before.map()).map_err(|_| Objection::StillFails)?;
    let terrain = Terrain::new(&map);
    let after = Bench::new(before.terms, &terrain, before.tracer, Scores::new());
    let touched = Touched::between(before.mesh(), after.mesh());
    let mut families = families(before, &after, &draft.lineage, &touched);
    let proof = Proof { before, after: &after, aim };
    // The aim comes first, since most candidates miss it.
    let mut cuts = Vec::new();
    let aimed = families.iter_mut().filter(|family| proof.is_aimed_at(family));
    aimed.for_each(|family| cuts.extend(proof.weed(family)));
    proof.check_aim(&families, Batch::Choice)?;
    families.iter_mut().for_each(|family| cuts.extend(proof.weed(family)));
    let scores = if cuts.is_empty() { after.scores.take() } else { Scores::new() };
    for LinkId { from, to, .. } in cuts {
        draft.edit(MeshEdit::Cut { from, to }).map_err(|_| Objection::StillFails)?;
    }
    Ok((draft, scores))
}

/// The edited ones come first.
fn families<'a>(
    before: &Bench,
    after: &Bench<'a>,
    lineage: &Lineage,
    touched: &Touched,
) -> Vec<Family<'a>> {
    let (old, new) = (before.mesh(), after.mesh());
    let is_touched =
        |link: &&Link| touched.has_changed(link) || touched.is_near(Bounds::at(link.point));
    let mut heirs: BTreeMap<LinkId, Vec<&Link>> =
        old.all_links().iter().filter(is_touched).map(|link| (link.id, Vec::new())).collect();
    for link in new.all_links().iter().filter(is_touched) {
        heirs.entry(lineage.link(link.id)).or_default().push(link);
    }
    let is_as_before = |area: AreaIndex| {
        let area = &new[area];
        let twin = old.area_by_id(area.id);
        twin.is_some_and(|twin| twin.corners() == area.corners() && twin.flags == area.flags)
    };
    let family = |(id, heirs): (LinkId, Vec<&'a Link>)| {
        let parent = old.link(id).ok();
        let is_twin = |link: &Link| is_as_before(link.from) && is_as_before(link.to);
        let is_edited = parent.is_none()
            || id.ladder.is_some()
            || !matches!(heirs[..], [heir] if is_twin(heir));
        Family { id, parent, heirs, is_edited }
    };
    let mut families: Vec<Family> = heirs.into_iter().map(family).collect();
    families.sort_by_key(|family| !family.is_edited);
    families
}

impl Family<'_> {
    /// Its links join the parts of what was one area.
    fn is_seam(&self) -> bool {
        self.id.from == self.id.to && self.id.ladder.is_none()
    }
}

struct Proof<'a> {
    before: &'a Bench<'a>,
    after: &'a Bench<'a>,
    aim: &'a Aim<'a>,
}

impl Proof<'_> {
    fn is_aimed_at(&self, family: &Family) -> bool {
        matches!(self.aim, Aim::Cure { link, .. } if link.id == family.id)
    }

    fn was(&self, family: &Family, tester: Tester, batch: Batch) -> Score {
        family.parent.map(|link| self.before.score(&link, tester, batch)).unwrap_or_default()
    }

    fn now(&self, family: &Family, tester: Tester, batch: Batch) -> Score {
        family.heirs.iter().map(|link| self.after.score(link, tester, batch)).sum()
    }

    /// Takes out of a family of floor links those that do worse than its best, and returns them.
    fn weed(&self, family: &mut Family) -> Vec<LinkId> {
        if family.heirs.len() < 2 || family.is_seam() || family.id.ladder.is_some() {
            return Vec::new();
        }
        let testers = &self.before.terms.testers;
        let has_failed = testers.iter().any(|&t| self.was(family, t, Batch::Usual).failing > 0);
        // Where the whole link failed, a part that cannot be tried is not taken on trust.
        let faults = |link: &Link| {
            let fault = |&tester: &Tester| {
                let score = self.after.total(link, &[tester], Batch::Choice);
                let is_untried = has_failed && score.trials == 0;
                score.failing
                    + if is_untried { self.was(family, tester, Batch::Usual).trials } else { 0 }
            };
            testers.iter().map(fault).sum::<u32>()
        };
        let least = family.heirs.iter().map(|link| faults(link)).min().unwrap_or(0);
        let worse = family.heirs.iter().filter(|link| faults(link) > least);
        let worse: Vec<LinkId> = worse.map(|link| link.id).collect();
        family.heirs.retain(|link| !worse.contains(&link.id));
        worse
    }

    fn check_aim(&self, families: &[Family], batch: Batch) -> Result<(), Objection> {
        let players: Vec<Tester> = self.before.terms.players().collect();
        let is_good = |link: &Link| {
            let score = self.after.total(link, &players, batch);
            score.trials > 0 && score.failing * CURED_TO * CURED_TO <= score.trials
        };
        let is_met = match self.aim {
            Aim::Cure { link, trouble, .. } => {
                let family = families.iter().find(|family| family.id == link.id);
                family.is_some_and(|family| self.is_cured(link, family, trouble, batch))
            }
            Aim::Join(passage) => {
                let id = passage.link();
                families.iter().filter(|f| f.id == id).flat_map(|f| &f.heirs).any(|l| is_good(l))
            }
            Aim::Climb(ladder) => {
                let is_up = |l: &&Link| l.id.ladder == Some(*ladder) && matches!(l.way, Way::Up(_));
                self.after.mesh().all_links().iter().filter(is_up).any(is_good)
            }
            Aim::Seal(_) => true,
        };
        if is_met { Ok(()) } else { Err(Objection::StillFails) }
    }

    /// A link that is still there must really be crossed, and not merely refused or without a start.
    fn is_cured(&self, link: &Link, family: &Family, trouble: &Trouble, batch: Batch) -> bool {
        // Climbing is never quite sure, so a ladder may keep a failure even in the usual trials.
        let is_walked = |&tester: &Tester| {
            let usual = self.now(family, tester, Batch::Usual);
            usual.is_crossed() || (link.id.ladder.is_some() && usual.failing < usual.trials)
        };
        let is_cut = family.heirs.is_empty();
        let was = trouble.score(self.before, &[link], batch);
        let mut now = Score::default();
        let stays_low = |part| {
            now = now + part;
            now.failing * CURED_TO <= was.failing
        };
        trouble.parts(self.after, &family.heirs, batch).all(stays_low)
            && match is_cut {
                true => was.failing * WORTH_CUTTING >= was.trials,
                false => now.trials > 0 && trouble.testers.iter().all(is_walked),
            }
    }

    /// No class loses a link that it crossed, and none fails where it did not.
    fn check_family(&self, family: &Family) -> Result<(), Objection> {
        let is_sealed = matches!(self.aim, Aim::Seal(links) if links.contains(&family.id));
        for &tester in self.before.terms.testers.iter().filter(|_| !is_sealed) {
            let plays = self.before.terms.plays(tester);
            let (link, class) = (family.id, tester.class);
            let is_crossed =
                |link: &&Link| self.after.score(link, tester, Batch::Usual).is_crossed();
            let is_kept = family.heirs.iter().any(is_crossed);
            let now = self.now(family, tester, Batch::Usual);
            if !family.is_edited && is_kept {
                continue;
            }
            let was = self.was(family, tester, Batch::Usual);
            if was.is_crossed() && !is_kept {
                return Err(Objection::Loses { link, class });
            }
            let is_worse = if plays && family.is_edited {
                let fresh_was = self.was(family, tester, Batch::Proof).failing;
                let fresh_now = || self.now(family, tester, Batch::Proof).failing;
                if link.ladder.is_some() {
                    now.failing + fresh_now() > was.failing + fresh_was + LADDER_LUCK
                } else {
                    let luck = u32::from(was.failing + fresh_was > 0);
                    now.failing > was.failing || fresh_now() > fresh_was + luck
                }
            } else {
                // A link beside the edit that already failed now and then may do so in another trial.
                let is_as_flaky = was.failing > 0 && (!plays || now.failing < now.trials);
                now.failing > was.failing && !is_as_flaky && !family.is_seam()
            };
            if is_worse || (family.is_seam() && self.is_newly_blocked(family, tester)) {
                return Err(Objection::Breaks { link, class });
            }
        }
        Ok(())
    }

    /// Whether the game would block a part of an area that it did not block whole.
    fn is_newly_blocked(&self, seam: &Family, tester: Tester) -> bool {
        let planner = self.before.walker.planner(tester.set);
        let whole = self.before.mesh().area_by_id(seam.id.from);
        whole.is_some_and(|whole| !planner.is_blocked(whole.index, self.before.tracer))
            && seam
                .heirs
                .iter()
                .any(|l| self.after.refusal(l, tester) == Some(Refusal::BlockedArea))
    }

    /// No more bots stick on their way across a link that stays, and few across a new one.
    fn check_trips(&self, families: &[Family]) -> Result<(), Objection> {
        let kept = |id: LinkId| families.iter().find(|f| f.id == id)?.heirs.first().copied();
        let failing = |trips: &[Trip], bench: &Bench| -> u32 {
            let once =
                |(number, trip): (u32, &Trip)| trip.score(bench, Batch::Proof, number..=number);
            (0..).zip(trips).map(once).sum::<Score>().failing
        };
        let stands = match *self.aim {
            Aim::Cure { ref link, .. } if kept(link.id).is_some() => {
                let trips = Trip::across(self.before, link);
                let now = failing(&trips, self.after);
                now == 0 || now <= failing(&trips, self.before)
            }
            Aim::Join(passage) => kept(passage.link()).is_some_and(|link| {
                let trips = Trip::across(self.after, link);
                failing(&trips, self.after) * NEW_LINK_STICKS <= trips.len() as u32
            }),
            _ => true,
        };
        if stands { Ok(()) } else { Err(Objection::Sticks) }
    }

    /// No class loses a place that it reached, or a way back.
    fn check_reach(&self, families: &[Family], beyond: &Beyond) -> Result<Rewiring, Objection> {
        let (mut rewiring, mut lost) = (Rewiring::default(), Vec::new());
        for family in families.iter().filter(|family| family.is_edited && !family.is_seam()) {
            let id = beyond.lineage.link(family.id);
            for &tester in &self.before.terms.testers {
                let is_allowed =
                    family.heirs.iter().any(|l| self.after.refusal(l, tester).is_none());
                match family.parent.filter(|link| self.before.refusal(link, tester).is_none()) {
                    Some(link) if !is_allowed => {
                        rewiring.closed.insert((id, tester));
                        lost.push((link, id, tester));
                    }
                    None if self.now(family, tester, Batch::Usual).is_crossed() => {
                        rewiring.opened.push((id.from, id.to, tester));
                    }
                    _ => {}
                }
            }
        }
        let mut needs = Vec::new();
        for (link, id, tester) in lost {
            let (ways, tracer) = (beyond.ways, self.before.tracer);
            let view = TesterView { ways, tracer, rewirings: [beyond.rewiring, &rewiring], tester };
            let need = if matches!(self.aim, Aim::Seal(_)) {
                Need::Nothing
            } else if view.has(Need::WayRound, id) {
                Need::WayRound
            } else if view.has(Need::Plans, id) && !self.before.is_passable(&link, tester) {
                Need::Plans
            } else {
                return Err(Objection::CutsOff { link: link.id, class: tester.class });
            };
            needs.push((id, tester, need));
        }
        Ok(Rewiring { needs, ..rewiring })
    }
}

//! Walks both sides of a change, and sets the terms on which they are compared.

use std::path::Path;

use anyhow::{Context, Result};

use super::check::Policy;
use super::checkout::key;
use super::pairing::Sides;
use super::selection::Selection;
use crate::load;
use crate::run::focus::BRIEF_TRIALS;
use crate::run::job::Job;
use crate::run::pipeline::{Completed, NothingWalked};
use crate::store::run::Run;

const HEAD_TITLE: &str = "the working tree";

impl Selection {
    pub fn is_empty(&self) -> bool {
        self.base.found.maps.is_empty() && self.head.found.maps.is_empty()
    }

    /// Has both sides walk in full only what an edit of a mesh can have touched. A mesh that cannot
    /// be read is left for the walk to report.
    pub fn narrow(&mut self) {
        if !self.head.plan.reuses_trials {
            return;
        }
        for name in &self.remeshed {
            let mesh = |job: &Job| {
                load::load_mesh(job.found.maps.iter().find(|map| key(map) == *name)?).ok()
            };
            if let Some((old, new)) = mesh(&self.base).zip(mesh(&self.head)) {
                self.head.focus.narrow(name, &old, &new);
            }
        }
        self.base.focus = self.head.focus.clone();
    }

    /// Tells a policy what the change is, and what of it is not walked.
    pub fn inform(&self, policy: &mut Policy) {
        policy.waivers.retain(|waiver| !self.unchanged.iter().any(|map| waiver.is_for(map)));
        policy.allows_found_models = self.has_changed_game_files;
        let is_brief = self.head.focus.is_narrowed() && self.head.plan.trials > BRIEF_TRIALS;
        policy.brief_trials = is_brief.then_some(BRIEF_TRIALS);
        policy.gaps.extend_from_slice(&self.unwalked.gaps);
        policy.warnings.extend_from_slice(&self.unwalked.warnings);
        for file in &self.unwalked.removed {
            if policy.allows_removed_maps {
                policy.warnings.push(file.clone());
            } else {
                policy.gaps.push(format!("{file}; --allow-removed accepts that"));
            }
        }
    }

    /// Has `walk` walk each side that has a map, given its job, its title and its folder in `out`.
    /// A map that the base cannot read counts as added, so that its repair can be merged.
    pub fn walk(
        &self,
        base_title: &str,
        out: &Path,
        policy: &mut Policy,
        walk: impl Fn(&Job, &str, &Path) -> Result<Completed>,
    ) -> Result<Sides> {
        let side = |job: &Job, title: &str, name: &str| -> Result<Option<(Run, Vec<String>)>> {
            if job.found.maps.is_empty() {
                return Ok(None);
            }
            let folder = out.join(name);
            let Completed { manifest, errors, .. } =
                walk(job, title, &folder).with_context(|| format!("cannot walk {title}"))?;
            Ok(Some((Run { folder, manifest }, errors)))
        };
        let head = side(&self.head, HEAD_TITLE, "head")?;
        head.iter().for_each(|(run, errors)| policy.note_errors(run, errors));
        let mut base = match side(&self.base, base_title, "base") {
            Err(error) if error.is::<NothingWalked>() && head.is_some() => {
                policy.warnings.push(format!("{error:#}, so its maps count as added"));
                None
            }
            base => base?.map(|(run, _)| run),
        };
        for unread in base.iter_mut().flat_map(|run| std::mem::take(&mut run.manifest.unread)) {
            policy
                .warnings
                .push(format!("the base could not read {}, so it counts as added", unread.error));
        }
        Ok(Sides::of_runs([base_title, HEAD_TITLE], [base, head.map(|(run, _)| run)]))
    }
}

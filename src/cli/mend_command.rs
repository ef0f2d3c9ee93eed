//! The arguments with which `linkwalk mend` finds the same sites as a walk. The reports print them.

use std::path::PathBuf;

use anyhow::Result;

use crate::movement::Class;
use crate::run::job::{self, Defaults, Job, Options};
use crate::walk::Plan;

/// Gives the arguments for a map of the job, not yet quoted: the inputs, and a flag for each setting
/// that `mend` would not arrive at by itself.
pub fn arguments(job: &Job) -> Result<impl Fn(&str) -> Vec<String> + Sync> {
    // `--link` changes the defaults of other flags.
    let links_alone = Options { links: job.plan.links.clone(), ..Options::default() };
    let usual = job::plan(&links_alone, &job.inputs.file, Defaults::audit())?;
    let usual = settings(&Plan { links: Vec::new(), ..usual });
    let text = |path: &PathBuf| path.to_string_lossy().into_owned();
    let flags = (settings(&job.plan).into_iter().filter(|own| !usual.contains(own)))
        .chain(job.options.game.iter().map(|path| ("game", text(path))))
        .chain(job.options.stuck_logs.iter().map(|path| ("stuck-log", text(path))));
    let flags = flags.flat_map(|(name, value)| flag(name, &value));
    let common: Vec<String> = job.inputs.written.iter().map(text).chain(flags).collect();
    let has_other_maps = job.found.maps.len() > 1 || !job.only.is_empty();
    Ok(move |map: &str| {
        let choice = if has_other_maps { flag("map", &globset::escape(map)) } else { Vec::new() };
        [common.clone(), choice].concat()
    })
}

/// Flags, each with the value that gives this plan.
fn settings(plan: &Plan) -> [(&'static str, String); 7] {
    let rules = plan.roster.indices().map(|set| plan.roster.set(set).name.clone());
    let classes = plan.classes.iter().filter(|_| plan.are_classes_named).map(Class::to_string);
    [
        ("rules", Vec::from_iter(rules).join(",")),
        ("kind", Vec::from_iter(plan.kinds.names()).join(",")),
        ("class", Vec::from_iter(classes).join(",")),
        ("link", Vec::from_iter(plan.links.iter().map(|id| id.for_shell())).join(",")),
        ("trials", plan.trials.to_string()),
        ("routes", plan.routes.to_string()),
        ("seed", plan.seed.to_string()),
    ]
}

/// A value that starts with a dash is joined to its flag, or it would be taken for another.
fn flag(name: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') {
        vec![format!("--{name}={value}")]
    } else {
        vec![format!("--{name}"), value.to_owned()]
    }
}

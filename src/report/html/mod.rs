//! `report.html`: one file that needs no network.
//!
//! Users' text reaches the page only inside JSON, and the scripts set it only as text. Each map's
//! data is a block of its own, which is parsed when that map is opened.

mod pack;

use serde_json::{Value, json};

use super::entry::{Entries, Entry};
use super::wording;
use crate::audit::map_audit::MapAudit;
use crate::audit::picture::Picture;
use crate::audit::tally::Tally;
use crate::mesh::Kinds;
use crate::walk::{LinkResult, Plan, Verdict};

/// So many entries of each of a map's three lists are kept, and so many results of each entry.
const MOST_ENTRIES: usize = 1000;
const MOST_RESULTS: usize = 400;
/// So many of a map's sites, from the top of its list, have a picture.
pub const MOST_PICTURES: usize = 600;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");
const SCRIPTS: [&str; 6] = [
    include_str!("dom.js"),
    include_str!("unpack.js"),
    include_str!("plan.js"),
    include_str!("picture.js"),
    include_str!("site.js"),
    include_str!("app.js"),
];

/// What the page keeps of a map.
pub struct Chapter {
    /// Its row of the overview.
    heading: Value,
    /// JSON.
    body: String,
}

impl Chapter {
    /// `pictures` are those of the first sites.
    pub fn new(audit: &MapAudit, entries: &Entries, pictures: &[Picture]) -> Self {
        let (map, plan) = (audit.walker.terrain.map, audit.walker.plan);
        let list =
            |entries: &[Entry]| entries.iter().take(MOST_ENTRIES).map(entry).collect::<Vec<_>>();
        let mut sites = list(&entries.sites);
        for ((value, site), picture) in sites.iter_mut().zip(&audit.sites).zip(pictures) {
            let (result, measured) = (site.lead.result, site.lead.diagnosis.measurement());
            value["picture"] = pack::picture(picture, result.class);
            value["shown"] = row(result);
            value["sizes"] =
                json!(measured.sizes().map(|(have, need)| {
                    [have, need].map(|size| wording::size(size).to_string())
                }));
        }
        let places = |landmarks: &[crate::load::Landmark]| {
            landmarks.iter().map(|mark| mark.position.as_ivec3().to_array()).collect::<Vec<_>>()
        };
        let body = json!({
            "plan": pack::plan(&map.mesh),
            "spawns": places(&map.level.features.spawns),
            "objectives": places(&map.level.features.objectives),
            "site": sites,
            "refused": list(&entries.refused),
            "lint": list(&entries.faults),
        });
        let heading = json!({
            "name": map.name,
            "links": audit.walker.links.len(),
            "missing": map.level.missing_models.len(),
            "counts": {
                "site": entries.sites.len(),
                "refused": entries.refused.len(),
                "lint": entries.faults.len(),
            },
            "tally": tally(&Tally::of(audit.results), plan),
        });
        Self { heading, body: embeddable(&body) }
    }
}

fn entry(entry: &Entry) -> Value {
    let mut value = json!(entry);
    value["results"] = entry.results.iter().take(MOST_RESULTS).map(|result| row(result)).collect();
    value
}

fn row(result: &LinkResult) -> Value {
    let (link, counts, verdict) = (&result.link, result.counts(), result.verdict() as u8);
    let (set, class, kinds) = (result.set.get(), result.class as u8, link.kinds.bits());
    json!([set, class, kinds, verdict, link.id.to_string(), counts.clean, counts.trials])
}

/// A row for each rule set, class and combination of kinds, with the count of each verdict.
fn tally(tally: &Tally, plan: &Plan) -> Vec<Value> {
    let mut rows = Vec::new();
    for (set, &class) in
        plan.roster.indices().flat_map(|set| plan.classes.iter().map(move |c| (set, c)))
    {
        for kinds in (1..=Kinds::all().bits()).map(Kinds::from_bits_truncate) {
            let totals = tally.totals(|g| g.set == set && g.class == class && g.kinds() == kinds);
            if totals.all() > 0 {
                let counts = Verdict::ALL.map(|verdict| totals.of(verdict));
                rows.push(json!([set.get(), class as u8, kinds.bits(), counts]));
            }
        }
    }
    rows
}

/// JSON that cannot end the element that it is in.
fn embeddable(value: &Value) -> String {
    value.to_string().replace('<', r"\u003c")
}

/// `unread` says what could not be read.
pub fn render(name: &str, plan: &Plan, chapters: Vec<Chapter>, unread: &[&str]) -> Vec<u8> {
    let run = json!({
        "name": name,
        "trials": plan.trials,
        "sets": plan.roster.indices().map(|set| &plan.roster.set(set).name).collect::<Vec<_>>(),
        "classes": plan.classes.iter().map(|&class| (class as u8, class.title())).collect::<Vec<_>>(),
        "kinds": plan.kinds.iter().map(|kind| (kind.bits(), kind.to_string())).collect::<Vec<_>>(),
        "verdicts": Verdict::ALL.map(Verdict::name),
        "maps": chapters.iter().map(|chapter| &chapter.heading).collect::<Vec<_>>(),
        "unread": unread,
    });
    let mut page = PAGE.replace("/* style */", STYLE);
    page.reserve(chapters.iter().map(|chapter| chapter.body.len()).sum::<usize>() * 11 / 10);
    let mut block = |id: &str, json: &str| {
        page.extend([r#"<script type="application/json" id=""#, id, r#"">"#, json, "</script>\n"]);
    };
    block("run", &embeddable(&run));
    for (index, chapter) in chapters.into_iter().enumerate() {
        block(&format!("map-{index}"), &chapter.body);
    }
    page += &format!("<script>\n'use strict';\n{}</script>\n</body>\n</html>\n", SCRIPTS.concat());
    page.into_bytes()
}

//! `report.html`: one file that needs no network.
//!
//! Users' text reaches the page only inside JSON, and the scripts set it only as text.

mod data;
mod pack;

use std::collections::HashMap;

use serde_json::{Value, json};

use super::entry::Entries;
use crate::audit::map_audit::MapAudit;
use crate::audit::picture::Drawings;
use crate::store::manifest::Manifest;
use crate::walk::{Plan, Verdict};

/// Long values that classes and rule sets often have in common, and that are written once a map.
const SHARED_FIELDS: [&str; 8] =
    ["picture", "lines", "finding", "doubts", "brief", "cost", "fate", "flows"];

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");
const SCRIPTS: [&str; 12] = [
    include_str!("dom.js"),
    include_str!("unpack.js"),
    include_str!("choice.js"),
    include_str!("markers.js"),
    include_str!("traffic.js"),
    include_str!("plan.js"),
    include_str!("picture.js"),
    include_str!("change.js"),
    include_str!("site.js"),
    include_str!("map.js"),
    include_str!("overview.js"),
    include_str!("app.js"),
];

/// What the page keeps of a map, as JSON.
pub struct Chapter(String);

impl Chapter {
    pub fn new(audit: &MapAudit, entries: &Entries, drawings: &Drawings) -> Self {
        let (mut map, mut shared) = (data::map(audit, entries, drawings), HashMap::new());
        share(&mut map, &mut shared);
        let mut shared: Vec<_> = shared.into_iter().collect();
        shared.sort_by_key(|&(_, index)| index);
        let shared: Vec<String> = shared.into_iter().map(|(json, _)| json).collect();
        Self(format!(r#"{{"map":{},"shared":[{}]}}"#, embeddable(&map), shared.join(",")))
    }
}

/// Puts, in place of each of the `SHARED_FIELDS`, its index among the distinct values.
fn share(value: &mut Value, shared: &mut HashMap<String, usize>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| share(item, shared)),
        Value::Object(fields) => {
            for (name, field) in fields {
                if SHARED_FIELDS.contains(&name.as_str()) {
                    let next = shared.len();
                    *field = (*shared.entry(embeddable(field)).or_insert(next)).into();
                } else {
                    share(field, shared);
                }
            }
        }
        _ => {}
    }
}

/// JSON that cannot end the element that it is in.
fn embeddable(value: &Value) -> String {
    value.to_string().replace('<', r"\u003c")
}

pub fn render(plan: &Plan, manifest: &Manifest, chapters: Vec<Chapter>) -> Vec<u8> {
    let classes =
        plan.classes.iter().map(|class| json!({ "name": class.name(), "title": class.title() }));
    let run = json!({
        "name": manifest.settings.name,
        "lossCube": data::LOSS_CUBE,
        "sharedFields": SHARED_FIELDS,
        "trials": plan.trials,
        "sets": plan.roster.indices().map(|set| &plan.roster.set(set).name).collect::<Vec<_>>(),
        "classes": classes.collect::<Value>(),
        "kinds": plan.kinds.names().collect::<Vec<_>>(),
        "verdicts": Verdict::ALL.map(Verdict::name),
        "unread": manifest.unread.iter().map(|unread| &unread.error).collect::<Vec<_>>(),
    });
    let mut page = PAGE.replace("/* style */", STYLE);
    let mut block = |name: &str, json: &str| {
        page.extend([r#"<script type="application/json" "#, name, ">", json, "</script>\n"]);
    };
    block(r#"id="run""#, &embeddable(&run));
    chapters.into_iter().for_each(|chapter| block(r#"class="chapter""#, &chapter.0));
    page += &format!("<script>\n'use strict';\n{}</script>\n</body>\n</html>\n", SCRIPTS.concat());
    page.into_bytes()
}

//! `links.csv`.

use crate::formats::rows::Rows;
use crate::walk::LinkResult;

pub const HEADER: &str = "map,link,kinds,class,rules,verdict,refusal,trials,clean,arrived,x,y,z,cause,blocker,have,need,confidence\n";

/// The columns of `links.csv` that say why a result fails.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Why {
    pub cause: &'static str,
    pub blocker: String,
    /// In units.
    pub have: Option<f32>,
    pub need: Option<f32>,
}

pub fn write(rows: &mut Rows, map: &str, rules: &str, result: &LinkResult, why: Option<&Why>) {
    let (link, counts) = (&result.link, result.counts());
    let tenths = |size: Option<f32>| size.map(|size| (size * 10.0).round() / 10.0 + 0.0);
    rows.text(map).value(link.id).value(link.kinds).word(result.class.name()).text(rules);
    rows.word(result.verdict().name()).optional(result.refusal);
    rows.count(counts.trials).count(counts.clean).count(counts.arrived).point(link.point);
    rows.optional(why.map(|why| why.cause)).text(why.map_or("", |why| &why.blocker));
    rows.optional(why.and_then(|why| tenths(why.have)))
        .optional(why.and_then(|why| tenths(why.need)));
    rows.value(result.confidence).end_row();
}

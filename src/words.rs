//! Small pieces of English that messages share.

use anyhow::{Error, anyhow};

/// How alike a known name must be to a mistyped one to be suggested, from 0 to 1.
const SUGGESTION_LIKENESS: f64 = 0.7;

/// The error for a name that is none of `known`. It suggests the nearest, or else lists them all.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |candidate: &str| strsim::jaro_winkler(&name.to_lowercase(), candidate);
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        Some(nearest) if likeness(nearest) >= SUGGESTION_LIKENESS => {
            anyhow!("unknown {what} {name:?}; did you mean {nearest:?}?")
        }
        Some(_) => anyhow!("unknown {what} {name:?}; expected one of: {}", known.join(", ")),
        None => anyhow!("unknown {what} {name:?}; there are none"),
    }
}

/// A count and a regular noun: "1 link", "2 links".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The one of `choices` that `text` names, in any letter case.
pub fn choose<T: Copy>(
    what: &str,
    text: &str,
    choices: impl IntoIterator<Item = T> + Clone,
    name: impl Fn(T) -> &'static str,
) -> Result<T, Error> {
    let text = text.trim();
    let found = choices.clone().into_iter().find(|&choice| name(choice).eq_ignore_ascii_case(text));
    found.ok_or_else(|| unknown(what, text, choices.into_iter().map(name)))
}

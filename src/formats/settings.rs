//! TOML as people save it: keys in any letter case, and Windows paths between double quotes.

use anyhow::{Error, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use crate::words;

const NO_BREAK_SPACE: char = '\u{a0}';

/// Every key reaches `T` in lower case. An error is one line, and starts with its line number.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let text = as_meant(text);
    let mut table = DeTable::parse(&text).map_err(|error| syntax_error(&text, &error))?;
    lower_keys(&text, table.get_mut())?;
    T::deserialize(Deserializer::from(table)).map_err(|error| meaning_error(&text, &error))
}

/// Doubles the backslashes of each quoted Windows path, so that `"maps\new"` holds no line feed.
/// Outside quotes, makes a space of the no-break space that comes with text pasted from a web page.
pub fn as_meant(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(['#', '\'', '"']) {
        out.push_str(&rest[..start].replace(NO_BREAK_SPACE, " "));
        rest = &rest[start..];
        let through = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let length = match rest.as_bytes() {
            [b'#', ..] => through("\n", 1),
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => through(&rest[..3], 3),
            [b'\'', ..] => through("'", 1),
            _ if has_bare_backslash(&rest[..through("\"", 1)]) => {
                let (path, after) = rest.split_at(through("\"", 1));
                out.push_str(&path.replace('\\', r"\\"));
                rest = after;
                0
            }
            _ => escaped_length(rest),
        };
        out.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    out + &rest.replace(NO_BREAK_SPACE, " ")
}

/// Whether a backslash is followed by anything but another, a quote or a `uXXXX` code.
fn has_bare_backslash(quoted: &str) -> bool {
    let is_code = |code: &str| code.bytes().all(|byte| byte.is_ascii_hexdigit());
    quoted.replace(r"\\", "").split('\\').skip(1).any(|after| {
        !(after.starts_with('"') || after.starts_with('u') && after.get(1..5).is_some_and(is_code))
    })
}

/// The length of the string that `text` opens, quotes included, by TOML's own rules.
fn escaped_length(text: &str) -> usize {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'\n' || byte == b'"' && !escaped {
            return at + 1;
        }
        escaped = byte == b'\\' && !escaped;
    }
    text.len()
}

fn lower_keys(text: &str, table: &mut DeTable) -> Result<()> {
    for (key, mut value) in std::mem::take(table) {
        lower_keys_within(text, value.get_mut())?;
        let lower = Spanned::new(key.span(), key.get_ref().to_lowercase().into());
        if table.insert(lower, value).is_some() {
            let line = line_at(text, key.span().start);
            bail!("line {line}: the key {:?} is given twice, in different case", key.get_ref());
        }
    }
    Ok(())
}

fn lower_keys_within(text: &str, value: &mut DeValue) -> Result<()> {
    match value {
        DeValue::Table(table) => lower_keys(text, table),
        DeValue::Array(items) => {
            items.iter_mut().try_for_each(|item| lower_keys_within(text, item.get_mut()))
        }
        _ => Ok(()),
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

fn one_line(message: &str) -> String {
    message.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let number = line_at(text, error.span().map_or(0, |span| span.start));
    let line = text.lines().nth(number - 1).unwrap_or_default();
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let hint = if line.contains('\\') {
        r"; put a Windows path in single quotes, as in 'C:\maps\'"
    } else if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if value.contains(',') && value.replacen(',', ".", 1).parse::<f64>().is_ok() {
        "; write a decimal point, not a comma"
    } else {
        ""
    };
    anyhow!("line {number}: {}{hint}", one_line(error.message()))
}

fn meaning_error(text: &str, error: &toml::de::Error) -> Error {
    let message = one_line(error.message());
    let mut quoted = message.split('`').skip(1).step_by(2);
    let cause = match quoted.next() {
        Some(name) if message.starts_with("unknown field") => words::unknown("key", name, quoted),
        Some(name) if message.starts_with("unknown variant") => {
            words::unknown("value", name, quoted)
        }
        Some(name) if message.starts_with("missing field") => {
            anyhow!("the key {name:?} is missing")
        }
        _ => anyhow!(mismatch(&message).unwrap_or(message.clone())),
    };
    anyhow!("line {}: {cause}", line_at(text, error.span().map_or(0, |span| span.start)))
}

/// Words serde's "invalid type: string "3", expected u32" for people who write no Rust.
fn mismatch(message: &str) -> Option<String> {
    let rest = message.strip_prefix("invalid type: ").or(message.strip_prefix("invalid value: "))?;
    let (found, expected) = rest.rsplit_once(", expected ")?;
    let expected = match expected {
        "u32" | "u64" => "a whole number from 0 up",
        "f32" | "f64" => "a number",
        "a sequence" => "a list in square brackets",
        "a string" => "a text in quotes",
        other => other,
    };
    let quoted = found.strip_prefix("string ").map(|text| text.trim_matches('"'));
    let is_quoted_number = quoted.is_some_and(|text| text.parse::<f64>().is_ok());
    let hint = if is_quoted_number { "; leave out the quotes" } else { "" };
    Some(format!("expected {expected}, but found {}{hint}", found.replace('`', "")))
}

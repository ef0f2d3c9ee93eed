//! Changes to a TOML document that keep its comments and layout. Keys are found in any letter case.

use toml_edit::{Array, Item, TableLike, Value};

/// A key as a table spells it, or as given if the table lacks it.
pub(super) fn spelling(table: &dyn TableLike, key: &str) -> String {
    let mut keys = table.iter().map(|(written, _)| written);
    keys.find(|written| written.eq_ignore_ascii_case(key)).unwrap_or(key).to_owned()
}

pub(super) fn get<'t>(table: &'t mut dyn TableLike, key: &str) -> Option<&'t mut Item> {
    table.get_mut(&spelling(table, key))
}

/// The tables of a list, whether they are written inline or each under a header.
pub(super) fn tables(list: &mut Item) -> Vec<&mut dyn TableLike> {
    match list {
        Item::ArrayOfTables(list) => list.iter_mut().map(|table| table as _).collect(),
        Item::Value(Value::Array(list)) => {
            list.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

/// Removes the items that do not stay, but not the comments before them, and adds others in the
/// list's own layout.
pub(super) fn replace(list: &mut Array, stays: &[bool], added: impl Iterator<Item = Value>) {
    let text = |raw: Option<&toml_edit::RawString>| {
        raw.and_then(|raw| raw.as_str()).unwrap_or_default().to_owned()
    };
    let prefixes: Vec<String> = list.iter().map(|item| text(item.decor().prefix())).collect();
    let indent = prefixes.last().and_then(|prefix| prefix.rfind('\n').map(|at| &prefix[at..]));
    let (old, mut comments) = (list.iter().cloned().collect::<Vec<_>>(), String::new());
    list.clear();
    for ((mut item, prefix), &stays) in old.into_iter().zip(&prefixes).zip(stays) {
        if stays {
            let is_inline_first = list.is_empty() && indent.is_none();
            let prefix = if is_inline_first { &prefixes[0] } else { prefix };
            item.decor_mut().set_prefix(std::mem::take(&mut comments) + prefix);
            list.push_formatted(item);
        } else if prefix.contains('#') {
            comments += &prefix[..prefix.rfind('\n').unwrap_or(0)];
            comments += if indent.is_none() { "\n" } else { "" };
        }
    }
    // A comment after the last item belongs to that item.
    let trailing = text(Some(list.trailing()));
    let (remark, end) = trailing.split_at(trailing.rfind('\n').unwrap_or(0));
    comments += remark;
    for item in added {
        let usual = if list.is_empty() { "" } else { " " };
        let gap = indent.unwrap_or(if comments.is_empty() { usual } else { "\n" });
        list.push_formatted(item.decorated(std::mem::take(&mut comments) + gap, ""));
    }
    list.set_trailing(comments + end);
}

/// Keeps the spacing and the comment round a value that is there.
pub(super) fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    if let Some(old) = get(table, key).and_then(Item::as_value_mut) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
    } else {
        table.insert(key, value.into());
        tidy(table);
    }
}

pub(super) fn remove(table: &mut dyn TableLike, key: &str) {
    table.remove(&spelling(table, key));
    tidy(table);
}

/// The space before an inline table's closing brace belongs to its last value, which has changed.
fn tidy(table: &mut dyn TableLike) {
    for value in table.iter_mut().filter_map(|(_, item)| item.as_value_mut()) {
        let suffix = value.decor().suffix().and_then(|raw| raw.as_str());
        if suffix.is_some_and(|suffix| suffix.trim().is_empty()) {
            value.decor_mut().clear();
        }
    }
}

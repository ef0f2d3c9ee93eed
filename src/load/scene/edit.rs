//! Writes an edited mesh back into its scene. Comments, order and untouched lines stay as they are.

use std::collections::HashMap;

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use super::form::{Link, Scene};
use super::mesh::{ABOVE_FLOOR, nav_file, side_toward};
use crate::formats::nav::{NavArea, NavFile};
use crate::formats::settings;
use crate::geometry::{Bounds, Vec3};
use crate::mesh::edit::Slot;
use crate::mesh::{AreaFlags, Direction};

const COMPASS: [&str; 4] = ["north", "east", "south", "west"];

/// One direction of a floor link: its two areas, and the side of the first.
type Step = (u32, u32, Direction);

/// A scene's mesh, as the file that the game would have saved.
pub fn mesh_of(text: &str) -> Result<NavFile> {
    nav_file(&settings::parse(text)?)
}

/// The text of a scene with another mesh in it. A scene's ladder lies on a face of its box and is
/// listed by the areas that it names, so of a ladder only the facing and the slots are taken.
pub fn with_mesh(text: &str, mesh: &NavFile) -> Result<String> {
    let scene: Scene = settings::parse(text)?;
    let old = nav_file(&scene)?;
    let mut document: DocumentMut = text.parse()?;
    let areas: HashMap<u32, &NavArea> = mesh.areas.iter().map(|area| (area.id, area)).collect();
    rewrite_areas(&mut document["areas"], &old, mesh, &areas)?;
    rewrite_links(&mut document, &scene.links, mesh, &areas)?;
    let boxes = document.get_mut("boxes").map(tables).unwrap_or_default();
    let written =
        boxes.into_iter().filter_map(|block| block.get_mut("ladder")?.as_table_like_mut());
    for ((table, old), new) in written.zip(&old.ladders).zip(&mesh.ladders) {
        if new.direction != old.direction {
            set(table, "faces", COMPASS[new.direction as usize % COMPASS.len()].into());
        }
        for slot in Slot::ALL.into_iter().filter(|slot| slot.of(old) != slot.of(new)) {
            match slot.of(new) {
                0 => remove(table, slot.name()),
                id => set(table, slot.name(), i64::from(id).into()),
            }
        }
    }
    Ok(document.to_string())
}

/// The tables of a list, whether they are written inline or each under a header.
fn tables(list: &mut Item) -> Vec<&mut dyn TableLike> {
    match list {
        Item::ArrayOfTables(list) => list.iter_mut().map(|table| table as _).collect(),
        Item::Value(Value::Array(list)) => {
            list.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

fn rewrite_areas(
    list: &mut Item,
    old: &NavFile,
    mesh: &NavFile,
    areas: &HashMap<u32, &NavArea>,
) -> Result<()> {
    let stays: Vec<bool> = old.areas.iter().map(|area| areas.contains_key(&area.id)).collect();
    for (table, old) in tables(list).into_iter().zip(&old.areas) {
        // An area without an id is numbered by its turn, which a removal would change.
        if !table.contains_key("id") && stays.contains(&false) {
            set(table, "id", i64::from(old.id).into());
        }
        let Some(new) = areas.get(&old.id) else { continue };
        for ((key, before), (_, after)) in fields(old).into_iter().zip(fields(new)) {
            if before.to_string() != after.to_string() {
                set(table, key, after);
            }
        }
    }
    // New areas come last.
    let added = mesh.areas.iter().skip(stays.iter().filter(|&&stays| stays).count()).map(|area| {
        let is_said =
            |(_, value): &(_, Value)| value.as_array().is_none_or(|list| !list.is_empty());
        let id = ("id", Value::from(i64::from(area.id)));
        [id].into_iter().chain(fields(area)).filter(is_said).collect::<InlineTable>()
    });
    if let Some(list) = list.as_array_of_tables_mut() {
        let mut stays = stays.iter();
        list.retain(|_| stays.next() == Some(&true));
        list.extend(added.map(InlineTable::into_table));
    } else {
        replace(
            list.as_array_mut().context("`areas` is not a list")?,
            &stays,
            added.map(Value::from),
        );
    }
    Ok(())
}

fn fields(area: &NavArea) -> [(&'static str, Value); 4] {
    let numbers = |values: &[f32]| Value::Array(values.iter().copied().map(number).collect());
    let corner = |point: Vec3| numbers(&[point.x, point.y]);
    let heights = [area.north_west.z, area.north_east_z, area.south_east.z, area.south_west_z];
    let heights = heights.map(|z| z - ABOVE_FLOOR);
    let is_level = heights.iter().all(|&z| z == heights[0]);
    let flags = AreaFlags::from_bits_retain(area.attributes);
    let names = flags.iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-"));
    [
        ("min", corner(area.north_west)),
        ("max", corner(area.south_east)),
        ("z", if is_level { number(heights[0]) } else { numbers(&heights) }),
        ("flags", Value::Array(names.collect())),
    ]
}

/// With the fewest digits that give the same 32-bit float back.
fn number(value: f32) -> Value {
    (value + 0.0).to_string().parse().unwrap_or_else(|_| f64::from(value).into())
}

fn rewrite_links(
    document: &mut DocumentMut,
    written: &[Link],
    mesh: &NavFile,
    areas: &HashMap<u32, &NavArea>,
) -> Result<()> {
    let usual_side = |from, to| {
        let bounds = |id| areas.get(&id).map(|a| Bounds::between(a.north_west, a.south_east));
        Some(side_toward(bounds(from)?, bounds(to)?))
    };
    let back = |(from, to, side): Step| (to, from, side.opposite());
    let mut unsaid: Vec<Step> = Vec::new();
    for area in &mesh.areas {
        for side in Direction::ALL {
            unsaid.extend(area.links[side as usize].iter().map(|&to| (area.id, to, side)));
        }
    }
    let mut is_true = |link: &Link| {
        let Some(side) = link.side.or(usual_side(link.from, link.to)) else { return false };
        let step = (link.from, link.to, side);
        let said = if link.both_ways { vec![step, back(step)] } else { vec![step] };
        let holds = said.iter().all(|step| unsaid.contains(step));
        unsaid.retain(|step| !holds || !said.contains(step));
        holds
    };
    let stays: Vec<bool> = written.iter().map(&mut is_true).collect();
    let added = unsaid.iter().enumerate().filter_map(|(turn, &step @ (from, to, side))| {
        let arrow = match unsaid.iter().position(|&other| other == back(step)) {
            Some(earlier) if earlier < turn => return None,
            Some(_) => "<>",
            None => ">",
        };
        let side = if usual_side(from, to) == Some(side) { "" } else { COMPASS[side as usize] };
        Some(Value::from(format!("{from}{arrow}{to} {side}").trim_end()))
    });
    if !written.is_empty() || !unsaid.is_empty() {
        let list = document.entry("links").or_insert(Array::new().into());
        replace(list.as_array_mut().context("`links` is not a list")?, &stays, added);
    }
    Ok(())
}

/// Removes the items that do not stay, but not the comments before them, and adds others in the
/// list's own layout.
fn replace(list: &mut Array, stays: &[bool], added: impl Iterator<Item = Value>) {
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
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
    } else {
        table.insert(key, value.into());
        tidy(table);
    }
}

fn remove(table: &mut dyn TableLike, key: &str) {
    table.remove(key);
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

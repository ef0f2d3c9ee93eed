//! Writes an edited mesh back into its scene. Comments, order and untouched lines stay as they are.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

use super::document::{get, remove, replace, set, spelling, tables};
use super::form::{COMPASS, Link, Scene, plain};
use super::mesh::{ABOVE_FLOOR, nav_file, side_toward};
use crate::formats::nav::{NavArea, NavFile};
use crate::formats::settings;
use crate::geometry::Vec3;
use crate::mesh::edit::Slot;
use crate::mesh::{AreaFlags, Direction};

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
    let mut document: DocumentMut = settings::as_meant(text).parse()?;
    let areas: HashMap<u32, &NavArea> = mesh.areas.iter().map(|area| (area.id, area)).collect();
    let list = get(document.as_table_mut(), "areas").context("the scene has no areas")?;
    rewrite_areas(list, &old, mesh, &areas)?;
    rewrite_links(&mut document, &scene.links, mesh, &areas)?;
    let boxes = get(document.as_table_mut(), "boxes").map(tables).unwrap_or_default();
    let written = boxes.into_iter().filter_map(|block| get(block, "ladder")?.as_table_like_mut());
    for ((table, old), new) in written.zip(&old.ladders).zip(&mesh.ladders) {
        if new.direction != old.direction {
            set(table, "faces", COMPASS[new.facing() as usize].into());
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

fn rewrite_areas(
    list: &mut Item,
    old: &NavFile,
    mesh: &NavFile,
    areas: &HashMap<u32, &NavArea>,
) -> Result<()> {
    let stays: Vec<bool> = old.areas.iter().map(|area| areas.contains_key(&area.id)).collect();
    let kept = stays.iter().filter(|&&stays| stays).count();
    for (table, old) in tables(list).into_iter().zip(&old.areas) {
        // An area without an id is numbered by its index, which a removal would change.
        if kept < stays.len() && get(table, "id").is_none() {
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
    let added = mesh.areas.iter().skip(kept).map(|area| {
        let has_content =
            |(_, value): &(_, Value)| value.as_array().is_none_or(|list| !list.is_empty());
        let id = ("id", Value::from(i64::from(area.id)));
        [id].into_iter().chain(fields(area)).filter(has_content).collect::<InlineTable>()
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

/// An area's keys and values, apart from its id.
fn fields(area: &NavArea) -> [(&'static str, Value); 4] {
    let numbers = |values: &[f32]| Value::Array(values.iter().copied().map(number).collect());
    let corner = |point: Vec3| numbers(&[point.x, point.y]);
    let heights = [area.north_west.z, area.north_east_z, area.south_east.z, area.south_west_z];
    let heights = heights.map(|z| z - ABOVE_FLOOR);
    let is_level = heights.iter().all(|&z| z == heights[0]);
    let flags = AreaFlags::from_bits_retain(area.attributes);
    let names = flags.iter_names().map(|(name, _)| plain(name));
    [
        ("min", corner(area.north_west)),
        ("max", corner(area.south_east)),
        ("z", if is_level { number(heights[0]) } else { numbers(&heights) }),
        ("flags", Value::Array(names.collect())),
    ]
}

/// With the fewest digits that give the same 32-bit float back. Adding zero turns -0 into 0.
fn number(value: f32) -> Value {
    (value + 0.0).to_string().parse().unwrap_or_else(|_| f64::from(value).into())
}

fn rewrite_links(
    document: &mut DocumentMut,
    written: &[Link],
    mesh: &NavFile,
    areas: &HashMap<u32, &NavArea>,
) -> Result<()> {
    let usual_side =
        |from, to| Some(side_toward(areas.get(&from)?.extent(), areas.get(&to)?.extent()));
    let back = |(from, to, side): Step| (to, from, side.opposite());
    let mut steps: Vec<Step> = Vec::new();
    for area in &mesh.areas {
        for side in Direction::ALL {
            steps.extend(area.links[side as usize].iter().map(|&to| (area.id, to, side)));
        }
    }
    let mut unwritten: HashSet<Step> = steps.iter().copied().collect();
    let still_holds = |link: &Link| {
        let Some(side) = link.side.or(usual_side(link.from, link.to)) else { return false };
        let step = (link.from, link.to, side);
        let said = if link.both_ways { &[step, back(step)][..] } else { &[step] };
        let holds = said.iter().all(|step| unwritten.contains(step));
        if holds {
            said.iter().for_each(|step| _ = unwritten.remove(step));
        }
        holds
    };
    let stays: Vec<bool> = written.iter().map(still_holds).collect();
    if written.is_empty() && unwritten.is_empty() {
        return Ok(());
    }
    let added = steps.into_iter().filter_map(|step @ (from, to, side)| {
        unwritten.take(&step)?;
        let arrow = if unwritten.remove(&back(step)) { "<>" } else { ">" };
        let side = if usual_side(from, to) == Some(side) { "" } else { COMPASS[side as usize] };
        Some(Value::from(format!("{from}{arrow}{to} {side}").trim_end()))
    });
    let key = spelling(document.as_table(), "links");
    let list = document.entry(&key).or_insert(Array::new().into());
    replace(list.as_array_mut().context("`links` is not a list")?, &stays, added);
    Ok(())
}

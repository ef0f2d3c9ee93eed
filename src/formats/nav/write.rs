//! Writes a mesh for tests as NT;RE does, less places, hiding spots and visibility.

use super::data::{MAGIC, NEWEST_VERSION, NavArea, NavFile, NavLadder};

/// Hiding spot count, encounter path count and place.
const UNUSED_AFTER_LINKS: usize = 1 + 4 + 2;
/// Occupy times, corner light, visible area count and the area to inherit those from.
const UNUSED_AFTER_LADDERS: usize = 8 + 16 + 4 + 4;

pub fn write(file: &NavFile) -> Vec<u8> {
    let mut out = Vec::new();
    integers(&mut out, &[MAGIC, NEWEST_VERSION, 0, file.bsp_size]);
    // Analysed, no place names, has unnamed areas.
    out.extend([1, 0, 0, 1]);
    integers(&mut out, &[file.areas.len() as u32]);
    file.areas.iter().for_each(|each| area(&mut out, each));
    integers(&mut out, &[file.ladders.len() as u32]);
    file.ladders.iter().for_each(|each| ladder(&mut out, each));
    out
}

fn area(out: &mut Vec<u8>, area: &NavArea) {
    integers(out, &[area.id, area.attributes]);
    floats(out, &area.north_west.to_array());
    floats(out, &area.south_east.to_array());
    floats(out, &[area.north_east_z, area.south_west_z]);
    area.links.iter().for_each(|ids| list(out, ids));
    out.extend([0; UNUSED_AFTER_LINKS]);
    list(out, &area.ladders_up);
    list(out, &area.ladders_down);
    out.extend([0; UNUSED_AFTER_LADDERS]);
}

fn ladder(out: &mut Vec<u8>, ladder: &NavLadder) {
    integers(out, &[ladder.id]);
    floats(out, &[ladder.width]);
    floats(out, &ladder.top.to_array());
    floats(out, &ladder.bottom.to_array());
    floats(out, &[ladder.length]);
    integers(out, &[ladder.direction, ladder.top_forward, ladder.top_left, ladder.top_right]);
    integers(out, &[ladder.top_behind, ladder.bottom_area]);
}

fn list(out: &mut Vec<u8>, ids: &[u32]) {
    integers(out, &[ids.len() as u32]);
    integers(out, ids);
}

fn integers(out: &mut Vec<u8>, values: &[u32]) {
    out.extend(values.iter().flat_map(|value| value.to_le_bytes()));
}

fn floats(out: &mut Vec<u8>, values: &[f32]) {
    out.extend(values.iter().flat_map(|value| value.to_le_bytes()));
}

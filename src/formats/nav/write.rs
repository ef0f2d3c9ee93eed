//! Writes a mesh in the version and layout that it was read in.

use super::data::{Layout, MAGIC, NavArea, NavFile, NavLadder, since};
use super::list::{Entry, List};

pub fn write(file: &NavFile) -> Vec<u8> {
    let mut writer = Writer { out: Vec::new(), version: file.version, layout: file.layout };
    writer.header(file);
    writer.count(file.areas.len());
    file.areas.iter().for_each(|area| writer.area(area));
    if file.version >= since::LADDERS {
        writer.count(file.ladders.len());
        file.ladders.iter().for_each(|ladder| writer.ladder(ladder));
    }
    writer.out
}

struct Writer {
    out: Vec<u8>,
    version: u32,
    layout: Layout,
}

impl Writer {
    fn header(&mut self, file: &NavFile) {
        self.integers(&[MAGIC, file.version]);
        if self.version >= since::SUBVERSION {
            self.integers(&[file.subversion]);
        }
        self.integers(&[file.bsp_size]);
        if self.version >= since::ANALYSED {
            self.out.push(file.analysed.into());
        }
        self.short(file.places.len() as u16);
        for name in &file.places {
            self.short(name.len() as u16);
            self.out.extend(name);
        }
        if self.version >= since::UNNAMED_AREAS {
            self.out.push(file.has_unnamed_areas.into());
        }
    }

    fn area(&mut self, area: &NavArea) {
        self.integers(&[area.id]);
        match self.version {
            since::LONG_ATTRIBUTES.. => self.integers(&[area.attributes]),
            since::SHORT_ATTRIBUTES.. => self.short(area.attributes as u16),
            _ => self.out.push(area.attributes as u8),
        }
        self.floats(&area.north_west.to_array());
        self.floats(&area.south_east.to_array());
        self.floats(&[area.north_east_z, area.south_west_z]);
        area.links.iter().for_each(|ids| self.ids(ids));
        self.short_list(&area.hiding_spots);
        if self.version < since::NO_APPROACHES {
            self.short_list(&area.approaches);
        }
        self.long_list(&area.encounters);
        self.short(area.place);
        if self.version >= since::AREA_LADDERS {
            self.ids(&area.ladders_up);
            self.ids(&area.ladders_down);
        }
        if self.version >= since::OCCUPY_TIMES {
            self.floats(&area.occupy_times);
        }
        if self.version >= since::LIGHT {
            self.floats(&area.light);
        }
        if self.version >= since::VISIBILITY {
            self.long_list(&area.visible);
            self.integers(&[area.inherits_from]);
        }
        match self.layout {
            Layout::Plain => {}
            Layout::CounterStrike => self.short_list(&area.game_approaches),
            Layout::TeamFortress => self.integers(&[area.game_flags]),
        }
    }

    fn ladder(&mut self, ladder: &NavLadder) {
        self.integers(&[ladder.id]);
        self.floats(&[ladder.width]);
        self.floats(&ladder.top.to_array());
        self.floats(&ladder.bottom.to_array());
        self.floats(&[ladder.length]);
        self.integers(&[ladder.direction]);
        if self.version == since::LADDERS {
            self.out.push(ladder.dangling.into());
        }
        self.integers(&[ladder.top_forward, ladder.top_left, ladder.top_right]);
        self.integers(&[ladder.top_behind, ladder.bottom_area]);
    }

    /// Its count is one byte, so as in the game, entries after the 255th are left out.
    fn short_list<T: Entry>(&mut self, list: &List<T>) {
        let count = u8::try_from(list.len()).unwrap_or(u8::MAX);
        self.out.push(count);
        list.iter().take(count.into()).for_each(|entry| entry.encode(&mut self.out));
    }

    fn long_list<T: Entry>(&mut self, list: &List<T>) {
        self.count(list.len());
        self.out.extend(list.bytes());
    }

    fn ids(&mut self, ids: &[u32]) {
        self.count(ids.len());
        self.integers(ids);
    }

    fn count(&mut self, count: usize) {
        self.integers(&[count as u32]);
    }

    fn short(&mut self, value: u16) {
        self.out.extend(value.to_le_bytes());
    }

    fn integers(&mut self, values: &[u32]) {
        self.out.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    fn floats(&mut self, values: &[f32]) {
        self.out.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }
}

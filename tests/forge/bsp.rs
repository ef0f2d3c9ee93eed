//! Maps made of boxes.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::ops::Range;

use lzma_rust2::{LzmaOptions, LzmaWriter};
use zip::write::SimpleFileOptions;

use super::{Block, Dice, Model, floats, ints, record};

const HEADER_BYTES: usize = 1036;
/// The number of the pakfile's lump.
pub const PAKFILE: usize = 40;
pub const SOLID: i32 = 0x1;
pub const WATER: i32 = 0x20;
/// The usual material, as the compiler would have renamed it.
const MATERIAL: &str = "maps/test/CONCRETE/Floor01_0_-64_32";

#[derive(Clone)]
pub struct Prop {
    pub model: String,
    pub origin: [f32; 3],
    pub angles: [f32; 3],
    pub solid: u8,
    pub scale: f32,
}

impl Prop {
    /// Solid by its .phy.
    pub fn at(model: &str, origin: [f32; 3]) -> Self {
        Self { model: model.into(), origin, angles: [0.0; 3], solid: 6, scale: 1.0 }
    }
}

#[derive(Clone)]
pub struct Bsp {
    /// Each model's boxes, with their contents. The first is the world.
    models: Vec<Vec<(Block, i32)>>,
    entities: String,
    packed: Vec<(String, Vec<u8>)>,
    pub props: Vec<Prop>,
    /// The version of the static props, and the length of each.
    pub prop_layout: (i32, usize),
    /// Adds a level displacement, 64 square from the origin, whose middle is raised by 16.
    pub has_mound: bool,
    pub is_compressed: bool,
    /// The material of every brush's side that looks toward −x.
    pub west_material: &'static str,
}

impl Bsp {
    pub fn new(world: &[Block]) -> Self {
        Self {
            models: vec![world.iter().map(|&block| (block, SOLID)).collect()],
            entities: String::new(),
            packed: Vec::new(),
            props: Vec::new(),
            prop_layout: (10, 72),
            has_mound: false,
            is_compressed: false,
            west_material: MATERIAL,
        }
        .entity("classname=worldspawn")
    }

    /// `keys` are written `key=value; key=value`.
    pub fn entity(mut self, keys: &str) -> Self {
        let pairs = keys.split(';').filter_map(|pair| pair.trim().split_once('='));
        let lines: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
        self.entities += &format!("{{\n{lines}}}\n");
        self
    }

    pub fn brush_entity(mut self, block: Block, contents: i32, keys: &str) -> Self {
        let keys = format!("model=*{}; {keys}", self.models.len());
        self.models.push(vec![(block, contents)]);
        self.entity(&keys)
    }

    pub fn prop(mut self, prop: Prop) -> Self {
        self.props.push(prop);
        self
    }

    pub fn pack(mut self, name: &str, bytes: &[u8]) -> Self {
        self.packed.push((name.into(), bytes.into()));
        self
    }

    pub fn pack_model(self, stem: &str, model: &Model) -> Self {
        self.pack(&format!("{stem}.mdl"), &model.mdl).pack(&format!("{stem}.phy"), &model.phy)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut file = record(HEADER_BYTES, &[(0, b"VBSP"), (4, &[20])]);
        let stored = |bytes: &[u8]| if self.is_compressed { lzma(bytes) } else { bytes.to_vec() };
        let mut lumps = self.lumps();
        lumps.values_mut().for_each(|lump| *lump = stored(lump));
        let props = self.static_props();
        let flags = i32::from(self.is_compressed) | self.prop_layout.0 << 16;
        let entry = ints(&[flags, file.len() as i32, props.len() as i32]);
        lumps.insert(35, [ints(&[1]), b"prps".into(), entry].concat());
        file.extend(stored(&props));
        lumps.insert(PAKFILE, self.pakfile());
        for (number, lump) in lumps {
            let entry = ints(&[file.len() as i32, lump.len() as i32, i32::from(number == 10)]);
            file[lump_entry(number)..][..12].copy_from_slice(&entry);
            file.extend(lump);
        }
        file
    }

    /// Each model's tree is one node, with the same leaf on both sides.
    fn lumps(&self) -> BTreeMap<usize, Vec<u8>> {
        let mut lumps = BTreeMap::<usize, Vec<u8>>::new();
        let mut add = |lump: usize, bytes: Vec<u8>| lumps.entry(lump).or_default().extend(bytes);
        add(0, format!("{}\0", self.entities).into());
        for (number, material) in (0..).zip([MATERIAL, self.west_material]) {
            add(6, record(72, &[(68, &ints(&[number]))]));
            add(2, record(32, &[(12, &ints(&[number]))]));
            add(44, ints(&[number * (MATERIAL.len() as i32 + 1)]));
            add(43, format!("{material}\0").into());
        }
        let mut brush = 0;
        for (number, blocks) in (0..).zip(&self.models) {
            add(
                14,
                record(48, &[(0, &floats(blocks[0].0.as_flattened())), (36, &ints(&[number]))]),
            );
            add(5, record(32, &[(4, &ints(&[-1 - number; 2]))]));
            add(10, record(32, &[(24, &ints(&[brush | (blocks.len() as i32) << 16]))]));
            for &(block, contents) in blocks {
                add(17, (brush as u16).to_le_bytes().into());
                add(18, ints(&[brush * 6, 6, contents]));
                for side in 0..6 {
                    let sign = [-1.0, 1.0][side % 2];
                    let mut plane = [0.0, 0.0, 0.0, sign * block[side % 2][side / 2], 0.0];
                    plane[side / 2] = sign;
                    add(1, floats(&plane));
                    add(19, ints(&[(brush * 6 + side as i32) | i32::from(side == 0) << 16, 0]));
                }
                brush += 1;
            }
        }
        if self.has_mound {
            add(3, floats(&[0., 0., 0., 0., 64., 0., 64., 64., 0., 64., 0., 0.]));
            add(12, ints(&[0, 1 << 16, 1 | 2 << 16, 3 | 2 << 16, 3]));
            add(13, ints(&[1, 2, -3, 4]));
            add(7, record(56, &[(8, &[4])]));
            add(26, record(176, &[(20, &[2]), (32, &[1])]));
            let height = |vertex| if vertex == 12 { 16.0 } else { 0.0 };
            (0..25).for_each(|vertex| add(33, floats(&[0.0, 0.0, 1.0, height(vertex), 0.0])));
        }
        lumps
    }

    fn static_props(&self) -> Vec<u8> {
        let count = self.props.len() as i32;
        let mut bytes = ints(&[count]);
        bytes.extend(self.props.iter().flat_map(|prop| record(128, &[(0, prop.model.as_bytes())])));
        bytes.extend(ints(&[0, count]));
        for (name, prop) in (0..).zip(&self.props) {
            let place = floats([prop.origin, prop.angles].as_flattened());
            let (name, scale) = (ints(&[name]), floats(&[prop.scale]));
            let longest =
                record(80, &[(0, &place), (24, &name), (30, &[prop.solid]), (76, &scale)]);
            bytes.extend(&longest[..self.prop_layout.1]);
        }
        bytes
    }

    fn pakfile(&self) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.packed {
            zip.start_file(name.as_str(), SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }
}

fn lzma(bytes: &[u8]) -> Vec<u8> {
    let options = LzmaOptions::with_preset(0);
    let mut writer = LzmaWriter::new_no_header(Vec::new(), &options, false).unwrap();
    writer.write_all(bytes).unwrap();
    let stream = writer.finish().unwrap();
    let sizes = ints(&[bytes.len() as i32, stream.len() as i32]);
    let properties = [vec![options.get_props()], ints(&[options.dict_size as i32])].concat();
    [b"LZMA".into(), sizes, properties, stream].concat()
}

/// Where the header of a .bsp gives a lump's start and length.
pub fn lump_entry(number: usize) -> usize {
    8 + 16 * number
}

/// Where a lump lies in a .bsp.
pub fn lump_at(bsp: &[u8], number: usize) -> Range<usize> {
    let field = |at: usize| u32::from_le_bytes(bsp[at..at + 4].try_into().unwrap()) as usize;
    let [start, length] = [0, 4].map(|offset| field(lump_entry(number) + offset));
    start..start + length
}

/// A damaged copy of a .bsp. Most of one is lighting, so this aims at the header or a lump that is read.
pub fn mutate_map(bsp: &[u8], dice: &mut Dice) -> Vec<u8> {
    const LUMPS_READ: [usize; 16] = [0, 1, 2, 3, 5, 6, 10, 13, 14, 17, 18, 19, 26, 33, 35, PAKFILE];
    let lump = LUMPS_READ.get(dice.below(LUMPS_READ.len() + 2)).map(|&n| lump_at(bsp, n));
    dice.mutate(bsp, lump.filter(|lump| !lump.is_empty()).unwrap_or(0..HEADER_BYTES))
}

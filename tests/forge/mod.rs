//! Makes small game files for tests: maps, models and archives.

#![allow(dead_code, reason = "each test program uses a part of it")]

mod bsp;
mod cases;
mod model;
mod mutate;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

#[allow(unused_imports, reason = "each test program uses a part of it")]
pub use {bsp::*, cases::*, model::*, mutate::*};

/// The least and the greatest corner.
pub type Block = [[f32; 3]; 2];

/// Writes a file, and the folders above it.
pub fn put(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = path.as_ref();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
    path.to_owned()
}

pub fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A VPK's directory file and its part 0. With `in_one_file` the part is empty.
pub fn vpk(files: &[(&str, &[u8])], in_one_file: bool) -> (Vec<u8>, Vec<u8>) {
    const PRELOAD: usize = 3;
    let (mut tree, mut data) = (Vec::new(), Vec::new());
    for (path, bytes) in files {
        let (path, extension) = path.rsplit_once('.').unwrap();
        let (folder, name) = path.rsplit_once('/').unwrap_or((" ", path));
        let (preload, rest) = bytes.split_at(PRELOAD);
        tree.extend(format!("{extension}\0{folder}\0{name}\0").bytes());
        let part = if in_one_file { 0x7FFF } else { 0 };
        tree.extend(ints(&[0, PRELOAD as i32 | part << 16, data.len() as i32, rest.len() as i32]));
        tree.extend([&[0xFF, 0xFF], preload, &[0, 0]].concat());
        data.extend(rest);
    }
    tree.push(0);
    let directory = [ints(&[0x55AA_1234, 2, tree.len() as i32, 0, 0, 0, 0]), tree].concat();
    if in_one_file { ([directory, data].concat(), Vec::new()) } else { (directory, data) }
}

pub fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A record of `length` bytes, zero but for the fields at their offsets.
fn record(length: usize, fields: &[(usize, &[u8])]) -> Vec<u8> {
    let mut record = vec![0; length];
    for (offset, bytes) in fields {
        record[*offset..][..bytes.len()].copy_from_slice(bytes);
    }
    record
}

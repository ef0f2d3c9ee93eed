//! The directory of a VPK archive, versions 1 and 2.

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

use super::bytes::{Cursor, MIB, check_size, until_nul};
use super::text;

const MAGIC: u32 = 0x55AA_1234;
const HEADER_BYTES: u64 = 12;
/// What version 2 adds to the header.
const EXTRA_HEADER_BYTES: u64 = 16;
const LARGEST_TREE: u64 = 64 * MIB;
const MOST_FILES: usize = 500_000;
/// The limit on a folder's path, and on a file's name.
const LONGEST_NAME_BYTES: usize = 260;
const ENTRY_BYTES: usize = 18;
/// The part number that means the directory's own file.
const NO_PART: u16 = 0x7FFF;

/// A file is `preload`, then `length` bytes from `offset`.
#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    pub preload: Vec<u8>,
    /// Which `NAME_NNN.vpk` holds the rest. If none, the directory's own file does.
    pub part: Option<u16>,
    pub offset: u64,
    pub length: u64,
}

/// The entries that have one of the lower-case `extensions`, by [`text::game_name`].
pub fn read(mut file: impl Read, extensions: &[&str]) -> Result<HashMap<String, Entry>> {
    let mut take = |length: u64| {
        let mut bytes = Vec::new();
        file.by_ref().take(length).read_to_end(&mut bytes).map(|_| bytes)
    };
    let header = take(HEADER_BYTES)?;
    let mut cursor = Cursor::new(&header);
    ensure!(cursor.u32().ok() == Some(MAGIC), "not a VPK directory");
    let (version, tree_bytes) = (cursor.u32()?, u64::from(cursor.u32()?));
    let header_bytes = match version {
        1 => HEADER_BYTES,
        2 => HEADER_BYTES + take(EXTRA_HEADER_BYTES)?.len() as u64,
        _ => bail!("the VPK is of version {version}; only 1 and 2 can be read"),
    };
    check_size(tree_bytes, LARGEST_TREE).context("its directory")?;
    entries(&take(tree_bytes)?, header_bytes + tree_bytes, extensions).context("its directory")
}

fn entries(tree: &[u8], data_start: u64, extensions: &[&str]) -> Result<HashMap<String, Entry>> {
    let mut cursor = Cursor::new(tree);
    let mut entries = HashMap::new();
    while let Some(extension) = next_name(&mut cursor)? {
        let extension = extensions.iter().find(|e| e.as_bytes().eq_ignore_ascii_case(extension));
        while let Some(folder) = next_name(&mut cursor)? {
            while let Some(name) = next_name(&mut cursor)? {
                let record = cursor.record(ENTRY_BYTES)?;
                let preload = cursor.take(record.u16(4).into())?;
                let Some(extension) = extension else { continue };
                let part = Some(record.u16(6)).filter(|&part| part != NO_PART);
                let entry = Entry {
                    preload: preload.to_vec(),
                    part,
                    offset: u64::from(record.u32(8)) + if part.is_none() { data_start } else { 0 },
                    length: record.u32(12).into(),
                };
                // The top folder is written as a space, which `game_name` trims.
                let path = format!("{}/{}.{extension}", text::decode(folder), text::decode(name));
                entries.entry(text::game_name(&path)).or_insert(entry);
                ensure!(entries.len() <= MOST_FILES, "more files than the limit of {MOST_FILES}");
            }
        }
    }
    Ok(entries)
}

/// Nothing at the end of a list.
fn next_name<'a>(cursor: &mut Cursor<'a>) -> Result<Option<&'a [u8]>> {
    let name = until_nul(cursor.rest());
    ensure!(name.len() <= LONGEST_NAME_BYTES, "a name is over {LONGEST_NAME_BYTES} bytes long");
    cursor.take(name.len() + 1)?;
    Ok((!name.is_empty()).then_some(name))
}

//! The pakfile: a zip archive inside the map, of which only the directory and wanted entries are read.

use std::collections::HashMap;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};
use zip::{CompressionMethod, ZipArchive};

use super::lumps::{Kind, Lumps};
use crate::formats::{check_size, lzma, text};

/// Before an entry's LZMA properties come the packer's version and the properties' length.
const LZMA_PREFIX_BYTES: usize = 4;

pub struct Pak<F> {
    archive: ZipArchive<BufReader<Window<F>>>,
    by_name: HashMap<String, usize>,
    /// SHA-256 of the directory, which has each entry's name, size and checksum.
    pub digest: [u8; 32],
}

impl<F: Read + Seek> Pak<F> {
    /// Opens the pakfile of a .bsp, if it has one.
    pub fn open(mut file: F) -> Result<Option<Self>> {
        let range = Lumps::open(&mut file)?.range(Kind::PAKFILE)?;
        if range.is_empty() {
            return Ok(None);
        }
        let window = BufReader::new(Window { file, range, position: 0 });
        let archive = ZipArchive::new(window).context("its pakfile is damaged")?;
        let mut by_name = HashMap::new();
        let mut hasher = Sha256::new();
        let metadata = archive.metadata();
        for index in 0..archive.len() {
            let entry = metadata.entry(index)?;
            hasher.update(entry.name_raw());
            hasher.update(entry.crc32().to_le_bytes());
            hasher.update(entry.size().to_le_bytes());
            by_name.entry(text::game_name(&text::decode(entry.name_raw()))).or_insert(index);
        }
        Ok(Some(Self { archive, by_name, digest: hasher.finalize().into() }))
    }

    /// Names are as [`text::game_name`] spells them.
    pub fn holds(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// An entry of at most `limit` bytes. Its checksum is not tested: real maps have wrong ones.
    pub fn read(&mut self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        let Some(&index) = self.by_name.get(name) else { return Ok(None) };
        let mut entry = self.archive.by_index_raw(index)?;
        check_size(entry.size().max(entry.compressed_size()), limit)?;
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes)?;
        match entry.compression() {
            CompressionMethod::STORE => Ok(Some(bytes)),
            CompressionMethod::LZMA => {
                let stream = bytes.get(LZMA_PREFIX_BYTES..).unwrap_or_default();
                lzma::unpack(stream, entry.size() as usize).map(Some)
            }
            _ => bail!("it is packed by a method that the game does not read"),
        }
    }
}

/// A stretch of a file, as a file of its own.
struct Window<F> {
    file: F,
    range: Range<u64>,
    position: u64,
}

impl<F> Window<F> {
    fn length(&self) -> u64 {
        self.range.end - self.range.start
    }
}

impl<F: Read + Seek> Read for Window<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let position = self.position.min(self.length());
        let left = self.length() - position;
        self.file.seek(SeekFrom::Start(self.range.start + position))?;
        let count = self.file.by_ref().take(left).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl<F> Seek for Window<F> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

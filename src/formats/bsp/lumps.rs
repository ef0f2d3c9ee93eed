//! The header of a .bsp, and its lumps as arrays of records.

use std::io::{Read, Seek, SeekFrom};
use std::ops::{Range, RangeInclusive};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::formats::bytes::{Cursor, MIB, Record, check_size, slice};
use crate::formats::lzma;

const VERSIONS: RangeInclusive<u32> = 19..=21;
const ENTRY_BYTES: usize = 16;
/// The mark and the version, which are all that [`check_start`] needs.
pub const START_BYTES: usize = 8;
const HEADER_BYTES: usize = START_BYTES + 64 * ENTRY_BYTES;
/// The limit on a lump that is read, packed or unpacked.
const LARGEST_LUMP: u64 = 64 * MIB;
/// `LZMA`, the unpacked size and the packed size.
const LZMA_HEADER_BYTES: usize = 12;

/// Which lump, and how long each of its records is.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    number: usize,
    name: &'static str,
    record_bytes: usize,
}

impl Kind {
    pub const ENTITIES: Self = Self::new(0, "entity", 1);
    pub const PLANES: Self = Self::new(1, "plane", 20);
    pub const TEXTURES: Self = Self::new(2, "texture", 32);
    pub const VERTICES: Self = Self::new(3, "vertex", 12);
    pub const NODES: Self = Self::new(5, "node", 32);
    pub const TEXTURE_INFO: Self = Self::new(6, "texture info", 72);
    pub const FACES: Self = Self::new(7, "face", 56);
    pub const LEAVES: Self = Self::new(10, "leaf", 32);
    /// Version 0 of the lump keeps lighting in each leaf.
    pub const LIT_LEAVES: Self = Self::new(10, "leaf", 56);
    pub const EDGES: Self = Self::new(12, "edge", 4);
    pub const FACE_EDGES: Self = Self::new(13, "surface edge", 4);
    pub const MODELS: Self = Self::new(14, "model", 48);
    pub const LEAF_BRUSHES: Self = Self::new(17, "leaf brush", 2);
    pub const BRUSHES: Self = Self::new(18, "brush", 12);
    pub const BRUSH_SIDES: Self = Self::new(19, "brush side", 8);
    pub const DISPLACEMENTS: Self = Self::new(26, "displacement", 176);
    pub const DISPLACEMENT_VERTICES: Self = Self::new(33, "displacement vertex", 20);
    pub const GAME: Self = Self::new(35, "game", 1);
    pub const PAKFILE: Self = Self::new(40, "pakfile", 1);
    pub const NAME_TEXT: Self = Self::new(43, "texture name", 1);
    pub const NAME_OFFSETS: Self = Self::new(44, "texture name offset", 4);

    const fn new(number: usize, name: &'static str, record_bytes: usize) -> Self {
        Self { number, name, record_bytes }
    }
}

pub(super) struct Lump {
    kind: Kind,
    bytes: Vec<u8>,
}

impl Lump {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.kind.record_bytes
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.bytes.chunks_exact(self.kind.record_bytes).map(Record)
    }

    pub fn find(&self, index: usize) -> Option<Record<'_>> {
        let size = self.kind.record_bytes;
        slice(&self.bytes, index.saturating_mul(size), size).map(Record)
    }

    /// As `find`, but a missing record is an error.
    pub fn get(&self, index: usize) -> Result<Record<'_>> {
        self.find(index).with_context(|| format!("there is no {} {index}", self.kind.name))
    }
}

/// Refuses a file whose first bytes are not those of a map that can be read.
pub fn check_start(start: &[u8]) -> Result<()> {
    ensure!(!start.is_empty(), "the file is empty");
    let version =
        start.strip_prefix(b"VBSP").context("not a Source map: it lacks the mark VBSP")?;
    let version = Cursor::new(version).u32()?;
    ensure!(
        VERSIONS.contains(&version),
        "the map is of version {version}; only {} to {} can be read",
        VERSIONS.start(),
        VERSIONS.end()
    );
    Ok(())
}

/// An open .bsp. It hashes every byte that it reads.
pub(super) struct Lumps<'f, F> {
    file: &'f mut F,
    file_size: u64,
    header: Vec<u8>,
    hasher: Sha256,
}

impl<'f, F: Read + Seek> Lumps<'f, F> {
    pub fn open(file: &'f mut F) -> Result<Self> {
        let file_size = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let mut header = Vec::new();
        file.take(HEADER_BYTES as u64).read_to_end(&mut header)?;
        check_start(&header)?;
        ensure!(header.len() == HEADER_BYTES, "the file is cut short within its header");
        let hasher = Sha256::new().chain_update(file_size.to_le_bytes()).chain_update(&header);
        let lumps = Self { file, file_size, header, hasher };
        let planes = lumps.entry(Kind::PLANES);
        ensure!(
            planes.u32(0) != 0 || planes.index(4) < HEADER_BYTES,
            "its lumps are laid out as in Left 4 Dead 2, whose maps cannot be read"
        );
        // The pakfile comes last, so this notices most files that were cut short.
        lumps.range(Kind::PAKFILE)?;
        Ok(lumps)
    }

    pub fn file_size(&self) -> u64 {
        self.file_size
    }

    pub fn digest(self) -> [u8; 32] {
        self.hasher.finalize().into()
    }

    fn entry(&self, kind: Kind) -> Record<'_> {
        Record(&self.header[START_BYTES + kind.number * ENTRY_BYTES..])
    }

    pub fn version(&self, kind: Kind) -> u32 {
        self.entry(kind).u32(8)
    }

    /// Where a lump lies in the file.
    pub fn range(&self, kind: Kind) -> Result<Range<u64>> {
        let (start, length) = (self.entry(kind).u32(0), self.entry(kind).u32(4));
        let end = u64::from(start) + u64::from(length);
        ensure!(
            length == 0 || end <= self.file_size,
            "the file is cut short: it has {} bytes, but the {} lump ends at {end}",
            self.file_size,
            kind.name
        );
        Ok(start.into()..end)
    }

    pub fn read(&mut self, kind: Kind) -> Result<Lump> {
        let range = self.range(kind)?;
        let length = (range.end - range.start) as usize;
        let bytes = self
            .bytes_at(range.start, length)
            .and_then(|bytes| if bytes.starts_with(b"LZMA") { unpack(&bytes) } else { Ok(bytes) })
            .with_context(|| format!("the {} lump", kind.name))?;
        ensure!(
            bytes.len() % kind.record_bytes == 0,
            "the {} lump's {} bytes are no multiple of {}",
            kind.name,
            bytes.len(),
            kind.record_bytes
        );
        Ok(Lump { kind, bytes })
    }

    /// Unpacks the LZMA data at an offset, which says itself how long it is.
    pub fn unpacked_at(&mut self, offset: u64) -> Result<Vec<u8>> {
        let packed = Record(&self.bytes_at(offset, LZMA_HEADER_BYTES)?).index(8);
        let length = packed.saturating_add(LZMA_HEADER_BYTES + lzma::PROPERTY_BYTES);
        unpack(&self.bytes_at(offset, length)?)
    }

    pub fn bytes_at(&mut self, offset: u64, length: usize) -> Result<Vec<u8>> {
        check_size(length as u64, LARGEST_LUMP)?;
        ensure!(
            length == 0 || offset + length as u64 <= self.file_size,
            "it runs past the end of the file"
        );
        let mut bytes = vec![0; length];
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut bytes)?;
        self.hasher.update(&bytes);
        Ok(bytes)
    }
}

fn unpack(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut cursor = Cursor::new(bytes);
    let size = cursor.record(LZMA_HEADER_BYTES)?.index(4);
    check_size(size as u64, LARGEST_LUMP).context("its unpacked size")?;
    lzma::unpack(cursor.rest(), size)
}

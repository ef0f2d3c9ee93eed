//! Opens files, unpacks .bz2, and holds each kind to its size limit.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bzip2::bufread::MultiBzDecoder;
use sha2::{Digest, Sha256};

use super::names;
use crate::formats::nav::{self, NavFile};
use crate::formats::{MIB, bsp, check_size, text};

const LARGEST_TEXT: u64 = 128 * MIB;
pub(super) const LARGEST_SCENE: u64 = 16 * MIB;
pub(super) const LARGEST_MESH: u64 = 256 * MIB;
/// Offsets in a .bsp have 31 bits.
const LARGEST_UNPACKED_MAP: u64 = 2048 * MIB;
const LFS_POINTER_START: &[u8; 23] = b"version https://git-lfs";
const BZIP2_FAULT: &str = "cannot unpack it as bzip2";

/// Reads text in UTF-8, UTF-16 or Windows-1252. Its lines come out ending in a line feed.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, LARGEST_TEXT)
}

pub(super) fn read_text_up_to(path: &Path, limit: u64) -> Result<String> {
    about(path, || {
        let text = text::decode(&read(path, limit)?);
        ensure!(!text.contains('\0'), "not a text file; save it as UTF-8");
        Ok(text)
    })
}

/// Reads a .nav or a .nav.bz2.
pub fn read_nav(path: &Path) -> Result<NavFile> {
    about(path, || nav::read(&read(path, LARGEST_MESH)?))
}

/// Does some work, and names `path` in its error.
pub(super) fn about<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().with_context(|| path.display().to_string())
}

/// A whole file of at most `limit` bytes, unpacked if its name ends in .bz2.
pub(super) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = open(path)?;
    let size = file.metadata()?.len();
    check_size(size, limit)?;
    let mut bytes = Vec::with_capacity(size as usize);
    if names::is_packed(path) {
        unpack(MultiBzDecoder::new(BufReader::new(file)), &mut bytes, limit)?;
    } else {
        file.take(limit).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Opens a .bsp. A .bsp.bz2 is first unpacked into a temporary file that vanishes when closed.
pub(super) fn open_map(path: &Path) -> Result<File> {
    let file = open(path)?;
    if !names::is_packed(path) {
        return Ok(file);
    }
    let mut decoder = MultiBzDecoder::new(BufReader::new(file));
    let mut start = Vec::new();
    decoder.by_ref().take(bsp::START_BYTES as u64).read_to_end(&mut start).context(BZIP2_FAULT)?;
    bsp::check_start(&start)?;
    let unpacked =
        tempfile::tempfile().context("cannot make a temporary file to unpack it into")?;
    let mut unpacked = BufWriter::new(unpacked);
    unpack(start.as_slice().chain(decoder), &mut unpacked, LARGEST_UNPACKED_MAP)?;
    Ok(unpacked.into_inner()?)
}

/// Opens a file, but not a folder, nor a pipe that might never answer.
pub(super) fn open(path: &Path) -> Result<File> {
    ensure!(fs::metadata(path)?.is_file(), "not a file");
    let (mut file, mut start) = (File::open(path)?, [0; LFS_POINTER_START.len()]);
    let is_pointer = file.read_exact(&mut start).is_ok() && start == *LFS_POINTER_START;
    ensure!(!is_pointer, "it is only a Git LFS pointer; install Git LFS and run git lfs pull");
    file.rewind()?;
    Ok(file)
}

fn unpack(decoder: impl Read, out: &mut impl Write, limit: u64) -> Result<()> {
    let mut limited = decoder.take(limit);
    io::copy(&mut limited, out).context(BZIP2_FAULT)?;
    let has_more = limited.into_inner().read(&mut [0]).context(BZIP2_FAULT)? > 0;
    ensure!(!has_more, "it unpacks to more than the limit of {} MiB", limit / MIB);
    Ok(())
}

/// Hexadecimal SHA-256.
pub(super) fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

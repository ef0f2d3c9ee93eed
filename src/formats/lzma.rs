//! Raw LZMA streams, as lumps and pakfile entries hold them.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use lzma_rust2::LzmaReader;

use super::bytes::Record;

/// One byte of coder settings, then the size of the dictionary.
pub const PROPERTY_BYTES: usize = 5;
/// The decoder accepts no smaller dictionary, in bytes.
const SMALLEST_DICTIONARY: usize = 4096;

/// Unpacks the property bytes and the stream after them. The caller has put a limit on `size`.
pub fn unpack(packed: &[u8], size: usize) -> Result<Vec<u8>> {
    let (properties, stream) =
        packed.split_at_checked(PROPERTY_BYTES).context("its LZMA data ends too soon")?;
    let properties = Record(properties);
    let dictionary = properties.index(1).min(size).max(SMALLEST_DICTIONARY) as u32;
    let mut bytes = Vec::new();
    LzmaReader::new_with_props(stream, size as u64, properties.u8(0), dictionary, None)
        .and_then(|reader| reader.take(size as u64).read_to_end(&mut bytes))
        .context("its LZMA data is damaged")?;
    ensure!(bytes.len() == size, "its LZMA data ends too soon");
    Ok(bytes)
}

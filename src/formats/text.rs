//! Bytes to text.

use encoding_rs::{UTF_8, WINDOWS_1252};

/// Text in the encoding that its byte order mark names, else UTF-8 if valid, else Windows-1252.
/// Every line comes out ending in a line feed alone.
pub fn decode(bytes: &[u8]) -> String {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// The name of a game file in the one spelling used for lookups: lower case, single forward slashes.
pub fn game_name(name: &str) -> String {
    let parts = name.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/").to_lowercase().replace(char::is_control, "?")
}

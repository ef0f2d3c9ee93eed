#![no_main]

use linkwalk::unstable::formats::{settings, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = settings::parse::<toml::Table>(&text::decode(bytes)) {
        assert!(!format!("{error:#}").contains('\n'));
    }
});

#![no_main]

use linkwalk::unstable::formats::{keyvalues, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = keyvalues::parse(&text::decode(bytes));
});

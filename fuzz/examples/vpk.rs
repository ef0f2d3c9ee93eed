#![no_main]

use linkwalk::unstable::formats::vpk;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = vpk::read(bytes, &["mdl", "phy", "txt"]);
});

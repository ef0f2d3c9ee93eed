#![no_main]

use linkwalk_fuzz::formats::nav;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(file) = nav::read(bytes) {
        assert_eq!(nav::read(&nav::write(&file)).unwrap(), file);
    }
});

#![no_main]

use linkwalk_fuzz::formats::mdl;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = mdl::read(bytes) {
        assert!(model.hull.size().is_finite());
    }
});

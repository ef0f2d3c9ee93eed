#![no_main]

use linkwalk::unstable::formats::mdl;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = mdl::read(bytes) {
        assert!(model.hull.size().is_finite());
    }
});

//! Any name, and any key that parses, survives being written and read.
#![no_main]

use pkadvise::Path;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for key in Path::parse_key(text).into_iter().chain([vec![Path::top(text)]]) {
        let written = key.iter().map(Path::to_string).collect::<Vec<_>>().join(",");
        assert_eq!(Path::parse_key(&written), Ok(key));
    }
});

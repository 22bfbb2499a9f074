//! A Parquet page that we cut into pieces gives the rows that the library finds in it whole.
#![no_main]

use pkadvise::internals::{read_both_ways, silence_caught_panics};

libfuzzer_sys::fuzz_target!(init: silence_caught_panics(), |bytes: &[u8]| {
    if let Some([Ok(whole), Ok(in_pieces)]) = read_both_ways(bytes) {
        assert_eq!(whole, in_pieces);
    }
});

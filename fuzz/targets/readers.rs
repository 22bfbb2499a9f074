//! Any file of any format is read or refused, and gives the same documents in ranges as it does in order.
#![no_main]

#[path = "../reading.rs"]
mod reading;

use pkadvise::ReadOptions;
use pkadvise::internals::{Coverage, silence_caught_panics};

libfuzzer_sys::fuzz_target!(init: silence_caught_panics(), |bytes: &[u8]| {
    let options = ReadOptions { skip_invalid: bytes.len().is_multiple_of(2), ..Default::default() };
    let sizes = |coverage| {
        let documents = reading::documents(bytes, &options, coverage).ok()?;
        Some(Vec::from_iter(documents.into_iter().map(|(bytes, _)| bytes)))
    };
    // One way may refuse what the other reads. How far a malformed record reaches can depend on where its block ends.
    if let (Some(in_ranges), Some(in_order)) = (sizes(Coverage::Whole), sizes(Coverage::InOrder)) {
        assert!(options.skip_invalid || in_ranges == in_order);
    }
});

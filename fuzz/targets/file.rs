//! Any small file gets a report in every format, or an error.
#![no_main]

use pkadvise::internals::silence_caught_panics;
use pkadvise::report::{Format, Style};

libfuzzer_sys::fuzz_target!(init: silence_caught_panics(), |bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    let mut options =
        pkadvise::Options { threads: Some(1), audit: Some(Default::default()), ..Default::default() };
    options.read.skip_invalid = bytes.len().is_multiple_of(2);
    if let Ok(report) = pkadvise::advise(&[file.path().to_string_lossy()], &options) {
        [Format::Table, Format::Markdown, Format::Html]
            .iter()
            .for_each(|&format| _ = report.render(format, &Style::default()));
    }
});

//! Any table that is written in a stated dialect is read back whole, and any text is read or refused.
#![no_main]

#[path = "../reading.rs"]
mod reading;

use pkadvise::internals::Coverage;
use pkadvise::{Header, ReadOptions, Unwrap};

const WIDTH: usize = 3;

/// The quote, the escape, and how a field is spelt with them.
type Dialect = (Option<u8>, Option<u8>, fn(&str) -> String);

/// A field as standard CSV, Spark and PostgreSQL's COPY write it.
const DIALECTS: [Dialect; 3] = [
    (Some(b'"'), None, |text| format!("\"{}\"", text.replace('"', "\"\""))),
    (Some(b'"'), Some(b'\\'), |text| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))),
    (None, Some(b'\\'), |text| {
        text.replace('\\', "\\\\").replace(',', "\\,").replace('\n', "\\\n").replace('\r', "\\r")
    }),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = ReadOptions { skip_invalid: bytes.len().is_multiple_of(2), ..Default::default() };
    _ = reading::documents(bytes, &options, Coverage::Whole);

    // The prefix keeps a field from being empty or null.
    let fields: Vec<String> =
        String::from_utf8_lossy(bytes).split('|').map(|text| format!("v{text}")).collect();
    let rows = fields.as_chunks::<WIDTH>().0;
    let (quote, escape, spell) = DIALECTS[bytes.len() % DIALECTS.len()];
    let text: String =
        rows.iter().map(|row| row.each_ref().map(|field| spell(field)).join(",") + "\n").collect();
    (options.csv.delimiter, options.csv.quote, options.csv.escape) = (Some(b','), Some(quote), Some(escape));
    // Any text may look like a note below the table, so those are kept.
    (options.header, options.skip_invalid, options.unwrap) = (Header::No, false, Unwrap::Nothing);
    let read = reading::documents(text.as_bytes(), &options, Coverage::Whole).unwrap();
    assert_eq!(
        Vec::from_iter(read.iter().map(|(_, values)| &values[..])),
        Vec::from_iter(rows.iter().map(|row| &row[..]))
    );
});

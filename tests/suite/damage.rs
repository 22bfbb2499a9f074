//! A table in any dialect or format, once damaged, gives its exact count or an error.

use parquet::file::properties::WriterProperties;
use pkadvise::Options;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::formats::{joined, pretty};
use crate::support::*;
use crate::{avro, csv, parquet as table};

const ROWS: usize = 60;
const QUICK_TRIALS: u64 = 40;

struct File {
    name: &'static str,
    bytes: Vec<u8>,
    /// A cut between two records leaves a file that is sound, so only a format with an end can show every cut.
    has_an_end: bool,
    is_text: bool,
}

fn files() -> Vec<File> {
    let (documents, columns) = table::twins(ROWS as i64, 2);
    let text = |name, has_an_end, text: String| File { name, bytes: text.into(), has_an_end, is_text: true };
    let binary = |name, has_an_end, bytes| File { name, bytes, has_an_end, is_text: false };
    let page = |page: &[Value]| json!({"_rid": "a", "Documents": page});
    let dump = (0..ROWS as i32).flat_map(|number| bson::rawdoc! {"n": number, "list": ["a"]}.into_bytes());
    let mut files = vec![
        text("JSON Lines", false, lines(&documents)),
        text("pretty objects", false, joined(&documents, pretty, "\n")),
        text("concatenated objects", false, joined(&documents, Value::to_string, "")),
        text("an array", true, json!(documents).to_string()),
        text("a pretty array", true, pretty(&json!(documents))),
        text("pages", false, lines(&Vec::from_iter(documents.chunks(6).map(page)))),
        binary("gzip", true, gzip(lines(&documents).as_bytes())),
        binary("BSON", false, dump.collect()),
        binary("Parquet", true, table::file(columns.clone(), WriterProperties::builder())),
        binary("Avro", false, avro::file(columns, None)),
    ];
    files.extend(
        csv::WRITERS.map(|writer| text(writer.name, false, writer.write(&csv::rows(ROWS, writer.notes())))),
    );
    files
}

/// Text gains or loses quotes and other marks, in one place or two, below its first records.
fn damaged(file: &File, rng: &mut StdRng) -> Vec<u8> {
    let mut bytes = file.bytes.clone();
    if file.has_an_end && rng.random_bool(0.2) {
        bytes.truncate(rng.random_range(1..bytes.len()));
        return bytes;
    }
    for _ in 0..rng.random_range(1..=2) {
        let at = rng.random_range(bytes.len() / 5..bytes.len());
        match bytes[at..].iter().position(|&byte| byte == b'"') {
            _ if !file.is_text => bytes[at] ^= 1 << rng.random_range(0..8),
            Some(quote) if rng.random_bool(0.3) => _ = bytes.remove(at + quote),
            _ => bytes.insert(at, *b"\"\"\"\"{}[,".choose(rng).unwrap()),
        }
    }
    bytes
}

/// `PKADVISE_DAMAGE=2000 cargo test damage` makes that many trials of each file.
#[test]
fn a_damaged_file_gives_the_exact_count_or_an_error() {
    let trials = std::env::var("PKADVISE_DAMAGE").map_or(QUICK_TRIALS, |count| count.parse().unwrap());
    for file in files() {
        let counts = |bytes: &[u8], skip_invalid| {
            let folder = Folder::new().with("data", bytes);
            let mut options = Options { threads: Some(1), ..Options::default() };
            options.read.skip_invalid = skip_invalid;
            let report = pkadvise::advise(&[folder.path("data").to_string_lossy()], &options).ok()?;
            Some((report.input.documents as usize, report.input.skipped as usize))
        };
        assert_eq!(counts(&file.bytes, false), Some((ROWS, 0)), "{}", file.name);
        for seed in 0..trials {
            let bytes = damaged(&file, &mut rng(seed));
            // The pieces of one broken record may be skipped apart, but no document goes uncounted or is invented.
            let is_accounted_for = |(documents, skipped)| documents <= ROWS && documents + skipped >= ROWS;
            let found = counts(&bytes, seed % 2 == 0);
            assert!(
                found.is_none_or(is_accounted_for),
                "{}, seed {seed}: {found:?}\n{}",
                file.name,
                bytes.escape_ascii()
            );
        }
    }
}

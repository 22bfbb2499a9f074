//! Tells a file's compression and format from its first bytes, never from its name.

use std::io::{self, BufRead, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::block::unreadable;
use super::locate::ByteSource;
use super::{ReadOptions, bson, csv, json, parquet};
use crate::error::{Error, ErrorKind, Result};

const HEAD_BYTES: u64 = 64 << 10;
/// Enough to see past the largest document that Cosmos DB accepts.
const LONG_HEAD_BYTES: u64 = 3 << 20;

pub enum Format {
    Empty,
    Json(json::Dialect, Entry),
    Csv(csv::Dialect, Entry),
    Bson,
    Parquet(parquet::File),
}

/// Where the reading of a text file can start.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    /// Only at its head: it is compressed, re-encoded or a pipe.
    Head,
    /// Anywhere, by guessing where a record starts. That is good enough for a sample.
    Guessed,
    /// Anywhere, and for certain. The first record is at this offset.
    Exact(u64),
}

pub fn decompressed<'a>(mut bytes: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    Ok(match bytes.fill_buf()? {
        [0x1f, 0x8b, 8, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(bytes)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let mut decoder = zstd::Decoder::with_buffer(bytes)?;
            // As written by `zstd --long=30`.
            decoder.window_log_max(30)?;
            Box::new(decoder)
        }
        _ => Box::new(bytes),
    })
}

/// UTF-8 without a byte-order mark, from UTF-8 or marked UTF-16.
pub fn decoded<'a>(bytes: impl Read + 'a) -> impl Read + 'a {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// The first `most` bytes, and whether that is all. Damage further in is left for the reader to place.
fn head(reader: impl Read, most: u64) -> Result<(Vec<u8>, bool)> {
    let mut head = Vec::with_capacity(4096);
    match reader.take(most).read_to_end(&mut head) {
        Err(error) if head.is_empty() => Err(unreadable(error)),
        read => {
            let is_whole = read.is_ok() && (head.len() as u64) < most;
            Ok((head, is_whole))
        }
    }
}

impl Format {
    pub fn detect(source: &ByteSource, is_only_file: bool, options: &ReadOptions) -> Result<Self> {
        let (raw, is_all_raw) = head(source.reader(0, 0), HEAD_BYTES)?;
        if raw.starts_with(b"PAR1") {
            return Ok(Self::Parquet(parquet::File::open(source)?));
        }
        let open = |most| match is_all_raw {
            true => decompressed(&raw[..]).map_err(unreadable).and_then(|bytes| head(bytes, most)),
            false => head(decompressed(source.reader(0, HEAD_BYTES as usize)).map_err(unreadable)?, most),
        };
        let (bytes, mut is_whole) = open(HEAD_BYTES)?;
        if bson::is_bson(&bytes) {
            return Ok(Self::Bson);
        }
        let mut text = head(decoded(&bytes[..]), u64::MAX)?.0;
        let first_lines = |text: &[u8]| memchr::memchr_iter(b'\n', text).take(3).count();
        let has_records = json::split::has_boundaries(&text);
        let starts_with_object = text.trim_ascii_start().starts_with(b"{");
        let is_array = text.trim_ascii_start().starts_with(b"[");
        if !is_whole && !has_records && !is_array && (starts_with_object || first_lines(&text) < 3) {
            let bytes;
            (bytes, is_whole) = open(LONG_HEAD_BYTES)?;
            text = head(decoded(&bytes[..]), u64::MAX)?.0;
        }
        if is_whole && text.trim_ascii().is_empty() {
            return Ok(Self::Empty);
        }

        let is_binary = text.iter().filter(|&&byte| byte < b'\t').count() * 100 > text.len();
        // The bytes on disk have to be the text itself, perhaps after a byte-order mark.
        let mark = [0, 3]
            .into_iter()
            .find(|&mark| source.is_seekable() && raw.len() > mark && text.starts_with(&raw[mark..]));
        let entry = mark.map_or(Entry::Head, |_| Entry::Guessed);
        let table = || csv::Dialect::detect(&text, is_whole, options.header);
        if !looks_like_json(&text) {
            let is_markup = text.trim_ascii_start().starts_with(b"<");
            match (!is_binary && !is_markup).then(table).flatten() {
                Some(dialect) => return Ok(Self::Csv(dialect, entry)),
                None if is_binary || !(starts_with_object || is_array || has_records) => {
                    return Err(not_data(&bytes));
                }
                None => {}
            }
        }
        let dialect = json::Dialect::detect(&text, text.len() as u64, is_only_file, &options.unwrap);
        let entry = match mark {
            Some(mark) if is_whole || json::split::has_boundaries(&text) => {
                Entry::Exact((mark + dialect.header_bytes) as u64)
            }
            _ if dialect.list_level.is_none() => Entry::Head,
            _ => entry,
        };
        Ok(Self::Json(dialect, entry))
    }
}

fn looks_like_json(text: &[u8]) -> bool {
    let mut tokens = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    let starts_as_json = matches!(
        (tokens.next(), tokens.next()),
        (None, _)
            | (Some(b'{'), None | Some(b'"' | b'}'))
            | (Some(b'['), None | Some(b'{' | b'[' | b']' | b'"' | b'0'..=b'9'))
    );
    // A stray first line does not make JSON Lines a table.
    starts_as_json
        || text.split(|&byte| byte == b'\n').take(20).filter(|line| line.starts_with(b"{\"")).count() > 1
}

fn not_data(head: &[u8]) -> Error {
    let known: [(&[u8], &str, &str); 6] = [
        (b"PK\x03\x04", "a zip archive or a spreadsheet", "unpack it, or save the sheet as CSV"),
        (b"BZh", "compressed with bzip2", "decompress it, or pipe it in: bzcat FILE | pkadvise -"),
        (b"\xfd7zXZ", "compressed with xz", "decompress it, or pipe it in: xzcat FILE | pkadvise -"),
        (b"PAR1", "a compressed Parquet file", "decompress it first"),
        (b"\x6d\xe2\x99\x81", "a mongodump archive", "run mongodump without --archive"),
        (b"$ion", "Amazon Ion", "export the table as DynamoDB JSON"),
    ];
    match known.into_iter().find(|(magic, ..)| head.starts_with(magic)) {
        Some((_, what, help)) => {
            Error::new(ErrorKind::UnsupportedInput, format!("this is {what}, which pkadvise does not read"))
                .help(help)
        }
        None => Error::new(ErrorKind::UnsupportedInput, "line 1: this is not JSON, CSV, BSON or Parquet")
            .help("name only the data files; text must be UTF-8, or UTF-16 with a byte-order mark"),
    }
}

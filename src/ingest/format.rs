//! Tells a file's compression and format from its first bytes, never from its name.

use std::io::{self, BufRead, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::IgnoredAny;

use super::block::unreadable;
use super::locate::ByteSource;
use super::{ReadOptions, avro, bson, csv, json, parquet};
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
    Avro(avro::File),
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
fn take(reader: impl Read, most: u64) -> Result<(Vec<u8>, bool)> {
    let mut head = Vec::with_capacity(4096);
    match reader.take(most).read_to_end(&mut head) {
        Err(error) if head.is_empty() => Err(unreadable(error)),
        read => {
            let is_whole = read.is_ok() && (head.len() as u64) < most;
            Ok((head, is_whole))
        }
    }
}

/// The start of a file, as it is stored and as text.
struct Head {
    /// The bytes as they are stored.
    raw: Vec<u8>,
    /// Those bytes after any decompression.
    bytes: Vec<u8>,
    text: Vec<u8>,
    /// There is no more of the file than this.
    is_whole: bool,
}

impl Head {
    /// A small file is not read a second time, if `raw` is all of it.
    fn new(source: &ByteSource, raw: Vec<u8>, is_all_raw: bool, most_bytes: u64) -> Result<Self> {
        let (bytes, is_whole) = if is_all_raw {
            take(decompressed(&raw[..]).map_err(unreadable)?, most_bytes)?
        } else {
            take(decompressed(source.reader(0, HEAD_BYTES as usize)).map_err(unreadable)?, most_bytes)?
        };
        let (text, _) = take(decoded(&bytes[..]), u64::MAX)?;
        Ok(Self { raw, bytes, text, is_whole })
    }

    fn starts_with(&self, byte: u8) -> bool {
        self.text.trim_ascii_start().first() == Some(&byte)
    }

    /// Whether the first record is so long that the head does not show what follows it.
    fn is_too_short(&self) -> bool {
        let has_few_lines = memchr::memchr_iter(b'\n', &self.text).take(3).count() < 3;
        let shows_its_layout =
            self.is_whole || self.starts_with(b'[') || json::split::has_boundaries(&self.text);
        !shows_its_layout && (self.starts_with(b'{') || has_few_lines)
    }

    /// Text has almost none of the control bytes that come before the tab, but for bcp's empty strings.
    fn is_binary(&self) -> bool {
        let is_mark = |byte: &u8| b"\t,;|\r\n".contains(byte);
        let empty_strings =
            self.text.windows(3).filter(|bytes| bytes[1] == 0 && is_mark(&bytes[0]) && is_mark(&bytes[2]));
        let controls = self.text.iter().filter(|&&byte| byte < b'\t').count();
        controls > 0 && (controls - empty_strings.count()) * 100 > self.text.len()
    }

    /// Where the text starts in the stored bytes, if those are the text itself, after any byte-order mark.
    fn text_offset(&self) -> Option<usize> {
        [0, "\u{feff}".len()]
            .into_iter()
            .find(|&mark| self.raw.len() > mark && self.text.starts_with(&self.raw[mark..]))
    }
}

impl Format {
    /// This is `None` for a report or the like that pkadvise wrote.
    pub fn detect(source: &ByteSource, is_only_file: bool, options: &ReadOptions) -> Result<Option<Self>> {
        let (raw, is_all_raw) = take(source.reader(0, 0), HEAD_BYTES)?;
        if raw.starts_with(b"PAR1") {
            return Ok(Some(Self::Parquet(parquet::File::open(source)?)));
        } else if raw.starts_with(avro::MAGIC) {
            return Ok(Some(Self::Avro(avro::File::open(source, &options.unwrap)?)));
        } else if super::is_own_output(&raw[..]) {
            return Ok(None);
        }
        let mut head = Head::new(source, raw, is_all_raw, HEAD_BYTES)?;
        if options.csv.delimiter.is_none() && bson::is_bson(&head.bytes) {
            return Ok(Some(Self::Bson));
        } else if json::is_shell_text(&head.text) {
            return Err(json::shell_text());
        } else if head.text.starts_with(b"$ion") {
            return Err(not_data(&head.text));
        }
        // Broken JSON gets the scanner's message, with its line, rather than being called some other format.
        let may_be_json =
            head.starts_with(b'{') || head.starts_with(b'[') || json::split::has_boundaries(&head.text);
        if head.is_too_short() {
            head = Head::new(source, head.raw, is_all_raw, LONG_HEAD_BYTES)?;
        }
        if head.is_whole && head.text.trim_ascii().is_empty() {
            return Ok(Some(Self::Empty));
        }

        let text_offset = head.text_offset().filter(|_| source.is_seekable());
        let is_said_to_be_csv = options.csv.delimiter.is_some();
        if is_said_to_be_csv || !looks_like_json(&head.text) {
            let may_be_table = is_said_to_be_csv || (!head.is_binary() && !head.starts_with(b'<'));
            if may_be_table && let Some(dialect) = csv::Dialect::detect(&head.text, head.is_whole, options)? {
                return Ok(Some(Self::Csv(
                    dialect,
                    if text_offset.is_some() { Entry::Guessed } else { Entry::Head },
                )));
            }
            if head.is_binary() || !may_be_json {
                return Err(not_data(&head.bytes));
            }
        }
        let dialect = json::Dialect::of_file(&head.text, is_only_file, &options.unwrap)?;
        let entry = match text_offset {
            Some(offset) if head.is_whole || json::split::has_boundaries(&head.text) => {
                Entry::Exact((offset + dialect.header_bytes) as u64)
            }
            Some(_) if dialect.list_level.is_some() => Entry::Guessed,
            _ => Entry::Head,
        };
        Ok(Some(Self::Json(dialect, entry)))
    }

    /// What the reader does to get at the documents, for the report. Without `names_members` it has no text from the file.
    pub fn describe(&self, names_members: bool) -> Option<String> {
        match self {
            Self::Json(dialect, _) => dialect.describe(names_members),
            Self::Csv(dialect, _) => Some(dialect.describe()),
            Self::Avro(file) => file.describe(names_members),
            Self::Empty | Self::Bson | Self::Parquet(_) => None,
        }
    }
}

fn looks_like_json(text: &[u8]) -> bool {
    let mut tokens = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    let starts_as_json = matches!(
        (tokens.next(), tokens.next()),
        (None, _)
            | (Some(b'{'), None | Some(b'"' | b'}'))
            | (Some(b'['), None | Some(b'{' | b'[' | b']' | b'"' | b'0'..=b'9'))
    ) || text.trim_ascii_start().starts_with(b"[null");
    // A stray first line does not make JSON Lines a table.
    let is_object =
        |line: &&[u8]| line.starts_with(b"{\"") && serde_json::from_slice::<IgnoredAny>(line).is_ok();
    starts_as_json || text.split(|&byte| byte == b'\n').take(20).filter(is_object).count() > 1
}

fn not_data(head: &[u8]) -> Error {
    let known: [(&[u8], &str, &str); 8] = [
        (b"PK\x03\x04", "a zip archive or a spreadsheet", "unpack it, or save the sheet as CSV"),
        (b"BZh", "compressed with bzip2", "decompress it, or pipe it in: bzcat FILE | pkadvise -"),
        (b"\xfd7zXZ", "compressed with xz", "decompress it, or pipe it in: xzcat FILE | pkadvise -"),
        (b"PAR1", "a compressed Parquet file", "decompress it first"),
        (avro::MAGIC, "a compressed Avro file", "decompress it first"),
        (b"ORC", "an ORC file", "write the table out as Parquet"),
        (b"\x6d\xe2\x99\x81", "a mongodump archive", "run mongodump without --archive"),
        (b"$ion", "Amazon Ion", "export the table as DynamoDB JSON"),
    ];
    match known.into_iter().find(|(magic, ..)| head.starts_with(magic)) {
        Some((_, what, help)) => {
            Error::new(ErrorKind::UnsupportedInput, format!("this is {what}, which pkadvise does not read"))
                .help(help)
        }
        None => Error::new(ErrorKind::UnsupportedInput, "line 1: this is not JSON, CSV, BSON, Parquet or Avro")
            .help("name only the data files, or their folder. Text must be UTF-8, or UTF-16 with a byte-order mark; for a table, try --delimiter"),
    }
}

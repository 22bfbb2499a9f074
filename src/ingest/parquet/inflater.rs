//! Decompresses a page's body a piece at a time, reading it only as it is needed.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use bytes::{Buf, Bytes};
use parquet::basic::Compression;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::ChunkReader;

use super::chunk::Chunk;
use super::take_varint;

/// Snappy's compressors start afresh this often, so each such stretch inflates alone.
pub const FRAGMENT_BYTES: usize = 64 << 10;

pub fn damaged() -> ParquetError {
    ParquetError::EOF("a page ends too soon".into())
}

/// A page's body as it is stored.
pub struct Stored {
    chunk: Arc<Chunk>,
    whole: Range<u64>,
    /// The offset of `ahead`.
    at: u64,
    ahead: Bytes,
}

impl Stored {
    /// Has at least a fragment's worth, unless the page ends first.
    fn ahead(&mut self) -> Result<&[u8]> {
        let left = self.whole.end - self.at;
        if (self.ahead.len() as u64) < left.min(2 * FRAGMENT_BYTES as u64) {
            self.ahead = self.chunk.get_bytes(self.at, left.min(self.chunk.read_bytes()) as usize)?;
        }
        Ok(&self.ahead)
    }

    fn advance(&mut self, length: usize) {
        self.ahead.advance(length);
        self.at += length as u64;
    }
}

impl Read for Stored {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let length = self.ahead()?.read(space)?;
        self.advance(length);
        Ok(length)
    }
}

pub enum Inflater {
    Stream(Box<dyn Read + Send>),
    Snappy { stored: Stored, inflated: usize, fragment: Vec<u8> },
}

impl Inflater {
    pub fn supports(compression: Compression) -> bool {
        matches!(
            compression,
            Compression::UNCOMPRESSED | Compression::SNAPPY | Compression::GZIP(_) | Compression::ZSTD(_)
        )
    }

    pub fn new(chunk: Arc<Chunk>, whole: Range<u64>, compression: Compression) -> Result<Self> {
        let mut stored = Stored { chunk, at: whole.start, whole, ahead: Bytes::new() };
        Ok(match compression {
            _ if stored.whole.is_empty() => Self::Stream(Box::new(stored)),
            Compression::ZSTD(_) => Self::Stream(Box::new(zstd::Decoder::new(stored)?)),
            Compression::GZIP(_) => Self::Stream(Box::new(flate2::read::MultiGzDecoder::new(stored))),
            Compression::SNAPPY => {
                let mut tags = stored.ahead()?;
                let before = tags.len();
                take_varint(&mut tags);
                let length = before - tags.len();
                stored.advance(length);
                Self::Snappy { stored, inflated: 0, fragment: Vec::new() }
            }
            _ => Self::Stream(Box::new(stored)),
        })
    }

    /// Appends everything that is left.
    pub fn all(&mut self, out: &mut Vec<u8>) -> Result<()> {
        self.unfragment()?;
        while self.more(out)? {}
        Ok(())
    }

    /// Inflates a Snappy page whole, and goes on from where its fragments had got to.
    fn unfragment(&mut self) -> Result<()> {
        if let Self::Snappy { stored: Stored { chunk, whole, .. }, inflated, .. } = self {
            let stored = chunk.get_bytes(whole.start, (whole.end - whole.start) as usize)?;
            let page = Bytes::from(snap::raw::Decoder::new().decompress_vec(&stored)?);
            *self = Self::Stream(Box::new(page.slice((*inflated).min(page.len())..).reader()));
        }
        Ok(())
    }

    /// Appends some more, unless there is no more.
    pub fn more(&mut self, out: &mut Vec<u8>) -> Result<bool> {
        let before = out.len();
        match self {
            Self::Stream(stream) => _ = stream.take(FRAGMENT_BYTES as u64).read_to_end(out)?,
            Self::Snappy { stored, inflated, fragment } => {
                let tags = stored.ahead()?;
                let (length, bytes) = fragment_extent(tags).unwrap_or((0, 1));
                // A five-byte varint, then the tags: a stream of its own.
                fragment.clear();
                fragment.extend(
                    (0..5).map(|index| (bytes >> (7 * index)) as u8 & 0x7f | u8::from(index < 4) << 7),
                );
                fragment.extend(&tags[..length]);
                out.resize(before + bytes, 0);
                if snap::raw::Decoder::new().decompress(fragment, &mut out[before..]).is_ok() {
                    stored.advance(length);
                    *inflated += bytes;
                } else {
                    // The format allows longer literals and earlier copies, though the usual compressors make none.
                    out.truncate(before);
                    self.unfragment()?;
                    return self.more(out);
                }
            }
        }
        Ok(out.len() > before)
    }
}

/// The stored and inflated lengths of the Snappy tags that make the next fragment.
fn fragment_extent(tags: &[u8]) -> Option<(usize, usize)> {
    /// The stored and inflated lengths of each tag, or zeros for a long literal.
    const LENGTHS: [(u8, u8); 256] = {
        let (mut table, mut tag) = ([(0, 0); 256], 0);
        while tag < 256 {
            let high = (tag >> 2) as u8;
            table[tag] = match tag & 3 {
                0 if high < 60 => (high + 2, high + 1),
                0 => (0, 0),
                1 => (2, (high & 7) + 4),
                2 => (3, high + 1),
                _ => (5, high + 1),
            };
            tag += 1;
        }
        table
    };
    let (mut at, mut bytes) = (0, 0);
    while bytes < FRAGMENT_BYTES && at < tags.len() {
        let (stored, inflated) = match LENGTHS[usize::from(tags[at])] {
            (0, _) => {
                let digits = tags.get(at + 1..at + usize::from(tags[at] >> 2) - 58)?;
                let length = digits.iter().rfold(0, |length, &byte| length << 8 | usize::from(byte)) + 1;
                (1 + digits.len() + length, length)
            }
            (stored, inflated) => (stored.into(), inflated.into()),
        };
        (at, bytes) = (at + stored, bytes + inflated);
    }
    (at <= tags.len()).then_some((at, bytes))
}

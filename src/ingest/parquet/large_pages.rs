//! Feeds the decoder a huge page of strings as many small ones.
//!
//! DuckDB writes pages of 100 MB. The decoder would inflate each one whole, which costs that much memory on
//! every thread, and more time in page faults than in decoding.

use std::io::Read;
use std::sync::Arc;

use bytes::{Buf, Bytes};
use parquet::basic::{Compression, Encoding, Type};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;

use super::chunk::Chunk;
use super::take_varint;

const LARGE_COLUMN_BYTES: i64 = 1 << 19;
const SMALL_PAGE_BYTES: usize = 256 << 10;
const SMALL_PAGE_VALUES: usize = 4096;
/// Room before a small page's values for its two kinds of level, at two bytes each.
const LEVEL_ROOM: usize = 8 + 4 * SMALL_PAGE_VALUES;
/// Snappy's compressors start afresh this often, so each such stretch inflates alone.
const FRAGMENT_BYTES: usize = 64 << 10;

/// Pieces cost a second look at the compressed bytes, so they are for when whole pages would cost more.
#[derive(Clone, Copy, PartialEq)]
pub enum Inflate {
    WholePages,
    InPieces,
}

pub fn reader(
    chunk: Chunk,
    column: &ColumnChunkMetaData,
    rows: usize,
    inflate: Inflate,
) -> Result<Box<dyn PageReader>> {
    let is_snappy = column.compression() == Compression::SNAPPY;
    let can_stream =
        inflate == Inflate::InPieces && (is_snappy || matches!(column.compression(), Compression::ZSTD(_)));
    if !can_stream
        || column.column_type() != Type::BYTE_ARRAY
        || column.uncompressed_size() < LARGE_COLUMN_BYTES
    {
        return Ok(Box::new(SerializedPageReader::new(Arc::new(chunk), column, rows, None)?));
    }
    // Told that there is no compression, the library hands over each page as it is stored.
    let stored = column.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
    Ok(Box::new(Pages {
        stored: SerializedPageReader::new(Arc::new(chunk), &stored, rows, None)?,
        is_snappy,
        most_levels: [column.column_descr().max_rep_level(), column.column_descr().max_def_level()]
            .map(|most| most as u8),
        large: None,
    }))
}

fn damaged() -> ParquetError {
    ParquetError::EOF("a page ends too soon".into())
}

struct Pages {
    stored: SerializedPageReader<Chunk>,
    is_snappy: bool,
    /// For repetition, then definition.
    most_levels: [u8; 2],
    large: Option<LargePage>,
}

impl Pages {
    fn inflate(&self, stored: &mut Bytes, uncompressed_prefix: usize) -> Result<()> {
        let mut page = stored.get(..uncompressed_prefix).ok_or_else(damaged)?.to_vec();
        let mut inflater = Inflater::new(stored.slice(uncompressed_prefix..), self.is_snappy)?;
        if stored.len() > uncompressed_prefix {
            inflater.all(&mut page)?;
        }
        *stored = page.into();
        Ok(())
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        if let Some(large) = self.large.as_mut().filter(|large| large.next < large.values) {
            return large.small_page().map(Some);
        }
        self.large = None;
        let Some(mut page) = self.stored.get_next_page()? else { return Ok(None) };
        match &mut page {
            Page::DataPage {
                buf,
                num_values,
                encoding: Encoding::PLAIN,
                def_level_encoding,
                rep_level_encoding,
                ..
            } if self
                .most_levels
                .iter()
                .zip([*rep_level_encoding, *def_level_encoding])
                .all(|(&most, how)| most == 0 || how == Encoding::RLE) =>
            {
                let inflater = Inflater::new(buf.clone(), self.is_snappy)?;
                self.large = Some(LargePage::open(inflater, *num_values as usize, self.most_levels)?);
                return self.get_next_page();
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => self.inflate(buf, 0)?,
            Page::DataPageV2 {
                buf, def_levels_byte_len, rep_levels_byte_len, is_compressed: true, ..
            } => {
                self.inflate(buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)?;
            }
            Page::DataPageV2 { .. } => {}
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        match &self.large {
            Some(large) if large.next < large.values => {
                Ok(Some(PageMetadata { num_rows: None, num_levels: None, is_dict: false }))
            }
            _ => self.stored.peek_next_page(),
        }
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(|_| ())
    }
}

/// A version 1 page of plain strings: each kind of level, then a length and bytes for each value.
struct LargePage {
    inflater: Inflater,
    /// [`LEVEL_ROOM`], then the bytes inflated but not yet handed on.
    pending: Vec<u8>,
    levels: [Vec<u8>; 2],
    most_levels: [u8; 2],
    next: usize,
    values: usize,
}

impl LargePage {
    fn open(inflater: Inflater, values: usize, most_levels: [u8; 2]) -> Result<Self> {
        let mut page = Self {
            inflater,
            pending: vec![0; LEVEL_ROOM],
            levels: Default::default(),
            most_levels,
            next: 0,
            values,
        };
        for kind in (0..2).filter(|&kind| most_levels[kind] > 0) {
            let end = page.item_end(LEVEL_ROOM)?;
            let width = most_levels[kind].ilog2() as usize + 1;
            page.levels[kind] =
                decode_levels(&page.pending[LEVEL_ROOM + 4..end], width, values).ok_or_else(damaged)?;
            page.pending.drain(LEVEL_ROOM..end);
        }
        Ok(page)
    }

    /// Inflates until the length-prefixed item at `at` is whole.
    #[inline]
    fn item_end(&mut self, at: usize) -> Result<usize> {
        loop {
            let length = self.pending[at..].first_chunk().map(|&length| u32::from_le_bytes(length) as usize);
            match length.map(|length| at + 4 + length) {
                Some(end) if end <= self.pending.len() => return Ok(end),
                _ if self.inflater.more(&mut self.pending)? => {}
                _ => return Err(damaged()),
            }
        }
    }

    fn small_page(&mut self) -> Result<Page> {
        let (first, mut end) = (self.next, LEVEL_ROOM);
        while self.next < self.values.min(first + SMALL_PAGE_VALUES) && end < SMALL_PAGE_BYTES {
            if self.levels[1].get(self.next).is_none_or(|&level| level == self.most_levels[1]) {
                end = self.item_end(end)?;
            }
            self.next += 1;
        }
        let mut rest = Vec::with_capacity(SMALL_PAGE_BYTES + 2 * FRAGMENT_BYTES);
        rest.resize(LEVEL_ROOM, 0);
        rest.extend(&self.pending[end..]);
        let mut page = std::mem::replace(&mut self.pending, rest);

        let mut header = Vec::new();
        for levels in self.levels.iter().filter(|levels| !levels.is_empty()) {
            // Runs under 64 have a one-byte count.
            let runs = levels[first..self.next].chunk_by(u8::eq).flat_map(|run| run.chunks(63));
            let encoded: Vec<u8> = runs.flat_map(|run| [(run.len() << 1) as u8, run[0]]).collect();
            header.extend((encoded.len() as u32).to_le_bytes());
            header.extend(encoded);
        }
        let start = LEVEL_ROOM - header.len();
        page[start..LEVEL_ROOM].copy_from_slice(&header);
        Ok(Page::DataPage {
            buf: Bytes::from(page).slice(start..end),
            num_values: (self.next - first) as u32,
            encoding: Encoding::PLAIN,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        })
    }
}

/// Parquet's hybrid of run lengths and bit packing.
fn decode_levels(mut bytes: &[u8], width: usize, count: usize) -> Option<Vec<u8>> {
    let mut levels = Vec::new();
    while levels.len() < count {
        let header = take_varint(&mut bytes)?;
        if header & 1 == 0 {
            levels.resize(count.min(levels.len().saturating_add(header >> 1)), *bytes.split_off_first()?);
            continue;
        }
        for group in bytes.split_off(..bytes.len().min((header >> 1).saturating_mul(width)))?.chunks(width) {
            let bits = group.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            levels.extend((0..8).map(|index| (bits >> (index * width) & ((1 << width) - 1)) as u8));
        }
    }
    Some(levels)
}

enum Inflater {
    Zstd(zstd::Decoder<'static, bytes::buf::Reader<Bytes>>),
    Snappy { stored: Bytes, at: usize, inflated: usize, fragment: Vec<u8> },
}

impl Inflater {
    fn new(stored: Bytes, is_snappy: bool) -> Result<Self> {
        if !is_snappy {
            return Ok(Self::Zstd(zstd::Decoder::with_buffer(stored.reader())?));
        }
        let mut tags = &stored[..];
        take_varint(&mut tags);
        Ok(Self::Snappy { at: stored.len() - tags.len(), stored, inflated: 0, fragment: Vec::new() })
    }

    /// Appends everything that is left.
    fn all(&mut self, out: &mut Vec<u8>) -> Result<()> {
        match self {
            Self::Zstd(decoder) => _ = decoder.read_to_end(out)?,
            Self::Snappy { stored, at, inflated, .. } => {
                out.extend(
                    snap::raw::Decoder::new().decompress_vec(stored)?.get(*inflated..).ok_or_else(damaged)?,
                );
                *at = stored.len();
            }
        }
        Ok(())
    }

    /// Appends some more, unless there is no more.
    fn more(&mut self, out: &mut Vec<u8>) -> Result<bool> {
        let before = out.len();
        match self {
            Self::Zstd(decoder) => _ = decoder.take(FRAGMENT_BYTES as u64).read_to_end(out)?,
            Self::Snappy { stored, at, .. } if *at == stored.len() => {}
            Self::Snappy { stored, at, inflated, fragment } => {
                let (length, bytes) = fragment_extent(&stored[*at..]).ok_or_else(damaged)?;
                // A five-byte varint, then the tags: a stream of its own.
                fragment.clear();
                fragment.extend(
                    (0..5).map(|index| (bytes >> (7 * index)) as u8 & 0x7f | u8::from(index < 4) << 7),
                );
                fragment.extend(&stored[*at..][..length]);
                out.resize(before + bytes, 0);
                if snap::raw::Decoder::new().decompress(fragment, &mut out[before..]).is_ok() {
                    (*at, *inflated) = (*at + length, *inflated + bytes);
                } else {
                    // The format allows a copy from an earlier fragment, though the usual compressors make none.
                    out.truncate(before);
                    self.all(out)?;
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

//! Feeds the decoder a huge page as many small ones.
//!
//! DuckDB writes pages of 100 MB. The decoder would inflate each one whole, which costs that much memory on
//! every thread, and more time in page faults than in decoding.

use std::io::Read;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, Type};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use super::chunk::Chunk;
use super::inflater::{FRAGMENT_BYTES, Inflater, damaged};
use super::take_varint;

// A fuzzer's files are tiny, and have to be cut too.
const LARGE_COLUMN_BYTES: i64 = if cfg!(fuzzing) { 0 } else { 1 << 19 };
const SMALL_PAGE_BYTES: usize = if cfg!(fuzzing) { 1 << 10 } else { 256 << 10 };
const SMALL_PAGE_VALUES: usize = if cfg!(fuzzing) { 70 } else { 4096 };
/// Room before a small page's values for its two kinds of level, at two bytes each.
const LEVEL_ROOM: usize = 8 + 4 * SMALL_PAGE_VALUES;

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
    let value_bytes = match column.column_type() {
        Type::INT32 | Type::FLOAT => Some(4),
        Type::INT64 | Type::DOUBLE => Some(8),
        Type::INT96 => Some(12),
        Type::FIXED_LEN_BYTE_ARRAY => Some(column.column_descr().type_length() as usize),
        Type::BYTE_ARRAY | Type::BOOLEAN => None,
    };
    let is_large = inflate == Inflate::InPieces
        && column.column_type() != Type::BOOLEAN
        && column.uncompressed_size() >= LARGE_COLUMN_BYTES;
    if !is_large || !Inflater::supports(column.compression()) || has_checksums(&chunk, column)? {
        return Ok(Box::new(SerializedPageReader::new(Arc::new(chunk), column, rows, None)?));
    }
    // Told that there is no compression, the library parses each page's header and does not look at its body.
    let stored = column.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
    let bodies = Arc::new(Bodies { chunk: Arc::new(chunk), last: Mutex::default() });
    let most_levels =
        [column.column_descr().max_rep_level(), column.column_descr().max_def_level()].map(|most| most as u8);
    Ok(Box::new(Pages {
        headers: SerializedPageReader::new(bodies.clone(), &stored, rows, None)?,
        bodies,
        compression: column.compression(),
        layout: Layout { most_levels, value_bytes },
        large: None,
    }))
}

/// The library checks a page only if it reads it whole. The writers that add checksums make small pages.
fn has_checksums(chunk: &Chunk, column: &ColumnChunkMetaData) -> Result<bool> {
    /// In Thrift's compact protocol, this starts a 32-bit integer whose field is the next in number.
    const NEXT_INTEGER: u8 = 0x15;
    const CHECKSUM_FIELD: usize = 4;
    let (start, length) = column.byte_range();
    let header = chunk.get_bytes(start, length.min(32) as usize)?;
    let mut rest = &header[..];
    Ok((0..CHECKSUM_FIELD)
        .all(|_| rest.split_off_first() == Some(&NEXT_INTEGER) && take_varint(&mut rest).is_some()))
}

/// Notes where a page's body is, instead of reading it.
struct Bodies {
    chunk: Arc<Chunk>,
    last: Mutex<Range<u64>>,
}

impl Length for Bodies {
    fn len(&self) -> u64 {
        self.chunk.len()
    }
}

impl ChunkReader for Bodies {
    type T = Box<dyn Read>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        self.chunk.get_read(start)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        *self.last.lock().expect("not poisoned") = start..start + length as u64;
        Ok(Bytes::new())
    }
}

#[derive(Clone, Copy)]
struct Layout {
    /// For repetition, then definition.
    most_levels: [u8; 2],
    /// `None` if each value has its length before it.
    value_bytes: Option<usize>,
}

struct Pages {
    headers: SerializedPageReader<Bodies>,
    bodies: Arc<Bodies>,
    compression: Compression,
    layout: Layout,
    large: Option<LargePage>,
}

impl Pages {
    /// The body of the page whose header was read last, but for its first `skipped` bytes.
    fn body(&self, skipped: u64, compression: Compression) -> Result<Inflater> {
        let Range { start, end } = self.bodies.last.lock().expect("not poisoned").clone();
        Inflater::new(self.bodies.chunk.clone(), (start + skipped).min(end)..end, compression)
    }

    fn whole_body(&self, level_bytes: u64, compression: Compression) -> Result<Bytes> {
        let start = self.bodies.last.lock().expect("not poisoned").start;
        let mut page = self.bodies.chunk.get_bytes(start, level_bytes as usize)?.to_vec();
        self.body(level_bytes, compression)?.all(&mut page)?;
        Ok(page.into())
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
        let Some(mut page) = self.headers.get_next_page()? else { return Ok(None) };
        match &mut page {
            Page::DataPage {
                num_values,
                encoding: Encoding::PLAIN,
                def_level_encoding,
                rep_level_encoding,
                ..
            } if self
                .layout
                .most_levels
                .iter()
                .zip([*rep_level_encoding, *def_level_encoding])
                .all(|(&most, how)| most == 0 || how == Encoding::RLE) =>
            {
                self.large = Some(LargePage::open(
                    self.body(0, self.compression)?,
                    *num_values as usize,
                    self.layout,
                )?);
                return self.get_next_page();
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => {
                *buf = self.whole_body(0, self.compression)?
            }
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, is_compressed, .. } => {
                let compression = if *is_compressed { self.compression } else { Compression::UNCOMPRESSED };
                *buf = self.whole_body(
                    u64::from(*def_levels_byte_len) + u64::from(*rep_levels_byte_len),
                    compression,
                )?;
            }
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        match &self.large {
            Some(large) if large.next < large.values => {
                Ok(Some(PageMetadata { num_rows: None, num_levels: None, is_dict: false }))
            }
            _ => self.headers.peek_next_page(),
        }
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(|_| ())
    }
}

/// A version 1 page of plain values: each kind of level, then the values.
struct LargePage {
    inflater: Inflater,
    /// [`LEVEL_ROOM`], then the bytes inflated but not yet handed on.
    pending: Vec<u8>,
    levels: [Vec<u8>; 2],
    layout: Layout,
    next: usize,
    values: usize,
}

impl LargePage {
    fn open(inflater: Inflater, values: usize, layout: Layout) -> Result<Self> {
        let most_levels = layout.most_levels;
        let mut page = Self {
            inflater,
            pending: vec![0; LEVEL_ROOM],
            levels: Default::default(),
            layout,
            next: 0,
            values,
        };
        for kind in (0..2).filter(|&kind| most_levels[kind] > 0) {
            let end = page.item_end(LEVEL_ROOM, None)?;
            let width = most_levels[kind].ilog2() as usize + 1;
            page.levels[kind] =
                decode_levels(&page.pending[LEVEL_ROOM + 4..end], width, values).ok_or_else(damaged)?;
            page.pending.drain(LEVEL_ROOM..end);
        }
        Ok(page)
    }

    /// Inflates until the item at `at` is whole. Unless it has a fixed size, its length comes first.
    #[inline]
    fn item_end(&mut self, at: usize, fixed_bytes: Option<usize>) -> Result<usize> {
        loop {
            let length = self.pending[at..].first_chunk().map(|&length| u32::from_le_bytes(length) as usize);
            match fixed_bytes.or(length.map(|length| 4 + length)).map(|length| at + length) {
                Some(end) if end <= self.pending.len() => return Ok(end),
                _ if self.inflater.more(&mut self.pending)? => {}
                _ => return Err(damaged()),
            }
        }
    }

    fn small_page(&mut self) -> Result<Page> {
        let (first, mut end) = (self.next, LEVEL_ROOM);
        while self.next < self.values.min(first + SMALL_PAGE_VALUES) && end < SMALL_PAGE_BYTES {
            if self.levels[1].get(self.next).is_none_or(|&level| level == self.layout.most_levels[1]) {
                end = self.item_end(end, self.layout.value_bytes)?;
            }
            self.next += 1;
        }
        let mut rest = Vec::with_capacity(end + 2 * FRAGMENT_BYTES);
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

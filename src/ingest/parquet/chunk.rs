//! A [`ByteSource`] as the Parquet decoder wants to read it.

use std::io::{self, Read};

use bytes::{Buf, Bytes};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};

use crate::ingest::locate::ByteSource;

/// A remote column up to this size is fetched in one request, rather than two for each page.
const PREFETCHED_BYTES: u64 = 8 << 20;
const PAGE_HEADER_BYTES: usize = 1024;

pub struct Chunk {
    source: ByteSource,
    length: u64,
    /// Bytes already fetched, and their offset.
    fetched: Option<(u64, Bytes)>,
}

impl Chunk {
    pub fn whole(source: &ByteSource) -> io::Result<Self> {
        Ok(Self { source: source.clone(), length: source.length()?, fetched: None })
    }

    /// How much of a large page to read at once.
    pub fn read_bytes(&self) -> u64 {
        if self.source.is_remote() { PREFETCHED_BYTES / 2 } else { 512 << 10 }
    }

    pub fn of_column(source: &ByteSource, column: &ColumnChunkMetaData) -> Result<Self> {
        let mut chunk = Self::whole(source)?;
        let (start, length) = column.byte_range();
        if source.is_remote() && length <= PREFETCHED_BYTES {
            chunk.fetched = Some((start, chunk.get_bytes(start, length as usize)?));
        }
        Ok(chunk)
    }
}

impl Length for Chunk {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for Chunk {
    type T = Box<dyn Read>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(match &self.fetched {
            Some((offset, bytes)) => Box::new(bytes.slice((start - offset) as usize..).reader()),
            None => Box::new(self.source.reader(start, PAGE_HEADER_BYTES)),
        })
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        let past_the_end = || ParquetError::EOF("it points past its own end".into());
        if start.saturating_add(length as u64) > self.length {
            return Err(past_the_end());
        }
        if let Some((offset, bytes)) = &self.fetched {
            return Ok(bytes.slice((start - offset) as usize..).slice(..length));
        }
        let mut bytes = vec![0; length];
        if self.source.read_at(&mut bytes, start)? == length { Ok(bytes.into()) } else { Err(past_the_end()) }
    }
}

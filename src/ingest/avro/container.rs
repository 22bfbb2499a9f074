//! The blocks of an Avro container file.
//!
//! `arrow-avro` decodes the records. Its own reader of containers takes a file that is cut short for one that has
//! ended, and never returns from a block that holds more than its count says.

use std::io::{BufRead, BufReader, Read};

use arrow_avro::compression::CompressionCodec;
use arrow_avro::errors::AvroError;
use arrow_avro::reader::HeaderInfo;

use crate::ingest::MOST_RECORD_BYTES;
use crate::ingest::locate::{ByteSource, Cursor, READ_AHEAD_BYTES};

/// Writers make blocks of some tens of kilobytes, or of one record if that is larger.
const MOST_BLOCK_BYTES: u64 = 2 * MOST_RECORD_BYTES as u64;

type Result<T> = std::result::Result<T, AvroError>;

pub struct Blocks<'a> {
    bytes: BufReader<Cursor>,
    header: &'a HeaderInfo,
    count: &'a dyn Fn(u64),
    block: Vec<u8>,
    /// The offset in the block of the next record.
    at: usize,
    records_left: u64,
}

fn malformed(why: &str) -> AvroError {
    AvroError::ParseError(why.into())
}

impl<'a> Blocks<'a> {
    pub fn new(source: &ByteSource, header: &'a HeaderInfo, count: &'a dyn Fn(u64)) -> Self {
        count(header.header_len());
        let bytes = source.reader(header.header_len(), READ_AHEAD_BYTES);
        Self { bytes, header, count, block: Vec::new(), at: 0, records_left: 0 }
    }

    /// The rest of the block from the next record on, or `None` at the end of the file.
    pub fn next_record(&mut self) -> Result<Option<&[u8]>> {
        while self.records_left == 0 {
            if self.at < self.block.len() {
                return Err(malformed("a block holds more records than it says"));
            } else if self.bytes.fill_buf()?.is_empty() {
                return Ok(None);
            }
            self.read_block()?;
        }
        Ok(Some(&self.block[self.at..]))
    }

    pub fn advance(&mut self, length: usize) {
        (self.at, self.records_left) = (self.at + length, self.records_left - 1);
    }

    fn read_block(&mut self) -> Result<()> {
        let (records, length) = (self.read_count()?, self.read_count()?);
        let (stored, mut marker) = (at_most_a_block(self.bytes.by_ref().take(length))?, [0; 16]);
        self.bytes.read_exact(&mut marker)?;
        if marker != self.header.sync() {
            return Err(malformed("a block does not end with the file's marker"));
        }
        (self.count)(length + marker.len() as u64);
        self.block = match self.header.compression()? {
            None => stored,
            Some(CompressionCodec::Deflate) => {
                at_most_a_block(flate2::read::DeflateDecoder::new(&stored[..]))?
            }
            Some(CompressionCodec::ZStandard) => at_most_a_block(zstd::Decoder::new(&stored[..])?)?,
            Some(CompressionCodec::Snappy) => {
                snappy(&stored).ok_or_else(|| malformed("a block fails its checksum"))?
            }
            Some(_) => unreachable!("other codecs are refused when the file is opened"),
        };
        // Only a record of nothing but nulls takes no bytes.
        if records > self.block.len() as u64 {
            return Err(malformed("a block holds fewer records than it says"));
        }
        (self.at, self.records_left) = (0, records);
        Ok(())
    }

    /// A zigzag varint that is not negative.
    fn read_count(&mut self) -> Result<u64> {
        let mut zigzag = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let mut byte = [0];
            self.bytes.read_exact(&mut byte)?;
            zigzag |= u64::from(byte[0] & 0x7f) << shift;
            if byte[0] & 0x80 == 0 && zigzag & 1 == 0 {
                return Ok(zigzag >> 1);
            }
        }
        Err(malformed("a block has no length"))
    }
}

fn at_most_a_block(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MOST_BLOCK_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BLOCK_BYTES {
        Err(malformed("a block is longer than 128 MB"))
    } else {
        Ok(bytes)
    }
}

/// A Snappy block is followed by the CRC-32 of what it inflates to.
fn snappy(stored: &[u8]) -> Option<Vec<u8>> {
    let (compressed, checksum) = stored.split_last_chunk()?;
    snap::raw::decompress_len(compressed).ok().filter(|&length| length as u64 <= MOST_BLOCK_BYTES)?;
    let block = snap::raw::Decoder::new().decompress_vec(compressed).ok()?;
    (crc32fast::hash(&block) == u32::from_be_bytes(*checksum)).then_some(block)
}

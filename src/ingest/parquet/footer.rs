//! Reads a file's metadata.
//!
//! Dremio used field 15 of a column's metadata for a list of its own, before the format gave that number to
//! an integer. Thrift readers are to skip a field of the wrong type; the library's stumbles, so on failure
//! such fields are renumbered out of its way.

use parquet::errors::Result;
use parquet::file::metadata::{
    ParquetMetaData, ParquetMetaDataOptions, ParquetMetaDataReader, ParquetStatisticsPolicy,
};
use parquet::file::reader::{ChunkReader, Length};

use super::chunk::Chunk;
use super::take_varint;

/// Field numbers from the file down: row groups, columns, metadata, and the contested one.
const CONTESTED: [usize; 4] = [4, 1, 3, 15];
const LIST: u8 = 9;
const MOST_DEPTH: usize = 16;

pub fn read(file: &Chunk) -> Result<ParquetMetaData> {
    let options = ParquetMetaDataOptions::new()
        .with_column_stats_policy(ParquetStatisticsPolicy::SkipAll)
        .with_size_stats_policy(ParquetStatisticsPolicy::SkipAll);
    let reader = ParquetMetaDataReader::new().with_metadata_options(Some(options));
    reader.parse_and_finish(file).or_else(|error| mended(file).ok_or(error))
}

fn mended(file: &Chunk) -> Option<ParquetMetaData> {
    let end = file.len().checked_sub(8)?;
    let length = u32::from_le_bytes(file.get_bytes(end, 8).ok()?.strip_suffix(b"PAR1")?.try_into().ok()?);
    let mut footer = file.get_bytes(end.checked_sub(length.into())?, length as usize).ok()?.to_vec();
    let mut from_end = Vec::new();
    skip(&mut &footer[..], 12, &mut Vec::new(), &mut from_end)?;
    // The high half of a field's header is its distance from the field before.
    from_end.iter().for_each(|distance| footer[length as usize - distance] |= 0xf0);
    ParquetMetaDataReader::decode_metadata(&footer).ok()
}

/// Skips one value of Thrift's compact protocol, noting how far from the end each contested field is.
fn skip(bytes: &mut &[u8], kind: u8, path: &mut Vec<usize>, found: &mut Vec<usize>) -> Option<()> {
    match kind {
        1 | 2 => {}
        3 => _ = bytes.split_off_first()?,
        4..=6 => _ = take_varint(bytes)?,
        7 => _ = bytes.split_off(..8)?,
        8 => _ = take_varint(bytes).and_then(|length| bytes.split_off(..length))?,
        LIST => {
            let header = *bytes.split_off_first()?;
            let count = if header >> 4 == 15 { take_varint(bytes)? } else { usize::from(header >> 4) };
            // In a list, a boolean takes a byte. Parquet has no lists of lists.
            let item = Some((header & 15).max(3)).filter(|&item| item != LIST)?;
            (0..count).try_for_each(|_| skip(bytes, item, path, found))?;
        }
        12 if path.len() < MOST_DEPTH => {
            path.push(0);
            while let header @ 1.. = *bytes.split_off_first()? {
                let number = path.last_mut()?;
                *number = if header >> 4 == 0 {
                    take_varint(bytes)? >> 1
                } else {
                    number.saturating_add((header >> 4).into())
                };
                if *path == CONTESTED && header & 15 == LIST && header >> 4 != 0 {
                    found.push(bytes.len() + 1);
                }
                skip(bytes, header & 15, path, found)?;
            }
            path.pop();
        }
        _ => return None,
    }
    Some(())
}

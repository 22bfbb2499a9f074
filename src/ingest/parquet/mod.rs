//! Parquet row groups to Arrow batches.

mod chunk;
mod footer;
mod inflater;
mod large_pages;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, FieldRef, Fields, TimeUnit};
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, RowGroups};
use parquet::arrow::{ProjectionMask, parquet_to_arrow_field_levels, parquet_to_arrow_schema};
use parquet::basic::{Encoding, Type};
use parquet::column::page::{PageIterator, PageReader};
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, RowGroupMetaData};

use super::block::Fault;
use super::locate::ByteSource;
use crate::error::{Error, ErrorKind, Result};
use chunk::Chunk;
use large_pages::Inflate;

/// Batches stay in cache between being decoded and being hashed.
const BATCH_BYTES: u64 = 1 << 20;
/// A thread may hold this much of a row group at once.
const WHOLE_GROUP_BYTES: u64 = 40 << 20;
const BATCH_VALUES: u64 = 200_000;

pub struct File(ParquetMetaData);

#[derive(Clone, Copy)]
pub struct GroupSize {
    pub rows: u64,
    pub stored_bytes: u64,
    pub decoded_bytes: u64,
}

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread would be caught and reported as damage.
pub fn is_guarding_against_panics() -> bool {
    IS_GUARDED.get()
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::MalformedInput, format!("the Parquet data is cut short or damaged ({why})"))
        .help("copy or write the file again")
}

/// The decoder panics on some damage, and damage is the user's to hear about.
fn guarded<T, E: std::fmt::Display>(decode: impl FnOnce() -> std::result::Result<T, E>) -> Result<T> {
    IS_GUARDED.set(true);
    let decoded = catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(false);
    decoded.map_err(|_| damaged("it cannot be decoded"))?.map_err(damaged)
}

impl File {
    pub fn open(source: &ByteSource) -> Result<Self> {
        let chunk = Chunk::whole(source)?;
        guarded(|| footer::read(&chunk)).map(Self)
    }

    pub fn groups(&self) -> impl Iterator<Item = GroupSize> {
        self.0.row_groups().iter().map(size)
    }

    /// Gives `emit` each batch and the number of rows before it in the file, until it returns false or has had `most_rows`.
    pub fn read_group(
        &self,
        source: &ByteSource,
        index: usize,
        most_rows: u64,
        emit: &mut dyn FnMut(RecordBatch, u64) -> bool,
    ) -> std::result::Result<(), Fault> {
        let metadata = self.0.row_group(index);
        let size = size(metadata);
        let is_whole_and_small = most_rows >= size.rows && size.decoded_bytes <= WHOLE_GROUP_BYTES;
        let group = Group {
            file: &self.0,
            metadata,
            source,
            inflate: if is_whole_and_small { Inflate::WholePages } else { Inflate::InPieces },
        };
        let mut before: u64 = self.groups().take(index).map(|group| group.rows).sum();
        let (start, end) = (before, before + size.rows);
        let fault =
            |before, cause| Fault { offset: before, first_line: Some(before + 1), lines_in: 0, cause };
        let mut reader = guarded(|| group.reader()).map_err(|cause| fault(before, cause))?;
        while let Some(batch) = guarded(|| reader.next().transpose()).map_err(|cause| fault(before, cause))? {
            let rows = batch.num_rows() as u64;
            if !emit(batch, before) || before + rows - start >= most_rows {
                return Ok(());
            }
            before += rows;
        }
        if before != end {
            return Err(fault(
                before,
                damaged("a row group does not hold the rows that the footer gives it"),
            ));
        }
        Ok(())
    }
}

fn take_varint(bytes: &mut &[u8]) -> Option<usize> {
    let length = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    Some(bytes.split_off(..length)?.iter().rfold(0, |value, byte| value << 7 | usize::from(byte & 0x7f)))
}

fn size(group: &RowGroupMetaData) -> GroupSize {
    let sum = |bytes: fn(&ColumnChunkMetaData) -> i64| {
        group.columns().iter().fold(0u64, |sum, column| sum.saturating_add(bytes(column).max(0) as u64))
    };
    GroupSize {
        rows: group.num_rows().max(0) as u64,
        stored_bytes: sum(ColumnChunkMetaData::compressed_size),
        decoded_bytes: sum(ColumnChunkMetaData::uncompressed_size),
    }
}

struct Group<'a> {
    file: &'a ParquetMetaData,
    metadata: &'a RowGroupMetaData,
    source: &'a ByteSource,
    inflate: Inflate,
}

impl Group<'_> {
    fn reader(&self) -> ParquetResult<ParquetRecordBatchReader> {
        let descriptor = self.metadata.schema_descr();
        let mut leaves = self.metadata.columns().iter();
        let schema = parquet_to_arrow_schema(descriptor, None)?;
        let fields: Fields = schema.fields().iter().map(|field| cheapest_type(field, &mut leaves)).collect();
        let levels = parquet_to_arrow_field_levels(descriptor, ProjectionMask::all(), Some(&fields))?;
        let GroupSize { rows, decoded_bytes, .. } = size(self.metadata);
        let by_bytes = BATCH_BYTES.saturating_mul(rows) / decoded_bytes.max(1);
        let batch_rows = by_bytes.min(BATCH_VALUES / descriptor.num_columns().max(1) as u64).clamp(8, 4096);
        ParquetRecordBatchReader::try_new_with_row_groups(&levels, self, batch_rows as usize, None)
    }
}

/// Keeps dictionaries, so that a value is hashed once, and reads INT96 in a unit that holds any year.
fn cheapest_type<'a>(
    field: &FieldRef,
    leaves: &mut impl Iterator<Item = &'a ColumnChunkMetaData>,
) -> FieldRef {
    let data_type = match field.data_type() {
        DataType::Struct(fields) => {
            DataType::Struct(fields.iter().map(|field| cheapest_type(field, leaves)).collect())
        }
        DataType::List(item) => return skip_leaves(field, item, leaves),
        DataType::Map(entries, _) => return skip_leaves(field, entries, leaves),
        plain => match leaves.next() {
            Some(leaf) if leaf.column_type() == Type::INT96 => {
                DataType::Timestamp(TimeUnit::Microsecond, None)
            }
            Some(leaf) if *plain == DataType::Utf8 && is_all_dictionary(leaf) => {
                DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into())
            }
            _ => plain.clone(),
        },
    };
    Arc::new(field.as_ref().clone().with_data_type(data_type))
}

fn skip_leaves<'a>(
    field: &FieldRef,
    inner: &FieldRef,
    leaves: &mut impl Iterator<Item = &'a ColumnChunkMetaData>,
) -> FieldRef {
    cheapest_type(inner, leaves);
    field.clone()
}

fn is_all_dictionary(leaf: &ColumnChunkMetaData) -> bool {
    let data_pages = leaf.page_encoding_stats_mask().unwrap_or(leaf.encodings_mask());
    !data_pages.is_set(Encoding::PLAIN)
        && (data_pages.is_set(Encoding::RLE_DICTIONARY) || data_pages.is_set(Encoding::PLAIN_DICTIONARY))
}

impl RowGroups for Group<'_> {
    fn num_rows(&self) -> usize {
        size(self.metadata).rows as usize
    }

    fn column_chunks(&self, index: usize) -> ParquetResult<Box<dyn PageIterator>> {
        // Some writers say zero for no dictionary, which is where the file's magic number is.
        let column = self.metadata.column(index);
        let dictionary = column.dictionary_page_offset().filter(|&offset| offset > 0);
        let column = &column.clone().into_builder().set_dictionary_page_offset(dictionary).build()?;
        let pages = large_pages::reader(
            Chunk::of_column(self.source, column)?,
            column,
            self.num_rows(),
            self.inflate,
        );
        Ok(Box::new(OneChunk(Some(pages))))
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        Box::new(std::iter::once(self.metadata))
    }

    fn metadata(&self) -> &ParquetMetaData {
        self.file
    }
}

struct OneChunk(Option<ParquetResult<Box<dyn PageReader>>>);

impl Iterator for OneChunk {
    type Item = ParquetResult<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.take()
    }
}

impl PageIterator for OneChunk {}

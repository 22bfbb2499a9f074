//! Parquet row groups to Arrow batches.

mod chunk;
mod footer;
mod inflater;
mod large_pages;
mod types;

use arrow_array::RecordBatch;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, RowGroups};
use parquet::column::page::{PageIterator, PageReader};
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, RowGroupMetaData};

use super::block::Fault;
use super::locate::ByteSource;
use super::panics::{damaged, guarded};
use crate::error::Result;
use chunk::Chunk;
use large_pages::Inflate;

const FORMAT: &str = "Parquet";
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

impl File {
    pub fn open(source: &ByteSource) -> Result<Self> {
        let chunk = Chunk::whole(source)?;
        guarded(FORMAT, || footer::read(&chunk)).map(Self)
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
        let size = size(self.0.row_group(index));
        let is_whole_and_small = most_rows >= size.rows && size.decoded_bytes <= WHOLE_GROUP_BYTES;
        let group = self.group(
            source,
            index,
            if is_whole_and_small { Inflate::WholePages } else { Inflate::InPieces },
        );
        let mut before: u64 = self.groups().take(index).map(|group| group.rows).sum();
        let (start, end) = (before, before + size.rows);
        let fault = Fault::of_row;
        let mut reader = guarded(FORMAT, || group.reader()).map_err(|cause| fault(before, cause))?;
        while let Some(batch) =
            guarded(FORMAT, || reader.next().transpose()).map_err(|cause| fault(before, cause))?
        {
            let rows = batch.num_rows() as u64;
            if !emit(batch, before) || before + rows - start >= most_rows {
                return Ok(());
            }
            before += rows;
        }
        if before != end {
            return Err(fault(
                before,
                damaged(FORMAT, "a row group does not hold the rows that the footer gives it"),
            ));
        }
        Ok(())
    }

    fn group<'a>(&'a self, source: &'a ByteSource, index: usize, inflate: Inflate) -> Group<'a> {
        Group { file: &self.0, metadata: self.0.row_group(index), source, inflate }
    }
}

/// For fuzzing: the first row group as the library reads it, and as our pieces of pages give it.
pub fn read_both_ways(bytes: &[u8]) -> Option<[Result<Vec<RecordBatch>>; 2]> {
    let source = &ByteSource::pipe(std::io::Cursor::new(bytes.to_vec())).ok()?;
    let file = File::open(source)
        .ok()
        .filter(|file| file.groups().next().is_some_and(|size| size.rows < 100_000))?;
    let read = |inflate| {
        let mut reader = guarded(FORMAT, || file.group(source, 0, inflate).reader())?;
        guarded(FORMAT, || reader.by_ref().take(100).collect::<std::result::Result<Vec<_>, _>>())
    };
    Some([Inflate::WholePages, Inflate::InPieces].map(read))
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
        let levels = types::field_levels(self.metadata)?;
        let descriptor = self.metadata.schema_descr();
        let GroupSize { rows, decoded_bytes, .. } = size(self.metadata);
        let by_bytes = BATCH_BYTES.saturating_mul(rows) / decoded_bytes.max(1);
        let batch_rows = by_bytes.min(BATCH_VALUES / descriptor.num_columns().max(1) as u64).clamp(8, 4096);
        ParquetRecordBatchReader::try_new_with_row_groups(&levels, self, batch_rows as usize, None)
    }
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

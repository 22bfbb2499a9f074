//! One thread's decoders: a block or some Arrow rows in, a [`Batch`] out.

use std::collections::BTreeMap;

use arrow_array::{BooleanArray, RecordBatch};

use super::arrow::Rows;
use super::block::{Block, Fault, OnInvalid, Pool};
use super::files::DataFile;
use super::folder_columns::with_constants;
use super::format::Format;
use super::json::{self, Run, Scanner};
use super::reader::FirstFault;
use super::steps::Steps;
use super::{ReadOptions, avro, bson, csv};
use crate::data::{Batch, Column, Document, Places, Sink};
use crate::error::{Error, ErrorKind};

pub enum Work<'a> {
    Json(Block<'a>, Run),
    Csv(Block<'a>),
    Bson(Block<'a>),
    Rows { batch: RecordBatch, before: u64 },
}

impl Work<'_> {
    /// Whether handing it to another thread would cost more than doing it.
    pub fn is_small(&self) -> bool {
        match self {
            Self::Json(block, _) | Self::Csv(block) | Self::Bson(block) => block.text().len() < 16 << 10,
            Self::Rows { .. } => false,
        }
    }
}

/// What one thread does about malformed records, and those that it has left out.
#[derive(Default)]
pub struct Skips {
    is_allowed: bool,
    pub records: u64,
    pub first: FirstFault,
}

pub struct Worker<'k> {
    decoders: Decoders<'k>,
    pub skips: Skips,
}

/// Each decoder keeps its buffers from one block to the next.
struct Decoders<'k> {
    sink: &'k mut dyn Sink,
    scanner: Scanner,
    table: csv::Table,
    rows: Rows,
    bson_as_json: Vec<u8>,
    /// For the JSON Lines that other formats are rewritten as.
    pool: Pool,
    steps: Steps,
    /// By the index of each CSV file.
    row_counts: BTreeMap<u32, csv::RowCount>,
}

/// The file that some work is from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub file: &'a DataFile,
    pub index: u32,
    pub options: &'a ReadOptions,
}

impl<'k> Worker<'k> {
    pub fn new(sink: &'k mut dyn Sink, skip_invalid: bool) -> Self {
        let decoders = Decoders {
            sink,
            scanner: Scanner::default(),
            table: csv::Table::default(),
            rows: Rows::default(),
            bson_as_json: Vec::new(),
            pool: Pool::default(),
            steps: Steps::default(),
            row_counts: BTreeMap::new(),
        };
        Self { decoders, skips: Skips { is_allowed: skip_invalid, ..Skips::default() } }
    }

    pub fn row_counts(&self) -> &BTreeMap<u32, csv::RowCount> {
        &self.decoders.row_counts
    }

    pub fn take_steps(&mut self) -> Steps {
        let mut steps = std::mem::take(&mut self.decoders.steps);
        steps.merge(std::mem::take(&mut self.decoders.rows.steps));
        steps.merge(std::mem::take(&mut self.decoders.scanner.steps));
        steps
    }

    pub fn consume(&mut self, origin: Origin, work: Work) -> Result<(), Fault> {
        let skips = &mut self.skips;
        let mut is_first_in_block = true;
        self.decoders.decode(origin, work, &mut |fault| {
            skips.records += 1;
            if skips.is_allowed && std::mem::take(&mut is_first_in_block) {
                skips.first.offer(origin.index, fault());
            }
            skips.is_allowed
        })
    }

    /// A block that fails was probably cut in the wrong place, so it is dropped, and nobody is blamed.
    pub fn consume_guess(&mut self, origin: Origin, block: Block) {
        let work = match &origin.file.format {
            Format::Json(dialect, _) => Work::Json(block, Run::Elements(dialect.list_level.unwrap_or(0))),
            _ => Work::Csv(block),
        };
        // A table finds its feet again at the next row; JSON does not.
        let can_go_on = matches!(work, Work::Csv(_));
        _ = self.decoders.decode(origin, work, &mut |_| can_go_on);
    }
}

impl Decoders<'_> {
    fn decode(&mut self, origin: Origin, work: Work, on_invalid: OnInvalid) -> Result<(), Fault> {
        match (work, &origin.file.format) {
            (Work::Json(block, run), Format::Json(dialect, _)) => {
                self.decode_json(origin, &block, run, dialect, on_invalid)
            }
            (Work::Csv(block), Format::Csv(dialect, _)) => {
                let read = self.table.read(&block, dialect, &mut self.steps, on_invalid)?;
                *self.row_counts.entry(origin.index).or_default() += read.count;
                origin.deliver(self.sink, read.documents(), read.columns(dialect), block.places())
            }
            (Work::Bson(block), _) => {
                let mut lines = std::mem::take(&mut self.bson_as_json);
                bson::to_json(&block, &mut lines, on_invalid)?;
                let start = (block.offset, block.first_line);
                self.decode_lines(origin, &lines, start, &json::Dialect::default(), on_invalid)?;
                self.bson_as_json = lines;
                Ok(())
            }
            (Work::Rows { batch, before }, Format::Avro(file)) if let Some(dialect) = &file.bodies => {
                // Offsets order the documents, so each message is given about the room that its body takes.
                let start = (before * avro::ROOM_FOR_A_BODY, Some(before + 1));
                let decoded =
                    self.decode_lines(origin, &avro::bodies_as_lines(&batch), start, dialect, on_invalid);
                decoded.map_err(|fault| Fault { cause: fault.cause.at("the message's Body"), ..fault })
            }
            (Work::Rows { batch, before }, _) => self.decode_rows(origin, batch, before),
            (Work::Json(..) | Work::Csv(_), _) => unreachable!("work fits its file's format"),
        }
    }

    fn decode_json(
        &mut self,
        origin: Origin,
        block: &Block,
        run: Run,
        dialect: &json::Dialect,
        on_invalid: OnInvalid,
    ) -> Result<(), Fault> {
        self.scanner.scan(block, run, dialect, on_invalid)?;
        let scanned = self.scanner.finish(block.padded());
        origin.deliver(self.sink, scanned.documents(), scanned.columns(), block.places())
    }

    /// Reads JSON Lines that stand for the records at this offset and number.
    fn decode_lines(
        &mut self,
        origin: Origin,
        lines: &[u8],
        start: (u64, Option<u64>),
        dialect: &json::Dialect,
        on_invalid: OnInvalid,
    ) -> Result<(), Fault> {
        let pool = std::mem::take(&mut self.pool);
        let mut block = pool.block();
        block.extend(lines);
        (block.offset, block.first_line) = start;
        let decoded = self.decode_json(origin, &block, Run::Values, dialect, on_invalid);
        drop(block);
        self.pool = pool;
        decoded
    }

    /// Leaves out the rows that a Delta table has deleted. The others keep their numbers.
    fn decode_rows(&mut self, origin: Origin, mut batch: RecordBatch, before: u64) -> Result<(), Fault> {
        let delta = origin.file.located.delta.as_deref();
        let deleted_rows = delta.and_then(|entry| entry.deleted_rows.as_ref());
        let is_live =
            |row: &u32| deleted_rows.is_none_or(|deleted| !deleted.contains(before + u64::from(*row)));
        if let Some(entry) = delta {
            batch = entry.as_table(&batch).map_err(Fault::of_file)?;
        }
        let rows = 0..batch.num_rows() as u32;
        if deleted_rows.is_some() {
            let live: BooleanArray = rows.clone().map(|row| is_live(&row)).collect();
            batch = arrow_select::filter::filter_record_batch(&batch, &live)
                .map_err(|error| Fault::of_file(Error::new(ErrorKind::MalformedInput, error)))?;
        }
        let delivered = self.rows.convert(&batch, origin.options.unwraps_values(), |documents, columns| {
            for (document, row) in documents.iter_mut().zip(rows.filter(is_live)) {
                document.at = row;
            }
            origin.deliver(self.sink, documents, columns, Places::Rows { before })
        });
        delivered.map_err(|cause| Fault::of_row(before, cause))?
    }
}

impl Origin<'_> {
    fn deliver(
        self,
        sink: &mut dyn Sink,
        documents: &[Document],
        columns: Vec<Column>,
        places: Places,
    ) -> Result<(), Fault> {
        let batch = Batch { documents, columns, file: self.index, places };
        with_constants(batch, &self.file.located.constants, |batch| sink.take(batch)).map_err(Fault::of_file)
    }
}

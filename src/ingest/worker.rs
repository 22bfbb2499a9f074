//! One thread's decoders: a block or some Arrow rows in, a [`Batch`] out.

use arrow_array::{BooleanArray, RecordBatch};

use super::arrow::{Conversion, Rows};
use super::block::{Block, Fault, Pool};
use super::format::Format;
use super::input::DataFile;
use super::json::{self, Run, Scanner, escaped_length};
use super::reader::FirstFault;
use super::{ReadOptions, Unwrap, bson, csv};
use crate::data::{Batch, Cell, Column, Document, Places, Sink, Values};
use crate::data::{Path, Value};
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

pub struct Worker<S> {
    pub sink: S,
    skip_invalid: bool,
    pub skipped: u64,
    pub first_skipped: FirstFault,
    scanner: Scanner,
    table: csv::Table,
    pub rows: Rows,
    rewritten: (Vec<u8>, Pool),
}

impl<S: Sink> Worker<S> {
    pub fn new(sink: S, skip_invalid: bool) -> Self {
        Self {
            sink,
            skip_invalid,
            skipped: 0,
            first_skipped: FirstFault::default(),
            scanner: Scanner::default(),
            table: csv::Table::default(),
            rows: Rows::default(),
            rewritten: Default::default(),
        }
    }

    /// A block that fails was probably cut in the wrong place, so it is dropped, and nobody is blamed.
    pub fn consume_guess(&mut self, file: &DataFile, index: u32, block: Block, options: &ReadOptions) {
        let work = match &file.format {
            Format::Json(dialect, _) => Work::Json(block, Run::Elements(dialect.list_level.unwrap_or(0))),
            _ => Work::Csv(block),
        };
        // A table finds its feet again at the next row; JSON does not.
        let mut guessing = (matches!(work, Work::Csv(_)), 0, FirstFault::default());
        let mut exchange = |worker: &mut Self| {
            std::mem::swap(&mut guessing.0, &mut worker.skip_invalid);
            std::mem::swap(&mut guessing.1, &mut worker.skipped);
            std::mem::swap(&mut guessing.2, &mut worker.first_skipped);
        };
        exchange(self);
        _ = self.consume(file, index, work, options);
        exchange(self);
    }

    pub fn consume(
        &mut self,
        file: &DataFile,
        index: u32,
        work: Work,
        options: &ReadOptions,
    ) -> Result<(), Fault> {
        let mut is_first_in_block = true;
        let mut on_invalid = |fault: &dyn Fn() -> Fault| {
            self.skipped += 1;
            if self.skip_invalid && std::mem::take(&mut is_first_in_block) {
                self.first_skipped.offer(index, fault());
            }
            self.skip_invalid
        };
        let mut deliver = |documents: &[Document], columns: Vec<Column>, places: Places| {
            let batch = Batch { documents, columns, file: index, places };
            with_constants(batch, &file.located.constants, |batch| self.sink.take(batch))
                .map_err(Fault::of_file)
        };
        let mut scan = |block: &Block, run, dialect: &json::Dialect, on_invalid| {
            self.scanner.scan(block, run, dialect, on_invalid)?;
            let scanned = self.scanner.finish(block.padded());
            deliver(scanned.documents(), scanned.columns(), block.places())
        };
        match (work, &file.format) {
            (Work::Json(block, run), Format::Json(dialect, _)) => scan(&block, run, dialect, &mut on_invalid),
            (Work::Bson(block), _) => {
                let (text, pool) = &mut self.rewritten;
                bson::to_json(&block, text, &mut on_invalid)?;
                let mut lines = pool.block();
                lines.extend(text);
                (lines.offset, lines.first_line) = (block.offset, block.first_line);
                scan(&lines, Run::Values, &json::Dialect::default(), &mut on_invalid)
            }
            (Work::Csv(block), Format::Csv(dialect, _)) => {
                self.table.read(&block, dialect, &mut on_invalid)?;
                deliver(&self.table.documents, self.table.columns(dialect), block.places())
            }
            (Work::Rows { mut batch, before }, _) => {
                let is_live = |row: &u32| {
                    file.located
                        .deleted_rows
                        .as_ref()
                        .is_none_or(|rows| !rows.contains(before + u64::from(*row)))
                };
                let rows = 0..batch.num_rows() as u32;
                if file.located.deleted_rows.is_some() {
                    let live: BooleanArray = rows.clone().map(|row| is_live(&row)).collect();
                    batch = arrow_select::filter::filter_record_batch(&batch, &live)
                        .map_err(|error| Fault::of_file(Error::new(ErrorKind::MalformedInput, error)))?;
                }
                let how = Conversion {
                    renames: &file.located.renames,
                    open_json_strings: options.unwrap != Unwrap::Nothing,
                };
                self.rows.convert(&batch, &how, |documents, columns| {
                    documents
                        .iter_mut()
                        .zip(rows.filter(is_live))
                        .for_each(|(document, row)| document.at = row);
                    deliver(documents, columns, Places::Rows { before })
                })
            }
            _ => unreachable!("work fits its file's format"),
        }
    }
}

struct Constant<'a> {
    path: Path,
    value: Value<'a>,
    cells: Vec<Cell>,
}

impl Values for Constant<'_> {
    fn scalar(&self, _: u32) -> Value<'_> {
        self.value.clone()
    }
}

/// Adds the columns that a file's folder gives to all its rows.
fn with_constants<T>(
    batch: Batch,
    constants: &[(String, Option<String>)],
    then: impl FnOnce(&Batch) -> T,
) -> T {
    if constants.is_empty() {
        return then(&batch);
    }
    let mut documents = batch.documents.to_vec();
    let mut added: Vec<Constant> = Vec::new();
    for (name, text) in constants {
        let (path, value) =
            (Path::top(name), text.as_ref().map_or(Value::Null, |text| Value::String(text.into())));
        if batch.column(&path).is_some() || added.iter().any(|constant| constant.path == path) {
            continue;
        }
        let bytes = escaped_length(name.as_bytes())
            + 2
            + text.as_ref().map_or(4, |text| escaped_length(text.as_bytes()));
        for document in &mut documents {
            document.bytes += bytes as u32;
            document.leaves += 1;
        }
        let hash = value.hash();
        added.push(Constant {
            path,
            value,
            cells: (0..documents.len() as u32).map(|row| Cell { hash, row, at: u32::MAX }).collect(),
        });
    }
    let added = added.iter().map(|constant| Column {
        path: &constant.path,
        cells: &constant.cells,
        values: constant,
    });
    then(&Batch {
        documents: &documents,
        columns: batch.columns.into_iter().chain(added).collect(),
        file: batch.file,
        places: batch.places,
    })
}

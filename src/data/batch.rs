//! Some documents, as a sparse column of value hashes for each path.

use super::{Path, Place, Value, ValueHash, ValueKind, newlines};
use crate::error::Result;

/// Receives batches. Each thread has its own.
pub trait Sink: Send {
    fn take(&mut self, batch: &Batch) -> Result<()>;
}

impl<A: Sink, B: Sink> Sink for (A, Option<B>) {
    fn take(&mut self, batch: &Batch) -> Result<()> {
        self.0.take(batch)?;
        self.1.as_mut().map_or(Ok(()), |second| second.take(batch))
    }
}

pub struct Batch<'a> {
    pub documents: &'a [Document],
    pub columns: Vec<Column<'a>>,
    pub file: u32,
    pub places: Places<'a>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Document {
    /// As minified JSON.
    pub bytes: u32,
    /// Scalars, those in arrays included.
    pub leaves: u32,
    /// Levels of nesting inside the document's own braces.
    pub depth: u32,
    /// Its offset in the text, or its row.
    pub at: u32,
    /// It holds NaN or an infinity, as only a table's row can.
    pub has_non_finite: bool,
}

/// The documents that have a path, in order.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub path: &'a Path,
    pub cells: &'a [Cell],
    pub values: &'a dyn Values,
}

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub hash: ValueHash,
    pub row: u32,
    /// Where the column's [`Values`] keeps the value.
    pub at: u32,
}

/// Values are decoded only on request, because almost all the work needs just their hashes.
pub trait Values: Sync {
    fn scalar(&self, at: u32) -> Value<'_>;

    /// Sorts a document's properties into the order in which they were written.
    fn order(&self, at: u32) -> u32 {
        at
    }
}

#[derive(Clone, Copy)]
pub enum Places<'a> {
    /// `first_line` is unknown when a file is read out of order.
    Text {
        text: &'a [u8],
        offset: u64,
        first_line: Option<u64>,
    },
    Rows {
        before: u64,
    },
}

impl<'a> Batch<'a> {
    pub fn column(&self, path: &Path) -> Option<Column<'a>> {
        self.columns.iter().find(|column| column.path.id() == path.id()).copied()
    }

    /// A number that grows through the input.
    pub fn sequence(&self, row: usize) -> u64 {
        let (Places::Text { offset: start, .. } | Places::Rows { before: start }) = self.places;
        Place::new(self.file, start + u64::from(self.documents[row].at)).0
    }

    /// Where each document starts. Lines are right only if the source is read in order.
    pub fn lines(&self) -> Vec<Place> {
        let (mut counted, mut lines) = (0, 0);
        let mut line = |at: usize| match self.places {
            Places::Rows { before } => before + at as u64 + 1,
            Places::Text { text, first_line, .. } => {
                lines += newlines(&text[counted..at]);
                counted = at;
                first_line.unwrap_or(1) + lines
            }
        };
        self.documents.iter().map(|document| Place::new(self.file, line(document.at as usize))).collect()
    }
}

impl<'a> Column<'a> {
    pub fn value(&self, cell: &Cell) -> Value<'a> {
        match cell.hash.kind() {
            ValueKind::Absent => Value::Absent,
            ValueKind::Null => Value::Null,
            ValueKind::NonScalar => Value::NonScalar,
            _ => self.values.scalar(cell.at),
        }
    }

    #[inline]
    pub fn cell(&self, row: usize) -> Option<&'a Cell> {
        let cells = self.cells;
        let full = cells.get(row).filter(|cell| cell.row as usize == row);
        full.or_else(|| cells.binary_search_by_key(&(row as u32), |cell| cell.row).ok().map(|i| &cells[i]))
    }

    pub fn value_in(&self, row: usize) -> Value<'a> {
        self.cell(row).map_or(Value::Absent, |cell| self.value(cell))
    }

    /// The hash of the value as the service would hold it.
    #[inline]
    pub fn key_hash(&self, cell: &Cell) -> ValueHash {
        match cell.hash.kind() {
            ValueKind::UnsafeInteger => self.value(cell).rounded().hash(),
            _ => cell.hash,
        }
    }
}

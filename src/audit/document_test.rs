//! How a rule tells the audit which documents break it.

use rapidhash::v3::{RapidSecrets, rapidhash_v3_seeded};

use crate::cosmos::limits::ID_BYTES;
use crate::data::{Batch, Column, Document, Key, Level, Path, Value, ValueHash, ValueKind};

#[derive(Clone, Copy)]
pub enum Test {
    /// The rule can judge each document by itself. It gives the rows of a batch that break it.
    EachDocument(fn(&AuditedBatch) -> Vec<usize>),
    /// The rule takes the result of one of the audit's own comparisons between documents.
    Comparing(Comparison),
}

/// These need every document, and sort more than fits in memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    /// An earlier document has the same key and id.
    RepeatedKeyAndId,
    /// An earlier document has the same id under another key value.
    IdUnderAnotherKey,
    /// A key value is not of its level's commonest type.
    OddType,
    /// A key value differs from a commoner one only in case or surrounding space.
    OddSpelling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Id {
    Absent,
    /// The service would refuse it, or could not read it back.
    Invalid,
    /// It is valid, and this is a hash of it.
    Valid(u64),
}

/// A batch, with each document's key and id worked out once for all the rules.
pub struct AuditedBatch<'a> {
    /// A rule about any other path can take its column from here.
    pub batch: &'a Batch<'a>,
    /// The column of each level of the key, if the batch has it. `Column::value` decodes a cell's text.
    pub key_columns: Vec<Option<Column<'a>>>,
    /// For each level of the key, each row's hash.
    levels: Vec<Vec<ValueHash>>,
    ids: Vec<Id>,
}

impl<'a> AuditedBatch<'a> {
    pub(super) fn new(batch: &'a Batch<'a>, key: &Key, id_path: &Path) -> Self {
        let mut ids = vec![Id::Absent; batch.documents.len()];
        if let Some(column) = batch.column(id_path) {
            for cell in column.cells {
                ids[cell.row as usize] = Id::of(&column.value(cell));
            }
        }
        let key_columns: Vec<_> = key.paths().into_iter().map(|path| batch.column(path)).collect();
        let levels = key.levels().iter().zip(&key_columns);
        let levels =
            levels.map(|(level, &column)| hashes_by_row(level, column, batch.documents.len())).collect();
        Self { batch, key_columns, levels, ids }
    }

    #[inline]
    pub fn rows_where(&self, is_broken: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.batch.documents.len()).filter(|&row| is_broken(row)).collect()
    }

    /// The rows that hold this kind of value at any level of the key.
    pub fn rows_with_key_kind(&self, kind: ValueKind) -> Vec<usize> {
        self.rows_with_key_value(|value| value.kind() == kind)
    }

    /// The rows that hold such a value at any level of the key.
    #[inline]
    pub fn rows_with_key_value(&self, is_broken: impl Fn(ValueHash) -> bool) -> Vec<usize> {
        // Nearly every batch is sound, and a look along each level shows that fastest.
        if !self.levels.iter().flatten().fold(false, |found, &value| found | is_broken(value)) {
            return Vec::new();
        }
        self.rows_where(|row| self.key_values(row).any(&is_broken))
    }

    #[inline]
    pub(super) fn key_values(&self, row: usize) -> impl Iterator<Item = ValueHash> {
        self.levels.iter().map(move |level| level[row])
    }

    #[inline]
    pub fn id(&self, row: usize) -> Id {
        self.ids[row]
    }

    #[inline]
    pub fn document(&self, row: usize) -> Document {
        self.batch.documents[row]
    }
}

/// A month or a day is absent where its source holds something other than a time.
fn hashes_by_row(level: &Level, column: Option<Column>, rows: usize) -> Vec<ValueHash> {
    let mut values = vec![ValueHash::ABSENT; rows];
    for cell in column.map_or(&[][..], |column| column.cells) {
        if !level.is_uncomputable(column, cell) {
            values[cell.row as usize] = cell.hash;
        }
    }
    values
}

impl Id {
    pub fn of(value: &Value) -> Self {
        /// This makes the hash independent of the one that the batch has for the same text.
        const SECRETS: RapidSecrets = RapidSecrets::seed(1);
        match value {
            Value::String(id) if (1..=ID_BYTES).contains(&id.len()) && !has_forbidden_character(id) => {
                Self::Valid(rapidhash_v3_seeded(id.as_bytes(), &SECRETS))
            }
            _ => Self::Invalid,
        }
    }
}

/// A fold has no early exit, and so is compiled to vector instructions.
fn has_forbidden_character(id: &str) -> bool {
    id.bytes().fold(false, |found, byte| found | matches!(byte, b'/' | b'\\' | b'?' | b'#'))
}

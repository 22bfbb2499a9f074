//! What divides documents into logical partitions: a set of paths, or of values computed from them.

use serde::{Deserialize, Serialize};

use super::time::{self, DateOrder};
use crate::cosmos::limits::KEY_VALUE_BYTES;
use crate::cosmos::{Path, Value, ValueHash, mix};
use crate::ingest::Column;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Period {
    Month,
    Day,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    Path(Path),
    /// The UTC month or day of a time, as `2027-01` or `2027-01-02`.
    Bucket(Path, Period),
    /// One more than the CRC-32 of a value's text, modulo this count.
    Suffix(Path, u32),
}

impl Level {
    pub fn source(&self) -> &Path {
        let (Self::Path(path) | Self::Bucket(path, _) | Self::Suffix(path, _)) = self;
        path
    }

    /// `column` is that of [`Self::source`].
    pub fn value<'a>(&self, column: Option<Column<'a>>, row: usize) -> Value<'a> {
        let value = column.map_or(Value::Absent, |column| column.value_in(row));
        match *self {
            Self::Path(_) => value.rounded(),
            Self::Suffix(_, count) => {
                Value::Number(f64::from(crc32fast::hash(value.text().as_bytes()) % count + 1))
            }
            Self::Bucket(_, period) => match time::parse(&value, DateOrder::Unknown).and_then(time::date) {
                Some(mut date) => {
                    date.truncate(date.len() - if period == Period::Month { 3 } else { 0 });
                    Value::String(date.into())
                }
                None => Value::Absent,
            },
        }
    }

    pub fn hashes(&self, column: Option<Column>, rows: usize, out: &mut Vec<u64>) {
        out.clear();
        match (self, column) {
            (Self::Path(_), Some(column)) if column.cells.len() == rows => {
                out.extend(column.cells.iter().map(|cell| column.key_hash(cell).0));
            }
            (Self::Path(_), _) => {
                out.resize(rows, ValueHash::ABSENT.0);
                for column in column.iter() {
                    column.cells.iter().for_each(|cell| out[cell.row as usize] = column.key_hash(cell).0);
                }
            }
            _ => out.extend((0..rows).map(|row| self.value(column, row).hash().0)),
        }
    }
}

/// Levels in a fixed order, because their order matters to placement but not to logical partitions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Grouping(Vec<Level>);

impl Grouping {
    pub fn new(levels: &[Level]) -> Self {
        let mut levels = levels.to_vec();
        levels.sort();
        Self(levels)
    }

    pub fn of_path(path: &Path) -> Self {
        Self(vec![Level::Path(path.clone())])
    }

    pub fn levels(&self) -> &[Level] {
        &self.0
    }

    /// Folds the next level's hashes into those of the levels before it.
    pub(super) fn combine(hashes: &mut [u64], next: &[u64]) {
        hashes.iter_mut().zip(next).for_each(|(hash, next)| *hash = mix(hash.rotate_left(23) ^ next));
    }

    pub(super) fn label<'a>(
        &self,
        columns: impl Iterator<Item = Option<Column<'a>>>,
        row: usize,
        out: &mut Vec<u8>,
    ) {
        // A few bytes over the limit, so that a value that is too long still shows it.
        self.0
            .iter()
            .zip(columns)
            .for_each(|(level, column)| level.value(column, row).pack(KEY_VALUE_BYTES as u16 + 4, out));
    }
}

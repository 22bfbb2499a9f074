//! One level of a key: a path, or a value computed from one.

use serde::{Deserialize, Serialize};

use super::time::{self, DateOrder};
use super::{Cell, Column, Path, Value, ValueHash};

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
    /// The path that its value is, or is computed from.
    pub fn source(&self) -> &Path {
        let (Self::Path(path) | Self::Bucket(path, _) | Self::Suffix(path, _)) = self;
        path
    }

    /// The path, unless the level is computed.
    pub fn plain_path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Bucket(..) | Self::Suffix(..) => None,
        }
    }

    /// One row's value. `column` is that of [`Self::source`].
    pub fn value<'a>(&self, column: Option<Column<'a>>, row: usize) -> Value<'a> {
        let value = column.map_or(Value::Absent, |column| column.value_in(row));
        match *self {
            Self::Path(_) => value.rounded(),
            Self::Suffix(_, count) => {
                Value::Number(f64::from(crc32fast::hash(value.text().as_bytes()) % count + 1))
            }
            Self::Bucket(_, period) => {
                bucket(&value, period).map_or(Value::Absent, |text| Value::String(text.into()))
            }
        }
    }

    /// Whether this cell of `column` holds a scalar that the level cannot be computed from.
    pub fn is_uncomputable(&self, column: Option<Column>, cell: &Cell) -> bool {
        matches!(self, Self::Bucket(..))
            && cell.hash.kind().is_scalar()
            && matches!(self.value(column, cell.row as usize), Value::Absent)
    }

    /// Replaces `out` with the hash of each row's value.
    pub fn hashes(&self, column: Option<Column>, rows: usize, out: &mut Vec<u64>) {
        out.clear();
        match (self, column) {
            (Self::Path(_), None) => out.resize(rows, ValueHash::ABSENT.0),
            (Self::Path(_), Some(column)) if column.cells.len() == rows => {
                out.extend(column.cells.iter().map(|cell| column.key_hash(cell).0));
            }
            (Self::Path(_), Some(column)) => {
                out.resize(rows, ValueHash::ABSENT.0);
                for cell in column.cells {
                    out[cell.row as usize] = column.key_hash(cell).0;
                }
            }
            (Self::Bucket(..) | Self::Suffix(..), _) => {
                out.extend((0..rows).map(|row| self.value(column, row).hash().0));
            }
        }
    }
}

fn bucket(value: &Value, period: Period) -> Option<String> {
    let mut date = time::date(time::parse(value, DateOrder::Unknown)?)?;
    if period == Period::Month {
        date.truncate(date.len() - "-02".len());
    }
    Some(date)
}

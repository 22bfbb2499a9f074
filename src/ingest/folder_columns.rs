//! Adds the properties that a file's folders give to its documents, as `year=2027/` does.

use super::json::escaped_length;
use crate::data::{Batch, Cell, Column, Path, Value, Values};

/// Where a cell says that its value is, if that is the folder's.
const FROM_FOLDER: u32 = u32::MAX;

struct Filled<'a> {
    path: Path,
    value: Value<'a>,
    /// The values of the documents that have the property themselves, which keep them.
    own: Option<Column<'a>>,
    cells: Vec<Cell>,
}

impl Values for Filled<'_> {
    fn scalar(&self, at: u32) -> Value<'_> {
        self.own.filter(|_| at != FROM_FOLDER).map_or_else(|| self.value.clone(), |own| own.values.scalar(at))
    }

    fn order(&self, at: u32) -> u32 {
        self.own.filter(|_| at != FROM_FOLDER).map_or(at, |own| own.values.order(at))
    }
}

/// Of two folders with one name, the outer counts.
pub fn with_constants<T>(
    mut batch: Batch,
    constants: &[(String, Option<String>)],
    then: impl FnOnce(&Batch) -> T,
) -> T {
    if constants.is_empty() {
        return then(&batch);
    }
    let mut documents = batch.documents.to_vec();
    let mut added: Vec<Filled> = Vec::new();
    for (name, text) in constants {
        let path = Path::top(name);
        if added.iter().any(|filled| filled.path == path) {
            continue;
        }
        let value = text.as_ref().map_or(Value::Null, |text| Value::String(text.into()));
        let value_bytes = text.as_ref().map_or("null".len(), |text| escaped_length(text.as_bytes()));
        let (own, hash) = (batch.column(&path), value.hash());
        let bytes = (escaped_length(name.as_bytes()) + ":,".len() + value_bytes) as u32;
        let cells = (0..).zip(&mut documents).map(|(row, document)| {
            own.and_then(|own| own.cell(row as usize).copied()).unwrap_or_else(|| {
                (document.bytes, document.leaves) = (document.bytes + bytes, document.leaves + 1);
                Cell { hash, row, at: FROM_FOLDER }
            })
        });
        batch.columns.retain(|column| *column.path != path);
        added.push(Filled { cells: cells.collect(), path, value, own });
    }
    let added =
        added.iter().map(|filled| Column { path: &filled.path, cells: &filled.cells, values: filled });
    let columns = batch.columns.into_iter().chain(added).collect();
    then(&Batch { documents: &documents, columns, file: batch.file, places: batch.places })
}

//! Arrow rows as the JSON documents that they would become.

mod batches;
mod nested;
mod scalars;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_buffer::NullBuffer;
use arrow_schema::Fields;

pub use batches::{Batches, Feeder, SURVEY_ROWS};

use super::block::PADDING;
use super::json::{Scanner, escaped_length};
use crate::data::{Cell, Column, Document, Values};
use crate::data::{Path, Value, ValueHash};
use crate::sketch::ByHash;
use scalars::{Dictionary, Encoded};

/// Converts record batches, reusing its buffers.
#[derive(Default)]
pub struct Rows {
    documents: Vec<Document>,
    columns: Vec<Flat>,
    spare_cells: Vec<Vec<Cell>>,
    encoded: Encoded,
    /// The size of the scalars that every row has, summed apart because that is many times faster.
    flat_bytes: Vec<u32>,
    flat_leaves: u32,
    paths: ByHash<Path>,
    /// By path, because a row group's batches share their dictionaries.
    dictionaries: ByHash<Dictionary>,
    embedded: Vec<Embedded>,
    embedded_in_use: usize,
    /// Whether any string has been read as the JSON that it holds.
    pub met_json_strings: bool,
}

pub struct Conversion {
    /// Fabric and Synapse store nested objects as JSON strings.
    pub open_json_strings: bool,
}

struct Flat {
    path: Path,
    cells: Vec<Cell>,
    array: ArrayRef,
    order: u32,
}

impl Values for Flat {
    fn scalar(&self, at: u32) -> Value<'_> {
        scalars::value(&*self.array, at as usize)
    }

    fn order(&self, _: u32) -> u32 {
        self.order
    }
}

/// A column of JSON strings, scanned as documents of one property.
#[derive(Default)]
struct Embedded {
    scanner: Scanner,
    text: Vec<u8>,
}

impl Rows {
    /// Calls `then` with the documents and their columns.
    pub fn convert<T>(
        &mut self,
        batch: &RecordBatch,
        how: &Conversion,
        then: impl FnOnce(&mut [Document], Vec<Column>) -> T,
    ) -> T {
        self.documents.clear();
        let braces = if batch.num_columns() == 0 { 2 } else { 1 };
        self.documents.extend((0..batch.num_rows() as u32).map(|at| Document {
            bytes: braces,
            at,
            ..Default::default()
        }));
        self.spare_cells.extend(self.columns.drain(..).rev().map(|column| column.cells));
        (self.embedded_in_use, self.flat_bytes, self.flat_leaves) = (0, vec![0; batch.num_rows()], 0);
        self.members(&Path::default(), batch.schema_ref().fields(), batch.columns(), None, how);

        for (document, bytes) in self.documents.iter_mut().zip(&self.flat_bytes) {
            document.bytes += bytes;
            document.leaves += self.flat_leaves;
        }
        let embedded = self.embedded[..self.embedded_in_use].iter_mut();
        let scanned: Vec<_> = embedded.map(|embedded| embedded.scanner.finish(&embedded.text)).collect();
        for (document, part) in scanned.iter().flat_map(|scanned| (0..).zip(scanned.documents())) {
            let document: &mut Document = &mut self.documents[document];
            document.bytes += part.bytes - 1;
            document.leaves += part.leaves;
            document.depth = document.depth.max(part.depth);
        }
        let flat =
            self.columns.iter().map(|flat| Column { path: &flat.path, cells: &flat.cells, values: flat });
        then(&mut self.documents, flat.chain(scanned.iter().flat_map(|scanned| scanned.columns())).collect())
    }

    fn members(
        &mut self,
        parent: &Path,
        fields: &Fields,
        arrays: &[ArrayRef],
        present: Option<&NullBuffer>,
        how: &Conversion,
    ) {
        for (field, array) in fields.iter().zip(arrays) {
            let name = field.name();
            let id = Path::child_id(parent.id(), name.as_bytes());
            let path = self.paths.entry(id).or_insert_with(|| parent.child(name)).clone();
            if let Some(dictionary) = array.as_any_dictionary_opt() {
                self.dictionaries.entry(id).or_default().prepare(dictionary.values());
            }
            let dictionary = array.as_any_dictionary_opt().and_then(|_| self.dictionaries.get(&id));
            let has_json =
                dictionary.map_or_else(|| scalars::has_json_strings(array), |known| known.has_json_strings);
            if how.open_json_strings && parent.names().is_empty() && has_json {
                self.embed(name, array);
            } else {
                self.member(path, array, present, how);
            }
        }
    }

    fn member(&mut self, path: Path, array: &ArrayRef, present: Option<&NullBuffer>, how: &Conversion) {
        let (name_bytes, depth) =
            (escaped_length(path.name().as_bytes()) as u32 + 2, path.names().len() as u32 - 1);
        let is_present = |row: &usize| present.is_none_or(|present| present.is_valid(*row));
        let mut add = |row: usize, size: nested::Size| {
            let document = &mut self.documents[row];
            document.bytes += name_bytes + size.bytes;
            document.leaves += size.leaves;
            document.depth = document.depth.max(depth + size.depth);
        };
        let rows = (0..array.len()).filter(is_present);
        if array.data_type().is_nested() {
            let sizes = match array.as_struct_opt() {
                Some(object) => (0..array.len()).map(|row| nested::Size::of_braces(object, row)).collect(),
                None => nested::sizes(array),
            };
            rows.for_each(|row| add(row, sizes[row]));
            self.encoded.hashes.clear();
            self.encoded.hashes.extend(
                (0..array.len())
                    .map(|row| if array.is_null(row) { ValueHash::NULL } else { ValueHash::NON_SCALAR }),
            );
        } else {
            self.encoded.fill(array, self.dictionaries.get(&path.id()));
            if present.is_some() {
                rows.for_each(|row| add(row, nested::Size::scalar(self.encoded.bytes[row])));
            } else {
                self.flat_bytes
                    .iter_mut()
                    .zip(&self.encoded.bytes)
                    .for_each(|(total, bytes)| *total += name_bytes + bytes);
                self.flat_leaves += 1;
            }
        }
        let mut cells = self.spare_cells.pop().unwrap_or_default();
        cells.clear();
        cells.extend(self.encoded.hashes.iter().enumerate().map(|(row, &hash)| Cell {
            hash,
            row: row as u32,
            at: row as u32,
        }));
        if let Some(present) = present {
            cells.retain(|cell| present.is_valid(cell.row as usize));
        }
        self.columns.push(Flat {
            path: path.clone(),
            cells,
            array: array.clone(),
            order: self.columns.len() as u32,
        });
        if let Some(object) = array.as_struct_opt() {
            let present = NullBuffer::union(present, object.nulls());
            self.members(&path, object.fields(), object.columns(), present.as_ref(), how);
        }
    }

    fn embed(&mut self, name: &str, array: &ArrayRef) {
        if self.embedded_in_use == self.embedded.len() {
            self.embedded.push(Embedded::default());
        }
        let Embedded { scanner, text } = &mut self.embedded[self.embedded_in_use];
        self.embedded_in_use += 1;
        scanner.clear();
        text.clear();
        let opening = format!("{{{}:", serde_json::Value::from(name));
        let mut scan = |json: &str| {
            let start = text.len();
            [opening.as_bytes(), json.as_bytes(), b"}", &[0; PADDING]]
                .iter()
                .for_each(|part| text.extend(*part));
            let end = text.len() - PADDING;
            let is_json = scanner.try_document(text, start, end);
            text.truncate(if is_json { end } else { start });
            is_json
        };
        for value in (0..array.len()).map(|row| scalars::value(array, row)) {
            if matches!(&value, Value::String(json) if scalars::looks_like_json(json.as_bytes()) && scan(json))
            {
                self.met_json_strings = true;
            } else {
                scan(&value.to_json().to_string());
            }
        }
        text.extend([0; PADDING]);
    }
}

//! Arrow rows as the JSON documents that they would become.

mod batches;
mod lists;
mod nested;
mod non_finite;
mod scalars;
mod text;

use std::borrow::Cow;
use std::collections::HashSet;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, FieldRef, Fields};

pub use batches::{Batches, Feeder, SURVEY_ROWS};
pub(super) use text::INTERVAL_EXTENSION;

use super::block::PADDING;
use super::json::{Scanner, Spelling, Typing, escaped_length};
use super::steps::{Step, Steps};
use crate::data::{Cell, Column, Document, Values};
use crate::data::{Path, Value, ValueHash};
use crate::error::{Error, ErrorKind, Result};
use crate::sketch::ByHash;
use scalars::{Dictionary, Encoded};
use text::Texts;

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
    pub steps: Steps,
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

/// A column of JSON text, scanned as documents of one property.
#[derive(Default)]
struct Embedded {
    scanner: Scanner,
    text: Vec<u8>,
}

impl Rows {
    /// Calls `then` with the documents and their columns. With `unwraps`, typed wrappers and strings that hold JSON,
    /// as Synapse and Fabric write them, are read as the values that they stand for.
    pub fn convert<T>(
        &mut self,
        batch: &RecordBatch,
        unwraps: bool,
        then: impl FnOnce(&mut [Document], Vec<Column>) -> T,
    ) -> Result<T> {
        self.documents.clear();
        let braces = if batch.num_columns() == 0 { 2 } else { 1 };
        self.documents.extend((0..batch.num_rows() as u32).map(|at| Document {
            bytes: braces,
            at,
            ..Default::default()
        }));
        self.spare_cells.extend(self.columns.drain(..).rev().map(|column| column.cells));
        (self.embedded_in_use, self.flat_bytes, self.flat_leaves) = (0, vec![0; batch.num_rows()], 0);
        let fields = batch.schema_ref().fields();
        check_names(fields)?;
        let is_typed = unwraps && is_full_fidelity(fields);
        self.steps.add(Step::ReadFullFidelity, if is_typed { batch.num_rows() as u64 } else { 0 });
        for (field, array) in fields.iter().zip(batch.columns()) {
            self.column(field, array, unwraps, is_typed)?;
            non_finite::rows(array).into_iter().for_each(|row| self.documents[row].has_non_finite = true);
        }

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
        Ok(then(
            &mut self.documents,
            flat.chain(scanned.iter().flat_map(|scanned| scanned.columns())).collect(),
        ))
    }

    fn column(&mut self, field: &FieldRef, array: &ArrayRef, unwraps: bool, is_typed: bool) -> Result<()> {
        let path = self.path_of(&Path::default(), field.name(), array);
        let untyped = if unwraps { Spelling::Extended } else { Spelling::Plain };
        if is_typed || text::is_needed(field) {
            let texts = Texts::of(field, array).map_err(|error| {
                Error::new(ErrorKind::MalformedInput, format!("a value of {path} is malformed ({error})"))
            })?;
            let spelling = if is_typed { Spelling::Typed(Typing::Synapse) } else { untyped };
            self.embed(field.name(), array, spelling, |row| Some(texts.get(row).into()));
            return Ok(());
        }
        let dictionary = array.as_any_dictionary_opt().and_then(|_| self.dictionaries.get(&path.id()));
        if unwraps
            && dictionary.map_or_else(|| scalars::has_json_strings(array), |known| known.has_json_strings)
        {
            let json_in = |row| match scalars::value(array, row) {
                Value::String(json) if scalars::looks_like_json(json.as_bytes()) => Some(match json {
                    Cow::Borrowed(json) => json.as_bytes().into(),
                    Cow::Owned(json) => json.into_bytes().into(),
                }),
                _ => None,
            };
            let opened = self.embed(field.name(), array, untyped, json_in);
            self.steps.add(Step::OpenedJsonStrings, opened);
        } else {
            self.member(path, array, None);
        }
        Ok(())
    }

    /// This also hashes the array's dictionary, if it has one that is new.
    fn path_of(&mut self, parent: &Path, name: &str, array: &ArrayRef) -> Path {
        let id = Path::child_id(parent.id(), name.as_bytes());
        if let Some(dictionary) = array.as_any_dictionary_opt() {
            self.dictionaries.entry(id).or_default().prepare(dictionary.values());
        }
        self.paths.entry(id).or_insert_with(|| parent.child(name)).clone()
    }

    fn member(&mut self, path: Path, array: &ArrayRef, present: Option<&NullBuffer>) {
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
            for (field, array) in object.fields().iter().zip(object.columns()) {
                let inner = self.path_of(&path, field.name(), array);
                self.member(inner, array, present.as_ref());
            }
        }
    }

    /// Scans each row's JSON. A row with none, or with text that is not JSON, is taken as the scalar that it is.
    /// Returns how many were JSON.
    fn embed<'a>(
        &mut self,
        name: &str,
        array: &ArrayRef,
        spelling: Spelling,
        json_in: impl Fn(usize) -> Option<Cow<'a, [u8]>>,
    ) -> u64 {
        if self.embedded_in_use == self.embedded.len() {
            self.embedded.push(Embedded::default());
        }
        let embedded = &mut self.embedded[self.embedded_in_use];
        self.embedded_in_use += 1;
        embedded.scanner.clear();
        embedded.scanner.spelling = spelling;
        embedded.text.clear();
        let (name, mut scalar, mut opened) = (text::quoted(name), Vec::new(), 0);
        for row in 0..array.len() {
            if json_in(row).is_some_and(|json| embedded.scan(&name, &json)) {
                opened += 1;
            } else {
                scalar.clear();
                text::write(&scalars::value(array, row), &mut scalar);
                embedded.scan(&name, &scalar);
            }
        }
        embedded.text.extend([0; PADDING]);
        opened
    }
}

impl Embedded {
    /// Returns whether the text was JSON.
    fn scan(&mut self, name: &[u8], json: &[u8]) -> bool {
        let start = self.text.len();
        [b"{", name, b":", json, b"}", &[0; PADDING]].into_iter().for_each(|part| self.text.extend(part));
        let end = self.text.len() - PADDING;
        let is_json = self.scanner.try_document(&self.text, start, end);
        self.text.truncate(if is_json { end } else { start });
        is_json
    }
}

/// A document cannot have two properties of one name, and nothing says which of them a loader would keep.
fn check_names(fields: &Fields) -> Result<()> {
    let mut names = HashSet::with_capacity(fields.len());
    fields.iter().try_for_each(|field| match field.data_type() {
        _ if !names.insert(field.name()) => {
            Err(Error::new(ErrorKind::UnsupportedInput, format!("two columns are called {}", field.name()))
                .help("rename or drop one of them"))
        }
        DataType::Struct(members) => check_names(members),
        _ => Ok(()),
    })
}

/// Whether each property is a struct with a member for each type that it has had.
fn is_full_fidelity(fields: &Fields) -> bool {
    let is_wrapper = |field: &FieldRef| match field.data_type() {
        DataType::Struct(types) => {
            !types.is_empty()
                && types.iter().all(|kind| Typing::Synapse.holds(kind.name().as_bytes()).is_some())
        }
        _ => false,
    };
    Typing::Synapse.is_used_by(fields.iter().map(|field| (field.name().as_str(), is_wrapper(field))))
}

//! Files that hold different tables, told by how few of their columns they have in common.

use std::collections::{BTreeMap, BTreeSet};

use crate::data::{Path, Place};
use crate::infer::{Inferences, InferredPath, names};

/// With fewer sampled rows, a file may be one odd document.
const LEAST_ROWS: usize = 3;
/// A table that has gained columns keeps its old ones. But `id` and `name` are among the columns of most tables.
const LEAST_COLUMNS_KEPT: usize = 3;

type Columns = BTreeSet<String>;

/// Files that are alike, or that are each like a third.
#[derive(Clone, Debug)]
pub struct Table {
    /// The first file of it, as an index among the input's parts.
    pub file: usize,
    layouts: BTreeSet<Columns>,
    /// Its rows of the sample.
    rows: Vec<usize>,
}

fn are_alike(one: &Columns, other: &Columns) -> bool {
    let shared = one.intersection(other).count();
    let (fewer, more) = (one.len().min(other.len()), one.len().max(other.len()));
    2 * shared > more || (shared == fewer && shared >= LEAST_COLUMNS_KEPT)
}

impl Inferences {
    /// This is empty unless there are several. Files whose documents say what type they are of are meant to be mixed.
    pub fn different_tables(&self) -> Vec<Table> {
        let mut rows_by_file = BTreeMap::<usize, Vec<usize>>::new();
        for (row, &sequence) in self.sample.sequences.iter().enumerate() {
            rows_by_file.entry(Place(sequence).file()).or_default().push(row);
        }
        rows_by_file.retain(|_, rows| rows.len() >= LEAST_ROWS);
        if rows_by_file.len() < 2 {
            return Vec::new();
        }
        let mut tables: Vec<Table> = Vec::new();
        for (file, columns) in self.columns_by_file(&rows_by_file) {
            let is_alike = |table: &mut Table| table.layouts.iter().any(|layout| are_alike(layout, &columns));
            let alike = Vec::from_iter(tables.extract_if(.., is_alike));
            let own = Table { file, layouts: [columns].into(), rows: rows_by_file[&file].clone() };
            tables.extend(alike.into_iter().chain([own]).reduce(|mut joined, table| {
                joined.file = joined.file.min(table.file);
                joined.layouts.extend(table.layouts);
                joined.rows.extend(table.rows);
                joined
            }));
        }
        tables.sort_by_key(|table| table.file);
        let mut type_paths =
            self.paths.iter().filter(|path| names::says_type(path.path()) && path.values() > 1);
        let names_types =
            |path: &InferredPath| tables.iter().all(|table| self.names_types_in(path.path(), table));
        if tables.len() < 2 || type_paths.any(names_types) { Vec::new() } else { tables }
    }

    /// Accounts and payments may each have a `type` column of their own. It names the types of document only if a table
    /// has one value of it, or has documents with different identifiers.
    fn names_types_in(&self, path: &Path, table: &Table) -> bool {
        let Some(column) = self.sample.column(path) else { return false };
        let hashes = table.rows.iter().filter_map(|&row| column.cell(row)).map(|cell| cell.hash);
        let names = Vec::from_iter(hashes.filter(|hash| hash.kind().is_scalar()));
        let is_in_some = |other: &InferredPath| {
            let column = self.sample.column(other.path());
            let present =
                table.rows.iter().filter(|&&row| column.and_then(|column| column.cell(row)).is_some());
            (1..table.rows.len()).contains(&present.count())
        };
        names.len() == table.rows.len()
            && (names.iter().all(|name| *name == names[0]) || self.identifiers().any(is_in_some))
    }

    /// The top-level names that most of each file's rows have, whatever their letter case.
    fn columns_by_file(&self, rows_by_file: &BTreeMap<usize, Vec<usize>>) -> BTreeMap<usize, Columns> {
        let mut columns = BTreeMap::<usize, Columns>::new();
        let paths = self.paths.iter().chain(&self.non_scalar_paths).map(|path| path.path());
        for column in paths.filter(|path| !path.is_system()).filter_map(|path| self.sample.column(path)) {
            let mut counts = BTreeMap::<usize, usize>::new();
            for cell in column.cells {
                *counts.entry(Place(self.sample.sequences[cell.row as usize]).file()).or_default() += 1;
            }
            for (file, count) in counts {
                if rows_by_file.get(&file).is_some_and(|rows| 2 * count > rows.len()) {
                    columns.entry(file).or_default().insert(column.path.names()[0].to_lowercase());
                }
            }
        }
        columns
    }
}

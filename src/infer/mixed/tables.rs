//! Files that hold different tables, told by how few of their columns they have in common.

use std::collections::{BTreeMap, BTreeSet};

use crate::data::{Path, Place, ValueHash};
use crate::infer::{Inferences, names};
use crate::profile::Sample;

/// With fewer sampled rows, a file may be one odd document.
const LEAST_ROWS: usize = 3;
/// A table that has gained columns keeps its old ones. But `id` and `name` are among the columns of most tables.
const LEAST_COLUMNS_KEPT: usize = 3;

#[derive(Clone, Debug)]
pub struct Table {
    /// The first file of it, as an index among the input's parts.
    pub file: usize,
    columns: BTreeSet<String>,
}

impl Table {
    fn is_like(&self, other: &Self) -> bool {
        let shared = self.columns.intersection(&other.columns).count();
        let (fewer, more) =
            (self.columns.len().min(other.columns.len()), self.columns.len().max(other.columns.len()));
        2 * shared > more || (shared == fewer && shared >= LEAST_COLUMNS_KEPT)
    }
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
            let table = Table { file, columns };
            if !tables.iter().any(|known| known.is_like(&table)) {
                tables.push(table);
            }
        }
        let names_the_tables = |path: &Path| {
            let names = tables.iter().map(|table| only_value(&self.sample, path, &rows_by_file[&table.file]));
            names.collect::<Option<BTreeSet<u64>>>().is_some_and(|names| names.len() == tables.len())
        };
        let mut type_paths = self.paths.iter().map(|path| path.path()).filter(|path| names::says_type(path));
        if tables.len() < 2 || type_paths.any(names_the_tables) { Vec::new() } else { tables }
    }

    /// The top-level names that most of each file's rows have, whatever their letter case.
    fn columns_by_file(
        &self,
        rows_by_file: &BTreeMap<usize, Vec<usize>>,
    ) -> BTreeMap<usize, BTreeSet<String>> {
        let mut columns = BTreeMap::<usize, BTreeSet<String>>::new();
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

/// The hash of the one scalar that all of these rows hold at a path.
fn only_value(sample: &Sample, path: &Path, rows: &[usize]) -> Option<u64> {
    let column = sample.column(path)?;
    let hash = |row: &usize| column.cell(*row).map_or(ValueHash::ABSENT, |cell| cell.hash);
    let first = hash(&rows[0]);
    (first.kind().is_scalar() && rows.iter().all(|row| hash(row) == first)).then_some(first.0)
}

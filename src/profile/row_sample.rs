//! A uniform sample of whole rows, chosen by their content, so that it merges and ignores order.

use serde::{Deserialize, Serialize};

use super::Sample;
use crate::data::{Batch, Path, mix};
use crate::sketch::{ByHash, Weight};

/// This many rows show any value with a thousandth of the documents about 16 times.
pub(super) const MOST_ROWS: usize = 16_384;
/// Each thread holds a sample of its own, so wide rows have to be fewer.
pub(super) const MOST_BYTES: usize = 5 << 20;
/// This much of a string is enough to tell text from an identifier.
pub const SAMPLED_VALUE_BYTES: u16 = 100;

/// Documents with the same scalars are one row.
#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    pub weight: Weight,
    /// The place in the input of the first of them.
    pub sequence: u64,
    /// For each property in order: its path's id, its hash and its packed value.
    pub cells: Box<[u8]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RowSample {
    rows: ByHash<Row>,
    bytes: usize,
    /// Rows that hash to this or less are kept.
    ceiling: u64,
    planned_ceiling: u64,
}

impl RowSample {
    pub fn new(ceiling: u64) -> Self {
        Self { rows: ByHash::default(), bytes: 0, ceiling, planned_ceiling: ceiling }
    }

    pub fn add(&mut self, batch: &Batch, document_hashes: &[u64]) {
        for (row, &hash) in document_hashes.iter().enumerate() {
            let priority = mix(hash);
            if priority <= self.ceiling {
                self.add_row(batch, row, priority);
            }
        }
    }

    fn add_row(&mut self, batch: &Batch, row: usize, priority: u64) {
        let weight = Weight { bytes: batch.documents[row].bytes.into(), documents: 1 };
        let sequence = batch.sequence(row);
        if let Some(known) = self.rows.get_mut(&priority).filter(|known| known.sequence < sequence) {
            known.weight += weight;
            return;
        }
        self.insert(priority, Row { weight, sequence, cells: packed_cells(batch, row) });
        // Trimming sorts the sample, so it waits until there is a quarter too much.
        if self.rows.len() > MOST_ROWS * 5 / 4 || self.bytes > MOST_BYTES * 5 / 4 {
            self.trim();
        }
    }

    fn insert(&mut self, priority: u64, mut row: Row) {
        match self.rows.get_mut(&priority) {
            Some(known) => {
                if row.sequence < known.sequence {
                    std::mem::swap(known, &mut row);
                }
                known.weight += row.weight;
            }
            None => {
                self.bytes += row.cells.len();
                self.rows.insert(priority, row);
            }
        }
    }

    /// Keeps the lowest hashes that fit, and always one row.
    fn trim(&mut self) {
        let mut lengths: Vec<(u64, usize)> =
            self.rows.iter().map(|(&priority, row)| (priority, row.cells.len())).collect();
        lengths.sort_unstable();
        self.bytes = 0;
        for (kept, (priority, length)) in lengths.into_iter().enumerate() {
            if priority > self.ceiling || kept == MOST_ROWS || (kept > 0 && self.bytes + length > MOST_BYTES)
            {
                self.ceiling = self.ceiling.min(priority - 1);
                break;
            }
            self.bytes += length;
        }
        self.rows.retain(|&priority, _| priority <= self.ceiling);
    }

    pub fn merge(&mut self, other: Self) {
        self.ceiling = self.ceiling.min(other.ceiling);
        other.rows.into_iter().for_each(|(priority, row)| self.insert(priority, row));
        self.trim();
    }

    /// Whether the planned ceiling, rather than the sample's size, decided what is in it.
    pub fn ran_short(&self) -> bool {
        let is_full =
            self.rows.len() > MOST_ROWS || self.bytes > MOST_BYTES || self.ceiling < self.planned_ceiling;
        self.planned_ceiling < u64::MAX && !is_full
    }

    pub fn finish<'a>(mut self, paths: impl Iterator<Item = &'a Path>) -> Sample {
        self.trim();
        let mut rows: Vec<(u64, Row)> = self.rows.into_iter().collect();
        rows.sort_unstable_by_key(|(priority, _)| *priority);
        let rate = self.ceiling as f64 / u64::MAX as f64;
        Sample::new(rows.into_iter().map(|(_, row)| row).collect(), paths, rate)
    }
}

fn packed_cells(batch: &Batch, row: usize) -> Box<[u8]> {
    /// This is enough for most cells, with their two hashes.
    const USUAL_CELL_BYTES: usize = 48;
    let mut cells = Vec::with_capacity(batch.columns.len());
    cells.extend(batch.columns.iter().filter_map(|column| {
        let cell = column.cell(row)?;
        Some((column.values.order(cell.at), column, cell))
    }));
    cells.sort_by_key(|&(order, ..)| order);

    let mut packed = Vec::with_capacity(cells.len() * USUAL_CELL_BYTES);
    for (_, column, cell) in cells {
        packed.extend(column.path.id().to_le_bytes());
        packed.extend(cell.hash.0.to_le_bytes());
        column.value(cell).pack(SAMPLED_VALUE_BYTES, &mut packed);
    }
    packed.as_slice().into()
}

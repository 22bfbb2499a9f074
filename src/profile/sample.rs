//! A uniform sample of whole rows, chosen by their content, so that it merges and ignores order.

use std::cmp::Reverse;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::data::{Batch, Cell, Column, Path, Value, ValueHash, Values, mix};
use crate::data::{Grouping, Level};
use crate::sketch::{ByHash, Weight};

const MOST_ROWS: usize = 16_384;
const MOST_BYTES: usize = 5 << 20;
/// Enough to tell text from an identifier.
pub(super) const VALUE_BYTES: u16 = 100;
const CELL_HEADER_BYTES: usize = 16;

/// Documents with the same scalars are one row.
#[derive(Serialize, Deserialize)]
struct Row {
    weight: Weight,
    sequence: u64,
    /// For each property in order: its path's id, its hash and its packed value.
    cells: Box<[u8]>,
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
        let (mut written, mut cells) = (Vec::new(), Vec::new());
        for (row, &hash) in document_hashes.iter().enumerate() {
            let priority = mix(hash);
            if priority > self.ceiling {
                continue;
            }
            let (weight, sequence) =
                (Weight { bytes: batch.documents[row].bytes.into(), documents: 1 }, batch.sequence(row));
            if let Some(known) = self.rows.get_mut(&priority).filter(|known| known.sequence < sequence) {
                known.weight += weight;
                continue;
            }
            written.clear();
            written.extend(batch.columns.iter().filter_map(|column| {
                let cell = column.cell(row)?;
                Some((column.values.order(cell.at), column, cell))
            }));
            written.sort_by_key(|(order, ..)| *order);
            cells.clear();
            for (_, column, cell) in &written {
                cells.extend(column.path.id().to_le_bytes());
                cells.extend(cell.hash.0.to_le_bytes());
                column.value(cell).pack(VALUE_BYTES, &mut cells);
            }
            self.insert(priority, Row { weight, sequence, cells: cells.as_slice().into() });
            if self.rows.len() > MOST_ROWS * 5 / 4 || self.bytes > MOST_BYTES * 5 / 4 {
                self.trim();
            }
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
        let new_column = |path: &Path| SampleColumn {
            path: path.clone(),
            cells: Vec::new(),
            ranks: 0,
            repeats: OnceLock::new(),
        };
        let mut sample = Sample {
            weights: rows.iter().map(|(_, row)| row.weight).collect(),
            sequences: rows.iter().map(|(_, row)| row.sequence).collect(),
            columns: paths.map(|path| (path.id(), new_column(path))).collect(),
            packed: Vec::with_capacity(self.bytes),
            rate: self.ceiling as f64 / u64::MAX as f64,
        };
        for (row, (_, Row { cells, .. })) in (0..).zip(rows) {
            let (mut at, mut rank) = (sample.packed.len(), 0);
            sample.packed.extend_from_slice(&cells);
            while let Some((header, value)) = sample.packed[at..].split_first_chunk::<CELL_HEADER_BYTES>() {
                let word = |at: usize| u64::from_le_bytes(*header[at..].first_chunk().expect("8 bytes"));
                at += CELL_HEADER_BYTES;
                if let Some(column) = sample.columns.get_mut(&word(0)) {
                    column.cells.push(Cell { hash: ValueHash(word(8)), row, at: at as u32 });
                    column.ranks += rank;
                }
                (at, rank) = (at + Value::packed_length(value), rank + 1);
            }
        }
        sample
    }
}

struct SampleColumn {
    path: Path,
    cells: Vec<Cell>,
    /// The sum of its places among each row's properties.
    ranks: u64,
    repeats: OnceLock<Repeats>,
}

/// How a path's scalars repeat in the sample.
#[derive(Default)]
pub(super) struct Repeats {
    /// Rows that share a value, with few pairs from any one value.
    pub pairs: Vec<(u32, u32)>,
    pub top_rows: usize,
    pub values: usize,
}

/// The finished sample, as columns. Any run of its rows is itself a fair sample.
pub struct Sample {
    pub weights: Vec<Weight>,
    /// Each row's place in the input.
    pub(super) sequences: Vec<u64>,
    columns: ByHash<SampleColumn>,
    packed: Vec<u8>,
    rate: f64,
}

impl Values for Sample {
    fn scalar(&self, at: u32) -> Value<'_> {
        Value::unpack(&mut &self.packed[at as usize..])
    }
}

impl Sample {
    pub fn rows(&self) -> usize {
        self.weights.len()
    }

    /// Whether it holds every document.
    pub(super) fn is_whole(&self) -> bool {
        self.rate == 1.0
    }

    pub fn documents(&self) -> u64 {
        self.weights.iter().map(|weight| weight.documents).sum()
    }

    pub fn column(&self, path: &Path) -> Option<Column<'_>> {
        self.columns.get(&path.id()).map(|column| Column {
            path: &column.path,
            cells: &column.cells,
            values: self,
        })
    }

    /// Its average place among a document's properties.
    pub(super) fn rank(&self, path: &Path) -> f64 {
        let seen = self.columns.get(&path.id()).filter(|column| !column.cells.is_empty());
        seen.map_or(f64::MAX, |column| column.ranks as f64 / column.cells.len() as f64)
    }

    pub(super) fn repeats(&self, path: &Path) -> &Repeats {
        const PAIRS_OF_A_VALUE: usize = 24;
        static NONE: Repeats = Repeats { pairs: Vec::new(), top_rows: 0, values: 0 };
        let Some(column) = self.columns.get(&path.id()) else { return &NONE };
        column.repeats.get_or_init(|| {
            let mut seen =
                ByHash::<(u32, usize)>::with_capacity_and_hasher(column.cells.len(), Default::default());
            let mut repeats = Repeats::default();
            for cell in column.cells.iter().filter(|cell| cell.hash.kind().is_scalar()) {
                let (last, count) = seen.entry(cell.hash.0).or_insert((cell.row, 0));
                if (1..=PAIRS_OF_A_VALUE).contains(count) {
                    repeats.pairs.push((*last, cell.row));
                }
                (*last, *count) = (cell.row, *count + 1);
                repeats.top_rows = repeats.top_rows.max(*count);
            }
            Repeats { values: seen.len(), ..repeats }
        })
    }

    /// Each row's hash, equal to the one that a pass gives its document.
    pub fn hashes(&self, grouping: &Grouping) -> Vec<u64> {
        let of_level = |level: &Level| {
            let mut hashes = Vec::new();
            level.hashes(self.column(level.source()), self.rows(), &mut hashes);
            hashes
        };
        let combine = |mut hashes: Vec<u64>, next: Vec<u64>| {
            Grouping::combine(&mut hashes, &next);
            hashes
        };
        grouping.levels().iter().map(of_level).reduce(combine).unwrap_or_else(|| vec![0; self.rows()])
    }

    pub fn values(&self, levels: &[Level], row: usize) -> Vec<Value<'static>> {
        levels.iter().map(|level| level.value(self.column(level.source()), row).into_owned()).collect()
    }

    /// The hash, a row and the weight of each repeated value, with the most documents first, and then of one other.
    pub fn tally(&self, grouping: &Grouping) -> Vec<(u64, usize, Weight)> {
        self.tally_of(&self.hashes(grouping), 0..self.rows())
    }

    pub fn tally_of(&self, hashes: &[u64], rows: impl Iterator<Item = usize>) -> Vec<(u64, usize, Weight)> {
        let mut groups = ByHash::with_capacity_and_hasher(rows.size_hint().0, Default::default());
        rows.for_each(|row| {
            groups.entry(hashes[row]).or_insert((row, Weight::default())).1 += self.weights[row]
        });
        // Most values of most keys are seen once, and sorting them would be most of the work.
        let first_single =
            groups.iter().filter(|(_, (_, weight))| weight.documents == 1).map(|(&hash, _)| hash).min();
        let notable = groups
            .into_iter()
            .filter(|(hash, (_, weight))| weight.documents > 1 || Some(*hash) == first_single);
        let mut tally: Vec<_> = notable.map(|(hash, (row, weight))| (hash, row, weight)).collect();
        tally.sort_unstable_by_key(|&(hash, _, weight)| (Reverse(weight.documents), hash));
        tally
    }

    /// A ceiling under which the whole input, of which this sample saw `share`, has more rows than are kept.
    pub(super) fn likely_ceiling(&self, share: f64) -> u64 {
        const MARGIN: f64 = 1.5;
        let has_copies = self.documents() as f64 > 1.01 * self.rows() as f64;
        if share == 0.0 || has_copies || self.rows() < 100 {
            return u64::MAX;
        }
        let row_bytes = self.packed.len() as f64 / self.rows() as f64;
        let kept = (MOST_BYTES as f64 / row_bytes).min(MOST_ROWS as f64);
        (MARGIN * kept * self.rate * share / self.rows() as f64 * u64::MAX as f64) as u64
    }
}

//! The finished row sample, as columns.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::row_sample::{MOST_BYTES, MOST_ROWS, Row};
use crate::data::{Cell, Column, Grouping, Level, Path, Value, ValueHash, Values};
use crate::sketch::{ByHash, Weight};

/// A packed cell starts with its path's id and its value's hash.
const CELL_HEADER_BYTES: usize = 16;
/// No more pairs than this are kept of one value, so that a giant does not speak for all the others.
const PAIRS_OF_A_VALUE: usize = 24;

/// The rows are in the order of their hashes, so any run of them is itself a fair sample.
#[derive(Clone)]
pub struct Sample {
    pub weights: Vec<Weight>,
    /// Each row's place in the input.
    pub sequences: Vec<u64>,
    columns: ByHash<SampleColumn>,
    packed: Vec<u8>,
    /// The chance that a document is in the sample.
    rate: f64,
}

#[derive(Clone)]
struct SampleColumn {
    path: Path,
    cells: Vec<Cell>,
    /// The sum of its positions among each row's properties.
    positions: u64,
    repeats: OnceLock<Repeats>,
}

/// How a path's scalars repeat in the sample.
#[derive(Clone, Default)]
pub struct Repeats {
    /// Pairs of rows that share a value.
    pub pairs: Vec<(u32, u32)>,
    /// How many rows the commonest value has.
    pub top_rows: usize,
    pub values: usize,
}

/// One value of a grouping in the sample.
pub struct SampledGroup {
    pub hash: u64,
    /// One of the rows that have it.
    pub row: usize,
    pub weight: Weight,
}

impl Values for Sample {
    fn scalar(&self, at: u32) -> Value<'_> {
        Value::unpack(&mut &self.packed[at as usize..])
    }
}

impl Sample {
    /// Only these paths get a column.
    pub(super) fn new<'a>(rows: Vec<Row>, paths: impl Iterator<Item = &'a Path>, rate: f64) -> Self {
        let mut sample = Self {
            weights: rows.iter().map(|row| row.weight).collect(),
            sequences: rows.iter().map(|row| row.sequence).collect(),
            columns: paths.map(|path| (path.id(), SampleColumn::new(path))).collect(),
            packed: Vec::with_capacity(rows.iter().map(|row| row.cells.len()).sum()),
            rate,
        };
        for (index, row) in (0..).zip(rows) {
            sample.append(index, &row.cells);
        }
        sample
    }

    fn append(&mut self, row: u32, cells: &[u8]) {
        let mut at = self.packed.len();
        let mut position = 0;
        self.packed.extend_from_slice(cells);
        while let Some((header, value)) = self.packed[at..].split_first_chunk::<CELL_HEADER_BYTES>() {
            let path_id = u64::from_le_bytes(*header.first_chunk().expect("a header has two words"));
            let hash = u64::from_le_bytes(*header.last_chunk().expect("a header has two words"));
            at += CELL_HEADER_BYTES;
            if let Some(column) = self.columns.get_mut(&path_id) {
                column.cells.push(Cell { hash: ValueHash(hash), row, at: at as u32 });
                column.positions += position;
            }
            at += Value::packed_length(value);
            position += 1;
        }
    }

    /// Adds the column of a property that is filled by type. It has no values of its own, and points to its sources'.
    pub(super) fn fill(&mut self, path: &Path) {
        let picks = path.by_type().map(|by_type| by_type.picks(self.rows(), |source| self.column(source)));
        let cells = picks.into_iter().flatten().map(|pick| pick.cell).collect();
        self.columns.insert(path.id(), SampleColumn { cells, ..SampleColumn::new(path) });
    }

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

    pub fn bytes(&self) -> u64 {
        self.weights.iter().map(|weight| weight.bytes).sum()
    }

    pub fn column(&self, path: &Path) -> Option<Column<'_>> {
        let column = self.columns.get(&path.id())?;
        Some(Column { path: &column.path, cells: &column.cells, values: self })
    }

    /// A path's average position among a document's properties. One that no row has comes last.
    pub fn mean_position(&self, path: &Path) -> f64 {
        let seen = self.columns.get(&path.id()).filter(|column| !column.cells.is_empty());
        seen.map_or(f64::MAX, |column| column.positions as f64 / column.cells.len() as f64)
    }

    pub fn repeats(&self, path: &Path) -> &Repeats {
        static NONE: Repeats = Repeats { pairs: Vec::new(), top_rows: 0, values: 0 };
        self.columns
            .get(&path.id())
            .map_or(&NONE, |column| column.repeats.get_or_init(|| Repeats::of(&column.cells)))
    }

    /// Each row's hash, which is equal to the one that a pass gives its document.
    pub fn hashes(&self, grouping: &Grouping) -> Vec<u64> {
        let by_level = grouping.levels().iter().map(|level| {
            let mut hashes = Vec::new();
            level.hashes(self.column(level.source()), self.rows(), &mut hashes);
            hashes
        });
        Grouping::combine_all(by_level)
    }

    pub fn values(&self, levels: &[Level], row: usize) -> Vec<Value<'static>> {
        levels.iter().map(|level| level.value(self.column(level.source()), row).into_owned()).collect()
    }

    /// Each value that repeats, with the most documents first, and then one that does not.
    pub fn commonest(&self, grouping: &Grouping) -> Vec<SampledGroup> {
        self.commonest_among(&self.hashes(grouping), 0..self.rows())
    }

    /// [`Self::commonest`] for some of the rows, given each row's hash.
    pub fn commonest_among(&self, hashes: &[u64], rows: impl Iterator<Item = usize>) -> Vec<SampledGroup> {
        let mut groups = ByHash::with_capacity_and_hasher(rows.size_hint().0, Default::default());
        for row in rows {
            let hash = hashes[row];
            groups.entry(hash).or_insert(SampledGroup { hash, row, weight: Weight::default() }).weight +=
                self.weights[row];
        }
        // Most values of most keys are seen once, and sorting them would be most of the work.
        let single =
            groups.values().filter(|group| group.weight.documents == 1).map(|group| group.hash).min();
        let mut notable: Vec<_> = groups
            .into_values()
            .filter(|group| group.weight.documents > 1 || Some(group.hash) == single)
            .collect();
        notable.sort_unstable_by_key(|group| (Reverse(group.weight.documents), group.hash));
        notable
    }

    /// A hash under which the whole input, of which this sample saw `share`, has more rows than are kept.
    pub(super) fn likely_ceiling(&self, share: f64) -> u64 {
        /// Aiming half as high again leaves room for a survey whose rows were smaller than most.
        const MARGIN: f64 = 1.5;
        const LEAST_ROWS: usize = 100;
        // Copies are one row, so the number of rows no longer follows from the number of documents.
        let has_copies = self.documents() as f64 > 1.01 * self.rows() as f64;
        if share == 0.0 || has_copies || self.rows() < LEAST_ROWS {
            return u64::MAX;
        }
        let row_bytes = self.packed.len() as f64 / self.rows() as f64;
        let kept_rows = (MOST_BYTES as f64 / row_bytes).min(MOST_ROWS as f64);
        (MARGIN * kept_rows * self.rate * share / self.rows() as f64 * u64::MAX as f64) as u64
    }
}

impl SampleColumn {
    fn new(path: &Path) -> Self {
        Self { path: path.clone(), cells: Vec::new(), positions: 0, repeats: OnceLock::new() }
    }
}

impl Repeats {
    fn of(cells: &[Cell]) -> Self {
        struct Seen {
            last_row: u32,
            rows: usize,
        }
        let mut values = ByHash::<Seen>::with_capacity_and_hasher(cells.len(), Default::default());
        let mut repeats = Self::default();
        for cell in cells.iter().filter(|cell| cell.hash.kind().is_scalar()) {
            let seen = values.entry(cell.hash.0).or_insert(Seen { last_row: cell.row, rows: 0 });
            if (1..=PAIRS_OF_A_VALUE).contains(&seen.rows) {
                repeats.pairs.push((seen.last_row, cell.row));
            }
            seen.last_row = cell.row;
            seen.rows += 1;
            repeats.top_rows = repeats.top_rows.max(seen.rows);
        }
        Self { values: values.len(), ..repeats }
    }
}

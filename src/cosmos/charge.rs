//! Modelled request charges, from Microsoft's page `understand-request-unit-consumption` unless noted.

/// Read and unindexed write charges for items of up to 1, 2, 4 ... 2,048 KB. An item pays for the next size up.
const BY_SIZE: [(f64, f64); SIZE_CLASSES] = [
    (1.00, 4.95),
    (1.04, 6.29),
    (1.14, 6.67),
    (1.33, 7.04),
    (1.67, 9.52),
    (2.19, 11.23),
    (4.76, 22.67),
    (9.95, 48.19),
    (20.28, 98.29),
    (40.95, 184.57),
    (145.90, 625.0),
    (291.80, 1250.0),
];
pub const SIZE_CLASSES: usize = 12;

const RU_PER_INDEX_TERM: f64 = 0.2;
/// Fitted to published charges for documents under the default indexing policy.
const TERMS_PER_LEAF: f64 = 2.0;
const RU_PER_PATCHED_PROPERTY: f64 = 0.4;
/// What a query pays on each physical partition that it visits (`how-to-query-container`).
pub const QUERY_RU_PER_PARTITION: f64 = 2.5;
/// Fitted to third-party measurements: 2.93 RU for one small result, and 3.28 for ten.
const QUERY_SETUP_RU: f64 = 0.39;
const RU_PER_RESULT: f64 = 0.04;

pub fn size_class(bytes: u32) -> usize {
    (bytes.div_ceil(1024).next_power_of_two().ilog2() as usize).min(SIZE_CLASSES - 1)
}

/// What each operation costs on an average document.
#[derive(Clone, Copy, Debug)]
pub struct Charges {
    read: f64,
    write: f64,
    leaves: f64,
}

impl Charges {
    /// For documents counted by [`size_class`], with `leaves` indexed scalars each.
    pub fn of_mix(documents: &[u64; SIZE_CLASSES], leaves: f64) -> Self {
        let total = documents.iter().sum::<u64>().max(1) as f64;
        let mean = |pick: fn((f64, f64)) -> f64| {
            documents.iter().zip(BY_SIZE).map(|(&n, row)| n as f64 * pick(row)).sum::<f64>() / total
        };
        Self { read: mean(|row| row.0), write: mean(|row| row.1), leaves }
    }

    pub fn of_size(bytes: f64, leaves: f64) -> Self {
        let (read, write) = BY_SIZE[size_class(bytes as u32)];
        Self { read, write, leaves }
    }

    pub fn read(&self) -> f64 {
        self.read
    }

    /// A delete costs the same.
    pub fn create(&self) -> f64 {
        self.write + RU_PER_INDEX_TERM * TERMS_PER_LEAF * self.leaves
    }

    pub fn replace(&self, changed_terms: f64) -> f64 {
        2.0 * (self.write + RU_PER_INDEX_TERM * changed_terms)
    }

    pub fn patch(&self, changed_terms: f64) -> f64 {
        self.replace(changed_terms) + RU_PER_PATCHED_PROPERTY * changed_terms
    }

    /// A query that visits one physical partition.
    pub fn query(&self, results: f64) -> f64 {
        QUERY_RU_PER_PARTITION + QUERY_SETUP_RU + RU_PER_RESULT * self.read * results
    }
}

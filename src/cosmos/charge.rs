//! Modelled request charges, from Microsoft's page `understand-request-unit-consumption` unless noted.

/// What reading one item costs, and writing it with no index.
#[derive(Clone, Copy)]
struct ItemCharge {
    read: f64,
    write: f64,
}

/// These are for items of up to 1, 2, 4 ... 2,048 KB. An item pays for the next size up.
const BY_SIZE: [ItemCharge; SIZE_CLASSES] = [
    ItemCharge { read: 1.00, write: 4.95 },
    ItemCharge { read: 1.04, write: 6.29 },
    ItemCharge { read: 1.14, write: 6.67 },
    ItemCharge { read: 1.33, write: 7.04 },
    ItemCharge { read: 1.67, write: 9.52 },
    ItemCharge { read: 2.19, write: 11.23 },
    ItemCharge { read: 4.76, write: 22.67 },
    ItemCharge { read: 9.95, write: 48.19 },
    ItemCharge { read: 20.28, write: 98.29 },
    ItemCharge { read: 40.95, write: 184.57 },
    ItemCharge { read: 145.90, write: 625.0 },
    ItemCharge { read: 291.80, write: 1250.0 },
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
    /// The average charges of documents counted by [`size_class`], with `leaves` indexed scalars each.
    pub fn of_mix(documents: &[u64; SIZE_CLASSES], leaves: f64) -> Self {
        let total = documents.iter().sum::<u64>().max(1) as f64;
        let mut read = 0.0;
        let mut write = 0.0;
        for (&count, charge) in documents.iter().zip(BY_SIZE) {
            read += count as f64 * charge.read;
            write += count as f64 * charge.write;
        }
        Self { read: read / total, write: write / total, leaves }
    }

    pub fn of_size(bytes: f64, leaves: f64) -> Self {
        let ItemCharge { read, write } = BY_SIZE[size_class(bytes as u32)];
        Self { read, write, leaves }
    }

    pub fn read(&self) -> f64 {
        self.read
    }

    /// A delete costs the same.
    pub fn create(&self) -> f64 {
        self.write + self.indexing()
    }

    /// The part of a create's charge that is for the index.
    pub fn indexing(&self) -> f64 {
        RU_PER_INDEX_TERM * TERMS_PER_LEAF * self.leaves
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

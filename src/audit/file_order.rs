//! How much the input's order bunches documents that go to the same place.

/// This is about as many documents as a bulk loader has in flight.
const WINDOW_DOCUMENTS: usize = 1000;
/// Key hashes fall into this many bins, which stand for the partitions.
const BINS: usize = 256;

pub struct FileOrder {
    documents_by_bin: [u64; BINS],
    /// The ordered pairs of documents that are in one window, and those of them that share a bin.
    pairs: u64,
    colliding_pairs: u64,
}

impl Default for FileOrder {
    fn default() -> Self {
        Self { documents_by_bin: [0; BINS], pairs: 0, colliding_pairs: 0 }
    }
}

impl FileOrder {
    pub fn add(&mut self, key_hashes: &[u64]) {
        for window in key_hashes.chunks(WINDOW_DOCUMENTS) {
            let mut documents_by_bin = [0; BINS];
            for &hash in window {
                documents_by_bin[hash as usize % BINS] += 1;
            }
            let colliding_pairs = documents_by_bin.into_iter().map(ordered_pairs).sum();
            self.merge(&Self {
                documents_by_bin,
                pairs: ordered_pairs(window.len() as u64),
                colliding_pairs,
            });
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (mine, theirs) in self.documents_by_bin.iter_mut().zip(other.documents_by_bin) {
            *mine += theirs;
        }
        self.pairs += other.pairs;
        self.colliding_pairs += other.colliding_pairs;
    }

    /// The chance that two documents close together share a bin, less the chance that any two do.
    pub fn clustering(&self) -> f64 {
        let documents = self.documents_by_bin.iter().sum::<u64>() as f64;
        let anywhere: f64 =
            self.documents_by_bin.iter().map(|&count| (count as f64 / documents).powi(2)).sum();
        self.colliding_pairs as f64 / self.pairs.max(1) as f64 - anywhere
    }
}

fn ordered_pairs(count: u64) -> u64 {
    count * count.saturating_sub(1)
}

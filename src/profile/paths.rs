//! What was measured of one path.

use super::Sample;
use crate::data::{KindCounts, Path, ValueKind};
use crate::sketch::Estimate;

/// A stray duplicate does not make an id a grouping, so one value in this many may repeat.
const VALUES_FOR_EACH_DUPLICATE: usize = 1000;

#[derive(Clone, Debug)]
pub struct PathProfile {
    pub path: Path,
    pub missing: u64,
    pub kinds: KindCounts,
    /// Its different scalars.
    pub distinct: Estimate,
    /// Apart from a stray duplicate, no scalar was seen twice.
    pub has_no_repeats: bool,
    /// The share of the sample's rows that hold its commonest scalar.
    pub top_share: f64,
}

impl PathProfile {
    pub fn count(&self, kind: ValueKind) -> u64 {
        self.kinds.of(kind)
    }

    pub fn scalars(&self) -> u64 {
        self.kinds.scalars()
    }

    /// All the documents, with it or without.
    pub fn documents(&self) -> u64 {
        self.missing + self.kinds.total()
    }

    /// The share of the documents that hold a scalar here.
    pub fn filled_share(&self) -> f64 {
        self.scalars() as f64 / self.documents() as f64
    }

    /// Whether some document holds no scalar here.
    pub fn has_gaps(&self) -> bool {
        self.scalars() < self.documents()
    }

    pub fn is_mostly_filled(&self) -> bool {
        self.filled_share() > 0.5
    }

    /// A path that is always null counts as one that would hold scalars.
    pub(super) fn is_scalar(&self) -> bool {
        self.scalars() > 0 || self.count(ValueKind::NonScalar) == 0
    }

    /// Adds what only the row sample can show.
    pub(super) fn measure_repeats(&mut self, sample: &Sample) {
        let repeats = sample.repeats(&self.path);
        if sample.is_whole() {
            self.distinct = Estimate::exact(repeats.values as u64);
        }
        let least_distinct = (1.0 - 1.0 / VALUES_FOR_EACH_DUPLICATE as f64) * self.scalars() as f64;
        self.has_no_repeats = self.scalars() > 0
            && repeats.pairs.len() * VALUES_FOR_EACH_DUPLICATE <= sample.rows()
            && self.distinct.high as f64 >= least_distinct;
        self.top_share = repeats.top_rows as f64 / sample.rows() as f64;
    }
}

//! How much larger the container is than the input.

use crate::cosmos::limits::{INDEX_SHARE, SYSTEM_PROPERTY_BYTES};
use crate::sketch::Weight;
use crate::units::GB;

/// Microsoft's guidance is that cross-partition queries start to matter at this size.
const ASSUMED_BYTES: f64 = 100.0 * GB;
/// The largest container that is modelled is 10 PB.
pub const MOST_BYTES: f64 = 10.0 * 1024.0 * 1024.0 * GB;

/// The full data set.
#[derive(Clone, Copy, Debug)]
pub enum Size {
    /// As minified JSON.
    Bytes(f64),
    /// A count of documents.
    Documents(f64),
}

/// How much of the input was read.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    pub share: f64,
    /// Some parts could be read only from their start, so what was read is not a fair sample of them.
    pub is_from_heads: bool,
}

/// The size that keys are ranked for.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// The full size divided by the size of what was read. It is 1 at least.
    pub factor: f64,
    /// The user gave no size and the input is small, so the size is our own.
    pub is_assumed: bool,
    /// The user gave no size, and this is what a rate of growth and a time to live come to.
    pub is_implied: bool,
    /// The full size as minified JSON.
    pub bytes: f64,
    pub documents: f64,
    /// What is loaded on the first day. That is the full size, or the input if the size is assumed or implied.
    pub loaded_bytes: f64,
    pub reach: Reach,
    pub pace_multiple: PaceMultiple,
    /// What the service will add to each document.
    system_property_bytes: f64,
}

impl Reach {
    pub const WHOLE: Self = Self { share: 1.0, is_from_heads: false };
}

/// For a window: how many times faster than it the full size is written. Both are 1 at least.
#[derive(Clone, Copy, Debug)]
pub struct PaceMultiple {
    pub least: f64,
    pub most: f64,
}

impl Scale {
    /// An export from Cosmos DB has its system properties already, and they must not be counted twice.
    pub fn new(read: Weight, reach: Reach, size: Option<Size>, has_system_properties: bool) -> Self {
        let bytes = read.bytes as f64;
        let documents = read.documents as f64;
        let to_whole_input = 1.0 / reach.share;
        let factor = match size {
            Some(Size::Bytes(full)) => full / bytes,
            Some(Size::Documents(full)) => full / documents,
            None => ASSUMED_BYTES / bytes,
        };
        let factor = factor.max(to_whole_input).min(MOST_BYTES / bytes);
        let is_assumed = size.is_none() && factor > to_whole_input;
        Self {
            factor,
            is_assumed,
            is_implied: false,
            bytes: bytes * factor,
            documents: documents * factor,
            loaded_bytes: bytes * if is_assumed { to_whole_input } else { factor },
            reach,
            pace_multiple: PaceMultiple { least: 1.0, most: 1.0 },
            system_property_bytes: if has_system_properties { 0.0 } else { SYSTEM_PROPERTY_BYTES },
        }
    }

    /// Puts the size that growth and a time to live imply in place of an assumed one.
    pub(super) fn implied(self, implied_bytes: f64) -> Self {
        let bytes = implied_bytes.max(self.loaded_bytes).min(MOST_BYTES);
        let multiple = bytes / self.bytes;
        let factor = (self.factor * multiple).max(1.0);
        Self {
            factor,
            is_assumed: false,
            is_implied: true,
            bytes,
            documents: self.documents * multiple,
            ..self
        }
    }

    /// Whether the full size is there from the first day.
    pub fn is_loaded_whole(&self) -> bool {
        !self.is_assumed && !self.is_implied
    }

    pub fn loaded_share(&self) -> f64 {
        self.loaded_bytes / self.bytes
    }

    /// Only blocks of neighbouring rows were read.
    pub fn is_read_in_blocks(&self) -> bool {
        self.reach.share < 1.0
    }

    /// What some documents take up with their system properties and the index.
    pub fn stored(&self, bytes: f64, documents: f64) -> f64 {
        (bytes + self.system_property_bytes * documents) * (1.0 + INDEX_SHARE)
    }

    /// What the whole container takes up.
    pub fn stored_bytes(&self) -> f64 {
        self.stored(self.bytes, self.documents)
    }
}

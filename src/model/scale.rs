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

/// The size that keys are ranked for.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// The full size divided by the size of what was read.
    pub factor: f64,
    /// The user gave no size and the input is small, so the size is our own.
    pub is_assumed: bool,
    /// The full size as minified JSON.
    pub bytes: f64,
    pub documents: f64,
    /// Only blocks of neighbouring rows were read.
    pub is_read_in_blocks: bool,
    /// What the service will add to each document.
    system_property_bytes: f64,
}

impl Scale {
    /// `read` is what was read, which is `share_read` of the input. An export from Cosmos DB has its system
    /// properties already, and they must not be counted twice.
    pub fn new(read: Weight, share_read: f64, size: Option<Size>, has_system_properties: bool) -> Self {
        let bytes = read.bytes as f64;
        let documents = read.documents as f64;
        let to_whole_input = 1.0 / share_read;
        let factor = match size {
            Some(Size::Bytes(full)) => full / bytes,
            Some(Size::Documents(full)) => full / documents,
            None => (ASSUMED_BYTES / bytes).max(to_whole_input),
        };
        let factor = factor.max(to_whole_input).min(MOST_BYTES / bytes);
        Self {
            factor,
            is_assumed: size.is_none() && factor > to_whole_input,
            bytes: bytes * factor,
            documents: documents * factor,
            is_read_in_blocks: share_read < 1.0,
            system_property_bytes: if has_system_properties { 0.0 } else { SYSTEM_PROPERTY_BYTES },
        }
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

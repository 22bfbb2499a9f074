//! The count and the sizes of all the documents.

use serde::{Deserialize, Serialize};

use crate::cosmos::charge::{SIZE_CLASSES, size_class};
use crate::data::Document;
use crate::sketch::Weight;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    pub weight: Weight,
    /// The scalars, those in arrays included. Each is indexed.
    leaves: u64,
    pub largest_document: u32,
    /// The documents in each of the size classes that charges go by.
    pub by_size: [u64; SIZE_CLASSES],
    squared_bytes: u128,
}

impl Totals {
    pub fn of(documents: &[Document]) -> Self {
        let mut totals = Self::default();
        for document in documents {
            totals.weight += Weight { bytes: document.bytes.into(), documents: 1 };
            totals.leaves += u64::from(document.leaves);
            totals.largest_document = totals.largest_document.max(document.bytes);
            totals.by_size[size_class(document.bytes)] += 1;
            totals.squared_bytes += u128::from(u64::from(document.bytes).pow(2));
        }
        totals
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.weight += other.weight;
        self.leaves += other.leaves;
        self.largest_document = self.largest_document.max(other.largest_document);
        for (mine, theirs) in self.by_size.iter_mut().zip(other.by_size) {
            *mine += theirs;
        }
        self.squared_bytes += other.squared_bytes;
    }

    pub fn mean_bytes(&self) -> f64 {
        self.weight.bytes as f64 / self.weight.documents as f64
    }

    pub fn mean_leaves(&self) -> f64 {
        self.leaves as f64 / self.weight.documents as f64
    }

    /// The mean squared size over the squared mean size, which is Kish's design effect. This many documents
    /// of varying size tell as much about bytes as one would if all were equal.
    pub fn size_dispersion(&self) -> f64 {
        self.squared_bytes as f64 / self.weight.documents as f64 / self.mean_bytes().powi(2)
    }
}

//! The best single figure for each logical partition at full size.

use super::FullSize;
use super::estimator::{Estimator, SampledValue};

/// A fitted mixture keeps a faint tail that the data does not call for, and a maximum is drawn to it, so a
/// low quantile of the maximum is used. It is calibrated.
const LIGHT_QUANTILE: f64 = 0.1;
/// The best figure for the largest document takes this part of the fitted tail, and is at most this many
/// times the largest that was seen. Both are calibrated.
const EXPECTED_TAIL_CAUTION: f64 = 0.6;
const MOST_EXPECTED_DOCUMENT_MULTIPLE: f64 = 2.0;

impl Estimator<'_> {
    /// A heavy value is multiplied. A light one keeps the documents that were seen, and gains those that the
    /// mixture expects of a value that was seen this often, which takes the sample's luck out of it.
    ///
    /// A few documents also say little about the size of their value's others. So the unseen ones get a mix
    /// of the value's own mean size and the overall mean, weighted by the Spearman-Brown reliability of a
    /// mean of `n`, which is `n r / (1 + (n - 1) r)`.
    pub fn expected_size(&self, value: SampledValue) -> FullSize {
        let seen = value.documents();
        let factor = self.scale.factor;
        if self.is_complete(value) {
            return self.full_size(
                value.mean_bytes(),
                seen * self.rest_of_period(value, self.scale.pace_multiple.least),
            );
        }
        if let Some(light) = &self.light
            && let Some(expected_count) = light.expected_counts.get(value.weight.documents as usize)
        {
            let unseen = expected_count * (factor - 1.0);
            let reliability = seen * light.size_correlation / (1.0 + (seen - 1.0) * light.size_correlation);
            let unseen_mean_bytes =
                reliability * value.mean_bytes() + (1.0 - reliability) * self.input.mean_bytes();
            let mean_bytes = (seen * value.mean_bytes() + unseen * unseen_mean_bytes) / (seen + unseen);
            return self.full_size(mean_bytes, seen + unseen);
        }
        self.full_size(value.mean_bytes(), seen * factor)
    }

    /// The largest of the light values, which need not be the one that was luckiest in the sample.
    pub fn largest_light_value(&self) -> Option<FullSize> {
        let expected_count = self.light.as_ref()?.mixture.largest_rate(LIGHT_QUANTILE);
        Some(self.full_size(self.light_mean_bytes(), (expected_count * self.scale.factor).max(1.0)))
    }

    /// Where each value is one document, the largest partition is the largest document of the full data.
    pub fn largest_lone_document(&self, largest_seen: FullSize) -> Option<FullSize> {
        self.is_unique.then(|| {
            let multiple = self
                .largest_document_multiple(self.scale.factor.powf(EXPECTED_TAIL_CAUTION))
                .min(MOST_EXPECTED_DOCUMENT_MULTIPLE);
            self.full_size(largest_seen.bytes * multiple, 1.0)
        })
    }

    pub fn light_mean_bytes(&self) -> f64 {
        self.light_sample().map(|weight| weight.bytes as f64).sum::<f64>() / self.light_documents()
    }

    pub fn light_documents(&self) -> f64 {
        self.light_sample().map(|weight| weight.documents as f64).sum()
    }
}

//! How many logical partitions there are at full size.

use super::estimator::Estimator;
use crate::sketch::{Estimate, poisson};

/// This is about the one-sided 97.5% point of the normal distribution.
const HIGH_Z: f64 = 2.0;

impl Estimator<'_> {
    pub fn distinct_values(&self) -> Estimate {
        let seen = self.partitions.distinct;
        let factor = self.scale.factor;
        let estimate = if factor <= 1.0 {
            seen
        } else if self.is_unique && !self.observed.includes_id {
            // The values may be unique only because the sample is thin.
            Estimate::new(seen.value as f64 * factor, seen.low as f64, seen.high as f64 * factor)
        } else if self.gains_only_values() {
            seen.map(|count| count * factor)
        } else {
            self.with_unseen_values()
        };
        estimate.map(|count| count.min(self.scale.documents.max(1.0)))
    }

    /// With `f1` values seen once and `f2` seen twice, Chao's bias-corrected estimate of the number never seen
    /// is `f0 = f1 (f1 - 1) / (2 (f2 + 1))`. A further `m` samples' worth of documents would show
    /// `f0 (1 - exp(-f1 m / f0))` of them (Shen, Chao and Lin 2003).
    ///
    /// The top of the range takes each further document to be a new value as often as a sampled one was.
    fn with_unseen_values(&self) -> Estimate {
        let seen = self.partitions.distinct;
        let further_samples = self.scale.factor - 1.0;
        let once = self.values_seen(1);
        let never =
            (once * (once - 1.0).max(0.0) / (2.0 * (self.values_seen(2) + 1.0))).max(f64::MIN_POSITIVE);
        let found = never * -(-once * further_samples / never).exp_m1();
        let most_found = poisson::upper(once, HIGH_Z) * further_samples;
        Estimate::new(seen.value as f64 + found, seen.low as f64, seen.high as f64 + most_found)
    }

    fn values_seen(&self, times: u64) -> f64 {
        self.light_sample().filter(|weight| weight.documents == times).count() as f64
            / self.partitions.sampling_rate
    }
}

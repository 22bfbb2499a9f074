//! A figure that knows its error.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A figure with its range. All three are equal when it is exact; otherwise the range holds the truth at
/// least 95% of the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    /// The best single figure.
    pub value: u64,
    /// The bottom of the range.
    pub low: u64,
    /// The top of the range.
    pub high: u64,
}

impl Estimate {
    pub(crate) fn exact(value: u64) -> Self {
        Self { value, low: value, high: value }
    }

    /// Stretches the range, if need be, to hold the value.
    pub(crate) fn new(value: f64, low: f64, high: f64) -> Self {
        Self {
            value: value.round() as u64,
            low: low.min(value).round() as u64,
            high: high.max(value).round() as u64,
        }
    }

    pub(crate) fn map(self, f: impl Fn(f64) -> f64) -> Self {
        Self::new(f(self.value as f64), f(self.low as f64), f(self.high as f64))
    }

    /// Whether the figure was counted rather than estimated.
    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }
}

/// A point in the range of an [`Estimate`].
#[derive(Clone, Copy)]
pub enum Point {
    Low,
    Value,
    High,
}

impl Point {
    pub fn of(self, estimate: Estimate) -> f64 {
        [estimate.low, estimate.value, estimate.high][self as usize] as f64
    }
}

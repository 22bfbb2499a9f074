//! The series behind the charts, so that a saved report can be drawn again.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the HTML report draws for a key.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Charts {
    /// In hash order. Where there are many, each stands for the worst of a run of neighbours.
    pub partitions: Vec<PhysicalPartition>,
    /// Null without a time path.
    pub heat: Option<Heat>,
    /// The largest value's stored bytes, at even steps from today to the horizon.
    pub growth: Vec<f64>,
    /// The largest first-level values, and the rest.
    pub tree: Vec<Branch>,
}

/// One bar.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PhysicalPartition {
    /// At full size.
    pub stored_bytes: f64,
    /// What it is asked for.
    pub ru: f64,
}

/// Where writes land as time passes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Heat {
    /// For each window of time, the share of its writes in each equal range of the hash space.
    pub windows: Vec<Vec<f64>>,
    /// The date of the first window, or `"***"` if the time path is masked.
    pub from: String,
    /// The date of the last.
    pub to: String,
}

/// A value and its share of the container.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Branch {
    /// Null stands for all the smaller values.
    pub label: Option<String>,
    /// At full size.
    pub stored_bytes: f64,
    /// Its values at the next level.
    pub children: Vec<Branch>,
}

//! The report's plain types, which save and load as JSON. Their doc comments are the JSON Schema's descriptions.
//!
//! Saved reports have to keep loading. So a new field is an `Option`, or has `#[serde(default)]`, and no field
//! is removed or changes its meaning while [`SCHEMA_VERSION`] stays the same.

mod assumptions;
mod audit;
mod charts;
mod finding;
mod key;
mod load_plan;
mod path;
mod remedy;
mod run;
mod types;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use assumptions::{Assumptions, BusyValue, OperationDetail, OperationSummary};
pub(crate) use audit::OffendingPlaces;
pub use audit::{Audit, AuditFinding, Example};
pub use charts::{Branch, Charts, Heat, PhysicalPartition};
pub use finding::Finding;
pub use key::{
    AtHorizon, Ceilings, Filling, KeyAdvice, LoadCost, LogicalPartition, Projected, Sizes, Throttling,
};
pub use load_plan::LoadPlan;
pub use path::PathAdvice;
pub use remedy::{Remedy, RemedyKind};
pub use run::{Disclosure, Run, RunOptions, SamplingKind};
pub use types::KeyByType;

/// The `schema_version` that this release writes and reads.
pub const SCHEMA_VERSION: u32 = 1;

/// Everything that a run found. Bytes are minified JSON unless a field says `stored`, which adds system
/// properties and the index.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// Changes only when a field is removed or changes its meaning.
    pub schema_version: u32,
    /// What made the report. The first release did not record it.
    pub run: Option<Run>,
    /// Exact totals.
    pub input: InputTotals,
    /// The answer in words.
    pub recommendation: Recommendation,
    /// What the keys were ranked for.
    pub assumptions: Assumptions,
    /// About the input as a whole.
    pub findings: Vec<Finding>,
    /// Best first. The first is the recommendation, unless its verdict is `fail`.
    pub keys: Vec<KeyAdvice>,
    /// What to do beyond choosing a plain key.
    pub remedies: Vec<Remedy>,
    /// For the one key that was named, or else the first.
    pub load_plan: Option<LoadPlan>,
    /// Null unless an audit was made.
    pub audit: Option<Audit>,
    /// Every scalar path outside arrays, up to 4,096 of them.
    pub paths: Vec<PathAdvice>,
}

/// What was read.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct InputTotals {
    /// Documents.
    pub documents: u64,
    /// Their size as minified JSON.
    pub bytes: u64,
    /// Malformed records that were left out.
    pub skipped: u64,
}

/// The answer in words.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Recommendation {
    /// The name of the first key, or null if it fails.
    pub key: Option<String>,
    /// When the first key, and each that the user named, fills a logical partition, if that is within the horizon.
    #[serde(default)]
    pub deadlines: Vec<String>,
    /// Why it is first.
    pub reasons: Vec<String>,
    /// What the ranking took to be true.
    pub assumptions: Vec<String>,
    /// What would call for another key.
    pub would_change: Vec<String>,
}

impl Report {
    /// The first key, unless it fails.
    pub fn recommended(&self) -> Option<&KeyAdvice> {
        self.keys.first().filter(|key| self.recommends(key))
    }

    /// The key that the load plan is for.
    pub(crate) fn planned(&self) -> Option<&KeyAdvice> {
        Some(&self.keys[self.rank_of(&self.load_plan.as_ref()?.key)?])
    }

    pub(crate) fn recommends(&self, key: &KeyAdvice) -> bool {
        self.recommendation.key.as_ref() == Some(&key.name)
    }

    /// The place in [`Self::keys`] of the key with this name.
    pub(crate) fn rank_of(&self, name: &str) -> Option<usize> {
        self.keys.iter().position(|key| key.name == name)
    }
}

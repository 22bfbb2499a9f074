//! The advice, as the JSON report gives it. Bytes are minified JSON unless a field says `stored`, which adds
//! system properties and the index.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

pub use super::charts::{Branch, Charts, Heat, PhysicalPartition};
use crate::cosmos::account::Capacity;
pub use crate::data::KeyKind;
use crate::finding::{Finding, Severity};
use crate::infer::*;
use crate::profile::*;
use crate::sketch::Estimate;

pub(crate) struct Advice {
    pub assumptions: Assumptions,
    pub recommendation: Recommendation,
    pub findings: Vec<Finding>,
    pub remedies: Vec<Remedy>,
    pub paths: Vec<PathAdvice>,
    pub keys: Vec<KeyAdvice>,
}

/// The answer in words.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Recommendation {
    /// The name of the first key, or null if it fails.
    pub key: Option<String>,
    /// Why it is first.
    pub reasons: Vec<String>,
    /// What the ranking took to be true.
    pub assumptions: Vec<String>,
    /// What would call for another key.
    pub would_change: Vec<String>,
}

/// What the keys were ranked for.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Assumptions {
    /// The full size.
    pub bytes: u64,
    /// The documents at full size.
    pub documents: u64,
    /// The full size with system properties and the index.
    pub stored_bytes: u64,
    /// No size was given, and the input is under 100 GB.
    pub size_assumed: bool,
    /// No operation was given, so those below are guesses and no price is quoted.
    pub workload_assumed: bool,
    /// The workload.
    pub operations: Vec<OperationSummary>,
    /// The path that says when a document was written.
    pub time_path: Option<String>,
    /// How far ahead growth is followed. Null if there is no growth rate.
    pub horizon_days: Option<u64>,
    /// How throughput is bought.
    pub capacity: Capacity,
    /// The most RU/s that one physical partition serves.
    pub partition_limit_ru: u64,
    /// When the default prices were last compared with a source.
    pub prices_dated: String,
}

impl Assumptions {
    /// Whether a finding about a key rests on a size or workload that the user did not give.
    pub(crate) fn underlie(&self, finding: &Finding) -> bool {
        use crate::finding::Rule::{
            HotPartition, LogicalPartitionLimit, LowCardinalityFirstLevel, UnderProvisioned,
        };
        finding.severity == Severity::Warning
            && match finding.rule {
                LogicalPartitionLimit => self.size_assumed,
                HotPartition | LowCardinalityFirstLevel | UnderProvisioned => {
                    self.size_assumed || self.workload_assumed
                }
                _ => false,
            }
    }
}

/// One operation of the workload.
#[derive(Debug, Serialize, JsonSchema)]
pub struct OperationSummary {
    /// Its name.
    pub name: String,
    /// Its rate.
    pub per_second: f64,
}

/// A path outside arrays that holds scalars.
#[derive(Debug, Serialize, JsonSchema)]
pub struct PathAdvice {
    /// As a container definition writes it.
    pub path: String,
    /// What it seems to be for.
    pub role: Role,
    /// Documents without it.
    pub missing: u64,
    /// Documents where it is null.
    pub null: u64,
    /// Documents where it is an object or an array.
    pub non_scalar: u64,
    /// Different scalars.
    pub distinct: Estimate,
    /// For an identifier that repeats: the other paths that follow from it, in the row sample.
    pub determines: Vec<String>,
}

/// The worst of some findings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// No error and no warning.
    Pass,
    /// A warning.
    Warn,
    /// An error.
    Fail,
}

impl Verdict {
    pub(crate) fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        match findings.into_iter().map(|finding| finding.severity).min() {
            Some(Severity::Error) => Self::Fail,
            Some(Severity::Warning) => Self::Warn,
            _ => Self::Pass,
        }
    }
}

/// Where a request goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    /// To named key values only.
    Single,
    /// To the partitions that hold named leading levels.
    Prefix,
    /// To every partition, or to every suffix of a synthetic key.
    FanOut,
}

/// One key, measured and judged.
#[derive(Debug, Serialize, JsonSchema)]
pub struct KeyAdvice {
    /// For a plain key, as `--key` takes it.
    pub name: String,
    /// The source paths in level order.
    pub paths: Vec<String>,
    /// How it is made.
    pub kind: KeyKind,
    /// How to compute a synthetic key.
    pub expression: Option<String>,
    /// The worst of its findings.
    pub verdict: Verdict,
    /// The user named it.
    pub asked: bool,
    /// Why it ranks where it does.
    pub why: String,
    /// Logical partitions in the input. Null and absent are one each.
    pub distinct: Estimate,
    /// The input's largest logical partition by bytes.
    pub largest: LogicalPartition,
    /// The input's logical partition with the most documents, among those counted exactly.
    pub most_documents: LogicalPartition,
    /// The largest few, by bytes.
    pub top: Vec<LogicalPartition>,
    /// The spread of the input's logical partition sizes.
    pub sizes: Sizes,
    /// At full size.
    pub projected: Projected,
    /// Limits that need no size.
    pub ceilings: Ceilings,
    /// When its largest value fills. Null without a growth rate, or if the key gains values rather than bytes.
    pub growth: Option<Filling>,
    /// Physical partitions at full size.
    pub physical_partitions: u64,
    /// RU/s to provision so that no physical partition throttles; null if no amount is enough. Modelled.
    pub required_ru: Option<u64>,
    /// The same before the service's minimum and steps, which is what keys are ranked by.
    pub needed_ru: u64,
    /// Throughput and storage. Modelled, and null when the workload is assumed.
    pub monthly_usd: Option<f64>,
    /// The share of the requests that fan out.
    pub fan_out_share: f64,
    /// The share of one moment's writes that one first-level value takes, if that value changes with time.
    pub moment_share: Option<f64>,
    /// By operation name.
    pub routes: BTreeMap<String, Route>,
    /// By operation name: the modelled RU of one request.
    pub charges: BTreeMap<String, f64>,
    /// Null unless the RU/s that the user means to buy is too little.
    pub throttling: Option<Throttling>,
    /// The worst first.
    pub findings: Vec<Finding>,
    /// What the HTML report draws.
    #[serde(skip)]
    pub charts: Charts,
    #[serde(skip)]
    pub(crate) key: crate::data::Key,
    /// The largest share of the documents under one first-level value.
    #[serde(skip)]
    pub(crate) first_level_share: f64,
}

/// One value of a key.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LogicalPartition {
    /// One for each path. Absent is `{}`, an object or array is `[]`, and a masked value is `"***"`.
    pub values: Vec<serde_json::Value>,
    /// The values in words, shortened.
    pub label: String,
    /// The effective partition key. Null if a value is masked.
    pub epk: Option<String>,
    /// In the input.
    pub bytes: Estimate,
    /// In the input.
    pub documents: Estimate,
    /// Its share of the input's bytes.
    pub share: f64,
    /// At full size.
    pub projected_stored_bytes: u64,
}

/// Percentiles of the input's logical partitions.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Sizes {
    /// The median.
    pub p50_bytes: Estimate,
    /// The 90th percentile.
    pub p90_bytes: Estimate,
    /// The 99th percentile.
    pub p99_bytes: Estimate,
    /// The largest over the mean.
    pub skew: f64,
}

/// A key at full size.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Projected {
    /// The largest logical partition.
    pub largest_bytes: Estimate,
    /// The same as the 20 GB limit counts it.
    pub largest_stored_bytes: Estimate,
    /// Logical partitions.
    pub distinct: Estimate,
    /// If the range spans the limit: about how many random rows would settle it.
    pub rows_needed: Option<u64>,
}

/// Where a key stops working. Null means that it has no such limit.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Ceilings {
    /// The container's size when the largest value reaches 20 GB.
    pub container_bytes: Option<u64>,
    /// The container's RU/s when the busiest value throttles.
    pub ru: Option<u64>,
    /// For a hierarchical key: the RU/s at which a new container throttles, before any split.
    pub empty_container_ru: Option<u64>,
    /// For a hierarchical key: the same at full size, with the partitions that it then has.
    pub full_container_ru: Option<u64>,
}

/// When a key's largest value reaches 20 GB.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Filling {
    /// Null if the time to live stops it short.
    pub days: Option<f64>,
    /// The same without system properties and the index.
    pub days_before_overhead: Option<f64>,
    /// Counted from the newest document, if there is a time path.
    pub date: Option<String>,
    /// How many values fill within the horizon.
    pub values_within_horizon: u64,
}

/// The physical partition that the RU/s to be bought does not serve.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Throttling {
    /// Counted from 1 in hash order. Null if the heat moves with time.
    pub partition: Option<u64>,
    /// How many there are.
    pub partitions: u64,
    /// What each is given.
    pub allowance_ru: u64,
    /// What this one is asked for.
    pub demand_ru: u64,
    /// The value that asks for most, if one stands out.
    pub cause: Option<String>,
    /// Other values on the partition.
    pub neighbours: Vec<String>,
}

/// Something to do beyond choosing a plain key.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Remedy {
    /// What kind of thing.
    pub kind: RemedyKind,
    /// What to do, and what it costs.
    pub message: String,
    /// The name of the key that it uses.
    pub key: Option<String>,
    /// For a second copy: the RU/s that queries no longer need.
    pub saves_ru: Option<u64>,
    /// For a second copy: the RU/s that keeps it current.
    pub costs_ru: Option<u64>,
}

/// A kind of [`Remedy`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum RemedyKind {
    SyntheticKey,
    SecondCopy,
    AddId,
    Expiry,
    SplitContainer,
}

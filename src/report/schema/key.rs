//! One key's entry in the report.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Charts, Finding, KeyByType};
use crate::data::KeyKind;
use crate::model::Route;
use crate::rules::{Rule, Verdict};
use crate::sketch::Estimate;

/// One key, measured and judged.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct KeyAdvice {
    /// As `--key` takes it.
    pub name: String,
    /// The source paths in level order.
    pub paths: Vec<String>,
    /// How it is made.
    pub kind: KeyKind,
    /// How to compute a synthetic key.
    pub expression: Option<String>,
    /// Null unless each type of document fills one of its levels from a path of its own.
    pub by_type: Option<KeyByType>,
    /// The worst of its findings.
    pub verdict: Verdict,
    /// The user named it.
    pub asked: bool,
    /// Why it ranks where it does.
    pub why: String,
    /// The rule whose finding is that reason, if one is.
    pub decided_by: Option<Rule>,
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
    /// The worst between the load and the horizon. Without a growth rate, it is the key at full size. Null in a
    /// report without `run`.
    pub at_horizon: Option<AtHorizon>,
    /// What loading the container takes under this key. Null in a report without `run`.
    pub load: Option<LoadCost>,
    /// Physical partitions at full size.
    pub physical_partitions: u64,
    /// RU/s to provision so that no physical partition throttles; null if no amount is enough. Modelled.
    pub required_ru: Option<u64>,
    /// The same before the service's minimum and steps, which is what keys are ranked by. Those under the minimum tie.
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
    /// What the HTML report draws. It is empty in a report without `run`.
    #[serde(default)]
    pub charts: Charts,
}

/// One value of a key.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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
    /// The physical partition that holds it at full size, counted from 1 in hash order. Null if it is masked.
    pub physical_partition: Option<u64>,
}

/// Percentiles of the input's logical partitions.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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

/// A key on the container's worst day before the horizon. Every figure is modelled.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AtHorizon {
    /// The whole container.
    pub stored_bytes: u64,
    /// Those that it was created with, and those that splits have added.
    pub physical_partitions: u64,
    /// RU/s to provision; null if no amount is enough.
    pub required_ru: Option<u64>,
    /// The largest logical partition. Its range allows for the sample and for the rate of growth.
    pub largest_stored_bytes: Estimate,
}

/// The load under one key. Both figures are modelled.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LoadCost {
    /// How long it takes.
    pub hours: f64,
    /// What its throughput costs.
    pub usd: f64,
}

/// Where a key stops working. Null means that it has no such limit.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Filling {
    /// From the load, at the likely rate of growth. Null if the time to live or the calendar stops it short.
    pub days: Option<f64>,
    /// The same if the workload's writes run at their peak all day.
    pub soonest_days: Option<f64>,
    /// The same without system properties and the index.
    pub days_before_overhead: Option<f64>,
    /// Counted from the newest document, if there is a time path and it is not personal.
    pub date: Option<String>,
    /// How many values fill within the horizon.
    pub values_within_horizon: u64,
}

/// The physical partition that the RU/s to be bought does not serve.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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

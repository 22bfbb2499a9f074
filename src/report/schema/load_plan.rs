//! How to create and fill the container.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cosmos::account::Capacity;

/// How to create and fill the container. Every figure is modelled.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LoadPlan {
    /// The name of the key that it is for.
    pub key: String,
    /// The paths of the container definition.
    pub key_paths: Vec<String>,
    /// How to compute a synthetic key.
    pub expression: Option<String>,
    /// How throughput is bought.
    pub capacity: Capacity,
    /// The time to live, if one was given.
    pub ttl_seconds: Option<u64>,
    /// What is loaded: the full size if one was given, and otherwise the input.
    pub stored_bytes: u64,
    /// Physical partitions to start with.
    pub physical_partitions: u64,
    /// The RU/s that creates that many. Null in a serverless account.
    pub create_ru: Option<u64>,
    /// The RU/s to load at. If partitions split during the load, it is the most to raise it to as they do.
    pub load_ru: Option<u64>,
    /// The RU/s to settle to at full size, which is the key's `required_ru`. If that is null, it is `least_ru`.
    pub settle_ru: Option<u64>,
    /// The least RU/s that the service allows after this load.
    pub least_ru: Option<u64>,
    /// How long the load takes.
    pub hours: f64,
    /// What its throughput costs.
    pub usd: f64,
    /// Whether the input's order would pile writes on one partition. Null without an audit.
    pub shuffle: Option<bool>,
    /// When this key fills a logical partition, if that is within the horizon.
    pub deadline: Option<String>,
    /// The plan in words.
    pub steps: Vec<String>,
    /// What else applies to this key.
    pub notes: Vec<String>,
}

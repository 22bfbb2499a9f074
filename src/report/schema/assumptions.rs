//! What the keys were ranked for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cosmos::account::Capacity;
use crate::workload::OperationKind;

/// What the keys were ranked for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Assumptions {
    /// The full size.
    pub bytes: u64,
    /// The documents at full size.
    pub documents: u64,
    /// The full size with system properties and the index.
    pub stored_bytes: u64,
    /// No size was given or implied, and the input is under 100 GB.
    pub size_assumed: bool,
    /// The input was taken for a whole table, and not for a random sample.
    #[serde(default)]
    pub whole_table: bool,
    /// No size was given, and the full size is what the growth and the time to live come to.
    #[serde(default)]
    pub size_implied: bool,
    /// No operation was given, so those below are guesses and no price is quoted.
    pub workload_assumed: bool,
    /// The workload.
    pub operations: Vec<OperationSummary>,
    /// The values that get more than their share of the requests. Null in a report without `run`.
    pub busy: Option<Vec<BusyValue>>,
    /// The sets of paths that must be unique. Null in a report without `run`.
    pub unique: Option<Vec<Vec<String>>>,
    /// The path that says when a document was written.
    pub time_path: Option<String>,
    /// Why that path was chosen. `--time` overrules it.
    pub time_path_evidence: Option<String>,
    /// The path that tells documents apart.
    pub id_path: Option<String>,
    /// Why that path was chosen. `--id` overrules it.
    pub id_path_evidence: Option<String>,
    /// How far ahead growth is followed. Null if there is no growth rate.
    pub horizon_days: Option<u64>,
    /// The tables give the largest partition before the horizon. They keep to an assumed size that is never reached.
    #[serde(default)]
    pub looks_ahead: bool,
    /// How throughput is bought.
    pub capacity: Capacity,
    /// The most RU/s that one physical partition serves.
    pub partition_limit_ru: u64,
    /// When the default prices were last compared with a source.
    pub prices_dated: String,
}

/// One operation of the workload.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OperationSummary {
    /// Its name.
    pub name: String,
    /// Its rate.
    pub per_second: f64,
    /// A report without `run` has none of these fields.
    #[serde(flatten)]
    pub detail: Option<OperationDetail>,
}

/// What an operation does.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OperationDetail {
    /// What kind of request it is.
    pub kind: OperationKind,
    /// The paths that each request names a value of. For a transaction, those that its documents share.
    pub pins: Vec<String>,
    /// Those of `pins` that it holds to a literal, which sends every request to the same value.
    pub literal_pins: Vec<String>,
    /// The paths that it changes.
    pub changes: Vec<String>,
    /// How many documents one request is taken to return or to write.
    pub documents: f64,
    /// The charge that the workload gives for one request, in place of the modelled one.
    pub measured_ru: Option<f64>,
}

/// A value that gets more of the requests than its share of the documents.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BusyValue {
    /// The path that holds it.
    pub path: String,
    /// It is `"***"` if it is masked.
    pub value: serde_json::Value,
    /// Its share of the requests.
    pub share: f64,
}

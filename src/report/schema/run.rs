//! What made a report, so that a change in the data can be told from a change in the options.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cosmos::account::{Capacity, Consistency};
use crate::cosmos::price::Prices;
use crate::infer::Role;
use crate::ingest::Header;
use crate::rules::Rule;

/// The version, the inputs and the options of a run.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Run {
    /// The version of pkadvise.
    pub version: String,
    /// As they were named, without any URL's token. It is empty for an Arrow table or a DataFrame.
    pub inputs: Vec<String>,
    /// The workload's operations are in `assumptions`.
    pub options: RunOptions,
}

/// Every option that can change a report.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RunOptions {
    /// The keys that `--key` named.
    pub keys: Vec<String>,
    /// The keys that were only to be listed, as by `--why`.
    pub also_list: Vec<String>,
    /// The full size, if it was given as bytes.
    pub size_bytes: Option<u64>,
    /// The full size, if it was given as documents.
    pub documents: Option<u64>,
    /// How the input was said to be drawn from the whole.
    pub sampling: SamplingKind,
    /// The path whose values were sampled whole.
    pub sampled_by: Option<String>,
    /// The growth, if it was given as a size.
    pub growth_bytes_a_day: Option<f64>,
    /// What the size is multiplied by each day, if the growth was given as a percentage.
    pub growth_factor_a_day: Option<f64>,
    /// The time to live.
    pub ttl_days: Option<f64>,
    /// The horizon, if one was given.
    pub horizon_days: Option<f64>,
    /// The time path, if one was given.
    pub time_path: Option<String>,
    /// The id path, if one was given.
    pub id_path: Option<String>,
    /// The roles that were given, by path.
    pub roles: BTreeMap<String, Role>,
    /// How throughput is bought.
    pub capacity: Capacity,
    /// The account's consistency level.
    pub consistency: Consistency,
    /// How many regions the account has.
    pub regions: u32,
    /// The RU/s that the user means to buy.
    pub ru: Option<u64>,
    /// The prices that were used.
    pub prices: Prices,
    /// `auto`, `none`, or the path that the documents were taken from.
    pub unwrap: String,
    /// Whether a CSV file's first row was said to name its columns.
    pub header: Header,
    /// What `--delimiter` was given as.
    pub delimiter: Option<String>,
    /// What `--quote` was given as: a character, or `none`.
    pub quote: Option<String>,
    /// What `--escape` was given as: a character, or `none`.
    pub escape: Option<String>,
    /// The words that `--null` gave.
    #[serde(default)]
    pub nulls: Vec<String>,
    /// Malformed records were counted and left out.
    pub skip_invalid: bool,
    /// About how much was to be read, for a quick look.
    pub quick_bytes: Option<u64>,
    /// The rules that an audit accepted.
    pub accept: Vec<Rule>,
    /// Which key values the report may hold.
    pub disclosure: Disclosure,
}

/// How the input was drawn from the whole.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SamplingKind {
    /// Rows at random.
    Random,
    /// Everything from one stretch of a longer history.
    Window,
    /// Every document of some values of `sampled_by`.
    WholeValues,
}

/// Which key values a report may show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Disclosure {
    /// Only those that are plainly neither personal nor secret.
    #[default]
    Impersonal,
    /// Every one.
    All,
    /// None, nor their hashes.
    Nothing,
}

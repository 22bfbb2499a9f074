//! What to do beyond choosing a plain key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something to do beyond choosing a plain key.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum RemedyKind {
    SyntheticKey,
    SecondCopy,
    AddId,
    Expiry,
    SplitContainer,
    CheaperWrites,
    Provision,
    LighterLoad,
}

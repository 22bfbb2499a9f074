//! One path's entry in the report.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::infer::Role;
use crate::sketch::Estimate;

/// A path outside arrays that holds scalars.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PathAdvice {
    /// As a container definition writes it.
    pub path: String,
    /// What it seems to be for.
    pub role: Role,
    /// Why it was given that role. `--role` overrules it. Null in a report without `run`.
    pub evidence: Option<String>,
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

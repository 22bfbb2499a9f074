//! A finding, once it has been worded.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::{Assumption, Rule, Severity};

/// Something found about the input, a key or an audit.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's name, for `pkadvise explain`.
    pub rule: Rule,
    /// How much it matters.
    pub severity: Severity,
    /// What was found, and what follows from it.
    pub message: String,
    /// What to do.
    pub remedy: String,
    /// The one path that it is about, if there is one.
    pub path: Option<String>,
    /// The assumptions of ours that it rests on. A finding that has any never fails a build.
    #[serde(default)]
    pub rests_on: Vec<Assumption>,
}

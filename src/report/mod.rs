//! One report value, and its views: a table, JSON, Markdown, HTML and container definitions.

mod render;

use schemars::JsonSchema;
use serde::Serialize;

pub use render::{Format, Language, Style, rules_manual};
pub(crate) use render::{explain, printable, starter_workload};

pub use crate::finding::{Explanation, Finding, Severity};
pub use crate::infer::Role;
pub use crate::score::advice::*;
pub use crate::score::audit::{Audit, AuditFinding, Example, LoadPlan};
pub use crate::sketch::Estimate;

const SCHEMA_VERSION: u32 = 1;

/// Everything that a run found. Bytes are minified JSON unless a field says `stored`, which adds system
/// properties and the index.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Report {
    /// Changes only when a field is removed or changes its meaning.
    pub schema_version: u32,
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
#[derive(Debug, Serialize, JsonSchema)]
pub struct InputTotals {
    /// Documents.
    pub documents: u64,
    /// Their size as minified JSON.
    pub bytes: u64,
    /// Malformed records that were left out.
    pub skipped: u64,
}

impl Report {
    pub(crate) fn new(
        input: InputTotals,
        findings: Vec<Finding>,
        advice: Advice,
        audit: Option<Audit>,
        load_plan: Option<LoadPlan>,
    ) -> Self {
        let Advice { assumptions, recommendation, remedies, paths, keys, .. } = advice;
        Self {
            schema_version: SCHEMA_VERSION,
            input,
            recommendation,
            assumptions,
            findings,
            keys,
            remedies,
            load_plan,
            audit,
            paths,
        }
    }

    /// The first key, unless it fails.
    pub fn recommended(&self) -> Option<&KeyAdvice> {
        self.keys.first().filter(|key| self.recommends(key))
    }

    pub(crate) fn recommends(&self, key: &KeyAdvice) -> bool {
        self.recommendation.key.as_ref() == Some(&key.name)
    }

    /// The place in [`Self::keys`] of the key with this name.
    pub(crate) fn rank_of(&self, name: &str) -> Option<usize> {
        self.keys.iter().position(|key| key.name == name)
    }
}

impl Audit {
    pub(crate) fn verdict(&self) -> Verdict {
        if self.go { Verdict::Pass } else { Verdict::Fail }
    }
}

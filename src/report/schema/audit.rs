//! The result of an audit.

use std::io::Write;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Finding;
use crate::audit::EveryOffence;
use crate::error::Result;
use crate::rules::{Rule, Verdict};

/// The result of checking every document against one key.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Audit {
    /// The key's name.
    pub key: String,
    /// No error is left, apart from accepted ones.
    pub go: bool,
    /// The worst first.
    pub findings: Vec<AuditFinding>,
    #[serde(skip)]
    pub(crate) places: Option<Arc<OffendingPlaces>>,
}

/// A finding, with the documents behind it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AuditFinding {
    /// What was found.
    #[serde(flatten)]
    pub finding: Finding,
    /// The exact number of documents; 0 for a finding about the key as a whole.
    pub count: u64,
    /// The first few of them.
    pub examples: Vec<Example>,
    /// The user accepted this rule.
    pub accepted: bool,
}

/// Where a document starts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Example {
    /// As it was named or found.
    pub file: String,
    /// From 1. For Parquet it is the row, and for BSON the document.
    pub line: u64,
}

/// Every offence, with the names that its file and its test are indexes into. There can be billions, so they
/// are written to a file of their own and are no part of a saved report.
#[derive(Debug)]
pub(crate) struct OffendingPlaces {
    pub offences: EveryOffence,
    pub files: Vec<String>,
    pub rules: Vec<Rule>,
}

impl Audit {
    pub(crate) fn verdict(&self) -> Verdict {
        if self.go { Verdict::Pass } else { Verdict::Fail }
    }

    /// Writes a JSON line with the file, line and rule of every offence, in input order. It writes nothing
    /// without [`crate::AuditOptions::keep_places`], or for a report that was loaded.
    pub fn write_places(&self, out: &mut dyn Write) -> Result<()> {
        let Some(places) = &self.places else { return Ok(()) };
        let files: Vec<_> =
            places.files.iter().map(|name| serde_json::Value::from(name.as_str()).to_string()).collect();
        let rules: Vec<String> = places.rules.iter().map(|rule| rule.name()).collect();
        Ok(places.offences.for_each(|place, test| {
            writeln!(
                out,
                r#"{{"file":{},"line":{},"rule":"{}"}}"#,
                files[place.file()],
                place.line(),
                rules[test]
            )
        })?)
    }
}

//! A finding, as data. It becomes a sentence only when the report is put together.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Rule;
use super::catalog::Facts;
use crate::audit::Offenders;
use crate::data::Path;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// The key or the load will fail.
    Error,
    /// It may fail, or it fails only under an assumption.
    Warning,
    /// Worth knowing.
    Note,
}

/// Something that the user did not give, and that was made up in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Assumption {
    /// The full size.
    Size,
    /// The operations and their rates.
    Workload,
    /// The rate of growth.
    Growth,
}

/// The worst of some findings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// No error and no warning.
    Pass,
    /// A warning.
    Warn,
    /// An error.
    Fail,
}

/// How far a warning holds its key back in the ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setback {
    None,
    /// The key would fail, were our assumptions and guesses facts.
    Doubt,
    /// The key puts nearly every document in one logical partition.
    Lopsided,
    /// The key meets a limit of the service within the horizon.
    Limit,
}

/// What a finding is about.
#[derive(Clone, Debug)]
pub enum Subject {
    /// The whole of the key or the input that was checked.
    Whole,
    Path(Path),
    /// The documents that an audit found.
    Documents(Offenders),
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub severity: Severity,
    pub setback: Setback,
    pub subject: Subject,
    /// Without these assumptions it might not have been raised, so no gate fails on it. An error has none.
    pub rests_on: Vec<Assumption>,
    /// The figures, in the type that the rule's own file defines.
    pub facts: Facts,
}

impl Finding {
    pub fn new(severity: Severity, facts: impl Into<Facts>) -> Self {
        Self {
            severity,
            setback: Setback::None,
            subject: Subject::Whole,
            rests_on: Vec::new(),
            facts: facts.into(),
        }
    }

    pub fn error(facts: impl Into<Facts>) -> Self {
        Self::new(Severity::Error, facts)
    }

    pub fn warning(facts: impl Into<Facts>) -> Self {
        Self::new(Severity::Warning, facts)
    }

    pub fn note(facts: impl Into<Facts>) -> Self {
        Self::new(Severity::Note, facts)
    }

    pub fn about(self, subject: Subject) -> Self {
        Self { subject, ..self }
    }

    pub fn with_setback(self, setback: Setback) -> Self {
        Self { setback, ..self }
    }

    /// Records an assumption, if it was made. An assumption of ours can warn but never fail, so this also
    /// turns an error into a warning, and a limit that is met into a doubt.
    pub fn resting_on(mut self, assumption: Assumption, was_made: bool) -> Self {
        if was_made {
            self.rests_on.push(assumption);
            if self.severity == Severity::Error || self.setback == Setback::Limit {
                self.setback = Setback::Doubt;
            }
            self.severity = self.severity.max(Severity::Warning);
        }
        self
    }

    pub fn rule(&self) -> Rule {
        self.facts.rule()
    }
}

impl Verdict {
    pub(crate) fn of(findings: &[Finding]) -> Self {
        match findings.iter().map(|finding| finding.severity).min() {
            Some(Severity::Error) => Self::Fail,
            Some(Severity::Warning) => Self::Warn,
            Some(Severity::Note) | None => Self::Pass,
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

//! One report value, and its views: a table, JSON, Markdown, HTML and container definitions.

mod cells;
mod definition;
mod html;
mod markdown;
mod rules;
mod starter;
mod terminal;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use cells::printable;
pub use definition::Language;
pub(crate) use rules::explain;
pub use rules::manual as rules_manual;
pub(crate) use starter::starter_workload;

pub use crate::audit::{Audit, AuditFinding, Example, LoadPlan};
pub use crate::finding::{Explanation, Finding, Severity};
pub use crate::infer::Role;
pub use crate::score::advice::*;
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

/// A view of the report.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    /// For a terminal
    #[default]
    Table,
    /// For a pipeline
    Json,
    /// For a pull request or a job summary
    Markdown,
    /// One self-contained page, with charts and the audit
    Html,
}

impl Format {
    pub(crate) fn of_file(file: &std::path::Path) -> Self {
        match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "json" => Self::Json,
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" => Self::Html,
            _ => Self::Table,
        }
    }
}

/// How to lay out [`Format::Table`].
#[derive(Clone, Debug)]
pub struct Style {
    /// In columns.
    pub width: u16,
    /// Use ANSI colours.
    pub color: bool,
    /// Give the full account of the key with this name, in place of the ranking.
    pub account_of: Option<String>,
}

impl Default for Style {
    fn default() -> Self {
        Self { width: 80, color: false, account_of: None }
    }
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

    /// The report as text.
    pub fn render(&self, format: Format, style: &Style) -> String {
        match format {
            Format::Table => terminal::render(self, style),
            Format::Json => json(self),
            Format::Markdown => markdown::render(self),
            Format::Html => html::render(self),
        }
    }

    /// The JSON Schema of [`Format::Json`].
    pub fn schema() -> String {
        json(
            &schemars::generate::SchemaSettings::default()
                .for_serialize()
                .into_generator()
                .into_root_schema_for::<Self>(),
        )
    }
}

/// JSON lets some controls stand unescaped, and a terminal would obey them.
fn json(value: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("a report is JSON");
    let mut safe = String::with_capacity(text.len() + 1);
    for c in text.chars().chain(['\n']) {
        match c {
            '\u{7f}'.. if cells::is_unprintable(c) => safe += &format!("\\u{:04x}", u32::from(c)),
            _ => safe.push(c),
        }
    }
    safe
}

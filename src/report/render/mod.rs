//! Views of a report. They lay out what it says, and work out no figure of their own.

mod cells;
mod definition;
mod html;
mod markdown;
mod rules;
mod safe_text;
mod terminal;

pub use definition::Language;
pub use rules::{explain, manual as rules_manual};
pub use safe_text::printable;

use super::Report;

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
    /// In columns. Anything under 40 is taken as 40.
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
    /// The report as text.
    pub fn render(&self, format: Format, style: &Style) -> String {
        match format {
            Format::Table => terminal::render(self, style),
            Format::Json => safe_text::pretty_json(self),
            Format::Markdown => markdown::render(self),
            Format::Html => html::render(self),
        }
    }

    /// The JSON Schema of [`Format::Json`].
    pub fn schema() -> String {
        let settings = schemars::generate::SchemaSettings::default().for_serialize();
        safe_text::pretty_json(&settings.into_generator().into_root_schema_for::<Self>())
    }
}

//! Text for a terminal: wrapped to its width, coloured if it wants that, and with nothing for it to obey.

use std::ops::Range;

use anstyle::{AnsiColor, Style as Look};
use comfy_table::{Attribute, Cell, CellAlignment, ColumnConstraint, ContentArrangement, Table, presets};
use unicode_width::UnicodeWidthStr;

use crate::report::render::safe_text::shown;
use crate::report::{Finding, Severity, Style, Verdict};

const LEAST_WIDTH: u16 = 40;
/// From this width on, a table's columns have two spaces between them.
const ROOMY_WIDTH: u16 = 80;
const INDENT: &str = "  ";

pub struct Page {
    pub text: String,
    pub width: u16,
    has_colour: bool,
}

impl Page {
    pub fn new(style: &Style) -> Self {
        Self { text: String::new(), width: style.width.max(LEAST_WIDTH), has_colour: style.color }
    }

    /// `margin` starts the first line, and the others are indented as far.
    fn styled(&mut self, margin: &str, text: &str, look: Look) {
        let look = if self.has_colour { look } else { Look::new() };
        let indent = " ".repeat(margin.width());
        let options = textwrap::Options::new(self.width.into())
            .initial_indent(margin)
            .subsequent_indent(&indent)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        for line in textwrap::wrap(&shown(text), options) {
            self.text += &format!("{look}{line}{look:#}\n");
        }
    }

    pub fn paragraph(&mut self, margin: &str, text: &str) {
        self.styled(margin, text, Look::new());
    }

    pub fn aside(&mut self, margin: &str, text: &str) {
        self.styled(margin, text, Look::new().dimmed());
    }

    pub fn gap(&mut self) {
        self.text.push('\n');
    }

    pub fn headline(&mut self, text: &str, verdict: Verdict) {
        let colour = match verdict {
            Verdict::Pass => AnsiColor::Green,
            Verdict::Warn => AnsiColor::Yellow,
            Verdict::Fail => AnsiColor::Red,
        };
        self.styled("", text, colour.on_default().bold());
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.styled("", text, Look::new().bold());
    }

    /// A list under a heading, or nothing if the list is empty.
    pub fn section(&mut self, heading: &str, items: impl IntoIterator<Item = impl AsRef<str>>) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.heading(heading);
            }
            self.paragraph("  - ", item.as_ref());
        }
    }

    pub fn finding(&mut self, finding: &Finding, is_accepted: bool, places: Option<String>) {
        let look = match finding.severity {
            Severity::Error if !is_accepted => AnsiColor::Red.on_default(),
            Severity::Warning if !is_accepted => AnsiColor::Yellow.on_default(),
            _ => Look::new(),
        };
        let accepted = if is_accepted { ", accepted" } else { "" };
        self.styled(INDENT, &format!("{}[{}]{accepted}", finding.severity, finding.rule.name()), look.bold());
        self.paragraph("    ", &finding.message);
        if let Some(places) = places {
            self.aside("    ", &places);
        }
        self.paragraph("    ", &finding.remedy);
    }

    /// Findings under a heading, or nothing if there are none.
    pub fn findings<'f>(&mut self, heading: &str, findings: impl IntoIterator<Item = &'f Finding>) {
        for (index, finding) in findings.into_iter().enumerate() {
            if index == 0 {
                self.heading(heading);
            }
            self.finding(finding, false, None);
        }
    }

    /// The columns in `figures` are aligned to the right. If there are any, only the first column wraps.
    pub fn table(&mut self, header: &[&str], rows: Vec<Vec<Cell>>, figures: Range<usize>) {
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .force_no_tty()
            .set_width(self.width - INDENT.len() as u16)
            .set_content_arrangement(ContentArrangement::Dynamic);
        if self.has_colour {
            table.enforce_styling();
        }
        if !header.is_empty() {
            table.set_header(header.iter().map(|name| Cell::new(name).add_attribute(Attribute::Dim)));
        }
        table.add_rows(rows);

        let columns = table.column_count();
        let gap = if self.width >= ROOMY_WIDTH { 2 } else { 1 };
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, if index + 1 == columns { 0 } else { gap }));
            column.set_cell_alignment(if figures.contains(&index) {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
            if index > 0 && !figures.is_empty() {
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        for line in table.lines() {
            self.text += &format!("{INDENT}{}\n", line.trim_end());
        }
    }
}

//! The report for a terminal.

use anstyle::AnsiColor;
use comfy_table::{
    Attribute, Cell, CellAlignment, Color, ColumnConstraint, ContentArrangement, Table, presets,
};
use unicode_width::UnicodeWidthStr;

use super::cells::{self, shown};
use super::{Audit, Finding, KeyAdvice, Report, Severity, Style, Verdict};
use crate::units::{bytes, count, dollars, number, percent};

const BAR_COLUMNS: usize = 12;
const LARGEST_SHOWN: usize = 5;

struct Page<'a> {
    text: String,
    style: &'a Style,
}

pub fn render(report: &Report, style: &Style) -> String {
    let mut page = Page { text: String::new(), style };
    match (report.keys.iter().position(|key| Some(&key.name) == style.account_of.as_ref()), &report.audit) {
        (Some(rank), None) => page.account(report, rank),
        (_, Some(audit)) => page.audit(report, audit),
        _ => page.ranking(report),
    }
    page.text
}

fn colour(verdict: Verdict) -> (AnsiColor, Color) {
    match verdict {
        Verdict::Pass => (AnsiColor::Green, Color::DarkGreen),
        Verdict::Warn => (AnsiColor::Yellow, Color::DarkYellow),
        Verdict::Fail => (AnsiColor::Red, Color::DarkRed),
    }
}

fn bar(share: f64) -> String {
    let eighths = ((share * (8 * BAR_COLUMNS) as f64).round() as usize).clamp(1, 8 * BAR_COLUMNS);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

impl Page<'_> {
    fn wrapped(&mut self, first: &str, text: &str, style: anstyle::Style) {
        let (indent, style) =
            (" ".repeat(first.width()), if self.style.color { style } else { anstyle::Style::new() });
        let options = textwrap::Options::new(self.style.width.into())
            .initial_indent(first)
            .subsequent_indent(&indent)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        textwrap::wrap(&shown(text), options)
            .iter()
            .for_each(|line| self.text += &format!("{style}{line}{style:#}\n"));
    }

    fn line(&mut self, text: &str) {
        self.wrapped("  ", text, anstyle::Style::new());
    }

    fn aside(&mut self, first: &str, text: &str) {
        self.wrapped(first, text, anstyle::Style::new().dimmed());
    }

    fn headline(&mut self, text: &str, verdict: Verdict) {
        self.wrapped("", text, colour(verdict).0.on_default().bold());
    }

    fn heading(&mut self, text: &str) {
        self.text.push('\n');
        self.wrapped("", text, anstyle::Style::new().bold());
    }

    fn section(&mut self, heading: &str, items: impl IntoIterator<Item = impl AsRef<str>>) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.heading(heading);
            }
            self.wrapped("  - ", item.as_ref(), anstyle::Style::new());
        }
    }

    fn finding(&mut self, finding: &Finding, is_accepted: bool, places: Option<String>) {
        let style = match finding.severity {
            _ if is_accepted => anstyle::Style::new(),
            Severity::Error => AnsiColor::Red.on_default(),
            Severity::Warning => AnsiColor::Yellow.on_default(),
            Severity::Note => anstyle::Style::new(),
        };
        let accepted = if is_accepted { ", accepted" } else { "" };
        self.wrapped("  ", &format!("{}[{}]{accepted}", finding.severity, finding.rule.name()), style.bold());
        self.wrapped("    ", &finding.message, anstyle::Style::new());
        places.into_iter().for_each(|places| self.aside("    ", &places));
        self.wrapped("    ", &finding.remedy, anstyle::Style::new());
    }

    fn findings<'f>(&mut self, heading: &str, findings: impl IntoIterator<Item = &'f Finding>) {
        for (index, finding) in findings.into_iter().enumerate() {
            if index == 0 {
                self.heading(heading);
            }
            self.finding(finding, false, None);
        }
    }

    /// The first column wraps; those in `right` are figures.
    fn table(&mut self, header: &[&str], rows: Vec<Vec<Cell>>, right: std::ops::Range<usize>) {
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .force_no_tty()
            .set_width(self.style.width - 2)
            .set_content_arrangement(ContentArrangement::Dynamic);
        if self.style.color {
            table.enforce_styling();
        }
        if !header.is_empty() {
            table.set_header(header.iter().map(|name| Cell::new(name).add_attribute(Attribute::Dim)));
        }
        table.add_rows(rows);
        let (last, is_roomy) = (table.column_count() - 1, self.style.width >= 80);
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, if index == last { 0 } else { 1 + u16::from(is_roomy) }));
            column.set_cell_alignment(if right.contains(&index) {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
            if index > 0 && !right.is_empty() {
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        table.lines().for_each(|line| self.text += &format!("  {}\n", line.trim_end()));
    }

    fn ranking(&mut self, report: &Report) {
        let advice = &report.recommendation;
        match report.keys.first().filter(|_| advice.key.is_some()) {
            Some(best) => {
                let kind = ["", " (hierarchical)", " (synthetic)"][best.kind as usize];
                self.headline(&format!("Recommended key: {}{kind}", best.name), best.verdict);
            }
            None => self.headline("No key passes.", Verdict::Fail),
        }
        self.aside("", &format!("From {}.", cells::totals(report)));
        self.section("Why", &advice.reasons);
        let about_best =
            report.keys.first().filter(|_| advice.key.is_some()).into_iter().flat_map(|best| &best.findings);
        let is_serious = |finding: &&Finding| finding.severity != Severity::Note;
        self.findings("Take care", about_best.clone().chain(&report.findings).filter(is_serious));
        self.section("Assuming", &advice.assumptions);
        self.section("What would change the answer", &advice.would_change);
        if !report.keys.is_empty() {
            self.keys(report);
        }
        self.section("Remedies", report.remedies.iter().map(|remedy| &remedy.message));
        let notes = about_best
            .chain(&report.findings)
            .filter(|finding| !is_serious(finding))
            .map(|finding| finding.message.clone());
        self.section("Notes", notes.chain(cells::passed_over(report)));
        self.text.push('\n');
        self.aside("", "Next: --why KEY for one key's full account; pkadvise audit before you load.");
    }

    fn keys(&mut self, report: &Report) {
        let listed = cells::listed(report);
        let has_prices = !report.assumptions.workload_assumed && self.style.width >= 95;
        let row = |key: &&KeyAdvice| {
            let price = has_prices.then(|| key.monthly_usd.map_or("-".into(), dollars));
            let mut cells: Vec<Cell> =
                cells::row(key).into_iter().chain(price).map(|text| Cell::new(shown(&text))).collect();
            cells[0] = Cell::new(shown(&key.name.replace(",/", ", /")));
            cells[1] = cells[1].clone().fg(colour(key.verdict).1);
            cells
        };
        self.heading("Ranking");
        let mut header: Vec<&str> =
            cells::COLUMNS.into_iter().chain(has_prices.then_some("A month")).collect();
        header[1] = "";
        self.table(&header, listed.iter().map(row).collect(), 2..header.len());
        self.aside("  ", &cells::legend(report));

        let is_best = |key: &KeyAdvice| report.recommendation.key.as_ref() == Some(&key.name);
        listed
            .iter()
            .filter(|key| is_best(key) || key.asked)
            .for_each(|key| self.largest(key, LARGEST_SHOWN));
        if !report.assumptions.workload_assumed {
            self.routes(report, &report.keys[0], 12);
        }
        let heading =
            if report.recommendation.key.is_some() { "Why the others lost" } else { "Why each fails" };
        self.section(
            heading,
            listed.iter().filter(|key| !is_best(key)).map(|key| format!("{}: {}", key.name, key.why)),
        );
    }

    fn largest(&mut self, key: &KeyAdvice, most: usize) {
        if key.most_documents.documents.value == 1 || (!key.largest.bytes.is_exact() && !key.asked) {
            return;
        }
        self.heading(&format!("Largest values of {}", key.name));
        let row = |value: &super::LogicalPartition| {
            let documents = cells::approximate(value.documents, count);
            let cells = [
                shown(&value.label),
                documents,
                bytes(value.projected_stored_bytes as f64),
                percent(value.share),
                bar(value.share / key.largest.share),
            ];
            cells.map(Cell::new).into()
        };
        self.table(
            &["Value", "Documents", "Full size", "Share", ""],
            key.top.iter().take(most).map(row).collect(),
            1..4,
        );
    }

    fn routes(&mut self, report: &Report, key: &KeyAdvice, most: usize) {
        let operations = &report.assumptions.operations;
        self.heading(&format!("Operations with {}", key.name));
        let row = |operation: &super::OperationSummary| {
            let name = &operation.name;
            [
                shown(name),
                number(operation.per_second),
                number(key.charges[name]),
                key.routes[name].to_string(),
            ]
            .map(Cell::new)
            .into()
        };
        self.table(
            &["Operation", "A second", "RU each", "Route"],
            operations.iter().take(most).map(row).collect(),
            1..3,
        );
        if operations.len() > most {
            self.aside("  ", &format!("and {} more; --why lists them all", operations.len() - most));
        }
    }

    fn account(&mut self, report: &Report, rank: usize) {
        let key = &report.keys[rank];
        self.headline(
            &format!("{}: {}, number {} of {}", key.name, key.verdict, rank + 1, report.keys.len()),
            key.verdict,
        );
        self.aside("", &format!("From {}.", cells::totals(report)));
        self.heading(&if rank == 0 {
            "Why it is first".into()
        } else {
            format!("Why it is behind {}", report.keys[0].name)
        });
        self.line(&key.why);
        self.findings("Findings", key.findings.iter().chain(&report.findings));
        self.heading("Figures");
        self.table(
            &[],
            cells::facts(key)
                .into_iter()
                .map(|(name, figure)| vec![Cell::new(name), Cell::new(figure)])
                .collect(),
            0..0,
        );
        self.largest(key, usize::MAX);
        self.routes(report, key, usize::MAX);
        self.section("Assuming", &report.recommendation.assumptions);
    }

    fn audit(&mut self, report: &Report, audit: &Audit) {
        self.headline(&cells::audit_headline(audit), if audit.go { Verdict::Pass } else { Verdict::Fail });
        self.aside("", &format!("Checked {}.", cells::totals(report)));
        for found in &audit.findings {
            self.text.push('\n');
            self.finding(&found.finding, found.accepted, cells::examples(found));
        }
        self.findings("About the input", &report.findings);
        self.heading("The key");
        match report.keys.iter().position(|key| key.name == audit.key) {
            Some(rank @ 1..) => self.line(&format!(
                "{} ranks behind {}. {}",
                audit.key, report.keys[0].name, report.keys[rank].why
            )),
            _ => self.line(&report.keys[0].why),
        }
        if let Some(plan) = &report.load_plan {
            self.heading("Load plan");
            (1..).zip(&plan.steps).for_each(|(number, step)| {
                self.wrapped(&format!("  {number}. "), step, anstyle::Style::new())
            });
            self.section("Also", &plan.notes);
        }
        self.section("Assuming", &report.recommendation.assumptions);
    }
}

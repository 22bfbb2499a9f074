//! The terminal report's tables.

use comfy_table::{Cell, Color};

use super::page::Page;
use crate::report::render::cells::{self, Table};
use crate::report::render::safe_text::shown;
use crate::report::{KeyAdvice, Report, Verdict};
use crate::units::{bytes, count, dollars, number, percent};

/// A narrower terminal has no room for a column of prices.
const WIDTH_FOR_PRICES: u16 = 95;
const BAR_COLUMNS: usize = 12;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

fn row(texts: impl IntoIterator<Item = String>) -> Vec<Cell> {
    texts.into_iter().map(|text| Cell::new(shown(&text))).collect()
}

pub fn ranking(page: &mut Page, report: &Report, keys: &[&KeyAdvice]) {
    let has_prices = !report.assumptions.workload_assumed && page.width >= WIDTH_FOR_PRICES;
    let header: Vec<&str> = ["Key", ""]
        .into_iter()
        .chain(cells::figure_columns(report))
        .chain(has_prices.then_some("A month"))
        .collect();
    page.heading("Ranking");
    page.table(
        &header,
        keys.iter().map(|key| ranking_row(report, key, has_prices)).collect(),
        2..header.len(),
    );
    page.aside("  ", &cells::legend(report));
}

fn ranking_row(report: &Report, key: &KeyAdvice, has_prices: bool) -> Vec<Cell> {
    let colour = match key.verdict {
        Verdict::Pass => Color::DarkGreen,
        Verdict::Warn => Color::DarkYellow,
        Verdict::Fail => Color::DarkRed,
    };
    // The spaces let a long name wrap between its levels.
    let mut cells = row([key.name.replace(",/", ", /")]);
    cells.push(Cell::new(key.verdict).fg(colour));
    let price = has_prices.then(|| key.monthly_usd.map_or("-".into(), dollars));
    cells.extend(row(cells::figures(report, key).into_iter().chain(price)));
    cells
}

pub fn plain(page: &mut Page, table: Table) {
    page.heading(&table.heading);
    let rows = table.rows.into_iter().map(|cells| row(cells.iter().map(|cell| cell.replace(",/", ", /"))));
    page.table(&table.columns, rows.collect(), 1..table.columns.len());
}

pub fn largest_values(page: &mut Page, key: &KeyAdvice, most: usize) {
    let is_one_document_each = key.most_documents.documents.value == 1;
    if is_one_document_each || (!key.largest.bytes.is_exact() && !key.asked) {
        return;
    }
    let rows = key.top.iter().take(most).map(|value| {
        row([
            value.label.clone(),
            cells::approximate(value.documents, count),
            bytes(value.projected_stored_bytes as f64),
            percent(value.share),
            bar(value.share / key.largest.share),
        ])
    });
    page.heading(&format!("Largest values of {}", key.name));
    page.table(&["Value", "Documents", "Full size", "Share", ""], rows.collect(), 1..4);
}

fn bar(share: f64) -> String {
    let eighths = ((share * (8 * BAR_COLUMNS) as f64).round() as usize).clamp(1, 8 * BAR_COLUMNS);
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

pub fn operations(page: &mut Page, report: &Report, key: &KeyAdvice, most: usize) {
    let operations = &report.assumptions.operations;
    let rows = operations.iter().take(most).map(|operation| {
        let name = &operation.name;
        row([
            name.clone(),
            number(operation.per_second),
            number(key.charges[name]),
            key.routes[name].to_string(),
        ])
    });
    page.heading(&format!("Operations with {}", key.name));
    page.table(&["Operation", "A second", "RU each", "Route"], rows.collect(), 1..3);
    if operations.len() > most {
        page.aside("  ", &format!("and {} more; --why lists them all", operations.len() - most));
    }
}

pub fn facts(page: &mut Page, report: &Report, key: &KeyAdvice) {
    let rows = cells::facts(report, key).into_iter().map(|(name, figure)| row([name.into(), figure]));
    page.heading("Figures");
    page.table(&[], rows.collect(), 0..0);
}

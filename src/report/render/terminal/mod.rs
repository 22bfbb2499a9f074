//! The report for a terminal: a ranking, one key's full account, or an audit.

mod page;
mod tables;

use super::cells;
use crate::report::{Audit, KeyAdvice, KeyKind, Report, Severity, Style, Verdict};
use page::Page;

const LARGEST_VALUES_SHOWN: usize = 5;
const OPERATIONS_SHOWN: usize = 12;

pub fn render(report: &Report, style: &Style) -> String {
    let mut page = Page::new(style);
    if let Some(audit) = &report.audit {
        self::audit(&mut page, report, audit);
    } else if let Some(rank) = style.account_of.as_ref().and_then(|name| report.rank_of(name)) {
        account(&mut page, report, rank);
    } else {
        ranking(&mut page, report);
    }
    page.text
}

/// What was read, and the dates that nobody may miss.
fn opening(page: &mut Page, verb: &str, report: &Report) {
    page.aside("", &format!("{verb} {}.", cells::totals(report)));
    page.section("Deadline", &report.recommendation.deadlines);
}

fn ranking(page: &mut Page, report: &Report) {
    let recommendation = &report.recommendation;
    match report.recommended() {
        Some(best) => {
            let kind = match best.kind {
                KeyKind::Single => "",
                KeyKind::Hierarchical => " (hierarchical)",
                KeyKind::Synthetic => " (synthetic)",
            };
            page.headline(&format!("Recommended key: {}{kind}", best.name), best.verdict);
        }
        None => page.headline("No key passes.", Verdict::Fail),
    }
    opening(page, "From", report);
    page.section("Why", &recommendation.reasons);
    types(page, report.recommended());

    let findings = report.recommended().into_iter().flat_map(|best| &best.findings).chain(&report.findings);
    let (notes, serious): (Vec<_>, Vec<_>) = findings.partition(|finding| finding.severity == Severity::Note);
    page.findings("Take care", serious);
    page.section("Assuming", &recommendation.assumptions);
    page.section("What would change the answer", &recommendation.would_change);
    keys(page, report);
    page.section("Remedies", report.remedies.iter().map(|remedy| &remedy.message));
    page.section("Notes", notes.iter().map(|note| note.message.clone()).chain(cells::passed_over(report)));
    page.gap();
    page.aside("", "Next: --why KEY for one key's full account; pkadvise audit before you load.");
}

fn types(page: &mut Page, key: Option<&KeyAdvice>) {
    if let Some(table) = key.and_then(cells::types_table) {
        tables::plain(page, table);
    }
}

fn keys(page: &mut Page, report: &Report) {
    let Some(first) = report.keys.first() else { return };
    let listed = cells::listed(report);
    tables::ranking(page, report, &listed);
    if let Some(table) = cells::life_table(report, &listed) {
        tables::plain(page, table);
    }
    for key in listed.iter().filter(|key| report.recommends(key) || key.asked) {
        tables::largest_values(page, key, LARGEST_VALUES_SHOWN);
    }
    if !report.assumptions.workload_assumed {
        tables::operations(page, report, first, OPERATIONS_SHOWN);
    }
    let heading = if report.recommends(first) { "Why the others lost" } else { "Why each fails" };
    let losers = listed.iter().filter(|key| !report.recommends(key));
    page.section(heading, losers.map(|key| format!("{}: {}", key.name, key.why)));
}

fn account(page: &mut Page, report: &Report, rank: usize) {
    let key = &report.keys[rank];
    page.headline(
        &format!("{}: {}, number {} of {}", key.name, key.verdict, rank + 1, report.keys.len()),
        key.verdict,
    );
    opening(page, "From", report);
    if rank == 0 {
        page.heading("Why it is first");
    } else {
        page.heading(&format!("Why it is behind {}", report.keys[0].name));
    }
    page.paragraph("  ", &key.why);
    page.findings("Findings", key.findings.iter().chain(&report.findings));
    page.section("What its paths are taken for", cells::roles(report, key));
    types(page, Some(key));
    tables::facts(page, report, key);
    tables::largest_values(page, key, usize::MAX);
    tables::operations(page, report, key, usize::MAX);
    page.section("Assuming", &report.recommendation.assumptions);
}

fn audit(page: &mut Page, report: &Report, audit: &Audit) {
    page.headline(&cells::audit_headline(report, audit), audit.verdict());
    opening(page, "Checked", report);
    for found in &audit.findings {
        page.gap();
        page.finding(&found.finding, found.accepted, cells::examples(found));
    }
    page.findings("About the input", &report.findings);
    if let Some(rank) = report.rank_of(&audit.key) {
        let standing = if rank == 0 {
            String::new()
        } else {
            format!("{} ranks behind {}. ", audit.key, report.keys[0].name)
        };
        page.heading("The key");
        page.paragraph("  ", &(standing + &report.keys[rank].why));
        types(page, Some(&report.keys[rank]));
    }
    if let Some(plan) = &report.load_plan {
        page.heading("Load plan");
        for (number, step) in (1..).zip(&plan.steps) {
            page.paragraph(&format!("  {number}. "), step);
        }
        page.section("Also", &plan.notes);
    }
    page.section("Assuming", &report.recommendation.assumptions);
}

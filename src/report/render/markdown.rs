//! A short report, for a pull-request comment or a job summary.

use super::cells::{self, Table};
use super::safe_text::shown;
use crate::report::{AuditFinding, Finding, KeyAdvice, Report, Severity};

/// Text that no Markdown renderer takes for markup, a link or a mention.
fn text(raw: &str) -> String {
    let mut escaped = String::new();
    let shown = shown(raw);
    for (at, c) in shown.char_indices() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            // GitHub finds mentions, addresses and issue numbers after unescaping; a word joiner stops it.
            '@' | '#' => escaped.extend([c, '\u{2060}']),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => escaped.extend(['\\', c]),
            ':' if !shown[at + 1..].starts_with(' ') => escaped += "\\:",
            '.' if shown[..at].ends_with("www") => escaped += "\\.",
            _ => escaped.push(c),
        }
    }
    escaped
}

fn finding(finding: &Finding) -> String {
    format!(
        "**{}** `{}`: {} {}",
        finding.severity,
        finding.rule.name(),
        text(&finding.message),
        text(&finding.remedy)
    )
}

fn section(heading: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: String = items.into_iter().map(|item| format!("- {item}\n")).collect();
    if items.is_empty() { items } else { format!("\n### {heading}\n\n{items}") }
}

fn texts<'a>(lines: impl IntoIterator<Item = &'a String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| text(line))
}

fn audit_finding(found: &AuditFinding) -> String {
    let accepted = if found.accepted { " (accepted)" } else { "" };
    let places = text(&cells::examples(found).unwrap_or_default());
    format!("{}{accepted} {places}", finding(&found.finding)).trim_end().into()
}

fn ranking(report: &Report, keys: &[&KeyAdvice]) -> String {
    let columns = cells::figure_columns(report);
    let mut table =
        format!("\n| Key | Verdict | {} |\n|---|---|{}\n", columns.join(" | "), "--:|".repeat(columns.len()));
    for key in keys {
        let figures = cells::figures(report, key).map(|figure| text(&figure));
        table += &format!("| {} | {} | {} |\n", text(&key.name), key.verdict, figures.join(" | "));
    }
    table + &format!("\n{}\n", cells::legend(report))
}

fn plain_table(table: Table) -> String {
    let rows = table.rows.iter().map(|row| format!("| {} |\n", Vec::from_iter(texts(row)).join(" | ")));
    let rule = "--:|".repeat(table.columns.len() - 1);
    format!(
        "\n### {}\n\n| {} |\n|---|{rule}\n{}",
        text(&table.heading),
        table.columns.join(" | "),
        String::from_iter(rows)
    )
}

pub fn render(report: &Report) -> String {
    let recommendation = &report.recommendation;
    let answer =
        recommendation.key.as_ref().map_or("No key passes".into(), |key| format!("Recommended key: {key}"));
    let headline = report.audit.as_ref().map_or(answer.clone(), |audit| cells::audit_headline(report, audit));
    let mut page = format!("## {}\n\nFrom {}.\n", text(&headline), cells::totals(report));
    page.extend(texts(&recommendation.deadlines).map(|deadline| format!("\n**{deadline}**\n")));

    let mut findings: Vec<&Finding> = Vec::new();
    if let Some(audit) = &report.audit {
        page += &section("Findings", audit.findings.iter().map(audit_finding));
        page += &section(
            "Load plan",
            texts(report.load_plan.iter().flat_map(|plan| plan.steps.iter().chain(&plan.notes))),
        );
        page += &section(&text(&answer), texts(&recommendation.reasons));
    } else {
        page += &section("Why", texts(&recommendation.reasons));
        findings.extend(report.keys.iter().take(1).flat_map(|first| &first.findings));
    }
    findings.extend(&report.findings);
    page += &section(
        "Take care",
        findings.into_iter().filter(|found| found.severity != Severity::Note).map(finding),
    );

    page.extend(report.planned().and_then(cells::types_table).map(plain_table));

    let listed = cells::listed(report);
    if !listed.is_empty() {
        page += &ranking(report, &listed);
    }
    page.extend(cells::life_table(report, &listed).map(plain_table));
    let losers = listed.iter().filter(|key| !report.recommends(key));
    page += &section("Why the others lost", losers.map(|key| text(&format!("{}: {}", key.name, key.why))));
    page += &section("Remedies", texts(report.remedies.iter().map(|remedy| &remedy.message)));
    page += &section("What would change the answer", texts(&recommendation.would_change));
    let notes =
        report.findings.iter().filter(|found| found.severity == Severity::Note).map(|note| &note.message);
    page + &section("Assuming", texts(recommendation.assumptions.iter().chain(notes)))
}

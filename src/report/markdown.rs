//! A short report, for a pull-request comment or a job summary.

use super::cells::{self, shown};
use super::{Finding, Report, Severity};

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

pub fn render(report: &Report) -> String {
    let (advice, listed) = (&report.recommendation, cells::listed(report));
    let texts = |lines: &[String]| lines.iter().map(|line| text(line)).collect::<Vec<_>>();
    let ranking = advice.key.as_ref().map_or("No key passes".into(), |key| format!("Recommended key: {key}"));
    let mut page = format!(
        "## {}\n\nFrom {}.\n",
        text(&report.audit.as_ref().map_or(ranking.clone(), cells::audit_headline)),
        cells::totals(report)
    );
    if let Some(audit) = &report.audit {
        let with_places = |found: &super::AuditFinding| {
            let accepted = if found.accepted { " (accepted)" } else { "" };
            format!(
                "{}{accepted} {}",
                finding(&found.finding),
                text(&cells::examples(found).unwrap_or_default())
            )
            .trim_end()
            .into()
        };
        page += &section("Findings", audit.findings.iter().map(with_places));
        page += &section(
            "Load plan",
            report.load_plan.iter().flat_map(|plan| texts(&plan.steps).into_iter().chain(texts(&plan.notes))),
        );
    }
    page +=
        &section(&if report.audit.is_some() { text(&ranking) } else { "Why".into() }, texts(&advice.reasons));
    let about_best =
        report.keys.iter().take(usize::from(report.audit.is_none())).flat_map(|best| &best.findings);
    page += &section(
        "Take care",
        about_best.chain(&report.findings).filter(|found| found.severity != Severity::Note).map(finding),
    );

    if !listed.is_empty() {
        page += &format!(
            "\n| {} |\n|---|---|{}\n",
            cells::COLUMNS.join(" | "),
            "--:|".repeat(cells::COLUMNS.len() - 2)
        );
        page.extend(
            listed.iter().map(|key| format!("| {} |\n", cells::row(key).map(|cell| text(&cell)).join(" | "))),
        );
        page += &format!("\n{}\n", cells::legend(report));
    }
    let losers = listed.iter().filter(|key| advice.key.as_ref() != Some(&key.name));
    page += &section("Why the others lost", losers.map(|key| text(&format!("{}: {}", key.name, key.why))));
    page += &section("Remedies", report.remedies.iter().map(|remedy| text(&remedy.message)));
    page += &section("What would change the answer", texts(&advice.would_change));
    let notes = report
        .findings
        .iter()
        .filter(|found| found.severity == Severity::Note)
        .map(|note| text(&note.message));
    page + &section("Assuming", texts(&advice.assumptions).into_iter().chain(notes))
}

//! One self-contained page. It has no script, and loads nothing.

mod charts;
mod comparison;
mod parts;
mod treemap;

use maud::{DOCTYPE, Html, html};

use super::cells::{self, Table};
use super::safe_text::shown;
use crate::report::{Audit, KeyAdvice, KeyKind, Language, LoadPlan, Report, Route, Severity, Verdict};
use crate::units::{dollars, number};
use parts::{badge, bullets, finding, name};

const STYLE: Html = Html::from_already_escaped_const(include_str!("style.css"));
const MATRIX_KEYS: usize = 6;

pub fn render(report: &Report) -> String {
    let best = report.recommended();
    let title =
        best.map_or("No partition key passes".into(), |best| format!("Partition key: {}", shown(&best.name)));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (STYLE) (Html::from_already_escaped(comparison::style(report.keys.len()))) }
            }
            body { main {
                (charts::patterns())
                (answer(report, best))
                @if !report.keys.is_empty() {
                    (ranking(report))
                    (matrix(report))
                    (comparison::section(report))
                }
                @if let Some(audit) = &report.audit { (self::audit(report, audit)) }
                @if let Some(plan) = &report.load_plan { (load_plan(report, plan)) }
                footer {
                    "Made by pkadvise" @if let Some(run) = &report.run { " " (shown(&run.version)) }
                    ". Counts are measured. RU/s and prices (as of " (shown(&report.assumptions.prices_dated))
                    ") are modelled from published figures."
                }
            } }
        }
    };
    page.into_string() + "\n"
}

fn answer(report: &Report, best: Option<&KeyAdvice>) -> Html {
    let advice = &report.recommendation;
    let cautions =
        best.into_iter().flat_map(|best| &best.findings).filter(|found| found.severity != Severity::Note);
    html! {
        header {
            @if let Some(best) = best {
                p.eyebrow { "Recommended " (adjective(best.kind)) "partition key" }
                h1 { (name(&best.name)) " " (badge(best.verdict)) }
            } @else {
                p.eyebrow { "Partition key" }
                h1 { "No key passes" }
            }
            p.quiet { "From " (cells::totals(report)) "." }
            @for deadline in &advice.deadlines { p { b { (shown(deadline)) } } }
            div.lead { (bullets(&advice.reasons)) }
            @for found in cautions.chain(&report.findings) { (finding(found, None)) }
        }
        @if let Some(table) = report.planned().and_then(cells::types_table) { (plain_table(&table)) }
        div.pair {
            section.card { h2 { "Assuming" } (bullets(&advice.assumptions)) }
            @if !advice.would_change.is_empty() {
                section.card { h2 { "What would change the answer" } (bullets(&advice.would_change)) }
            }
        }
        @if !report.remedies.is_empty() {
            section { h2 { "Remedies" } (bullets(report.remedies.iter().map(|remedy| &remedy.message))) }
        }
    }
}

fn adjective(kind: KeyKind) -> &'static str {
    match kind {
        KeyKind::Single => "",
        KeyKind::Hierarchical => "hierarchical ",
        KeyKind::Synthetic => "synthetic ",
    }
}

fn key_table(report: &Report, keys: &[&KeyAdvice]) -> Html {
    let has_prices = !report.assumptions.workload_assumed;
    html! {
        div.scroll { table.ranking {
            thead { tr {
                @for column in ["Key", "Verdict"].into_iter().chain(cells::figure_columns(report)) { th scope="col" { (column) } }
                @if has_prices { th scope="col" { "A month" } }
            } }
            @for key in keys { tbody {
                tr {
                    th scope="row" { (name(&key.name)) }
                    td { (badge(key.verdict)) }
                    @for cell in cells::figures(report, key) { td { (cell) } }
                    @if has_prices { td { (key.monthly_usd.map_or("–".into(), dollars)) } }
                }
                @if !report.recommends(key) {
                    tr.why { td colspan="9" { div { (shown(&key.why)) } } }
                }
            } }
        } }
    }
}

fn ranking(report: &Report) -> Html {
    let listed = cells::listed(report);
    let others: Vec<&KeyAdvice> =
        report.keys.iter().filter(|key| listed.iter().all(|shown| shown.name != key.name)).collect();
    html! {
        section {
            h2 { "Ranking" }
            (key_table(report, &listed))
            @if !others.is_empty() {
                details { summary { "The other keys that were measured" } (key_table(report, &others)) }
            }
            p.quiet { (cells::legend(report)) }
            @if let Some(line) = cells::passed_over(report) { p.quiet { (shown(&line)) } }
        }
        @if let Some(table) = cells::life_table(report, &listed) { (plain_table(&table)) }
    }
}

fn plain_table(table: &Table) -> Html {
    html! {
        section {
            h2 { (shown(&table.heading)) }
            div.scroll { table.ranking {
                thead { tr { @for column in &table.columns { th scope="col" { (column) } } } }
                @for row in &table.rows { tbody { tr {
                    th scope="row" { (name(&row[0])) }
                    @for cell in &row[1..] { td { (shown(cell)) } }
                } } }
            } }
        }
    }
}

fn matrix(report: &Report) -> Html {
    let listed = cells::listed(report).into_iter().enumerate();
    let keys: Vec<&KeyAdvice> =
        listed.filter(|(rank, key)| *rank < MATRIX_KEYS || key.asked).map(|(_, key)| key).collect();
    html! {
        section {
            h2 { "Where each operation goes" }
            div.scroll { table.matrix {
                thead { tr {
                    th scope="col" { "Operation" }
                    @for key in &keys { th scope="col" { (name(&key.name)) } }
                } }
                tbody { @for operation in &report.assumptions.operations { tr {
                    th scope="row" {
                        (shown(&operation.name)) br;
                        span.quiet { (number(operation.per_second)) " a second" }
                    }
                    @for key in &keys {
                        @let route = key.routes[&operation.name];
                        td class=[(route == Route::FanOut).then_some("fans")] {
                            (charts::route(route)) " " (route) br;
                            span.quiet { (number(key.charges[&operation.name])) " RU" }
                        }
                    }
                } } }
            } }
            p.quiet {
                "Single: to named key values. Prefix: to the partitions that hold the first levels. "
                "Fan-out: to every partition."
            }
        }
    }
}

fn audit(report: &Report, audit: &Audit) -> Html {
    html! {
        section {
            h2 { "Audit" }
            p { (badge(audit.verdict())) " " b { (shown(&cells::audit_headline(report, audit))) } }
            @if audit.findings.is_empty() {
                p { "Every document has a usable key and id, fits the limits, and is there only once." }
            }
            @for found in &audit.findings {
                @let accepted = if found.accepted { " (accepted)" } else { "" };
                (finding(&found.finding, cells::examples(found).map(|places| places + accepted)))
            }
        }
    }
}

fn load_plan(report: &Report, plan: &LoadPlan) -> Html {
    let is_failing = report.keys.iter().any(|key| key.name == plan.key && key.verdict == Verdict::Fail);
    html! {
        section {
            h2 { "Load plan for " (name(&plan.key)) }
            ol { @for step in &plan.steps { li { (shown(step)) } } }
            div.quiet { (bullets(&plan.notes)) }
        }
        section {
            h2 { "Container definition" }
            @if is_failing { p { "This key fails, so no definition is given." } } @else {
                @for language in Language::ALL {
                    details open[*language == Language::Bicep] {
                        summary { (language.title()) }
                        pre { code { (language.definition(plan)) } }
                    }
                }
            }
        }
    }
}

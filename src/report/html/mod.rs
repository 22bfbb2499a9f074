//! One self-contained page. It has no script: choosing two keys to compare is done with radio buttons and CSS.

mod charts;
mod treemap;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::cells::{self, shown};
use super::{Audit, Finding, KeyAdvice, KeyKind, Language, LoadPlan, Report, Route, Severity, Verdict};
use crate::units::{dollars, number};

const STYLE: &str = include_str!("style.css");
const MATRIX_KEYS: usize = 6;

pub fn render(report: &Report) -> String {
    let advice = &report.recommendation;
    let best = report.keys.first().filter(|_| advice.key.is_some());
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
                style { (PreEscaped(STYLE)) (PreEscaped(comparison_style(report.keys.len()))) }
            }
            body { main {
                (charts::patterns())
                (answer(report, best))
                @if !report.keys.is_empty() {
                    (ranking(report))
                    (matrix(report))
                    (comparison(report))
                }
                @if let Some(audit) = &report.audit { (self::audit(audit)) }
                @if let Some(plan) = &report.load_plan { (load_plan(report, plan)) }
                footer { "Made by pkadvise " (env!("CARGO_PKG_VERSION")) ". Counts are measured. RU/s and prices (as of "
                    (report.assumptions.prices_dated) ") are modelled from published figures." }
            } }
        }
    };
    page.into_string() + "\n"
}

fn badge(verdict: Verdict) -> Markup {
    html! { span class={ "badge " (verdict) } { (["✓", "!", "✕"][verdict as usize]) " " (verdict) } }
}

/// A key's name, free to break between its levels.
fn name(name: &str) -> Markup {
    html! { code { @for level in shown(name).split_inclusive(',') { (level) wbr; } } }
}

fn bullets<'a>(lines: impl IntoIterator<Item = &'a String>) -> Markup {
    html! { ul { @for line in lines { li { (shown(line)) } } } }
}

fn finding(finding: &Finding, extra: Option<String>) -> Markup {
    html! {
        div class={ "finding " (finding.severity) } {
            p { b { (finding.severity) } " " code { (finding.rule.name()) } }
            p { (shown(&finding.message)) }
            @if let Some(extra) = extra { p.quiet { (shown(&extra)) } }
            p.quiet { (shown(&finding.remedy)) }
        }
    }
}

fn answer(report: &Report, best: Option<&KeyAdvice>) -> Markup {
    let advice = &report.recommendation;
    let cautions =
        best.into_iter().flat_map(|best| &best.findings).filter(|found| found.severity != Severity::Note);
    html! {
        header {
            @if let Some(best) = best {
                p.eyebrow { "Recommended " (["", "hierarchical ", "synthetic "][best.kind as usize]) "partition key" }
                h1 { (name(&best.name)) " " (badge(best.verdict)) }
            } @else {
                p.eyebrow { "Partition key" }
                h1 { "No key passes" }
            }
            p.quiet { "From " (cells::totals(report)) "." }
            div.lead { (bullets(&advice.reasons)) }
            @for found in cautions.chain(&report.findings) { (finding(found, None)) }
        }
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

fn key_table(report: &Report, keys: &[&KeyAdvice]) -> Markup {
    let has_prices = !report.assumptions.workload_assumed;
    html! {
        div.scroll { table.ranking {
            thead { tr {
                @for column in cells::COLUMNS { th scope="col" { (column) } }
                @if has_prices { th scope="col" { "A month" } }
            } }
            @for key in keys { tbody {
                tr {
                    th scope="row" { (name(&key.name)) }
                    td { (badge(key.verdict)) }
                    @for cell in &cells::row(key)[2..] { td { (cell) } }
                    @if has_prices { td { (key.monthly_usd.map_or("–".into(), dollars)) } }
                }
                @if report.recommendation.key.as_ref() != Some(&key.name) {
                    tr.why { td colspan="9" { div { (shown(&key.why)) } } }
                }
            } }
        } }
    }
}

fn ranking(report: &Report) -> Markup {
    let listed = cells::listed(report);
    let others: Vec<&KeyAdvice> =
        report.keys.iter().filter(|key| listed.iter().all(|shown| shown.name != key.name)).collect();
    html! {
        section {
            h2 { "Ranking" }
            (key_table(report, &listed))
            @if !others.is_empty() { details { summary { "The other keys that were measured" } (key_table(report, &others)) } }
            p.quiet { (cells::legend(report)) }
            @if let Some(line) = cells::passed_over(report) { p.quiet { (shown(&line)) } }
        }
    }
}

fn matrix(report: &Report) -> Markup {
    let mut keys = cells::listed(report);
    let mut rank = 0..;
    keys.retain(|key| rank.next() < Some(MATRIX_KEYS) || key.asked);
    html! {
        section {
            h2 { "Where each operation goes" }
            div.scroll { table.matrix {
                thead { tr { th scope="col" { "Operation" } @for key in &keys { th scope="col" { (name(&key.name)) } } } }
                tbody { @for operation in &report.assumptions.operations { tr {
                    th scope="row" { (shown(&operation.name)) br; span.quiet { (number(operation.per_second)) " a second" } }
                    @for key in &keys {
                        @let route = key.routes[&operation.name];
                        td class=[(route == Route::FanOut).then_some("fans")] {
                            (charts::route(route)) " " (route) br; span.quiet { (number(key.charges[&operation.name])) " RU" }
                        }
                    }
                } } }
            } }
            p.quiet { "Single: to named key values. Prefix: to the partitions that hold the first levels. Fan-out: to every partition." }
        }
    }
}

fn comparison_style(keys: usize) -> String {
    let rule = |(side, order): (&'static str, u8)| {
        (0..keys).map(move |rank| {
            format!(".compare:has(#{side}{rank}:checked) .key{rank}{{display:grid;order:{order}}}")
        })
    };
    [("right", 2), ("left", 1)].into_iter().flat_map(rule).collect()
}

fn comparison(report: &Report) -> Markup {
    // The most telling rival is one that the user named, the winner's first level alone, or the best that starts another way.
    let (rivals, first) = (|| report.keys.iter().enumerate().skip(1), &report.keys[0].paths[..1]);
    let rival = rivals().min_by_key(|(_, key)| (!key.asked, key.paths != first, key.paths[..1] == *first));
    let chosen = [0, rival.map_or(report.keys.len() - 1, |(rank, _)| rank)];
    html! {
        section.compare {
            h2 { "Compare two keys" }
            div.pair.choices { @for (side, chosen) in ["left", "right"].into_iter().zip(chosen) {
                fieldset {
                    legend { (if side == "left" { "First key" } else { "Second key" }) }
                    @for (rank, key) in report.keys.iter().enumerate() {
                        label { input type="radio" name=(side) id={ (side) (rank) } checked[rank == chosen]; (name(&key.name)) }
                    }
                }
            } }
            div.pair.panels { @for (rank, key) in report.keys.iter().enumerate() { (panel(report, rank, key)) } }
        }
    }
}

fn panel(report: &Report, rank: usize, key: &KeyAdvice) -> Markup {
    let figure = |caption: &str, chart: Markup| html! { figure { figcaption { (caption) } (chart) } };
    let absent = |why: &str| html! { p.quiet { (why) } };
    let no_growth = match report.assumptions.horizon_days {
        Some(_) => "This key gains values over time, not bytes for each value, so it never fills.",
        None => "There is no growth rate. Give --growth, --writes or --size.",
    };
    let growth = report.assumptions.horizon_days.filter(|_| !key.charts.growth.is_empty());
    html! {
        article class={ "card panel key" (rank) } {
            div {
                h3 { (rank + 1) ". " (name(&key.name)) " " (badge(key.verdict)) }
                @if !key.findings.iter().any(|found| found.message == key.why) { p { (shown(&key.why)) } }
                @for found in &key.findings { (finding(found, None)) }
            }
            (figure("Largest logical partitions at full size", charts::largest(key)))
            (figure("Storage of each physical partition", charts::storage(key)))
            (figure("RU/s asked of each physical partition", charts::throughput(key, report.assumptions.partition_limit_ru as f64)))
            (figure("Writes by partition over time", key.charts.heat.as_ref().map_or_else(|| absent("The data has no time path, or too few rows."), charts::heat)))
            (figure("Growth of the largest value", growth.map_or_else(|| absent(no_growth), |days| charts::growth(&key.charts.growth, days as f64))))
            (figure(if key.kind == KeyKind::Hierarchical { "The hierarchy, by size" } else { "The values, by size" }, treemap::draw(&key.charts.tree)))
            dl { @for (fact, figure) in cells::facts(key) { dt { (fact) } dd { (figure) } } }
        }
    }
}

fn audit(audit: &Audit) -> Markup {
    html! {
        section {
            h2 { "Audit" }
            p { (badge(if audit.go { Verdict::Pass } else { Verdict::Fail })) " " b { (shown(&cells::audit_headline(audit))) } }
            @if audit.findings.is_empty() { p { "Every document has a usable key and id, fits the limits, and is there only once." } }
            @for found in &audit.findings {
                (finding(&found.finding, cells::examples(found).map(|places| if found.accepted { places + " (accepted)" } else { places })))
            }
        }
    }
}

fn load_plan(report: &Report, plan: &LoadPlan) -> Markup {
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
                @for language in <Language as clap::ValueEnum>::value_variants() {
                    details open[*language == Language::Bicep] {
                        summary { (["ARM template", "Bicep", "Terraform", "Azure CLI", ".NET", "Java", "Python", "JavaScript"][*language as usize]) }
                        pre { code { (language.definition(plan)) } }
                    }
                }
            }
        }
    }
}

//! Any two keys side by side. The page has no script, so they are chosen with radio buttons and CSS.

use maud::{Html, html};

use super::parts::{badge, finding, name};
use super::{charts, treemap};
use crate::report::render::cells;
use crate::report::render::safe_text::shown;
use crate::report::{KeyAdvice, KeyKind, Report};

/// Shows the panel of each side's chosen key. If both sides choose one key, the left's rule comes last and wins.
pub fn style(keys: usize) -> String {
    let mut css = String::new();
    for (side, order) in [("right", 2), ("left", 1)] {
        for rank in 0..keys {
            css += &format!(".compare:has(#{side}{rank}:checked) .key{rank}{{display:grid;order:{order}}}");
        }
    }
    css
}

pub fn section(report: &Report) -> Html {
    html! {
        section.compare {
            h2 { "Compare two keys" }
            div.pair.choices {
                (choices(report, "left", "First key", 0))
                (choices(report, "right", "Second key", most_telling_rival(&report.keys)))
            }
            div.pair.panels { @for (rank, key) in report.keys.iter().enumerate() { (panel(report, rank, key)) } }
        }
    }
}

/// That is one that the user named, or the winner's first level alone, or the best that starts another way.
fn most_telling_rival(keys: &[KeyAdvice]) -> usize {
    let first_level = &keys[0].paths[..1];
    let rival = (1..keys.len()).min_by_key(|&rank| {
        let key = &keys[rank];
        (!key.asked, key.paths != first_level, key.paths.starts_with(first_level))
    });
    rival.unwrap_or(0)
}

fn choices(report: &Report, side: &str, legend: &str, chosen: usize) -> Html {
    html! {
        fieldset {
            legend { (legend) }
            @for (rank, key) in report.keys.iter().enumerate() {
                label { input type="radio" name=(side) id={ (side) (rank) } checked[rank == chosen]; (name(&key.name)) }
            }
        }
    }
}

fn panel(report: &Report, rank: usize, key: &KeyAdvice) -> Html {
    html! {
        article class={ "card panel key" (rank) } {
            div {
                h3 { (rank + 1) ". " (name(&key.name)) " " (badge(key.verdict)) }
                @if key.decided_by.is_none() { p { (shown(&key.why)) } }
                @for found in &key.findings { (finding(found, None)) }
            }
            (figure("Largest logical partitions at full size", charts::largest(key)))
            (series(report, key))
            dl { @for (fact, figure) in cells::facts(report, key) { dt { (fact) } dd { (figure) } } }
        }
    }
}

/// The charts that are drawn from [`KeyAdvice::charts`].
fn series(report: &Report, key: &KeyAdvice) -> Html {
    if key.charts.partitions.is_empty() {
        return no_chart(
            "This report was saved without the series for the other charts. Run it again to see them.",
        );
    }
    let heat = match &key.charts.heat {
        Some(heat) => charts::heat(heat),
        None => no_chart("The data has no time path, or too few rows."),
    };
    let growth = match report.assumptions.horizon_days {
        None => no_chart("There is no growth rate. Give --growth, --writes or --size."),
        Some(_) if key.charts.growth.is_empty() => {
            no_chart("This key gains values over time, not bytes for each value, so it never fills.")
        }
        Some(days) => charts::growth(&key.charts.growth, days as f64),
    };
    let tree_caption =
        if key.kind == KeyKind::Hierarchical { "The hierarchy, by size" } else { "The values, by size" };
    let limit_ru = report.assumptions.partition_limit_ru as f64;
    html! {
        (figure("Storage of each physical partition", charts::storage(key)))
        (figure("RU/s asked of each physical partition", charts::throughput(key, limit_ru)))
        (figure("Writes by partition over time", heat))
        (figure("Growth of the largest value", growth))
        (figure(tree_caption, treemap::draw(&key.charts.tree)))
    }
}

fn figure(caption: &str, chart: Html) -> Html {
    html! { figure { figcaption { (caption) } (chart) } }
}

fn no_chart(why: &str) -> Html {
    html! { p.quiet { (why) } }
}

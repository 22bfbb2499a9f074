//! Charts in SVG. What is over a limit is hatched as well as coloured.

use maud::{Html, html};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES, LOGICAL_PARTITION_TEXT, PHYSICAL_PARTITION_BYTES};
use crate::report::render::cells::ru_per_second;
use crate::report::render::safe_text::shown;
use crate::report::{Heat, KeyAdvice, Route};
use crate::units::{bytes, percent, period, plural};

pub const WIDTH: f64 = 420.0;
const PLOT_TOP: f64 = 18.0;
const PLOT_HEIGHT: f64 = 92.0;
const PLOT_BOTTOM: f64 = PLOT_TOP + PLOT_HEIGHT;
/// This is the width of one column of 11-pixel text.
const CHARACTER_WIDTH: f64 = 6.2;

/// One decimal is finer than a pixel, and keeps the file small.
pub fn at(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

/// As much of a label as fits. Values mostly differ at their ends, so the middle goes.
pub fn fitted(label: &str, width: f64) -> String {
    let label = shown(label);
    let columns = (width / CHARACTER_WIDTH) as usize;
    if label.width() <= columns {
        return label;
    }
    let start = take_columns(label.chars(), columns / 3);
    let end = take_columns(label.chars().rev(), columns * 2 / 3 - 1);
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}

fn take_columns(chars: impl Iterator<Item = char>, columns: usize) -> Vec<char> {
    let mut used = 0;
    let fitting = chars.take_while(|c| {
        used += c.width().unwrap_or(1);
        used <= columns
    });
    fitting.collect()
}

pub fn svg(height: f64, description: &str, content: Html) -> Html {
    html! { svg viewBox={ "0 0 " (WIDTH) " " (at(height)) } role="img" aria-label=(shown(description)) { (content) } }
}

pub fn patterns() -> Html {
    html! {
        svg.definitions aria-hidden="true" { defs {
            pattern #over width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)" {
                rect.over width="6" height="6" {}
                rect.stripe width="2" height="6" {}
            }
        } }
    }
}

pub fn route(route: Route) -> Html {
    let visited = match route {
        Route::Single => 1,
        Route::Prefix => 2,
        Route::FanOut => 5,
    };
    html! {
        svg.route viewBox="0 0 34 10" aria-hidden="true" {
            @for cell in 0..5 {
                rect class=(if cell < visited { "bar" } else { "rest" }) x=(cell * 7) width="6" height="10" {}
            }
        }
    }
}

fn bar_class(value: f64, limit: f64) -> &'static str {
    if value > limit { "bar hatched" } else { "bar" }
}

pub fn largest(key: &KeyAdvice) -> Html {
    const LABELS: f64 = 170.0;
    const ROW: f64 = 19.0;
    let values = &key.top[..key.top.len().min(7)];
    let most = values
        .iter()
        .map(|value| value.projected_stored_bytes as f64)
        .fold(LOGICAL_PARTITION_BYTES, f64::max);
    let length = |bytes: f64| bytes / most * (WIDTH - LABELS - 58.0);
    let limit = at(LABELS + length(LOGICAL_PARTITION_BYTES));
    let height = PLOT_TOP + ROW * values.len() as f64;
    let description = format!(
        "The largest is {}, against a limit of {LOGICAL_PARTITION_TEXT}",
        bytes(key.projected.largest_stored_bytes.value as f64)
    );
    svg(
        height + 2.0,
        &description,
        html! {
            @for (row, value) in values.iter().enumerate() {
                @let y = PLOT_TOP + ROW * row as f64;
                @let stored = value.projected_stored_bytes as f64;
                text x=(LABELS - 6.0) y=(y + 12.0) text-anchor="end" {
                    title { (shown(&value.label)) }
                    (fitted(&value.label, LABELS - 6.0))
                }
                rect class=(bar_class(stored, LOGICAL_PARTITION_BYTES)) x=(LABELS) y=(y + 1.0)
                    width=(at(length(stored).max(1.0))) height="14" {}
                text x=(WIDTH) y=(y + 12.0) text-anchor="end" { (bytes(stored)) }
            }
            line.limit x1=(limit) x2=(limit) y1=(PLOT_TOP - 4.0) y2=(height) {}
            text.limit x=(limit) y="10" text-anchor="middle" { (LOGICAL_PARTITION_TEXT) " limit" }
        },
    )
}

fn limit_line(y: f64, label: &str) -> Html {
    html! {
        line.limit x1="0" x2=(WIDTH) y1=(at(y)) y2=(at(y)) {}
        text.limit x=(WIDTH) y=(at(y - 5.0)) text-anchor="end" { (label) }
    }
}

fn axis(left: &str, right: &str) -> Html {
    html! {
        line.axis x1="0" x2=(WIDTH) y1=(PLOT_BOTTOM) y2=(PLOT_BOTTOM) {}
        text.faint y=(PLOT_BOTTOM + 14.0) { (shown(left)) }
        text x=(WIDTH) y=(PLOT_BOTTOM + 14.0) text-anchor="end" { (shown(right)) }
    }
}

fn columns(key: &KeyAdvice, values: &[f64], limit: f64, unit: impl Fn(f64) -> String) -> Html {
    let peak = values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    // Drawn to scale, a distant limit would flatten the bars that it is there to judge.
    let is_far = peak < limit / 6.0;
    let height = |value: f64| value / if is_far { peak * 1.25 } else { peak.max(limit) } * PLOT_HEIGHT;
    let step = WIDTH / values.len().max(8) as f64;
    let partitions = plural(key.physical_partitions as f64, "partition");
    let left = if values.len() as u64 == key.physical_partitions {
        partitions
    } else {
        format!("{partitions}, worst of each run")
    };
    svg(
        PLOT_BOTTOM + 18.0,
        &format!("The highest is {}, against a limit of {}", unit(peak), unit(limit)),
        html! {
            @for (index, &value) in values.iter().enumerate() {
                rect class=(bar_class(value, limit)) x=(at(step * index as f64)) y=(at(PLOT_BOTTOM - height(value)))
                    width=(at(step * 0.82)) height=(at(height(value))) { title { (unit(value)) } }
            }
            @if is_far {
                text.limit x=(WIDTH) y=(PLOT_TOP - 5.0) text-anchor="end" {
                    "↑ limit " (unit(limit)) ", far above"
                }
            } @else {
                (limit_line(PLOT_BOTTOM - height(limit), &format!("limit {}", unit(limit))))
            }
            (axis(&left, &format!("highest {}", unit(peak))))
        },
    )
}

pub fn storage(key: &KeyAdvice) -> Html {
    columns(
        key,
        &key.charts.partitions.iter().map(|partition| partition.stored_bytes).collect::<Vec<_>>(),
        PHYSICAL_PARTITION_BYTES,
        bytes,
    )
}

pub fn throughput(key: &KeyAdvice, limit: f64) -> Html {
    columns(
        key,
        &key.charts.partitions.iter().map(|partition| partition.ru).collect::<Vec<_>>(),
        limit,
        ru_per_second,
    )
}

pub fn heat(heat: &Heat) -> Html {
    let width = WIDTH / heat.windows.len() as f64;
    let height = PLOT_HEIGHT / heat.windows.first().map_or(1, Vec::len) as f64;
    let peak = heat.windows.iter().flatten().copied().fold(0.0, f64::max);
    let legend =
        format!("a row is a range of partitions; the strongest cell is {} of the writes", percent(peak));
    svg(
        PLOT_BOTTOM + 18.0,
        &legend,
        html! {
            text.faint y=(PLOT_TOP - 6.0) { (legend) }
            @for (column, shares) in heat.windows.iter().enumerate() { @for (row, share) in shares.iter().enumerate() {
                rect.bar x=(at(width * column as f64)) y=(at(PLOT_TOP + height * row as f64))
                    width=(at(width - 1.0)) height=(at(height - 1.0))
                    opacity=(at(10.0 * (0.04 + 0.96 * share.powf(0.75))) / 10.0) {}
            } }
            (axis(&heat.from, &heat.to))
        },
    )
}

pub fn growth(sizes: &[f64], horizon_days: f64) -> Html {
    // Far past the limit, only the crossing matters.
    let top = sizes
        .iter()
        .copied()
        .fold(LOGICAL_PARTITION_BYTES, f64::max)
        .min(3.0 * sizes[0].max(LOGICAL_PARTITION_BYTES));
    let y = |size: f64| PLOT_BOTTOM - size.min(top) / top * PLOT_HEIGHT;
    let drawn = sizes.iter().position(|&size| size > top).map_or(sizes.len(), |last| last + 1);
    let point = |(step, &size): (usize, &f64)| {
        format!("{},{} ", at(WIDTH * step as f64 / (sizes.len() - 1) as f64), at(y(size)))
    };
    let end = format!("{} in {}", bytes(sizes[sizes.len() - 1]), period(horizon_days));
    svg(
        PLOT_BOTTOM + 18.0,
        &end,
        html! {
            polyline.trend points=(sizes[..drawn].iter().enumerate().map(point).collect::<String>()) {}
            (limit_line(y(LOGICAL_PARTITION_BYTES), &format!("{LOGICAL_PARTITION_TEXT} limit")))
            (axis(&format!("{} now", bytes(sizes[0])), &end))
        },
    )
}

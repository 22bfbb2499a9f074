//! The words and figures that several views share.

use std::borrow::Cow;

use super::{Audit, AuditFinding, Estimate, KeyAdvice, Report, Role, Route, Severity, Verdict};
use crate::units::{bytes, count, dollars, list, percent, period, plural, short_count};

const LISTED_KEYS: usize = 6;
const NAMED_PATHS: usize = 5;
/// No word of a report is this long unless the user's data made it so.
const LONGEST_WORD: usize = 160;

/// Controls, line separators, and the marks that reorder or hide text.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Text with its unprintable characters spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    match text.contains(is_unprintable) {
        true => text
            .chars()
            .map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.into() })
            .collect(),
        false => text.into(),
    }
}

/// Text that may hold the user's names and values, made safe to show and cut to a readable length.
pub fn shown(text: &str) -> String {
    const LONGEST_TEXT: usize = 1200;
    let cut = |text: &str, most: usize| match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    };
    cut(
        &printable(text).split(' ').map(|word| cut(word, LONGEST_WORD)).collect::<Vec<_>>().join(" "),
        LONGEST_TEXT,
    )
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["pass", "warn", "fail"][*self as usize])
    }
}

impl std::fmt::Display for Route {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["single", "prefix", "fan-out"][*self as usize])
    }
}

pub fn approximate(estimate: Estimate, unit: fn(f64) -> String) -> String {
    format!("{}{}", if estimate.is_exact() { "" } else { "~" }, unit(estimate.value as f64))
}

pub fn with_range(estimate: Estimate, unit: fn(f64) -> String) -> String {
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(|figure| unit(figure as f64));
    if low == high { value } else { format!("{value} ({low} to {high})") }
}

fn or(figure: Option<u64>, unit: fn(f64) -> String, otherwise: &str) -> String {
    figure.map_or(otherwise.into(), |figure| unit(figure as f64))
}

fn rough(figure: f64) -> String {
    if figure < 1e6 { format!("{:.0}k", figure / 1e3) } else { short_count(figure) }
}

pub const COLUMNS: [&str; 8] =
    ["Key", "Verdict", "Values", "Largest", "Fills at", "Hot at", "RU/s", "Fan-out"];

pub fn legend(report: &Report) -> String {
    format!(
        "Largest: the largest logical partition at {}, with its index; the limit is 20 GB. Fills at: the container size at which it \
         gets there. Hot at: the container RU/s at which the busiest value throttles. RU/s: what to provision.",
        bytes(report.assumptions.bytes as f64)
    )
}

/// One cell for each of [`COLUMNS`].
pub fn row(key: &KeyAdvice) -> [String; 8] {
    [
        key.name.clone(),
        key.verdict.to_string(),
        approximate(key.distinct, if key.distinct.is_exact() { count } else { rough }),
        bytes(key.projected.largest_stored_bytes.value as f64),
        or(key.ceilings.container_bytes, bytes, "never"),
        or(key.ceilings.ru, rough, "never"),
        or(key.required_ru, short_count, "no fit"),
        percent(key.fan_out_share),
    ]
}

/// A short list: the leading keys without their lesser variations, and those that the user named or would try.
pub fn listed(report: &Report) -> Vec<&KeyAdvice> {
    let mut listed: Vec<&KeyAdvice> = Vec::new();
    for key in &report.keys {
        let is_variation = |other: &&&KeyAdvice| {
            other.paths.len() > 1 && other.paths[0] == key.paths[0] && other.kind == key.kind
        };
        let is_date = key.moment_share.is_some()
            && key.paths.len() == 1
            && key.distinct.value * 2 < report.input.documents;
        let is_tempting = key.paths == report.keys[0].paths[..1] || is_date;
        if key.asked
            || is_tempting
            || (listed.len() < LISTED_KEYS && listed.iter().filter(is_variation).count() < 2)
        {
            listed.push(key);
        }
    }
    listed
}

/// Everything about one key that is a single figure.
pub fn facts(key: &KeyAdvice) -> Vec<(&'static str, String)> {
    let ru = |ru: f64| format!("{} RU/s", count(ru));
    let percentiles = [&key.sizes.p50_bytes, &key.sizes.p90_bytes, &key.sizes.p99_bytes]
        .map(|size| bytes(size.value as f64));
    let mut facts = vec![
        ("Values in the input", with_range(key.distinct, count)),
        ("Values at full size", with_range(key.projected.distinct, short_count)),
        ("Input sizes: p50, p90, p99", percentiles.join(", ")),
        ("Largest over the mean", format!("{}x", crate::units::number(key.sizes.skew))),
        ("Largest at full size", with_range(key.projected.largest_stored_bytes, bytes)),
        ("Fills at container size", or(key.ceilings.container_bytes, bytes, "never")),
        ("Busiest value throttles at", or(key.ceilings.ru, ru, "never")),
    ];
    facts.extend(
        key.ceilings.empty_container_ru.map(|limit| ("A new container throttles at", ru(limit as f64))),
    );
    facts.extend(
        key.ceilings.full_container_ru.map(|limit| ("A full container throttles at", ru(limit as f64))),
    );
    facts.extend(key.moment_share.map(|share| ("One value's share of a moment's writes", percent(share))));
    facts.extend(key.growth.as_ref().map(|growth| {
        let when = match (growth.days, &growth.date) {
            (None, _) => "never, with this time to live".into(),
            (Some(0.0), _) => "already".into(),
            (Some(36_525.0..), _) => "in over 100 years".into(),
            (Some(days), date) => format!(
                "in {}{}",
                period(days),
                date.as_ref().map(|date| format!(", about {date}")).unwrap_or_default()
            ),
        };
        ("Largest value fills", when)
    }));
    facts.push(("Physical partitions", count(key.physical_partitions as f64)));
    facts.push(("To provision", or(key.required_ru, ru, "no amount is enough")));
    facts.extend(key.monthly_usd.map(|usd| ("A month, with storage", dollars(usd))));
    facts
}

pub fn totals(report: &Report) -> String {
    let (documents, paths) =
        (plural(report.input.documents as f64, "document"), plural(report.paths.len() as f64, "path"));
    format!("{documents}, {} of JSON, {paths}", bytes(report.input.bytes as f64))
}

/// The paths that spread well and were never in the running.
pub fn passed_over(report: &Report) -> Option<String> {
    let why = |role| match role {
        Role::Measure => Some("a measure"),
        Role::Text => Some("text"),
        Role::Personal => Some("personal"),
        Role::Time => Some("a time"),
        Role::System => Some("a system property"),
        Role::Identifier | Role::Category => None,
    };
    let unranked =
        report.paths.iter().filter(|path| report.keys.iter().all(|key| !key.paths.contains(&path.path)));
    let mut paths: Vec<_> = unranked.filter_map(|path| Some((path, why(path.role)?))).collect();
    paths.sort_by_key(|(path, _)| std::cmp::Reverse(path.distinct.value));
    let more = (paths.len() > NAMED_PATHS).then(|| format!("{} more", paths.len() - NAMED_PATHS));
    let named = paths.iter().take(NAMED_PATHS).map(|(path, why)| format!("{} ({why})", path.path));
    (!paths.is_empty()).then(|| {
        format!("Not ranked, because callers rarely look documents up by them: {}.", list(named.chain(more)))
    })
}

pub fn audit_headline(audit: &Audit) -> String {
    let open = |severity| {
        audit.findings.iter().filter(|found| !found.accepted && found.finding.severity == severity).count()
            as f64
    };
    let counts = format!(
        "{} and {}",
        plural(open(Severity::Error), "error"),
        plural(open(Severity::Warning), "warning")
    );
    format!("{} for {}: {counts}", if audit.go { "Go" } else { "No go" }, audit.key)
}

pub fn examples(found: &AuditFinding) -> Option<String> {
    let by_file = found.examples.chunk_by(|a, b| a.file == b.file).map(|examples| {
        let lines: Vec<String> = examples.iter().map(|example| example.line.to_string()).collect();
        format!("{}:{}", examples[0].file, lines.join(", "))
    });
    let more = if found.count > found.examples.len() as u64 { ", …" } else { "" };
    (!found.examples.is_empty()).then(|| format!("At {}{more}", by_file.collect::<Vec<_>>().join("; ")))
}

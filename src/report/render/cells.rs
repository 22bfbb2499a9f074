//! The words and figures that several views share.

use std::cmp::Reverse;
use std::fmt;

use super::safe_text::shown;
use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES, LOGICAL_PARTITION_TEXT};
use crate::report::wording::evidence;
use crate::report::{
    AtHorizon, Audit, AuditFinding, Estimate, Filling, KeyAdvice, PathAdvice, Report, Role, Route, Severity,
    Verdict,
};
use crate::units::{YEAR_DAYS, bytes, count, dollars, list, number, percent, period, plural, short_count};

const LISTED_KEYS: usize = 6;
/// Of the keys of several levels that start with the same path, a short list shows this many.
const LISTED_VARIATIONS: usize = 2;
const NAMED_PATHS: usize = 5;
const DECADE_DAYS: f64 = 10.0 * YEAR_DAYS;
const CENTURY_DAYS: f64 = 100.0 * YEAR_DAYS;

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pass => "pass",
            Self::Warn => "warn",
            Self::Fail => "fail",
        })
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Single => "single",
            Self::Prefix => "prefix",
            Self::FanOut => "fan-out",
        })
    }
}

pub fn approximate(estimate: Estimate, unit: fn(f64) -> String) -> String {
    format!("{}{}", if estimate.is_exact() { "" } else { "~" }, unit(estimate.value as f64))
}

pub fn with_range(estimate: Estimate, unit: fn(f64) -> String) -> String {
    let value = unit(estimate.value as f64);
    let low = unit(estimate.low as f64);
    let high = unit(estimate.high as f64);
    if low == high { value } else { format!("{value} ({low} to {high})") }
}

fn figure_or(figure: Option<u64>, unit: fn(f64) -> String, otherwise: &str) -> String {
    figure.map_or(otherwise.into(), |figure| unit(figure as f64))
}

fn rough(figure: f64) -> String {
    if figure < 1e6 { format!("{:.0}k", figure / 1e3) } else { short_count(figure) }
}

pub fn ru_per_second(ru: f64) -> String {
    format!("{} RU/s", count(ru))
}

/// The days that the tables look ahead, if they do.
fn horizon_days(report: &Report) -> Option<f64> {
    report.assumptions.horizon_days.filter(|_| report.assumptions.looks_ahead).map(|days| days as f64)
}

/// These follow a key's name and its verdict in every table of keys.
pub fn figure_columns(report: &Report) -> [&'static str; 6] {
    let fills = if horizon_days(report).is_some() { "Fills in" } else { "Fills at" };
    ["Values", "Largest", fills, "Hot at", "RU/s", "Fan-out"]
}

pub fn figures(report: &Report, key: &KeyAdvice) -> [String; 6] {
    let (largest, fills) = match horizon_days(report).and(key.at_horizon.as_ref()) {
        Some(worst) => (worst.largest_stored_bytes, fills_in(key, worst)),
        None => (key.projected.largest_stored_bytes, figure_or(key.ceilings.container_bytes, bytes, "never")),
    };
    [
        approximate(key.distinct, if key.distinct.is_exact() { count } else { rough }),
        bytes(largest.value as f64),
        fills,
        figure_or(key.ceilings.ru, rough, "never"),
        figure_or(key.required_ru, short_count, "no fit"),
        percent(key.fan_out_share),
    ]
}

fn fills_in(key: &KeyAdvice, worst: &AtHorizon) -> String {
    match key.growth.as_ref().and_then(|filling| filling.days) {
        Some(0.0) => "the load".into(),
        None if worst.largest_stored_bytes.value as f64 > LOGICAL_PARTITION_BYTES => "the load".into(),
        None => "never".into(),
        Some(CENTURY_DAYS..) => "100+ yrs".into(),
        Some(days @ DECADE_DAYS..) => plural(days / YEAR_DAYS, "year"),
        Some(days) => period(days),
    }
}

pub fn legend(report: &Report) -> String {
    let size = bytes(report.assumptions.bytes as f64);
    let (when, fills) = match horizon_days(report) {
        Some(days) => (format!("within {}", period(days)), "Fills in: the time until it gets there"),
        None => (format!("at {size}"), "Fills at: the container size at which it gets there"),
    };
    format!(
        "Largest: the largest logical partition {when}, with its index; the limit is {LOGICAL_PARTITION_TEXT}. \
         {fills}. Hot at: the container RU/s at which a partition throttles whatever you buy. RU/s: what to provision at {size}."
    )
}

/// A table of plain text.
pub struct Table {
    pub heading: String,
    pub columns: Vec<&'static str>,
    /// Each row starts with a name, and its other cells are set to the right.
    pub rows: Vec<Vec<String>>,
}

/// What the load takes under each key, and what the container comes to.
///
/// This is `None` when only the input is loaded, which says nothing of a migration. Keys that fail are left out.
pub fn life_table(report: &Report, keys: &[&KeyAdvice]) -> Option<Table> {
    let keys: Vec<&KeyAdvice> = keys.iter().copied().filter(|key| key.verdict != Verdict::Fail).collect();
    if report.assumptions.size_assumed || report.assumptions.size_implied || keys.is_empty() {
        return None;
    }
    let horizon_days = horizon_days(report);
    let row = |key: &&KeyAdvice| {
        let (load, worst) = key.load.as_ref().zip(key.at_horizon.as_ref())?;
        let later =
            [count(worst.physical_partitions as f64), figure_or(worst.required_ru, short_count, "no fit")];
        let loading = [key.name.clone(), period(load.hours / 24.0), dollars(load.usd)];
        Some(loading.into_iter().chain(later.into_iter().filter(|_| horizon_days.is_some())).collect())
    };
    let later = ["Partitions then", "RU/s then"].into_iter().filter(|_| horizon_days.is_some());
    Some(Table {
        heading: horizon_days.map_or("The load".into(), |days| format!("The load, and {} on", period(days))),
        columns: ["Key", "Load takes", "Load costs"].into_iter().chain(later).collect(),
        rows: keys.iter().map(row).collect::<Option<_>>()?,
    })
}

/// A short list: the leading keys without their lesser variations, and those that the user named or would try.
pub fn listed(report: &Report) -> Vec<&KeyAdvice> {
    let mut listed: Vec<&KeyAdvice> = Vec::new();
    for key in &report.keys {
        let variations = listed.iter().filter(|other| is_variation(other, key)).count();
        let has_room = listed.len() < LISTED_KEYS && variations < LISTED_VARIATIONS;
        if has_room || key.asked || is_tempting(report, key) {
            listed.push(key);
        }
    }
    listed
}

fn is_variation(other: &KeyAdvice, key: &KeyAdvice) -> bool {
    other.paths.len() > 1 && other.paths[0] == key.paths[0] && other.kind == key.kind
}

/// People try the best key's first level by itself, and they try a date.
fn is_tempting(report: &Report, key: &KeyAdvice) -> bool {
    let is_date = key.moment_share.is_some()
        && key.paths.len() == 1
        && key.distinct.value < report.input.documents.div_ceil(2);
    is_date || key.paths == report.keys[0].paths[..1]
}

/// Everything about one key that is a single figure, each with its name.
pub fn facts(report: &Report, key: &KeyAdvice) -> Vec<(&'static str, String)> {
    let worst = report.assumptions.horizon_days.and(key.at_horizon.as_ref());
    let ceilings = &key.ceilings;
    let percentiles =
        [key.sizes.p50_bytes, key.sizes.p90_bytes, key.sizes.p99_bytes].map(|size| bytes(size.value as f64));
    let facts = [
        ("Values in the input", Some(with_range(key.distinct, count))),
        ("Values at full size", Some(with_range(key.projected.distinct, short_count))),
        ("Input sizes: p50, p90, p99", Some(percentiles.join(", "))),
        ("Largest over the mean", Some(format!("{}x", number(key.sizes.skew)))),
        ("Largest at full size", Some(with_range(key.projected.largest_stored_bytes, bytes))),
        ("Largest before the horizon", worst.map(|worst| with_range(worst.largest_stored_bytes, bytes))),
        ("Fills at container size", Some(figure_or(ceilings.container_bytes, bytes, "never"))),
        ("Busiest value throttles at", Some(figure_or(ceilings.ru, ru_per_second, "never"))),
        ("A new container throttles at", ceilings.empty_container_ru.map(|ru| ru_per_second(ru as f64))),
        ("A full container throttles at", ceilings.full_container_ru.map(|ru| ru_per_second(ru as f64))),
        ("One value's share of a moment's writes", key.moment_share.map(percent)),
        ("Largest value fills", key.growth.as_ref().map(when_full)),
        ("Physical partitions", Some(count(key.physical_partitions as f64))),
        ("To provision", Some(figure_or(key.required_ru, ru_per_second, "no amount is enough"))),
        ("A month, with storage", key.monthly_usd.map(dollars)),
        ("Physical partitions at the horizon", worst.map(|worst| count(worst.physical_partitions as f64))),
        (
            "To provision at the horizon",
            worst.map(|worst| figure_or(worst.required_ru, ru_per_second, "no amount is enough")),
        ),
        (
            "The load",
            key.load.as_ref().map(|load| format!("{}, {}", period(load.hours / 24.0), dollars(load.usd))),
        ),
    ];
    facts.into_iter().filter_map(|(name, figure)| Some((name, figure?))).collect()
}

fn when_full(filling: &Filling) -> String {
    match (filling.days, &filling.date) {
        (None, _) => "never".into(),
        (Some(0.0), _) => "already".into(),
        (Some(CENTURY_DAYS..), _) => "in over 100 years".into(),
        (Some(days), Some(date)) => format!("in {}, about {}", period(days), shown(date)),
        (Some(days), None) => format!("in {}", period(days)),
    }
}

pub fn totals(report: &Report) -> String {
    let documents = plural(report.input.documents as f64, "document");
    let paths = plural(report.paths.len() as f64, "path");
    format!("{documents}, {} of JSON, {paths}", bytes(report.input.bytes as f64))
}

/// The paths that spread well and were never in the running.
pub fn passed_over(report: &Report) -> Option<String> {
    let unranked =
        report.paths.iter().filter(|path| report.keys.iter().all(|key| !key.paths.contains(&path.path)));
    let mut paths: Vec<_> = unranked.filter_map(|path| Some((path, unfit_role(path.role)?))).collect();
    paths.sort_by_key(|(path, _)| Reverse(path.distinct.value));
    let more = (paths.len() > NAMED_PATHS).then(|| format!("{} more", paths.len() - NAMED_PATHS));
    let named = paths.iter().take(NAMED_PATHS).map(|(path, why)| format!("{} ({why})", path.path));
    (!paths.is_empty()).then(|| {
        format!("Not ranked, because callers rarely look documents up by them: {}.", list(named.chain(more)))
    })
}

fn unfit_role(role: Role) -> Option<&'static str> {
    match role {
        Role::Measure => Some("a measure"),
        Role::Text => Some("text"),
        Role::Personal => Some("personal"),
        Role::Time => Some("a time"),
        Role::System => Some("a system property"),
        Role::Identifier | Role::Category => None,
    }
}

/// Findings about the input are counted too, because a gate fails on them.
pub fn audit_headline(report: &Report, audit: &Audit) -> String {
    let of_input =
        |severity| report.findings.iter().filter(|found| found.severity == severity).count() as f64;
    let open = |severity| open_findings(audit, severity) + of_input(severity);
    let errors = plural(open(Severity::Error), "error");
    let warnings = plural(open(Severity::Warning), "warning");
    format!("{} for {}: {errors} and {warnings}", if audit.go { "Go" } else { "No go" }, audit.key)
}

fn open_findings(audit: &Audit, severity: Severity) -> f64 {
    audit.findings.iter().filter(|found| !found.accepted && found.finding.severity == severity).count() as f64
}

pub fn examples(found: &AuditFinding) -> Option<String> {
    let by_file = found.examples.chunk_by(|a, b| a.file == b.file).map(|examples| {
        let lines: Vec<String> = examples.iter().map(|example| example.line.to_string()).collect();
        format!("{}:{}", examples[0].file, lines.join(", "))
    });
    let more = if found.count > found.examples.len() as u64 { ", …" } else { "" };
    (!found.examples.is_empty()).then(|| format!("At {}{more}", by_file.collect::<Vec<_>>().join("; ")))
}

/// This is `None` unless each type of document fills the key from a path of its own.
pub fn types_table(key: &KeyAdvice) -> Option<Table> {
    let by_type = key.by_type.as_ref()?;
    let known = by_type
        .types()
        .into_iter()
        .map(|(name, share, source)| vec![name.into(), percent(share), source.into()]);
    let other =
        by_type.otherwise.iter().map(|source| vec!["any other".into(), String::new(), source.clone()]);
    let heading = match by_type.otherwise {
        Some(_) => format!("Add {} to every document, according to its {}", by_type.property, by_type.path),
        None => format!("The documents already fill the key according to their {}", by_type.path),
    };
    Some(Table { heading, columns: vec!["Type", "Share", "Filled from"], rows: known.chain(other).collect() })
}

/// The role of each of a key's paths, and why.
pub fn roles(report: &Report, key: &KeyAdvice) -> Vec<String> {
    let paths = key.paths.iter().filter_map(|name| report.paths.iter().find(|path| path.path == *name));
    let role = |path: &PathAdvice| {
        Some(format!("{} is taken for {}. {}", path.path, evidence::noun(path.role), path.evidence.as_ref()?))
    };
    paths.filter_map(role).collect()
}

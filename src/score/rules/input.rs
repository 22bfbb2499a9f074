//! Findings about the input and the ranking as a whole.

use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES, WARNING_SHARE};
use crate::data::Path;
use crate::finding::{Finding, Rule, Severity};
use crate::infer::*;
use crate::profile::*;
use crate::score::{Context, Sampling, Scored, rank};
use crate::units::{DAY_SECONDS, bytes, count, period};

pub fn of_input(context: &Context, ranked: &[Scored]) -> Vec<Finding> {
    let (profile, scale) = (context.profile, context.scale);
    let mut findings = Vec::new();
    if profile.paths.is_empty() {
        findings.push(
            Rule::NoScalarPath.standard(
                Severity::Error,
                "No document has a value outside an array, so nothing can be a key.",
            ),
        );
    }
    if profile.measured.is_crowded {
        let message = format!(
            "There are more than {} paths, so ids are probably used as property names. Only the common paths were profiled.",
            count(MOST_PATHS as f64)
        );
        findings.push(Rule::TooManyPaths.standard(Severity::Warning, message));
    }

    let by_option = context
        .scenario
        .time_path
        .iter()
        .chain(if let Sampling::Groups(by) = &context.scenario.sampling { Some(by) } else { None });
    for path in
        context.workload.mentions().into_iter().chain(by_option).filter(|path| profile.path(path).is_none())
    {
        // Every stored document gains an id and the system properties.
        if !path.is_system() && !path.is_id() {
            findings.push(Rule::UnknownPath.found(
                Severity::Warning,
                format!("No document has {path}."),
                suggestion(context, path),
            ));
        }
    }
    if let Some(path) = context
        .scenario
        .time_path
        .as_ref()
        .filter(|path| profile.timeline.is_none() && profile.path(path).is_some())
    {
        let message = format!(
            "{path} does not hold times that can be read one way only, so heat over time was not measured."
        );
        findings.push(Rule::UnknownPath.found(
            Severity::Warning,
            message,
            "Name a path with ISO 8601 dates or Unix times.",
        ));
    }

    let is_sample = context.scenario.size.is_some() && scale.factor > 2.0 && !scale.is_blocks;
    if let Some(sorted) =
        (is_sample && context.scenario.sampling == Sampling::Random).then(|| profile.sorted_head()).flatten()
    {
        let sign = match sorted {
            SortedHead::ByValue(path) => format!("it is sorted by {path} and seems to hold each value whole"),
            SortedHead::ByTime { path, days } => {
                format!("it is sorted by {path} and covers one stretch of {}", period(days))
            }
        };
        let message = format!(
            "The input looks like the head of an export rather than a random sample: {sign}. If so, the projections are wrong."
        );
        findings.push(Rule::SampleBias.standard(Severity::Warning, message));
    }
    if let Some(rival) = rank::rival(context, ranked).filter(|_| !scale.is_assumed && scale.factor > 1.0) {
        let rows =
            [&ranked[0], rival].into_iter().filter_map(|scored| scored.whole().rows_needed).reduce(f64::max);
        let remedy = rows.map_or(Rule::UnstableRanking.explanation().remedy.into(), |rows| {
            format!("About {} random rows would settle it.", count(rows))
        });
        findings.push(Rule::UnstableRanking.found(
            Severity::Warning,
            format!("Sampling noise could make {} the better key.", rival.key),
            remedy,
        ));
    }

    let is_one_partition = ranked.first().is_some_and(|best| best.throughput.layout.partitions.len() == 1);
    if is_one_partition && scale.stored_bytes() < WARNING_SHARE * LOGICAL_PARTITION_BYTES {
        let message = format!(
            "At {} the container fits one physical partition, so the choice of key hardly matters.",
            bytes(scale.bytes)
        );
        findings.push(Rule::SmallContainer.standard(Severity::Note, message));
    }
    findings
}

pub fn suggestion(context: &Context, path: &Path) -> String {
    match path.nearest(context.profile.paths.iter().map(|known| &known.facts.path)) {
        Some(near) => format!("Did you mean {near}? Paths are case-sensitive."),
        None => "Check the spelling; --format json lists every path.".into(),
    }
}

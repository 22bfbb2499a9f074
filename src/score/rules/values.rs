//! Whether each path of a key holds values that can serve.

use super::error_unless;
use crate::cosmos::limits::KEY_VALUE_BYTES;
use crate::data::{Level, Path, ValueKind};
use crate::finding::{Finding, Rule, Severity};
use crate::infer::*;
use crate::profile::*;
use crate::score::{Context, Scored};
use crate::units::{count, percent, plural};

const NOTABLE_GAP: f64 = 0.01;
const FATAL_GAP: f64 = 0.5;

pub fn check(context: &Context, scored: &Scored) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (depth, level) in scored.key.levels().iter().enumerate() {
        let Some(path) = context.profile.path(level.source()) else {
            findings.push(absent(context, level.source()));
            continue;
        };
        findings.extend(gaps(path, depth));
        findings.extend(bad_values(path));
        if matches!(level, Level::Path(_)) {
            findings.extend(unsuitable(context, scored, path, depth));
        }
        if !scored.key.is_synthetic() && !path.facts.path.names().iter().all(|name| Path::is_plain(name)) {
            let message = format!(
                "{} has to be quoted, and some SDKs and tools mishandle such names.",
                path.facts.path
            );
            findings.push(Rule::UnusualPath.standard(Severity::Note, message));
        }
    }
    findings
}

fn absent(context: &Context, path: &Path) -> Finding {
    let message = format!("No document has {path}, so all would share one value of it.");
    Rule::MissingKey.found(Severity::Error, message, super::input::suggestion(context, path))
}

fn gaps(path: &InferredPath, depth: usize) -> Option<Finding> {
    let documents =
        ValueKind::ALL.into_iter().map(|kind| path.facts.count(kind)).sum::<u64>() + path.facts.missing;
    let share = (path.facts.missing + path.facts.count(ValueKind::Null)) as f64 / documents as f64;
    (share >= NOTABLE_GAP).then(|| {
        let how = match (path.facts.missing, path.facts.count(ValueKind::Null)) {
            (_, 0) => "absent from",
            (0, _) => "null in",
            _ => "absent or null in",
        };
        let message = format!(
            "{} is {how} {} of the documents, which pile up under one value.",
            path.facts.path,
            percent(share)
        );
        Rule::MissingKey.standard(error_unless(share < FATAL_GAP || depth > 0), message)
    })
}

fn bad_values(path: &InferredPath) -> impl Iterator<Item = Finding> {
    let numbers = path.facts.count(ValueKind::Number) + path.facts.count(ValueKind::UnsafeInteger);
    let types = [
        numbers,
        path.facts.count(ValueKind::Bool),
        path.facts.count(ValueKind::String) + path.facts.count(ValueKind::LongString),
    ];
    let other_types = path.facts.scalars() - types.into_iter().max().unwrap_or(0);
    let too_long = format!("a value of over {} bytes", count(KEY_VALUE_BYTES as f64));
    let checks = [
        (
            Rule::NonScalarKey,
            Severity::Error,
            path.facts.count(ValueKind::NonScalar),
            "an object or an array".into(),
            "which cannot be a key",
        ),
        (
            Rule::KeyTooLong,
            Severity::Error,
            path.facts.count(ValueKind::LongString),
            too_long,
            "which cannot be a key",
        ),
        (
            Rule::MixedTypeKey,
            Severity::Warning,
            other_types,
            "a different type from the rest".into(),
            "and 42 is not \"42\"",
        ),
        (
            Rule::UnsafeIntegerKey,
            Severity::Warning,
            path.facts.count(ValueKind::UnsafeInteger),
            "an integer beyond 2^53".into(),
            "which Cosmos DB rounds",
        ),
    ];
    checks.into_iter().filter(|check| check.2 > 0).map(|(rule, severity, documents, what, consequence)| {
        let message = format!(
            "In {}, {} holds {what}, {consequence}.",
            plural(documents as f64, "document"),
            path.facts.path
        );
        rule.standard(severity, message)
    })
}

fn unsuitable(context: &Context, scored: &Scored, path: &InferredPath, depth: usize) -> Option<Finding> {
    let is_pinned = !context.is_workload_assumed && context.workload.rate_pinning(&[&path.facts.path]) > 0.0;
    let guess = error_unless(scored.is_asked);
    let (severity, what) = match path.role {
        Role::System => (Severity::Error, "is assigned by the database, so callers cannot choose it"),
        _ if is_pinned => return None,
        Role::Identifier => return None,
        // As a last level, a time only divides what the earlier levels have placed.
        Role::Time if depth > 0 => return None,
        Role::Time => (
            guess,
            "looks like a time: callers ask for ranges of it, and each value takes all the writes of its moment",
        ),
        Role::Measure => (guess, "looks like a measure, which callers do not look documents up by"),
        Role::Text => (guess, "looks like text, which callers do not know exactly, and which gets edited"),
        Role::Personal => {
            (guess, "looks like personal data, which changes, and which a key would put into logs")
        }
        Role::Category => {
            (Severity::Note, "looks like a category, and an export cannot show that it never changes")
        }
    };
    Some(Rule::UnsuitableKey.standard(severity, format!("{} {what}.", path.facts.path)))
}

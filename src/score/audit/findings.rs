//! Offences in words: the count and the consequence, then the remedy.

use super::offences::Offences;
use super::spellings::Merging;
use super::{AuditFinding, Example};
use crate::data::{Key, Level, Path, ValueKind};
use crate::finding::{Rule, Severity};
use crate::infer::*;
use crate::ingest::Source;
use crate::profile::*;
use crate::score::Context;
use crate::units::{count, plural};

pub fn describe(
    input: &dyn Source,
    context: &Context,
    key: &Key,
    offences: &Offences,
    merging: Option<Merging>,
) -> Vec<AuditFinding> {
    let describe = |(rule, occurrences): (Rule, &super::offences::Occurrences)| {
        let documents = plural(occurrences.count as f64, "document");
        let is_only_suspect =
            matches!(rule, Rule::EmptyKey | Rule::KeyVariants | Rule::IdInSeveralPartitions);
        let severity = if is_only_suspect { Severity::Warning } else { Severity::Error };
        let message = format!("{documents}: {}", consequence(context, key, rule, merging.as_ref()));
        AuditFinding {
            finding: rule.found(severity, message, remedy(context, key, rule)),
            count: occurrences.count,
            examples: occurrences
                .first
                .iter()
                .map(|&place| Example { file: input.parts()[place.file()].into(), line: place.line() })
                .collect(),
            accepted: false,
        }
    };
    offences.found().map(describe).collect()
}

fn consequence(context: &Context, key: &Key, rule: Rule, merging: Option<&Merging>) -> String {
    let blamed = |is_guilty: &dyn Fn(&InferredPath) -> bool| {
        let paths = key.paths().into_iter().filter(|path| context.profile.path(path).is_none_or(is_guilty));
        paths.map(ToString::to_string).collect::<Vec<_>>().join(" or ")
    };
    let with = |kind| blamed(&|path| path.facts.count(kind) > 0);
    match rule {
        Rule::MissingKey => format!("{} is absent, so they all pile up under one key value.", blamed(&|path| path.facts.missing > 0)),
        Rule::NullKey => format!("{} is null, so they all pile up under one key value.", with(ValueKind::Null)),
        Rule::EmptyKey => "a key value is an empty string, so they all pile up under it.".into(),
        Rule::NonScalarKey => format!("{} is an object or an array, so the write is refused.", with(ValueKind::NonScalar)),
        Rule::KeyTooLong => format!("{} is longer than 2,048 bytes, which is more than a key takes.", with(ValueKind::LongString)),
        Rule::MixedTypeKey => "a key value has another type than the rest. 42 and \"42\" are different keys, so reads will miss them.".into(),
        Rule::UnsafeIntegerKey => format!("{} is an integer beyond 2^53, and will be rounded. {}", with(ValueKind::UnsafeInteger), merged(context, key, merging)),
        Rule::KeyVariants => "a key value differs from another only in case or surrounding space, so it is a separate partition.".into(),
        Rule::MissingId => "there is no id, so the write is refused.".into(),
        Rule::InvalidId => "the id is not a usable string, so the write or later reads fail.".into(),
        Rule::DuplicateId => "the key and id repeat an earlier document's, which a load by upsert would overwrite.".into(),
        Rule::IdInSeveralPartitions => "the id is also used under another key value, which may be a stale copy.".into(),
        Rule::ItemTooLarge => format!("over 2 MB (the largest is {}), so the write is refused.", crate::units::bytes(context.profile.totals.largest_document.into())),
        _ => "nested more than 128 levels deep, so the write is refused.".into(),
    }
}

fn merged(context: &Context, key: &Key, merging: Option<&Merging>) -> String {
    let Some(Merging { integers, example: Some((first, second)) }) = merging else {
        return "None of them merge yet.".into();
    };
    let has_unsafe = |level: &&Level| {
        context
            .profile
            .path(level.source())
            .is_some_and(|path| path.facts.count(ValueKind::UnsafeInteger) > 0)
    };
    let shown = |integer: &i128| {
        let labels = key.levels().iter().filter(has_unsafe).map(|level| {
            context.namer.label(std::slice::from_ref(level), &[crate::data::Value::UnsafeInteger(*integer)])
        });
        // The example may be from any of these levels, so the masked label wins.
        labels.min().unwrap_or_default()
    };
    format!(
        "{} different values merge with another, such as {} and {}.",
        count(*integers as f64),
        shown(first),
        shown(second)
    )
}

fn remedy(context: &Context, key: &Key, rule: Rule) -> String {
    let profile = context.profile;
    let is_spelt_like_id =
        |path: &&InferredPath| path.facts.path.is_spelt_like_id() && !path.facts.path.is_id();
    let near_key = |path: &&Path| {
        let others =
            profile.paths.iter().filter(|other| other.facts.path != **path && other.facts.scalars() > 0);
        let is_lacking = |other: &&InferredPath| {
            profile.path(path).is_none_or(|own| own.facts.missing >= other.facts.scalars())
        };
        path.nearest(others.filter(is_lacking).map(|other| &other.facts.path))
            .filter(|_| profile.path(path).is_none_or(|own| own.facts.missing > 0))
    };
    let hint = match rule {
        Rule::MissingId => profile
            .paths
            .iter()
            .find(is_spelt_like_id)
            .or(profile.identity().filter(|identity| !identity.facts.path.is_id()))
            .map(|source| {
                format!("{} is the evident source: copy it to id, as a string.", source.facts.path)
            }),
        Rule::MissingKey => key.paths().iter().find_map(near_key).map(|near| {
            format!("Some documents have {near} instead; paths are case-sensitive. Use one name in all.")
        }),
        _ => None,
    };
    hint.unwrap_or_else(|| rule.explanation().remedy.into())
}

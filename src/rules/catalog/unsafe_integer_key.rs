//! A path of the key holds integers that a double cannot.

use crate::audit::Test;
use crate::data::{KeyValue, Level, Path, Value, ValueKind};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, AuditContext, Blamed, Check, KeyLevel, ValueNames};
use crate::units::{count, plural};

#[derive(Clone, Debug)]
pub enum UnsafeIntegerKey {
    Ranked { path: Path, documents: u64 },
    Audited { paths: Blamed, merged: Option<Merged> },
}

/// The different integers that round to the same double as another.
#[derive(Clone, Debug)]
pub struct Merged {
    integers: u64,
    example: [KeyValue; 2],
}

impl Check for UnsafeIntegerKey {
    const MEANING: &str = "A path of the key holds integers beyond 2^53. Cosmos DB stores numbers as \
        doubles, so they are rounded, and different values can become one.";
    const REMEDY: &str = "Store them as strings.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_with_key_kind(ValueKind::UnsafeInteger)),
        finding: |audited| {
            let paths = audited.paths_holding(ValueKind::UnsafeInteger);
            Finding::error(Self::Audited { paths, merged: merged(audited) })
        },
    });

    /// Converting the values during the load mends this, so it does not rule the key out.
    fn check_level(level: &KeyLevel) -> Option<Finding> {
        let documents = level.documents_holding(ValueKind::UnsafeInteger)?;
        Some(Finding::warning(Self::Ranked { path: level.path.clone(), documents }))
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        match self {
            Self::Ranked { path, documents } => format!(
                "In {}, {path} holds an integer beyond 2^53, which Cosmos DB rounds.",
                plural(*documents as f64, "document")
            ),
            Self::Audited { paths, merged: None } => {
                format!("{paths} is an integer beyond 2^53, and will be rounded. None of them merge yet.")
            }
            Self::Audited { paths, merged: Some(Merged { integers, example: [first, second] }) } => format!(
                "{paths} is an integer beyond 2^53, and will be rounded. {} different values merge with \
                 another, such as {} and {}.",
                count(*integers as f64),
                names.name(first),
                names.name(second)
            ),
        }
    }
}

fn merged(audited: &AuditContext) -> Option<Merged> {
    let merging = audited.merging?;
    // The example may be from any level that has such integers, so it is shown as the most private of them.
    let paths = audited.key.paths().into_iter().filter_map(|path| audited.inferences.path(path));
    let path = paths
        .filter(|path| path.facts.count(ValueKind::UnsafeInteger) > 0)
        .max_by_key(|path| audited.inferences.is_personal(path.path()))?;
    let example = merging.example.map(|integer| KeyValue {
        levels: vec![Level::Path(path.path().clone())],
        values: vec![Value::UnsafeInteger(integer)],
    });
    Some(Merged { integers: merging.integers, example })
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::UnsafeIntegerKey;

    #[test]
    fn an_integer_past_two_to_the_53_is_found() {
        let case = Case::shops().setting(2, "shopId", json!((1u64 << 53) + 1));
        assert_eq!(case.severity(RULE, "--key /shopId"), Some(Warning));
        assert_eq!(case.audited(RULE, "/shopId"), Some((Error, 2)));
    }

    #[test]
    fn two_to_the_53_itself_is_safe() {
        let case = Case::shops().setting(2, "shopId", json!(1u64 << 53));
        assert_eq!(case.severity(RULE, "--key /shopId"), None);
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

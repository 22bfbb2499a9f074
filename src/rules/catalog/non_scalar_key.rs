//! Documents hold an object or an array at a path of the key.

use crate::audit::Test;
use crate::data::{Path, ValueKind};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Blamed, Check, KeyLevel, ValueNames};
use crate::units::plural;

#[derive(Clone, Debug)]
pub enum NonScalarKey {
    Ranked { path: Path, documents: u64 },
    Audited { paths: Blamed },
}

impl Check for NonScalarKey {
    const MEANING: &str = "Documents hold an object or an array at a path of the key. SDKs refuse to write \
        them, or treat the key as absent.";
    const REMEDY: &str = "Use a path that always holds a string or a number.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_with_key_kind(ValueKind::NonScalar)),
        finding: |audited| {
            Finding::error(Self::Audited { paths: audited.paths_holding(ValueKind::NonScalar) })
        },
    });

    fn check_level(level: &KeyLevel) -> Option<Finding> {
        let documents = level.documents_holding(ValueKind::NonScalar)?;
        Some(Finding::error(Self::Ranked { path: level.path.clone(), documents }))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Ranked { path, documents } => format!(
                "In {}, {path} holds an object or an array, which cannot be a key.",
                plural(*documents as f64, "document")
            ),
            Self::Audited { paths } => format!("{paths} is an object or an array, so the write is refused."),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::NonScalarKey;

    #[test]
    fn one_array_fails_the_key() {
        let case = Case::shops().setting(1, "shopId", json!([1]));
        assert_eq!(case.severity(RULE, "--key /shopId"), Some(Error));
        assert_eq!(case.audited(RULE, "/shopId"), Some((Error, 1)));
    }

    #[test]
    fn a_string_that_looks_like_an_array_does_not() {
        let case = Case::shops().setting(1, "shopId", json!("[1]"));
        assert_eq!(case.severity(RULE, "--key /shopId"), None);
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

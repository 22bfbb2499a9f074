//! Documents hold null at a path of the key.

use crate::audit::Test;
use crate::data::{Path, ValueKind};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Blamed, Check, KeyLevel, ValueNames};
use crate::units::plural;

use super::missing_key::NOTABLE_SHARE;

#[derive(Clone, Debug)]
pub enum NullKey {
    Ranked { path: Path, documents: u64 },
    Audited { paths: Blamed },
}

impl Check for NullKey {
    const MEANING: &str = "Documents hold null at a path of the key. They share one logical partition, which \
        is not the one for documents that lack the path, and SDKs address the two differently. An audit \
        refuses even one. A ranking warns, under `missing-key` if there are many.";
    const REMEDY: &str = "Fill the property in before the load.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_with_key_kind(ValueKind::Null)),
        finding: |audited| Finding::error(Self::Audited { paths: audited.paths_holding(ValueKind::Null) }),
    });

    fn check_level(level: &KeyLevel) -> Option<Finding> {
        let documents = level.documents_holding(ValueKind::Null)?;
        let facts = &level.found?.facts;
        let gap_share = (documents + facts.missing) as f64 / facts.documents() as f64;
        (gap_share < NOTABLE_SHARE)
            .then(|| Finding::warning(Self::Ranked { path: level.path.clone(), documents }))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Ranked { path, documents } => {
                format!(
                    "{path} is null in {}, which an audit refuses.",
                    plural(*documents as f64, "document")
                )
            }
            Self::Audited { paths } => format!("{paths} is null, so they all pile up under one key value."),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::NullKey;

    #[test]
    fn nulls_are_counted() {
        let case = Case::shops().setting(3, "shopId", json!(null));
        assert_eq!(case.audited(RULE, "/shopId"), Some((Error, 3)));
        assert_eq!(case.severity(RULE, "--key /shopId"), Some(Warning));
    }

    #[test]
    fn the_word_null_is_an_ordinary_string() {
        let case = Case::shops().setting(3, "shopId", json!("null"));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

//! Documents hold null at a path of the key. In a ranking, `missing-key` covers them.

use crate::audit::Test;
use crate::data::ValueKind;
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Blamed, Check, ValueNames};

#[derive(Clone, Debug)]
pub struct NullKey {
    paths: Blamed,
}

impl Check for NullKey {
    const MEANING: &str = "Documents hold null at a path of the key. They share one logical partition, which \
        is not the one for documents that lack the path, and SDKs address the two differently.";
    const REMEDY: &str = "Fill the property in before the load.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_with_key_kind(ValueKind::Null)),
        finding: |audited| Finding::error(Self { paths: audited.paths_holding(ValueKind::Null) }),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        format!("{} is null, so they all pile up under one key value.", self.paths)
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
    }

    #[test]
    fn the_word_null_is_an_ordinary_string() {
        let case = Case::shops().setting(3, "shopId", json!("null"));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

//! Documents have the same key and id as an earlier one.

use crate::audit::{Comparison, Test};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, ValueNames};

#[derive(Clone, Debug)]
pub struct DuplicateId;

impl Check for DuplicateId {
    const MEANING: &str = "Documents have the same key and id as an earlier one. A load by upsert overwrites \
        silently, and a load by create fails with status 409. The count is of the documents that would be \
        overwritten.";
    const REMEDY: &str = "Remove the duplicates, or make the id unique within each key value.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::Comparing(Comparison::RepeatedKeyAndId),
        finding: |_| Finding::error(Self),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        "the key and id repeat an earlier document's, which a load by upsert would overwrite.".into()
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::DuplicateId;

    #[test]
    fn all_but_the_first_under_each_key_value_are_counted() {
        let case = Case::shops().setting(13, "id", json!("same"));
        assert_eq!(case.audited(RULE, "/shopId"), Some((Error, 3)));
    }

    #[test]
    fn one_id_under_different_key_values_is_no_duplicate() {
        let case = Case::shops().setting(10, "id", json!("same"));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

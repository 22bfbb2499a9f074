//! One id appears under several key values.

use crate::audit::{Comparison, Test};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, ValueNames};

#[derive(Clone, Debug)]
pub struct IdInSeveralPartitions;

impl Check for IdInSeveralPartitions {
    const MEANING: &str = "One id appears under several key values. That is allowed, but it often means that \
        the key changed and left an old copy behind. The count is of each id's key values beyond its first.";
    const REMEDY: &str = "Check that the key never changes. If ids are only meant to be unique within a key \
        value, accept this rule.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::Comparing(Comparison::IdUnderAnotherKey),
        finding: |_| Finding::warning(Self),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        "the id is also used under another key value, which may be a stale copy.".into()
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::IdInSeveralPartitions;

    #[test]
    fn each_key_value_beyond_the_first_is_counted() {
        let case = Case::shops().setting(3, "id", json!("same"));
        assert_eq!(case.audited(RULE, "/shopId"), Some((Warning, 2)));
    }

    #[test]
    fn a_repeat_under_one_key_value_is_a_duplicate_instead() {
        let case = Case::shops().setting(3, "id", json!("same")).setting(3, "shopId", json!("shop-0"));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

//! Key values differ only in letter case or surrounding space.

use crate::audit::{Comparison, Test};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, ValueNames};

#[derive(Clone, Debug)]
pub struct KeyVariants;

impl Check for KeyVariants {
    const MEANING: &str = "Key values differ only in letter case or surrounding space. Cosmos DB compares \
        bytes, so each spelling is its own logical partition. The count is of the documents that do not have \
        their value's commonest spelling.";
    const REMEDY: &str = "Trim the values and settle on one case, unless they really are different.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::Comparing(Comparison::OddSpelling),
        finding: |_| Finding::warning(Self),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        "a key value differs from another only in case or surrounding space, so it is a separate partition."
            .into()
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::KeyVariants;

    #[test]
    fn the_rarer_spelling_is_counted() {
        let case = Case::shops().setting(2, "shopId", json!("SHOP-3 "));
        assert_eq!(case.audited(RULE, "/shopId"), Some((Warning, 2)));
    }

    #[test]
    fn capitals_with_no_twin_are_an_ordinary_value() {
        let case = Case::shops().setting(2, "shopId", json!("SHOP-33"));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

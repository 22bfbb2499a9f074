//! Documents nest deeper than the service takes.

use crate::audit::Test;
use crate::cosmos::limits::NESTING;
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, ValueNames};

#[derive(Clone, Debug)]
pub struct NestingTooDeep;

impl Check for NestingTooDeep {
    const MEANING: &str =
        "Documents nest objects and arrays more than 128 levels deep, and Cosmos DB refuses them.";
    const REMEDY: &str = "Flatten the structure, or store the deep part as a string.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_where(|row| batch.document(row).depth > NESTING)),
        finding: |_| Finding::error(Self),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        format!("nested more than {NESTING} levels deep, so the write is refused.")
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::NestingTooDeep;

    fn nested(levels: usize) -> Case {
        Case::shops().setting(1, "deep", (0..levels).fold(json!(0), |inner, _| json!([inner])))
    }

    #[test]
    fn one_level_over_the_limit_is_too_deep() {
        assert_eq!(nested(129).audited(RULE, "/shopId"), Some((Error, 1)));
    }

    #[test]
    fn the_limit_itself_is_accepted() {
        assert_eq!(nested(128).audited(RULE, "/shopId"), None);
    }
}

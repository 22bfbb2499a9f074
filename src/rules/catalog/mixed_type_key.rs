//! A path of the key holds more than one type of scalar.

use crate::audit::{Comparison, Test};
use crate::data::Path;
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, KeyLevel, ValueNames};
use crate::units::plural;

#[derive(Clone, Debug)]
pub enum MixedTypeKey {
    Ranked { path: Path, documents: u64 },
    Audited,
}

impl Check for MixedTypeKey {
    const MEANING: &str = "A path of the key holds more than one of strings, numbers and booleans. 42 and \
        \"42\" are different keys, so a read with the wrong type finds nothing. The count is of the \
        documents that do not have the commonest type.";
    const REMEDY: &str = "Convert the values to strings before the load.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::Comparing(Comparison::OddType),
        finding: |_| Finding::error(Self::Audited),
    });

    /// Converting the values during the load mends this, so it does not rule the key out.
    fn check_level(level: &KeyLevel) -> Option<Finding> {
        let documents = level.found?.facts.kinds.of_uncommon_types();
        (documents > 0).then(|| Finding::warning(Self::Ranked { path: level.path.clone(), documents }))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Ranked { path, documents } => format!(
                "In {}, {path} holds a different type from the rest, and 42 is not \"42\".",
                plural(*documents as f64, "document")
            ),
            Self::Audited => "a key value has another type than the rest. 42 and \"42\" are different keys, \
                so reads will miss them."
                .into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::MixedTypeKey;

    #[test]
    fn the_documents_of_the_rarer_type_are_counted() {
        let case = Case::shops().setting(4, "shopId", json!(42));
        assert_eq!(case.severity(RULE, "--key /shopId"), Some(Warning));
        assert_eq!(case.audited(RULE, "/shopId"), Some((Error, 4)));
    }

    #[test]
    fn null_is_not_another_type() {
        let case = Case::shops().setting(4, "shopId", json!(null));
        assert_eq!(case.severity(RULE, "--key /shopId"), None);
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

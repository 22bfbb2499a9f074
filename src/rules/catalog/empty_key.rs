//! Documents hold an empty string at a path of the key.

use crate::audit::Test;
use crate::data::{Path, ValueHash};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, KeyLevel, ValueNames};

#[derive(Clone, Debug)]
pub enum EmptyKey {
    Sampled(Path),
    Audited,
}

impl Check for EmptyKey {
    const MEANING: &str = "Documents hold an empty string at a path of the key. They share one logical \
        partition, apart from null and absent.";
    const REMEDY: &str = "Fill the property in before the load.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| {
            let empty = ValueHash::of_string(b"");
            batch.rows_with_key_value(|value| value == empty)
        }),
        finding: |_| Finding::warning(Self::Audited),
    });

    fn check_level(level: &KeyLevel) -> Option<Finding> {
        let empty = ValueHash::of_string(b"");
        let is_seen = level.inferences.sample.column(level.path)?.cells.iter().any(|cell| cell.hash == empty);
        is_seen.then(|| Finding::warning(Self::Sampled(level.path.clone())))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Sampled(path) => {
                format!("{path} is an empty string in some documents, which pile up under it.")
            }
            Self::Audited => "a key value is an empty string, so they all pile up under it.".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::EmptyKey;

    #[test]
    fn empty_strings_are_counted() {
        let case = Case::shops().setting(5, "shopId", json!(""));
        assert_eq!(case.audited(RULE, "/shopId"), Some((Warning, 5)));
        assert_eq!(case.severity(RULE, "--key /shopId"), Some(Warning));
    }

    #[test]
    fn a_space_is_not_empty() {
        let case = Case::shops().setting(5, "shopId", json!(" "));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

//! A key value is longer than the service takes.

use crate::audit::Test;
use crate::cosmos::limits::KEY_VALUE_BYTES;
use crate::data::{Path, ValueKind};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Blamed, Check, KeyLevel, ValueNames};
use crate::units::{count, plural};

#[derive(Clone, Debug)]
pub enum KeyTooLong {
    Ranked { path: Path, documents: u64 },
    Audited { paths: Blamed },
}

impl Check for KeyTooLong {
    const MEANING: &str =
        "A key value is longer than 2,048 bytes of UTF-8, which is the most that hash version 2 takes.";
    const REMEDY: &str = "Use a hash of the value as the key.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_with_key_kind(ValueKind::LongString)),
        finding: |audited| {
            Finding::error(Self::Audited { paths: audited.paths_holding(ValueKind::LongString) })
        },
    });

    fn check_level(level: &KeyLevel) -> Option<Finding> {
        let documents = level.documents_holding(ValueKind::LongString)?;
        Some(Finding::error(Self::Ranked { path: level.path.clone(), documents }))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        let limit = count(KEY_VALUE_BYTES as f64);
        match self {
            Self::Ranked { path, documents } => format!(
                "In {}, {path} holds a value of over {limit} bytes, which cannot be a key.",
                plural(*documents as f64, "document")
            ),
            Self::Audited { paths } => {
                format!("{paths} is longer than {limit} bytes, which is more than a key takes.")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::KeyTooLong;

    #[test]
    fn the_limit_is_in_bytes_and_not_in_characters() {
        let case = Case::shops().setting(2, "shopId", json!("é".repeat(1025)));
        assert_eq!(case.severity(RULE, "--key /shopId"), Some(Error));
        assert_eq!(case.audited(RULE, "/shopId"), Some((Error, 2)));
    }

    #[test]
    fn a_value_at_the_limit_is_accepted() {
        let case = Case::shops().setting(2, "shopId", json!("é".repeat(1024)));
        assert_eq!(case.severity(RULE, "--key /shopId"), None);
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

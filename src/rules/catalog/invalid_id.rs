//! An id is one that the service refuses, or cannot read back.

use crate::audit::{Id, Test};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, ValueNames};

#[derive(Clone, Debug)]
pub struct InvalidId;

impl Check for InvalidId {
    const MEANING: &str = "An id is not a string, is empty, is longer than 1,023 bytes, or holds /, \\, ? or \
        #. The service refuses the first two of those characters, and the other two break later reads.";
    const REMEDY: &str = "Convert ids to strings, and encode or replace those characters.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_where(|row| batch.id(row) == Id::Invalid)),
        finding: |_| Finding::error(Self),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        "the id is not a usable string, so the write or later reads fail.".into()
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::InvalidId;

    #[test]
    fn each_kind_of_bad_id_is_found() {
        for id in [json!(7), json!(""), json!("a/b"), json!("a#b"), json!("x".repeat(1024))] {
            assert_eq!(Case::shops().setting(1, "id", id).audited(RULE, "/shopId"), Some((Error, 1)));
        }
    }

    #[test]
    fn an_id_at_the_limit_is_accepted() {
        let case = Case::shops().setting(1, "id", json!("x".repeat(1023)));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

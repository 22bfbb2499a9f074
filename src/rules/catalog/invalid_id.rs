//! An id is one that the service refuses, or cannot read back.

use crate::audit::{Id, Test};
use crate::data::{Path, ValueKind};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, Input, ValueNames};
use crate::units::plural;

#[derive(Clone, Debug)]
pub enum InvalidId {
    NotStrings { documents: u64 },
    Audited,
}

impl Check for InvalidId {
    const MEANING: &str = "An id is not a string, is empty, is longer than 1,023 bytes, or holds /, \\, ? or \
        #. The service refuses the first two of those characters, and the other two break later reads.";
    const REMEDY: &str = "Convert ids to strings, and encode or replace those characters.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_where(|row| batch.id(row) == Id::Invalid)),
        finding: |_| Finding::error(Self::Audited),
    });

    /// The load can convert them, and no key changes that, so it is only a note.
    fn check_input(input: &Input) -> Vec<Finding> {
        let id = input.inferences.path(&Path::top("id"));
        let documents = id.map_or(0, |id| id.facts.kinds.total() - id.facts.count(ValueKind::String));
        Vec::from_iter((documents > 0).then(|| Finding::note(Self::NotStrings { documents })))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::NotStrings { documents } => format!(
                "The id is not a usable string in {}, which an audit refuses under any key.",
                plural(*documents as f64, "document")
            ),
            Self::Audited => "the id is not a usable string, so the write or later reads fail.".into(),
        }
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
    fn a_ranking_notes_ids_that_are_numbers() {
        assert_eq!(Case::shops().setting(1, "id", json!(7)).severity(RULE, ""), Some(Note));
    }

    #[test]
    fn an_id_at_the_limit_is_accepted() {
        let case = Case::shops().setting(1, "id", json!("x".repeat(1023)));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

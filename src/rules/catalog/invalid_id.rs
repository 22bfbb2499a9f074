//! An id is one that the service refuses, or cannot read back.

use crate::audit::{Id, Test};
use crate::data::{Path, ValueKind};
use crate::infer::Inferences;
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, Input, KeyLevel, ValueNames};

#[derive(Clone, Debug)]
pub enum InvalidId {
    Ranked,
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

    /// Under a key that holds the id, converting it changes the key's values too.
    fn check_level(level: &KeyLevel) -> Option<Finding> {
        (level.path.is_id() && is_seen(level.inferences)).then(|| Finding::warning(Self::Ranked))
    }

    /// The load can convert them, and no key changes that, so it is only a note.
    fn check_input(input: &Input) -> Vec<Finding> {
        let is_said_of_best = input.best.is_some_and(|best| best.key.paths().iter().any(|path| path.is_id()));
        Vec::from_iter((!is_said_of_best && is_seen(input.inferences)).then(|| Finding::note(Self::Ranked)))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Ranked => "Some ids are not usable strings, which an audit refuses under any key.".into(),
            Self::Audited => "the id is not a usable string, so the write or later reads fail.".into(),
        }
    }
}

/// Every id's type is counted, and the row sample shows some of their text.
fn is_seen(inferences: &Inferences) -> bool {
    let id = Path::top("id");
    let has_other_types =
        inferences.path(&id).is_some_and(|id| id.facts.kinds.total() > id.facts.count(ValueKind::String));
    let ids = inferences.sample.column(&id);
    has_other_types
        || ids.is_some_and(|ids| ids.cells.iter().any(|cell| Id::of(&ids.value(cell)) == Id::Invalid))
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
    fn a_ranking_notes_them_and_warns_if_the_key_holds_the_id() {
        for id in [json!(7), json!("a/b")] {
            let case = Case::shops().setting(1, "id", id);
            assert_eq!(case.severity(RULE, "--size 1GB"), Some(Note));
            assert_eq!(case.severity(RULE, "--size 1GB --key /id"), Some(Warning));
        }
    }

    #[test]
    fn an_id_at_the_limit_is_accepted() {
        let case = Case::shops().setting(1, "id", json!("x".repeat(1023)));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

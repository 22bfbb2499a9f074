//! A key holds the document's own id.

use crate::data::Path;
use crate::rules::check::{Check, Constraints, ValueNames};
use crate::rules::{Finding, Subject};

use super::split_transaction::SplitTransaction;

#[derive(Clone, Debug)]
pub struct SingleDocumentTransactions {
    id: Path,
}

impl Check for SingleDocumentTransactions {
    const MEANING: &str = "The key holds the document's own id. That lifts the 20 GB cap, and makes \
        every logical partition one document, so no batch, stored procedure or trigger can cover two.";
    const REMEDY: &str =
        "If you need transactions, declare them in the workload, and keys that split them will fail.";

    fn check_constraints(constraints: &Constraints) -> Option<Finding> {
        let Constraints { key, inferences, .. } = constraints;
        let id = inferences.id_path().filter(|id| inferences.is_unique(id))?;
        let holds_id = key.levels().iter().any(|level| level.plain_path() == Some(id));
        // If a declared transaction is split, that error says it all.
        let is_news = holds_id && SplitTransaction::check_constraints(constraints).is_none();
        is_news.then(|| Finding::note(Self { id: id.clone() }).about(Subject::Path(id.clone())))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        format!(
            "With {} in the key, a batch, stored procedure or trigger reaches only one document.",
            self.id
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::SingleDocumentTransactions;

    #[test]
    fn the_id_as_a_last_level_is_noted() {
        assert_eq!(Case::shops().severity(RULE, "--key /shopId,/id"), Some(Note));
    }

    #[test]
    fn so_is_the_id_alone_and_a_key_without_it_is_not() {
        assert_eq!(Case::shops().severity(RULE, "--key /id"), Some(Note));
        assert_eq!(Case::shops().severity(RULE, "--key /shopId"), None);
    }
}

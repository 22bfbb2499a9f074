//! Documents have no id.

use crate::audit::{Id, Test};
use crate::data::Path;
use crate::infer::{Inferences, InferredPath};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, Input, ValueNames};
use crate::units::plural;

#[derive(Clone, Debug)]
pub struct MissingId {
    /// The path that the id could be copied from.
    source: Option<Path>,
    /// How many documents lack one, in a ranking. An audit gives its own count.
    documents: Option<u64>,
}

impl Check for MissingId {
    const MEANING: &str = "Documents have no id property, and Cosmos DB refuses them. Some loaders make up a \
        GUID, and then a second run loads everything twice.";
    const REMEDY: &str = "Copy the source's own identifier to id, as a string.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_where(|row| batch.id(row) == Id::Absent)),
        finding: |audited| {
            Finding::error(Self { source: source(audited.inferences).cloned(), documents: None })
        },
    });

    /// Most exports from other databases have no id yet, and no key changes that, so it is only a note.
    fn check_input(input: &Input) -> Vec<Finding> {
        let id = input.inferences.path(&Path::top("id"));
        let lacking = id.map_or(input.conditions.input.weight.documents, |id| id.facts.missing);
        let facts = Self { source: source(input.inferences).cloned(), documents: Some(lacking) };
        Vec::from_iter((lacking > 0).then(|| Finding::note(facts)))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self.documents {
            Some(documents) => {
                format!(
                    "There is no id in {}, which an audit refuses under any key.",
                    plural(documents as f64, "document")
                )
            }
            None => "there is no id, so the write is refused.".into(),
        }
    }

    fn remedy(&self) -> String {
        match &self.source {
            Some(source) => format!("{source} is the evident source: copy it to id, as a string."),
            None => Self::REMEDY.into(),
        }
    }
}

/// What the user stated comes first, then another system's spelling of the id, and then our guess.
fn source(inferences: &Inferences) -> Option<&Path> {
    let stated = inferences.id.iter().filter(|id| id.is_stated()).map(|id| &id.path);
    let spelt_like_id =
        inferences.paths.iter().map(InferredPath::path).filter(|path| path.is_spelt_like_id());
    stated.chain(spelt_like_id).chain(inferences.id_path()).find(|path| !path.is_id())
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::MissingId;

    #[test]
    fn documents_without_an_id_are_counted() {
        let case = Case::shops().removing(7, "id");
        assert_eq!(case.audited(RULE, "/shopId"), Some((Error, 7)));
        assert_eq!(case.severity(RULE, ""), Some(Note));
    }

    #[test]
    fn a_null_id_is_invalid_rather_than_missing() {
        let case = Case::shops().setting(7, "id", json!(null));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

//! Documents have no id.

use crate::audit::{Id, Test};
use crate::data::Path;
use crate::infer::InferredPath;
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, AuditContext, Check, ValueNames};

#[derive(Clone, Debug)]
pub struct MissingId {
    /// The path that the id could be copied from.
    source: Option<Path>,
}

impl Check for MissingId {
    const MEANING: &str = "Documents have no id property, and Cosmos DB refuses them. Some loaders make up a \
        GUID, and then a second run loads everything twice.";
    const REMEDY: &str = "Copy the source's own identifier to id, as a string.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_where(|row| batch.id(row) == Id::Absent)),
        finding: |audited| Finding::error(Self { source: source(audited).cloned() }),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        "there is no id, so the write is refused.".into()
    }

    fn remedy(&self) -> String {
        match &self.source {
            Some(source) => format!("{source} is the evident source: copy it to id, as a string."),
            None => Self::REMEDY.into(),
        }
    }
}

/// What the user stated comes first, then another system's spelling of the id, and then our guess.
fn source<'a>(audited: &AuditContext<'a>) -> Option<&'a Path> {
    let inferences = audited.inferences;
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
    }

    #[test]
    fn a_null_id_is_invalid_rather_than_missing() {
        let case = Case::shops().setting(7, "id", json!(null));
        assert_eq!(case.audited(RULE, "/shopId"), None);
    }
}

//! Documents have the same key and id as an earlier one.

use crate::audit::{Comparison, Test};
use crate::data::{Grouping, Level, Path};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, Constraints, ValueNames};

#[derive(Clone, Debug)]
pub enum DuplicateId {
    Sampled,
    Audited,
}

impl Check for DuplicateId {
    const MEANING: &str = "Documents have the same key and id as an earlier one. A load by upsert overwrites \
        silently, and a load by create fails with status 409. The count is of the documents that would be \
        overwritten. A ranking warns of any that its row sample shows; only an audit finds them all.";
    const REMEDY: &str = "Remove the duplicates, or make the id unique within each key value.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::Comparing(Comparison::RepeatedKeyAndId),
        finding: |_| Finding::error(Self::Audited),
    });

    fn check_constraints(constraints: &Constraints) -> Option<Finding> {
        let sample = &constraints.inferences.sample;
        let id = Path::top("id");
        let ids = sample.column(&id)?;
        // The sample keeps the copies of a document as one row.
        let has_copies = sample.documents() > sample.rows() as u64;
        if sample.repeats(&id).pairs.is_empty() && !has_copies {
            return None;
        }
        let hashes =
            sample.hashes(&Grouping::new(&[constraints.key.levels(), &[Level::Path(id.clone())]].concat()));
        let rows = ids.cells.iter().filter(|cell| cell.hash.kind().is_scalar()).map(|cell| cell.row as usize);
        let commonest = sample.commonest_among(&hashes, rows);
        (commonest.first()?.weight.documents > 1).then(|| Finding::warning(Self::Sampled))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Sampled => "Some documents have the same key and id, which an audit refuses.".into(),
            Self::Audited => {
                "the key and id repeat an earlier document's, which a load by upsert would overwrite.".into()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::DuplicateId;

    #[test]
    fn all_but_the_first_under_each_key_value_are_counted() {
        let case = Case::shops().setting(13, "id", json!("same"));
        assert_eq!(case.audited(RULE, "/shopId"), Some((Error, 3)));
        assert_eq!(case.severity(RULE, "--key /shopId"), Some(Warning));
    }

    #[test]
    fn one_id_under_different_key_values_is_no_duplicate() {
        let case = Case::shops().setting(10, "id", json!("same"));
        assert_eq!(case.audited(RULE, "/shopId"), None);
        assert_eq!(case.severity(RULE, "--key /shopId"), None);
    }
}

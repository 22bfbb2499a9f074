//! Documents have the same key and id as an earlier one.

use crate::audit::{Comparison, Test};
use crate::data::{Grouping, Key, Level, Path};
use crate::infer::Inferences;
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, Constraints, ValueNames};

#[derive(Clone, Debug)]
pub enum DuplicateId {
    Sampled,
    Audited,
    /// The types number their documents apart, so the documents that collide are different things.
    AcrossTypes {
        is_audited: bool,
    },
}

impl Check for DuplicateId {
    const MEANING: &str = "Documents have the same key and id as an earlier one. A load by upsert overwrites \
        silently, and a load by create fails with status 409. The count is of the documents that would be \
        overwritten. A ranking warns of any that its row sample shows; only an audit finds them all.";
    const REMEDY: &str = "Remove the duplicates, or make the id unique within each key value.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::Comparing(Comparison::RepeatedKeyAndId),
        finding: |audited| match sampled(audited.key, audited.inferences) {
            Some(Self::AcrossTypes { .. }) => Finding::error(Self::AcrossTypes { is_audited: true }),
            _ => Finding::error(Self::Audited),
        },
    });

    fn check_constraints(constraints: &Constraints) -> Option<Finding> {
        sampled(constraints.key, constraints.inferences).map(Finding::warning)
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Sampled => "Some documents have the same key and id, which an audit refuses.".into(),
            Self::AcrossTypes { is_audited: false } => {
                "Documents of different types have the same key and id, which an audit refuses.".into()
            }
            Self::Audited | Self::AcrossTypes { is_audited: true } => {
                "the key and id repeat an earlier document's, which a load by upsert would overwrite.".into()
            }
        }
    }

    fn remedy(&self) -> String {
        match self {
            Self::AcrossTypes { .. } => {
                "They are not duplicates: the types' ids overlap. Put the type before each id and \
                before each reference to it, as in user-7 and post-7."
                    .into()
            }
            Self::Sampled | Self::Audited => Self::REMEDY.into(),
        }
    }
}

/// Whether two sampled documents agree on these levels and on their id.
fn has_repeats(levels: &[Level], inferences: &Inferences) -> bool {
    let (sample, id) = (&inferences.sample, Path::top("id"));
    // The sample keeps the copies of a document as one row.
    let has_copies = sample.documents() > sample.rows() as u64;
    let Some(ids) = sample.column(&id).filter(|_| has_copies || !sample.repeats(&id).pairs.is_empty()) else {
        return false;
    };
    let hashes = sample.hashes(&Grouping::new(&[levels, &[Level::Path(id.clone())]].concat()));
    let rows = ids.cells.iter().filter(|cell| cell.hash.kind().is_scalar()).map(|cell| cell.row as usize);
    sample.commonest_among(&hashes, rows).first().is_some_and(|commonest| commonest.weight.documents > 1)
}

/// What the row sample shows, if it has any repeats under this key.
fn sampled(key: &Key, inferences: &Inferences) -> Option<DuplicateId> {
    if !has_repeats(key.levels(), inferences) {
        return None;
    }
    let is_across_types = inferences.mixture.as_ref().is_some_and(|mixture| {
        !has_repeats(&[key.levels(), &[Level::Path(mixture.discriminator.clone())]].concat(), inferences)
    });
    Some(if is_across_types { DuplicateId::AcrossTypes { is_audited: false } } else { DuplicateId::Sampled })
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

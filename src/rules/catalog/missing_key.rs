//! Documents lack a path of the key.

use crate::audit::Test;
use crate::data::{Path, ValueKind};
use crate::infer::InferredPath;
use crate::rules::check::{AuditCheck, AuditContext, Blamed, Check, KeyLevel, ValueNames};
use crate::rules::finer_key::FILL_GAPS;
use crate::rules::{Finding, Severity};
use crate::units::percent;

use super::unknown_path::spelling_advice;

/// One document in a hundred is 20 GB of a 2 TB container.
const NOTABLE_SHARE: f64 = 0.01;
/// A first level that half of the documents lack does not partition them at all.
const FATAL_SHARE: f64 = 0.5;

#[derive(Clone, Debug)]
pub enum MissingKey {
    Everywhere {
        path: Path,
        nearest: Option<Path>,
    },
    /// A ranking counts null with absent, because both pile up.
    Partly {
        path: Path,
        absent: u64,
        null: u64,
        share: f64,
    },
    Audited {
        paths: Blamed,
        other_spelling: Option<Path>,
    },
}

impl Check for MissingKey {
    const MEANING: &str = "Documents lack a path of the key. They are accepted, and all share one logical \
        partition with the usual 20 GB cap. In a ranking, absent and null values together are a warning from \
        1% of the documents and an error from half.";
    const REMEDY: &str = FILL_GAPS;
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_with_key_kind(ValueKind::Absent)),
        finding: |audited| {
            let paths = audited.blame(|path| path.missing > 0);
            Finding::error(Self::Audited { paths, other_spelling: other_spelling(audited) })
        },
    });

    fn check_level(level: &KeyLevel) -> Option<Finding> {
        let path = level.path.clone();
        let Some(found) = level.found else {
            let nearest = level.inferences.nearest_path(&path).cloned();
            return Some(Finding::error(Self::Everywhere { path, nearest }));
        };
        let absent = found.facts.missing;
        let null = found.facts.count(ValueKind::Null);
        let share = (absent + null) as f64 / found.facts.documents() as f64;
        let severity =
            if share >= FATAL_SHARE && level.depth == 0 { Severity::Error } else { Severity::Warning };
        (share >= NOTABLE_SHARE).then(|| Finding::new(severity, Self::Partly { path, absent, null, share }))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Everywhere { path, .. } => {
                format!("No document has {path}, so all would share one value of it.")
            }
            Self::Partly { path, absent, null, share } => {
                let how = match (absent, null) {
                    (_, 0) => "absent from",
                    (0, _) => "null in",
                    _ => "absent or null in",
                };
                format!(
                    "{path} is {how} {} of the documents, which pile up under one value.",
                    percent(*share)
                )
            }
            Self::Audited { paths, .. } => {
                format!("{paths} is absent, so they all pile up under one key value.")
            }
        }
    }

    fn remedy(&self) -> String {
        match self {
            Self::Everywhere { nearest, .. } => spelling_advice(nearest.as_ref()),
            Self::Audited { other_spelling: Some(other), .. } => {
                format!("Some documents have {other} instead; paths are case-sensitive. Use one name in all.")
            }
            Self::Partly { .. } | Self::Audited { other_spelling: None, .. } => Self::REMEDY.into(),
        }
    }
}

/// A path with nearly the name of one of the key's, in no more documents than lack that one.
fn other_spelling(audited: &AuditContext) -> Option<Path> {
    let inferences = audited.inferences;
    audited.key.paths().into_iter().find_map(|path| {
        let lacking = inferences.path(path).map_or(u64::MAX, |own| own.facts.missing);
        let others = inferences
            .paths
            .iter()
            .filter(|other| other.path() != path && (1..=lacking).contains(&other.facts.scalars()));
        path.nearest(others.map(InferredPath::path)).cloned()
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::MissingKey;

    #[test]
    fn gaps_warn_from_one_percent_and_fail_from_half() {
        for (absent, severity) in [(9, None), (10, Some(Warning)), (499, Some(Warning)), (500, Some(Error))] {
            assert_eq!(Case::shops().removing(absent, "shopId").severity(RULE, "--key /shopId"), severity);
        }
    }

    #[test]
    fn gaps_in_a_later_level_only_warn() {
        assert_eq!(Case::shops().removing(900, "shopId").severity(RULE, "--key /id,/shopId"), Some(Warning));
    }

    #[test]
    fn a_misspelt_key_is_corrected() {
        let finding = Case::shops().finding(RULE, "--key /shopid").unwrap();
        assert_eq!(finding.remedy, "Did you mean /shopId? Paths are case-sensitive.");
    }

    #[test]
    fn an_audit_counts_absent_values_and_not_nulls() {
        assert_eq!(Case::shops().removing(3, "shopId").audited(RULE, "/shopId"), Some((Error, 3)));
        assert_eq!(Case::shops().setting(30, "shopId", json!(null)).audited(RULE, "/shopId"), None);
    }
}

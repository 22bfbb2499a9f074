//! Documents lack a path of the key.

use crate::audit::Test;
use crate::data::{Level, Path, ValueKind};
use crate::infer::{Inferences, InferredPath};
use crate::rules::check::{AuditCheck, AuditContext, Blamed, Check, KeyLevel, ValueNames};
use crate::rules::finer_key::FILL_GAPS;
use crate::rules::{Finding, Setback, Severity};
use crate::units::{percent, plural};

use super::unknown_path::spelling_advice;

/// One document in a hundred is 20 GB of a 2 TB container.
pub(super) const NOTABLE_SHARE: f64 = 0.01;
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
    /// Some documents have the path in other capitals.
    OtherCase {
        path: Path,
        other: Path,
    },
    Rarely {
        path: Path,
        absent: u64,
    },
    /// A month or a day cannot be computed from some of a path's values.
    NoTime {
        path: Path,
    },
    InsideArray {
        path: Path,
        array: Path,
    },
    Audited {
        paths: Blamed,
        other_spelling: Option<Path>,
    },
}

impl Check for MissingKey {
    const MEANING: &str = "Documents lack a path of the key. They are accepted, and all share one logical \
        partition with the usual 20 GB cap. An audit refuses even one. In a ranking they are a warning, and an \
        error if half of the documents have no value at the first level. From 1%, nulls are counted with them, and it \
        is an error if others have the name in other capitals.";
    const REMEDY: &str = FILL_GAPS;
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_with_key_kind(ValueKind::Absent)),
        finding: |audited| {
            if let Some(inside) =
                audited.key.paths().into_iter().find_map(|path| inside_array(path, audited.inferences))
            {
                return Finding::error(inside);
            }
            let paths = audited.blame(|path| path.missing > 0);
            if let ([_, Level::Bucket(path, _)], true) = (audited.key.levels(), paths.is_empty()) {
                return Finding::error(Self::NoTime { path: path.clone() });
            }
            Finding::error(Self::Audited { paths, other_spelling: other_spelling(audited) })
        },
    });

    fn check_level(level: &KeyLevel) -> Option<Finding> {
        let path = level.path.clone();
        let Some(found) = level.found else {
            let nearest = level.inferences.nearest_path(&path).cloned();
            let inside = inside_array(&path, level.inferences);
            return Some(Finding::error(inside.unwrap_or(Self::Everywhere { path, nearest })));
        };
        let absent = found.facts.missing;
        let null = found.facts.count(ValueKind::Null);
        let share = (absent + null) as f64 / found.facts.documents() as f64;
        let severity =
            if share >= FATAL_SHARE && level.depth == 0 { Severity::Error } else { Severity::Warning };
        if share >= NOTABLE_SHARE {
            let folded = |path: &Path| path.to_string().to_lowercase();
            let mut others =
                level.inferences.paths.iter().map(InferredPath::path).filter(|other| **other != path);
            if let Some(other) = others.find(|other| absent > 0 && folded(other) == folded(&path)).cloned() {
                return Some(Finding::error(Self::OtherCase { path, other }));
            }
            // A first level with gaps may still be what callers know. A later one can simply be another path.
            let setback = if level.depth > 0 && absent > 0 { Setback::Doubt } else { Setback::None };
            return Some(
                Finding::new(severity, Self::Partly { path, absent, null, share }).with_setback(setback),
            );
        }
        if absent > 0 {
            return Some(Finding::warning(Self::Rarely { path, absent }));
        }
        let column = level.inferences.sample.column(&path);
        let is_uncomputable = |cell| level.key.levels()[level.depth].is_uncomputable(column, cell);
        column?.cells.iter().any(is_uncomputable).then(|| Finding::warning(Self::NoTime { path }))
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
            Self::OtherCase { path, other } => {
                format!("Some documents have {other} in place of {path}, and paths are case-sensitive.")
            }
            Self::Rarely { path, absent } => {
                format!(
                    "{path} is absent from {}, which an audit refuses.",
                    plural(*absent as f64, "document")
                )
            }
            Self::NoTime { path } => format!("{path} does not always hold a time to compute the key from."),
            Self::InsideArray { path, array } => {
                format!("{path} is inside the array {array}, and a key cannot be.")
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
            Self::OtherCase { .. } => "Spell the name one way in every file.".into(),
            Self::InsideArray { .. } => {
                "Choose a path outside arrays, or store each element as a document of its own.".into()
            }
            Self::NoTime { .. }
            | Self::Partly { .. }
            | Self::Rarely { .. }
            | Self::Audited { other_spelling: None, .. } => Self::REMEDY.into(),
        }
    }
}

/// An object's members have paths of their own, so what holds no scalar and has none under it is an array.
fn inside_array(path: &Path, inferences: &Inferences) -> Option<MissingKey> {
    let mut parent = Path::default();
    for name in &path.names()[..path.names().len() - 1] {
        parent = parent.child(name);
        let has_members = inferences.paths.iter().any(|known| known.path().is_within(&parent));
        if inferences.is_non_scalar(&parent) && !has_members && inferences.path(path).is_none() {
            return Some(MissingKey::InsideArray { path: path.clone(), array: parent });
        }
    }
    None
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
    fn gaps_warn_from_one_document_and_fail_from_half() {
        for (absent, severity) in [(0, None), (1, Some(Warning)), (499, Some(Warning)), (500, Some(Error))] {
            assert_eq!(Case::shops().removing(absent, "shopId").severity(RULE, "--key /shopId"), severity);
        }
    }

    #[test]
    fn gaps_in_a_later_level_only_warn() {
        assert_eq!(Case::shops().removing(900, "shopId").severity(RULE, "--key /id,/shopId"), Some(Warning));
    }

    #[test]
    fn a_path_inside_an_array_is_not_called_absent() {
        let case = Case::shops().with("lines", |_| json!([{"sku": 1}])).with("buyer", |_| json!({"name": 1}));
        let message = |key| case.finding(RULE, key).unwrap().message;
        assert_eq!(
            message("--key /lines/sku"),
            "/lines/sku is inside the array /lines, and a key cannot be."
        );
        assert!(message("--key /buyer/sku").starts_with("No document has"));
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

//! Some files in a folder were not read.

use crate::ingest::Note;
use crate::rules::Finding;
use crate::rules::check::{Check, ValueNames};
use crate::units::{list, plural};

const FILES_NAMED: usize = 3;

#[derive(Clone, Debug)]
pub enum FilesPassedOver {
    NotLiveInDeltaLog,
    Markers(Vec<String>),
}

impl Check for FilesPassedOver {
    const MEANING: &str = "Some files in a folder were not read, because they are markers, manifests or \
        hidden, or a Delta log does not list them as live.";
    const REMEDY: &str = "Name a file by itself to have it read.";

    fn check_note(note: &Note) -> Option<Finding> {
        match note {
            Note::DeltaLog => Some(Finding::note(Self::NotLiveInDeltaLog)),
            Note::Markers(names) => Some(Finding::note(Self::Markers(names.clone()))),
            _ => None,
        }
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::NotLiveInDeltaLog => {
                "Only the files and rows that the Delta log lists as live were read.".into()
            }
            Self::Markers(names) => {
                let more =
                    (names.len() > FILES_NAMED).then(|| plural((names.len() - FILES_NAMED) as f64, "other"));
                let named = names.iter().take(FILES_NAMED).cloned().chain(more);
                format!("Markers, manifests and hidden files were not read: {}.", list(named))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::FilesPassedOver;

    #[test]
    fn a_marker_is_named() {
        let finding = Case::shops().beside("_SUCCESS", "").finding(RULE, "").unwrap();
        assert!(finding.message.ends_with(": _SUCCESS."), "{}", finding.message);
    }

    #[test]
    fn a_data_file_that_starts_with_an_underscore_is_read() {
        assert_eq!(Case::shops().beside("_more.jsonl", r#"{"id":"x"}"#).severity(RULE, ""), None);
    }
}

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
    NamedMarkers(Vec<String>),
    Aliases(Vec<String>),
}

impl Check for FilesPassedOver {
    const MEANING: &str = "Some files in a folder were not read, because they are markers, manifests, hidden, \
        reports of our own or links to files that were read, or because a Delta log does not list them as live. \
        A file that you name is always read.";
    const REMEDY: &str = "Name a file by itself to have it read.";

    fn check_note(note: &Note) -> Option<Finding> {
        match note {
            Note::DeltaLog => Some(Finding::note(Self::NotLiveInDeltaLog)),
            Note::Markers(names) => Some(Finding::note(Self::Markers(names.clone()))),
            Note::NamedMarkers(names) => Some(Finding::note(Self::NamedMarkers(names.clone()))),
            Note::Aliases(names) => Some(Finding::note(Self::Aliases(names.clone()))),
            _ => None,
        }
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        let some_of = |files: &[String]| {
            let more =
                (files.len() > FILES_NAMED).then(|| plural((files.len() - FILES_NAMED) as f64, "other"));
            list(files.iter().take(FILES_NAMED).map(|file| names.file(file)).chain(more))
        };
        match self {
            Self::NotLiveInDeltaLog => {
                "Only the files and rows that the Delta log lists as live were read.".into()
            }
            Self::Markers(files) => {
                format!("Markers, manifests, reports and hidden files were not read: {}.", some_of(files))
            }
            Self::NamedMarkers(files) => {
                format!(
                    "These look like markers or manifests, but were named, and so were read: {}.",
                    some_of(files)
                )
            }
            Self::Aliases(files) => {
                format!("These are other names of files that were read once: {}.", some_of(files))
            }
        }
    }

    fn remedy(&self) -> String {
        match self {
            Self::NamedMarkers(_) => "Name their folder instead, to have them passed over.".into(),
            Self::Aliases(_) => "Make a copy of a file to have it counted twice.".into(),
            Self::NotLiveInDeltaLog | Self::Markers(_) => Self::REMEDY.into(),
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
        assert!(finding.message.ends_with("/_SUCCESS."), "{}", finding.message);
    }

    #[test]
    fn a_data_file_that_starts_with_an_underscore_is_read() {
        assert_eq!(Case::shops().beside("_more.jsonl", r#"{"id":"x"}"#).severity(RULE, ""), None);
    }
}

//! Malformed records were left out.

use crate::ingest::Note;
use crate::rules::Finding;
use crate::rules::check::{Check, ValueNames};
use crate::units::plural;

#[derive(Clone, Debug)]
pub struct SkippedRecords {
    records: u64,
    file: String,
    /// The line and the fault of the first, as they follow the name of its file.
    first: String,
}

impl Check for SkippedRecords {
    const MEANING: &str =
        "With --skip-invalid, malformed records were counted and left out. A load would lose them too.";
    const REMEDY: &str = "Mend the records, or export the data again.";

    fn check_note(note: &Note) -> Option<Finding> {
        let Note::Skipped { records, file, first } = note else { return None };
        Some(Finding::warning(Self { records: *records, file: file.clone(), first: first.clone() }))
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        format!(
            "Skipped {}. The first was at {}{}.",
            plural(self.records as f64, "malformed record"),
            names.file(&self.file),
            self.first
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::SkippedRecords;

    #[test]
    fn a_skipped_record_warns() {
        let case = Case::shops().beside("more.jsonl", "{\"id\":\"x\"}\n{\"id\":}\n");
        assert_eq!(case.severity(RULE, "--skip-invalid"), Some(Warning));
    }

    #[test]
    fn an_empty_line_is_not_a_record() {
        let case = Case::shops().beside("more.jsonl", "{\"id\":\"x\"}\n\n{\"id\":\"y\"}\n");
        assert_eq!(case.severity(RULE, "--skip-invalid"), None);
    }
}

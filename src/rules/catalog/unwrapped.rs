//! The reader interpreted the input in a way that the user may want to overrule.

use crate::ingest::{Note, Step};
use crate::rules::Finding;
use crate::rules::check::{Check, ValueNames};
use crate::units::plural;

#[derive(Clone, Debug)]
pub enum Unwrapped {
    Dialect { step: String, nameless_step: String, files: Option<usize> },
    Counted { step: Step, count: u64 },
}

impl Check for Unwrapped {
    const MEANING: &str = "The reader took documents out of an envelope, read typed values as plain ones, left \
        out what is not data, or chose a dialect for a CSV file.";
    const REMEDY: &str = "If that is wrong, use --unwrap, or for CSV --header, --delimiter, --quote, --escape or --null. \
        --unwrap none keeps the rows that were taken for units, totals or notes.";

    fn check_note(note: &Note) -> Option<Finding> {
        match note {
            Note::Dialect { step, nameless_step, files } => Some(Finding::note(Self::Dialect {
                step: step.clone(),
                nameless_step: nameless_step.clone(),
                files: *files,
            })),
            &Note::Counted { step, count } => Some(Finding::note(Self::Counted { step, count })),
            _ => None,
        }
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        match self {
            Self::Dialect { step, nameless_step, files } => {
                let step = if names.hides_all_text() { nameless_step } else { step };
                match files {
                    None => format!("The reader {step}."),
                    Some(files) => format!("In {}, the reader {step}.", plural(*files as f64, "file")),
                }
            }
            &Self::Counted { step, count } => format!("The reader {}.", counted(step, count as f64)),
        }
    }
}

fn counted(step: Step, count: f64) -> String {
    match step {
        Step::LeftOutDeletes => {
            format!("left out {} with no document, as a delete has none", plural(count, "record"))
        }
        Step::LeftOutOtherRecords => {
            format!("left out {} in other lists of the envelope", plural(count, "object"))
        }
        Step::LeftOutEmptyRows => format!("left out {} with nothing in any field", plural(count, "row")),
        Step::LeftOutRepeatedHeaders => {
            format!("left out {} of repeated headers or titles", plural(count, "row"))
        }
        Step::LeftOutFooters => {
            format!("left out {} below the table, such as a note or a count of rows", plural(count, "line"))
        }
        Step::LeftOutTotals => format!("left out {} of totals", plural(count, "row")),
        Step::ReadNullWords => format!("took a word such as NULL for null in {}", plural(count, "field")),
        Step::OpenedJsonStrings => format!("opened the JSON object or array in {}", plural(count, "string")),
        Step::ReadFullFidelity => {
            format!("read Synapse's full-fidelity values as plain ones in {}", plural(count, "row"))
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::Unwrapped;

    const DYNAMODB: &str = r#"{"Item":{"id":{"S":"order-x"},"shopId":{"S":"shop-1"}}}"#;

    #[test]
    fn an_envelope_is_noted() {
        assert_eq!(Case::shops().beside("more.json", DYNAMODB).severity(RULE, ""), Some(Note));
    }

    #[test]
    fn one_that_is_left_as_it_is_is_not() {
        assert_eq!(Case::shops().beside("more.json", DYNAMODB).severity(RULE, "--unwrap none"), None);
    }
}

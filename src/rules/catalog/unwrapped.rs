//! The reader interpreted the input in a way that the user may want to overrule.

use crate::ingest::Note;
use crate::rules::Finding;
use crate::rules::check::{Check, ValueNames};
use crate::units::plural;

#[derive(Clone, Debug)]
pub enum Unwrapped {
    Dialect { step: String, files: Option<usize> },
    Remark(&'static str),
}

impl Check for Unwrapped {
    const MEANING: &str = "The reader took documents out of an envelope, read typed values as plain ones, or \
        made a guess about a CSV file.";
    const REMEDY: &str = "If that is wrong, use --unwrap or --header.";

    fn check_note(note: &Note) -> Option<Finding> {
        match note {
            Note::Dialect { step, files } => {
                Some(Finding::note(Self::Dialect { step: step.clone(), files: *files }))
            }
            Note::Remark(remark) => Some(Finding::note(Self::Remark(remark))),
            _ => None,
        }
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Dialect { step, files: None } => format!("The reader {step}."),
            Self::Dialect { step, files: Some(files) } => {
                format!("In {}, the reader {step}.", plural(*files as f64, "file"))
            }
            Self::Remark(remark) => remark.to_string(),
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

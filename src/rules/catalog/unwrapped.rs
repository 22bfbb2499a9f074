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
    const MEANING: &str = "The reader took documents out of an envelope, read typed values as plain ones, or made a guess \
        about a CSV file.";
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

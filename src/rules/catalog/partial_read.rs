//! Only a part of the input was read.

use crate::ingest::Note;
use crate::rules::Finding;
use crate::rules::check::{Check, ValueNames};
use crate::units::percent;

#[derive(Clone, Debug)]
pub struct PartialRead {
    share: f64,
}

impl Check for PartialRead {
    const MEANING: &str = "With --quick, only blocks spread over the input were read. Totals are of those \
        blocks, the full size is worked out from them, and ranges are wider because rows in one block are \
        alike.";
    const REMEDY: &str = "Leave out --quick before the final decision.";

    fn check_note(note: &Note) -> Option<Finding> {
        let &Note::PartlyRead { share } = note else { return None };
        Some(Finding::note(Self { share }))
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        format!(
            "Only {} of the input was read, in blocks. The totals are of those blocks.",
            percent(self.share)
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::PartialRead;

    #[test]
    fn a_quick_look_is_noted() {
        assert_eq!(Case::shops().severity(RULE, "--quick 10KB"), Some(Note));
    }

    #[test]
    fn one_that_covers_the_whole_input_is_not() {
        assert_eq!(Case::shops().severity(RULE, "--quick 1MB"), None);
    }
}

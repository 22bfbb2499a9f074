//! Only a part of the input was read.

use crate::rules::Finding;
use crate::rules::check::{Check, Container, Input, ValueNames};
use crate::units::percent;

#[derive(Clone, Debug)]
pub enum PartialRead {
    Blocks { share: f64 },
    Heads { share: f64 },
}

impl Check for PartialRead {
    const MEANING: &str = "With --quick, only blocks spread over the input were read. Totals are of those \
        blocks, the full size is worked out from them, and ranges are wider because rows in one block are \
        alike. A compressed file, a BSON file or a Parquet row group can be read only from its start, which is no \
        fair sample of it. Then no key passes.";
    const REMEDY: &str = "Leave out --quick before the final decision.";

    fn check_container(container: &Container) -> Option<Finding> {
        let reach = container.conditions.scale.reach;
        reach.is_from_heads.then(|| Finding::warning(Self::Heads { share: reach.share }))
    }

    fn check_input(input: &Input) -> Vec<Finding> {
        let scale = input.conditions.scale;
        Vec::from_iter(
            scale.is_read_in_blocks().then(|| Finding::note(Self::Blocks { share: scale.reach.share })),
        )
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match *self {
            Self::Blocks { share } => {
                format!(
                    "Only {} of the input was read, in blocks. The totals are of those blocks.",
                    percent(share)
                )
            }
            Self::Heads { share } => format!(
                "The {} that was read is from the start of each file or row group, and the rest may be unlike it.",
                percent(share)
            ),
        }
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

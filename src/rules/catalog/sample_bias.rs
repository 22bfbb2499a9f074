//! The input is meant to be a random sample, and looks like the head of a sorted export.

use crate::infer::{SHORT_HISTORY_DAYS, Sampling, SortedHead};
use crate::rules::check::{Check, Input, ValueNames};
use crate::rules::{Finding, Subject};
use crate::units::period;

/// An input that is half of the container or more is too large a part of it to mislead much.
const LEAST_FACTOR: f64 = 2.0;
const ROUND_ROWS: u64 = 500;

#[derive(Clone, Debug)]
pub struct SampleBias(SortedHead);

impl Check for SampleBias {
    const MEANING: &str = "The input is meant to be a random sample, and looks like the first rows of a \
        sorted export. Scaling it up invents giants and misses the real ones. This is a suspicion. A table whose \
        serial numbers have no gaps is taken to be whole, unless it has a round number of rows or spans under a week.";
    const REMEDY: &str = "Draw rows at random. For a stretch of time use --sampling window, and for whole \
        tenants --sampled-by.";

    fn check_input(input: &Input) -> Vec<Finding> {
        let scale = input.conditions.scale;
        let is_called_a_random_sample = input.conditions.sampling == Sampling::Random
            && scale.is_loaded_whole()
            && !scale.is_read_in_blocks()
            && scale.factor > LEAST_FACTOR;
        let sign = if is_called_a_random_sample { input.inferences.sorted_head() } else { None };
        // People cut a head at a round number of lines, and a header may be one of them.
        let documents = input.conditions.input.weight.documents;
        let is_round = documents.is_multiple_of(ROUND_ROWS) || (documents + 1).is_multiple_of(ROUND_ROWS);
        let is_whole_table = |sign: &SortedHead| {
            let is_brief = matches!(sign, SortedHead::ByTime { days, .. } if *days < SHORT_HISTORY_DAYS);
            input.conditions.completeness.is_some() && !is_round && !is_brief
        };
        let Some(sign) = sign.filter(|sign| !is_whole_table(sign)) else { return Vec::new() };
        let (SortedHead::ByValue(path) | SortedHead::ByTime { path, .. }) = sign.clone();
        vec![Finding::warning(Self(sign)).about(Subject::Path(path))]
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        let sign = match &self.0 {
            SortedHead::ByValue(path) => format!("it is sorted by {path} and seems to hold each value whole"),
            SortedHead::ByTime { path, days } => {
                format!("it is sorted by {path} and covers one stretch of {}", period(*days))
            }
        };
        format!(
            "The input looks like the head of an export rather than a random sample: {sign}. If so, the \
             projections are wrong."
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::SampleBias;

    fn sorted_by_shop() -> Case {
        Case::shops().with("shopId", |number| json!(format!("shop-{}", number / 100)))
    }

    #[test]
    fn whole_values_in_order_are_suspect() {
        assert_eq!(sorted_by_shop().severity(RULE, "--size 1GB"), Some(Warning));
    }

    #[test]
    fn gaps_in_the_serial_numbers_show_a_fair_sample_of_a_sorted_table() {
        let case = sorted_by_shop().with("id", |number| json!(format!("order-{}", number * 50)));
        assert_eq!(case.severity(RULE, "--size 1GB"), None);
    }
}

//! Another sample of the same size could put a different key first.

use crate::data::Key;
use crate::rules::check::{Check, Input, ValueNames};
use crate::rules::{Finding, Severity};
use crate::units::count;

#[derive(Clone, Debug)]
pub struct UnstableRanking {
    rival: Key,
    rows_needed: Option<f64>,
}

impl Check for UnstableRanking {
    const MEANING: &str = "Another sample of the same size could put a different key first. If you name keys, it is only a note.";
    const REMEDY: &str = "Run again on more rows, or on the whole export.";

    fn check_input(input: &Input) -> Vec<Finding> {
        let scale = input.conditions.scale;
        let is_sample = scale.is_loaded_whole() && scale.factor > 1.0;
        let Some((best, rival)) = input.best.zip(input.rival).filter(|_| is_sample) else {
            return Vec::new();
        };
        let rows_needed =
            [best, rival].into_iter().filter_map(|key| key.logical_partitions().rows_needed).reduce(f64::max);
        let severity = if input.has_named_keys { Severity::Note } else { Severity::Warning };
        vec![Finding::new(severity, Self { rival: rival.key.clone(), rows_needed })]
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        format!("Sampling noise could make {} the better key.", self.rival)
    }

    fn remedy(&self) -> String {
        match self.rows_needed {
            Some(rows) => format!("About {} random rows would settle it.", count(rows)),
            None => Self::REMEDY.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::UnstableRanking;

    /// Nothing tells these documents apart but a second level that no query names.
    fn queried_by_shop() -> Case {
        Case::shops()
            .workload("operation = [{ kind = 'query', sql = 'SELECT * FROM c WHERE c.shopId = @s' }]")
    }

    #[test]
    fn a_best_key_whose_range_crosses_the_limit_is_unstable() {
        let case = queried_by_shop().with("shopId", |number| json!(format!("shop-{}", number % 100)));
        assert_eq!(case.severity(RULE, "--documents 4B"), Some(Warning));
    }

    #[test]
    fn one_far_below_the_limit_is_not() {
        assert_eq!(queried_by_shop().severity(RULE, "--documents 1M"), None);
    }
}

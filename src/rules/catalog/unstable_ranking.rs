//! Another sample of the same size, or a better knowledge of the queries, could put a different key first.

use crate::data::Key;
use crate::rules::check::{Check, Input, ValueNames};
use crate::rules::{Assumption, Finding, Severity};
use crate::units::count;

#[derive(Clone, Debug)]
pub enum UnstableRanking {
    Noise { rival: Key, rows_needed: Option<f64> },
    TossUp { best: Key, other: Key },
}

impl Check for UnstableRanking {
    const MEANING: &str = "Another sample of the same size could put a different key first, or two keys are a toss-up \
        because requests name each as often. If you name keys, it is only a note, and so is a toss-up under your own workload.";
    const REMEDY: &str = "Run again on more rows, or on the whole export. For a toss-up, give the commonest query with --query.";

    fn check_input(input: &Input) -> Vec<Finding> {
        [toss_up(input), noise(input)].into_iter().flatten().collect()
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        match self {
            Self::Noise { rival, .. } => format!("Sampling noise could make {rival} the better key."),
            Self::TossUp { best, other } => format!(
                "It is a toss-up between {best} and {other}. Will more of your queries name {} or {}?",
                best.first_path(),
                other.first_path()
            ),
        }
    }

    fn remedy(&self) -> String {
        match self {
            Self::Noise { rows_needed: Some(rows), .. } => {
                format!("About {} random rows would settle it.", count(*rows))
            }
            Self::Noise { .. } => "Run again on more rows, or on the whole export.".into(),
            Self::TossUp { .. } => "Choose that one, or give the query with --query.".into(),
        }
    }
}

fn noise(input: &Input) -> Option<Finding> {
    let scale = input.conditions.scale;
    let (best, rival) =
        input.best.zip(input.rival).filter(|_| scale.is_loaded_whole() && scale.factor > 1.0)?;
    let rows_needed =
        [best, rival].into_iter().filter_map(|key| key.logical_partitions().rows_needed).reduce(f64::max);
    let severity = if input.has_named_keys { Severity::Note } else { Severity::Warning };
    Some(Finding::new(severity, UnstableRanking::Noise { rival: rival.key.clone(), rows_needed }))
}

fn toss_up(input: &Input) -> Option<Finding> {
    let facts = UnstableRanking::TossUp { best: input.best?.key.clone(), other: input.toss_up?.key.clone() };
    let is_assumed = input.conditions.workload.is_assumed;
    let severity = if is_assumed && !input.has_named_keys { Severity::Warning } else { Severity::Note };
    Some(Finding::new(severity, facts).resting_on(Assumption::Workload, is_assumed))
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

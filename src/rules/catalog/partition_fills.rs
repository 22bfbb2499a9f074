//! A key value will reach the storage limit as the container grows.

use crate::cosmos::limits::LOGICAL_PARTITION_TEXT;
use crate::data::KeyValue;
use crate::infer::Sampling;
use crate::model::GrowthBasis;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::finer_key::FinerKey;
use crate::rules::{Finding, Severity};
use crate::units::{YEAR_DAYS, period, plural};

#[derive(Clone, Debug)]
pub struct PartitionFills {
    value: KeyValue,
    days: f64,
    values_within_horizon: f64,
    horizon_days: f64,
    finer_key: FinerKey,
}

impl Check for PartitionFills {
    const MEANING: &str = "A key value keeps gaining documents, and will reach 20 GB as the container grows. \
        It is an error inside the horizon that you give. Without one it is a note, or a warning if it comes \
        within a year at a rate that you stated or that a window of the data shows.";
    const REMEDY: &str = "Add a finer level to the key, or set a time to live that is shorter than the time \
        it takes to fill.";

    fn check_container(container: &Container) -> Option<Finding> {
        let Container { evaluation, conditions, .. } = container;
        let growth = conditions.growth?;
        let filling = evaluation.filling?;
        // A value that is full already is a matter for `logical-partition-limit`.
        let days = filling.days.filter(|&days| days > 0.0 && days <= growth.horizon_days)?;

        // A workload's rates are peaks, so they overstate growth, and a stated size outranks them.
        let is_rate_sure = growth.basis == GrowthBasis::Stated
            || conditions.scale.is_assumed
            || (growth.basis == GrowthBasis::Data && conditions.sampling == Sampling::Window);
        let severity = if growth.is_horizon_stated {
            Severity::Error
        } else if days < YEAR_DAYS && is_rate_sure {
            Severity::Warning
        } else {
            Severity::Note
        };
        let facts = Self {
            value: evaluation.largest_value(),
            days,
            values_within_horizon: filling.values_within_horizon,
            horizon_days: growth.horizon_days,
            finer_key: FinerKey::of(container),
        };
        Some(Finding::new(severity, facts))
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        let others = self.values_within_horizon - 1.0;
        let followers = (others > 0.0)
            .then(|| format!(", and {} within {}", plural(others, "other value"), period(self.horizon_days)));
        format!(
            "{} reaches {LOGICAL_PARTITION_TEXT} in about {}{}.",
            names.name(&self.value),
            period(self.days),
            followers.unwrap_or_default()
        )
    }

    fn remedy(&self) -> String {
        self.finer_key.remedy()
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::PartitionFills;

    /// A shop is full at about 26 GB of JSON, which is 25 days away.
    const GROWING: &str = "--key /shopId --size 1GB --growth 1GB/day";

    #[test]
    fn filling_soon_warns_and_filling_within_a_stated_horizon_fails() {
        assert_eq!(Case::shops().severity(RULE, GROWING), Some(Warning));
        assert_eq!(Case::shops().severity(RULE, &format!("{GROWING} --horizon 30d")), Some(Error));
    }

    #[test]
    fn a_shorter_horizon_or_time_to_live_keeps_it_quiet() {
        assert_eq!(Case::shops().severity(RULE, &format!("{GROWING} --horizon 20d")), None);
        assert_eq!(Case::shops().severity(RULE, &format!("{GROWING} --ttl 20d")), None);
    }
}

//! A key value will reach the storage limit as the container grows, or nothing shows that it will not.

use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES, LOGICAL_PARTITION_TEXT};
use crate::data::KeyValue;
use crate::infer::Lead;
use crate::model::{Forecast, GrowthBasis, Life, Pace};
use crate::rules::better_sample::BetterSample;
use crate::rules::check::{Check, Container, ValueNames};
use crate::rules::finer_key::FinerKey;
use crate::rules::{Assumption, Finding, Setback};
use crate::sketch::Point;
use crate::units::{YEAR_DAYS, bytes, percent, period, plural};

#[derive(Clone, Debug)]
pub enum PartitionFills {
    Dated(Box<Dated>),
    /// Only the top of the range is over the limit.
    Uncertain {
        most_stored_bytes: f64,
        horizon_days: f64,
        better_sample: BetterSample,
    },
    NoRate {
        horizon_days: f64,
    },
}

#[derive(Clone, Debug)]
pub struct Dated {
    value: KeyValue,
    lead: Lead,
    share_of_writes: f64,
    /// For a calendar: the days of one period, and what its value would come to.
    each_period: Option<(f64, f64)>,
    days: f64,
    /// The days suppose that the workload's writes run at their peak all day.
    is_at_peak: bool,
    /// They suppose that the data goes on growing as its times show, though the writes are fewer.
    is_at_pace_of_history: bool,
    values_within_horizon: f64,
    horizon_days: f64,
    finer_key: FinerKey,
}

impl Check for PartitionFills {
    const MEANING: &str = "A key value will reach 20 GB as the container grows: a lasting one, such as a tenant, \
        over its life, or a calendar one, such as a month, within its period. It is an error inside a horizon that \
        you give, and within a year at even the lowest pace of a growth or a write rate that you give. It is a \
        warning anywhere else within three years; when it supposes that a newcomer or a busy value keeps its share \
        of the writes; when the sample cannot rule it out; and when you give a horizon but nothing gives a rate.";
    const REMEDY: &str = "Add a finer level to the key, or set a time to live that is shorter than the time \
        it takes to fill.";

    fn check_container(container: &Container) -> Option<Finding> {
        let Container { evaluation, conditions, .. } = container;
        let partitions = evaluation.logical_partitions();
        let Some(life) = &conditions.life else {
            let horizon_days = conditions.outlook.horizon_days?;
            let may_grow = partitions.lasting.is_some() || partitions.period_days().is_some();
            return may_grow.then(|| Finding::warning(Self::NoRate { horizon_days }));
        };
        // What is too large when it is loaded, or may be, is a matter for `logical-partition-limit`.
        if evaluation.overfills_when_loaded(Point::Value, conditions) {
            return None;
        }
        let filling = evaluation.filling.as_ref();
        let dated = |forecast| Some(Self::Dated(Box::new(Dated::new(forecast, life, container)?)));
        let most_stored_bytes = evaluation.worst_stored_bytes.high as f64;
        let finding = if let Some(sure) =
            filling.and_then(|filling| filling.sure.as_ref()).filter(|sure| fails(sure, life))
        {
            Finding::error(dated(sure)?)
        } else if let Some(facts) = filling.and_then(|filling| dated(&filling.first)) {
            Finding::warning(facts).with_setback(Setback::Limit)
        } else if most_stored_bytes > LOGICAL_PARTITION_BYTES
            && !evaluation.overfills_when_loaded(Point::High, conditions)
        {
            let better_sample = BetterSample::of(evaluation.rows_needed_for_life(conditions), conditions);
            Finding::warning(Self::Uncertain {
                most_stored_bytes,
                horizon_days: life.horizon_days,
                better_sample,
            })
        } else {
            return None;
        };
        Some(finding.resting_on(Assumption::Growth, life.rate.basis == GrowthBasis::Size))
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        match self {
            Self::Dated(dated) => dated.message(names),
            Self::Uncertain { most_stored_bytes, horizon_days, .. } => format!(
                "This sample cannot tell whether every value stays under {LOGICAL_PARTITION_TEXT} for {}: the \
                 largest could store up to {}.",
                period(*horizon_days),
                bytes(*most_stored_bytes)
            ),
            Self::NoRate { horizon_days } => format!(
                "Its values keep growing, but there is no rate of growth, so nothing shows that they last {}.",
                period(*horizon_days)
            ),
        }
    }

    fn remedy(&self) -> String {
        match self {
            Self::Dated(dated) if dated.is_at_peak => {
                format!("{} If writes average less than their peak, give --growth.", dated.finer_key.remedy())
            }
            Self::Dated(dated) => dated.finer_key.remedy(),
            Self::Uncertain { better_sample, .. } => better_sample.remedy(),
            Self::NoRate { .. } => "Give --growth or --writes.".into(),
        }
    }
}

fn fails(sure: &Forecast, life: &Life) -> bool {
    let is_within = |days: Option<f64>, most_days| days.is_some_and(|days| days <= most_days);
    let is_rate_stated = matches!(life.rate.basis, GrowthBasis::Stated | GrowthBasis::Writes);
    (life.is_horizon_stated && is_within(sure.days, life.horizon_days))
        || (is_rate_stated && is_within(sure.slowest_days, YEAR_DAYS.min(life.horizon_days)))
}

impl Dated {
    /// This is `None` if the value does not fill within the horizon.
    fn new(forecast: &Forecast, life: &Life, container: &Container) -> Option<Self> {
        let days = forecast.days_within(life)?;
        let course = &forecast.course;
        let pace = if forecast.days == Some(days) { Pace::Likely } else { Pace::Most };
        let is_at_pace_of_history = life.rate.is_history_faster && forecast.days != Some(days);
        let period_bytes = course.peak_stored_bytes(Point::Value, pace, life);
        Some(Self {
            value: course.value.clone(),
            lead: course.lead,
            share_of_writes: course.share_of_writes(container.conditions),
            each_period: course.period_days.map(|period_days| (period_days, period_bytes)),
            days,
            is_at_pace_of_history,
            is_at_peak: life.rate.basis == GrowthBasis::Writes
                && !is_at_pace_of_history
                && life.rate.at(pace) != life.rate.at(Pace::Least),
            values_within_horizon: forecast.values_within_horizon,
            horizon_days: life.horizon_days,
            finer_key: FinerKey::of(&course.value, container),
        })
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        let value = names.name(&self.value);
        let when = format!("reaches {LOGICAL_PARTITION_TEXT} in about {}", period(self.days));
        let fate = match self.each_period {
            Some((period_days, stored_bytes)) => {
                let whose =
                    if self.value.values.is_empty() { String::new() } else { format!(" with {value}") };
                format!(
                    "A value{whose} takes the writes of {}. That comes to {}, so it {when}",
                    period(period_days),
                    bytes(stored_bytes)
                )
            }
            None if self.values_within_horizon > 1.0 => {
                let others = plural(self.values_within_horizon - 1.0, "other value");
                format!("{value} {when}, and {others} within {}", period(self.horizon_days))
            }
            None => format!("{value} {when}"),
        };
        let share = percent(self.share_of_writes);
        let suppositions = [
            (self.lead == Lead::Lately).then(|| format!("it keeps its {share} of the latest writes")),
            (self.lead == Lead::Declared)
                .then(|| format!("its {share} of the requests holds for writes too")),
            (self.lead == Lead::Unexpiring).then(|| "its documents keep their own ttl".to_string()),
            self.is_at_pace_of_history.then(|| "the data goes on growing as its own times show".to_string()),
            self.is_at_peak.then(|| "writes run at their peak all day".to_string()),
        ];
        match Vec::from_iter(suppositions.into_iter().flatten()).join(" and ") {
            none if none.is_empty() => format!("{fate}."),
            suppositions => format!("{fate}, if {suppositions}."),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::PartitionFills;

    /// A shop is full at about 26 GB of JSON, which is 25 days away.
    const GROWING: &str = "--key /shopId --size 1GB --growth 1GB/day";

    #[test]
    fn it_fails_within_a_year_or_a_stated_horizon_and_warns_within_three_years() {
        assert_eq!(Case::shops().severity(RULE, GROWING), Some(Error));
        let slowly = "--key /shopId --size 1GB --growth 50MB/day";
        assert_eq!(Case::shops().severity(RULE, slowly), Some(Warning));
        assert_eq!(Case::shops().severity(RULE, &format!("{slowly} --horizon 2y")), Some(Error));
    }

    /// A hundred writes a second fill a shop in 89 days, and a tenth of that in 890.
    #[test]
    fn writes_fail_a_key_only_if_a_tenth_of_them_would() {
        assert_eq!(Case::shops().severity(RULE, "--key /shopId --size 1MB --writes 100"), Some(Warning));
        assert_eq!(Case::shops().severity(RULE, "--key /shopId --size 1MB --writes 300"), Some(Error));
    }

    #[test]
    fn upserts_grow_the_container_and_a_horizon_with_no_rate_is_not_passed() {
        let flags = "--key /shopId --size 1GB --horizon 1y";
        let running = |kind| Case::shops().workload(&format!("operation = [{{ kind = '{kind}' }}]"));
        assert_eq!(running("upsert").severity(RULE, flags), Some(Error));
        assert!(running("patch").finding(RULE, flags).unwrap().message.contains("no rate of growth"));
    }

    /// The shop holds 15 GB when loaded. Were the load expiring meanwhile, it would shrink.
    #[test]
    fn loaded_documents_start_their_time_to_live_afresh() {
        let finding = Case::shops().finding(RULE, "--key /shopId --size 20GB --growth 200MB/day --ttl 90d");
        assert_eq!(finding.unwrap().severity, Error);
    }

    #[test]
    fn a_shorter_horizon_or_time_to_live_keeps_it_quiet() {
        assert_eq!(Case::shops().severity(RULE, &format!("{GROWING} --horizon 10d")), None);
        assert_eq!(Case::shops().severity(RULE, &format!("{GROWING} --ttl 10d")), None);
    }
}

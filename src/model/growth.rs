//! When a logical partition fills, as the container grows.

use std::str::FromStr;

use super::{Projection, Scale};
use crate::cosmos::limits::LOGICAL_PARTITION_BYTES;
use crate::infer::{Lifetime, SHORT_HISTORY_DAYS, Sampling};
use crate::profile::Totals;
use crate::sketch::Weight;
use crate::units::{self, DAY_SECONDS, YEAR_DAYS};
use crate::workload::{OperationKind, Workload};

const DEFAULT_HORIZON_DAYS: f64 = 3.0 * YEAR_DAYS;
/// A tally lists at least its 32 heaviest values. While under half of those fill, the list has all that do.
const FULLY_LISTED_VALUES: f64 = 16.0;

/// How fast the container grows.
#[derive(Clone, Copy, Debug)]
pub enum Growth {
    /// Bytes of JSON a day.
    Steady(f64),
    /// The size is multiplied by this each day.
    Compound(f64),
}

impl FromStr for Growth {
    type Err = String;

    /// Reads `5GB/day` or `10%/month`.
    fn from_str(text: &str) -> Result<Self, String> {
        const EXPECTED: &str = "expected a rate such as 5GB/day or 10%/month";
        let (amount, period) = text.split_once('/').ok_or(EXPECTED)?;
        let days = units::parse_days(period)?;
        let Some(percent) = amount.trim().strip_suffix('%') else {
            return Ok(Self::Steady(units::parse_bytes(amount)? / days));
        };
        match percent.trim().parse::<f64>() {
            Ok(percent) if percent > 0.0 && percent < 1e4 => {
                Ok(Self::Compound((1.0 + percent / 100.0).powf(1.0 / days)))
            }
            _ => Err(EXPECTED.into()),
        }
    }
}

/// What is known of the container's past and future.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    pub stated_growth: Option<Growth>,
    pub ttl_days: Option<f64>,
    pub horizon_days: Option<f64>,
    /// The time that the input's documents span, if they have a time path.
    pub history_days: Option<f64>,
}

/// Where a rate of growth came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GrowthBasis {
    Stated,
    /// The workload's creates, less its deletes.
    Writes,
    /// The times in the documents.
    Data,
}

#[derive(Clone, Copy, Debug)]
pub struct ContainerGrowth {
    pub rate: Growth,
    pub basis: GrowthBasis,
    pub ttl_days: Option<f64>,
    pub horizon_days: f64,
    pub is_horizon_stated: bool,
    /// An assumed size is somewhere to rank keys, not a claim about today, so this may be less.
    today_bytes: f64,
    /// The size that projections are made for.
    ranked_bytes: f64,
}

/// When a key's largest logical partition reaches its limit.
#[derive(Clone, Copy, Debug)]
pub struct Filling {
    /// This is `None` if the time to live stops it short.
    pub days: Option<f64>,
    /// The days that it would take without system properties and the index.
    pub days_before_overhead: Option<f64>,
    pub values_within_horizon: f64,
}

impl ContainerGrowth {
    /// Takes the rate that the user stated, or else that of the workload, or else that of the data.
    pub(super) fn new(
        outlook: Outlook,
        input: &Totals,
        scale: Scale,
        sampling: &Sampling,
        workload: &Workload,
    ) -> Option<Self> {
        let (rate, basis) = if let Some(stated) = outlook.stated_growth {
            (stated, GrowthBasis::Stated)
        } else if let Some(daily_bytes) = daily_bytes_written(workload, input) {
            (Growth::Steady(daily_bytes), GrowthBasis::Writes)
        } else {
            let daily_bytes = daily_bytes_in_history(outlook.history_days?, input, scale, sampling)?;
            (Growth::Steady(daily_bytes), GrowthBasis::Data)
        };
        Some(Self {
            rate,
            basis,
            ttl_days: outlook.ttl_days,
            horizon_days: outlook.horizon_days.unwrap_or(DEFAULT_HORIZON_DAYS),
            is_horizon_stated: outlook.horizon_days.is_some(),
            today_bytes: if scale.is_assumed { input.weight.bytes as f64 } else { scale.bytes },
            ranked_bytes: scale.bytes,
        })
    }

    /// The container's size after some days, as a multiple of the size that projections are made for.
    ///
    /// Under a time to live, today's documents expire evenly over one such period, and the new ones stop
    /// adding to the size after it. A percentage is taken as the growth that is left after expiry.
    pub fn multiple_after(&self, days: f64) -> f64 {
        let bytes = match (self.rate, self.ttl_days) {
            (Growth::Compound(daily), _) => self.today_bytes * daily.powf(days),
            (Growth::Steady(daily), None) => self.today_bytes + daily * days,
            (Growth::Steady(daily), Some(ttl)) => {
                self.today_bytes * (1.0 - days / ttl).max(0.0) + daily * days.min(ttl)
            }
        };
        bytes / self.ranked_bytes
    }

    /// The days until a partition that is projected at `bytes` is full. This inverts [`Self::multiple_after`].
    pub(super) fn days_to_fill(&self, bytes: f64) -> Option<f64> {
        let today = self.today_bytes;
        let when_full = self.ranked_bytes * LOGICAL_PARTITION_BYTES / bytes;
        if when_full <= today {
            return Some(0.0);
        }
        match (self.rate, self.ttl_days) {
            (Growth::Compound(daily), _) => Some((when_full / today).ln() / daily.ln()),
            (Growth::Steady(daily), None) => Some((when_full - today) / daily),
            (Growth::Steady(daily), Some(ttl)) => {
                let steady = daily * ttl;
                (when_full <= steady).then(|| ttl * (when_full - today) / (steady - today))
            }
        }
    }

    /// This is `None` for a key that gains values rather than bytes for each value.
    pub(super) fn filling(&self, full_key: &Projection, scale: Scale) -> Option<Filling> {
        if !full_key.grows_with_container || full_key.top_lifetime() == Lifetime::Ending {
            return None;
        }
        Some(Filling {
            days: self.days_to_fill(full_key.largest_stored_bytes.value as f64),
            days_before_overhead: self.days_to_fill(full_key.largest_bytes.value as f64),
            values_within_horizon: self.values_that_fill(full_key, scale),
        })
    }

    fn values_that_fill(&self, full_key: &Projection, scale: Scale) -> f64 {
        let fills = |weight: &Weight| {
            let multiplied = scale.stored(weight.bytes as f64, weight.documents as f64) * scale.factor;
            let stored_bytes = multiplied.min(full_key.largest_stored_bytes.value as f64);
            self.days_to_fill(stored_bytes).is_some_and(|days| days <= self.horizon_days)
        };
        let partitions = full_key.in_input();
        let listed = partitions.listed.iter().filter(|listed| fills(&listed.weight)).count() as f64;
        let sampled = partitions.sample.iter().filter(|weight| fills(weight)).count() as f64;
        if listed < FULLY_LISTED_VALUES { listed } else { listed.max(sampled / partitions.sampling_rate) }
    }
}

/// What the stated creates add in a day, if they outnumber the deletes. Assumed rates say nothing of growth.
fn daily_bytes_written(workload: &Workload, input: &Totals) -> Option<f64> {
    let added = workload.documents_per_second(OperationKind::Create)
        - workload.documents_per_second(OperationKind::Delete);
    (!workload.is_assumed && added > 0.0).then(|| added * input.mean_bytes() * DAY_SECONDS)
}

/// A window holds all the writes of its time. Any other sample holds some of a longer history, which gives a
/// rate only if its full size is known and it is long enough to be the whole history.
fn daily_bytes_in_history(days: f64, input: &Totals, scale: Scale, sampling: &Sampling) -> Option<f64> {
    if *sampling == Sampling::Window {
        (days > 0.0).then(|| input.weight.bytes as f64 / days)
    } else {
        (!scale.is_assumed && days >= SHORT_HISTORY_DAYS).then(|| scale.bytes / days)
    }
}

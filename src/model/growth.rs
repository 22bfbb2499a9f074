//! How fast the container grows, and how sure that is.

use std::str::FromStr;

use super::Scale;
use super::scale::PaceMultiple;
use crate::infer::{SHORT_HISTORY_DAYS, Sampling};
use crate::profile::Totals;
use crate::units::{self, DAY_SECONDS, YEAR_DAYS};
use crate::workload::{OperationKind, Workload};

/// A workload's rates are peaks, and the average is taken to be this share of the peak at least.
const LEAST_SHARE_OF_PEAK: f64 = 0.1;
/// An average far over the peak is not of the same traffic, so one of the two is mistaken.
const MOST_MULTIPLE_OF_PEAK: f64 = 2.0;
/// No container has been written for this long, and one whose history is not known is taken to have this much.
const LONGEST_HISTORY_DAYS: f64 = 30.0 * YEAR_DAYS;
const ASSUMED_HISTORY_DAYS: f64 = 3.0 * YEAR_DAYS;

/// How fast the container grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Growth {
    /// Bytes of JSON a day.
    Steady(f64),
    /// The size is multiplied by this each day.
    Compound(f64),
}

impl FromStr for Growth {
    type Err = String;

    /// Reads `5GB/day`, `10%/month`, or `0` for data that does not grow.
    fn from_str(text: &str) -> Result<Self, String> {
        const EXPECTED: &str = "expected a rate such as 5GB/day or 10%/month";
        let (amount, period) = text.split_once('/').unwrap_or((text, ""));
        if amount.trim().trim_end_matches(|c: char| c.is_alphabetic() || c == '%').trim().parse() == Ok(0.0) {
            return Ok(Self::Steady(0.0));
        }
        if period.is_empty() {
            return Err(EXPECTED.into());
        }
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
    /// The time that the input's documents took to write, at their latest pace, if they have a time path.
    pub history_days: Option<f64>,
}

/// Where a rate of growth came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GrowthBasis {
    Stated,
    /// The workload's creates, upserts and transactions, less its deletes.
    Writes,
    /// The times in the documents.
    Data,
    /// A window is far too slow to have made the stated size, so that is taken to be some years' worth.
    Size,
}

/// A point in the range of a rate of growth.
#[derive(Clone, Copy, Debug)]
pub enum Pace {
    Least,
    Likely,
    Most,
}

/// A rate of growth. Only one from a workload's writes has a range.
#[derive(Clone, Copy, Debug)]
pub struct GrowthRate {
    pub basis: GrowthBasis,
    /// The data's own times show far more growth than the writes do, and are the top of the range.
    pub is_history_faster: bool,
    least: Growth,
    likely: Growth,
    most: Growth,
}

impl GrowthRate {
    /// Takes the rate that the user stated, or else that of the workload, or else that of the data.
    pub(super) fn new(
        outlook: Outlook,
        input: &Totals,
        scale: Scale,
        sampling: &Sampling,
        workload: &Workload,
    ) -> Option<Self> {
        let exactly =
            |rate, basis| Self { basis, is_history_faster: false, least: rate, likely: rate, most: rate };
        if let Some(stated) = outlook.stated_growth {
            return Some(exactly(stated, GrowthBasis::Stated));
        }
        let in_history =
            outlook.history_days.and_then(|days| daily_bytes_in_history(days, input, scale, sampling));
        // A container that is at its steady size turns over once in each time to live.
        let in_turnover = outlook.ttl_days.filter(|_| !scale.is_assumed).map(|days| scale.bytes / days);
        let of_data = |daily_bytes: f64| {
            if *sampling == Sampling::Window && !scale.is_assumed && is_too_slow(daily_bytes, scale) {
                let history_days =
                    outlook.ttl_days.map_or(ASSUMED_HISTORY_DAYS, |days| days.min(ASSUMED_HISTORY_DAYS));
                exactly(Growth::Steady(scale.bytes / history_days), GrowthBasis::Size)
            } else {
                exactly(Growth::Steady(daily_bytes), GrowthBasis::Data)
            }
        };
        Self::of_writes(workload, input, [in_history, in_turnover]).or(in_history.map(of_data))
    }

    /// The writes may run at their peak all day. The first of `averages` that agrees with them is likelier.
    /// Assumed rates say nothing of growth.
    fn of_writes(workload: &Workload, input: &Totals, averages: [Option<f64>; 2]) -> Option<Self> {
        let daily_bytes = |kind| workload.documents_per_second(kind) * input.mean_bytes() * DAY_SECONDS;
        let surely_added = daily_bytes(OperationKind::Create) - daily_bytes(OperationKind::Delete);
        // These may all be to documents that exist.
        let peak =
            surely_added + daily_bytes(OperationKind::Upsert) + daily_bytes(OperationKind::Transaction);
        if workload.is_assumed || peak <= 0.0 {
            return None;
        }
        let least = LEAST_SHARE_OF_PEAK * surely_added.max(0.0);
        let plausible = LEAST_SHARE_OF_PEAK * peak..=MOST_MULTIPLE_OF_PEAK * peak;
        let faster_history = averages[0].filter(|history| history > plausible.end());
        let average = averages.into_iter().flatten().find(|average| plausible.contains(average));
        let average = average.map(|average| average.min(peak));
        Some(Self {
            basis: GrowthBasis::Writes,
            least: Growth::Steady(average.unwrap_or(least)),
            likely: Growth::Steady(average.unwrap_or(peak)),
            most: Growth::Steady(faster_history.unwrap_or(peak)),
            is_history_faster: faster_history.is_some(),
        })
    }

    /// How many times faster than a window the full size is written: surely, and perhaps. A size that the window's
    /// own pace could have made was written at that pace, whatever is to come.
    pub(super) fn multiples_of_window(
        &self,
        outlook: Outlook,
        input: &Totals,
        scale: Scale,
        sampling: &Sampling,
    ) -> Option<PaceMultiple> {
        let window_bytes = daily_bytes_in_history(outlook.history_days?, input, scale, sampling)
            .filter(|_| *sampling == Sampling::Window)?;
        let is_unexplained = !scale.is_assumed && is_too_slow(window_bytes, scale);
        let is_stated = matches!(self.basis, GrowthBasis::Stated | GrowthBasis::Writes);
        let stated_bytes = match self.least {
            Growth::Steady(daily_bytes) if is_stated && (scale.is_assumed || is_unexplained) => daily_bytes,
            _ => 0.0,
        };
        // All that the container holds was written within its time to live, and within living memory.
        let written_within = |days: f64| {
            let days = outlook.ttl_days.map_or(days, |ttl_days| ttl_days.min(days));
            let daily_bytes = if scale.is_assumed { 0.0 } else { scale.bytes / days };
            (daily_bytes.max(stated_bytes) / window_bytes).max(1.0)
        };
        let has_no_pace = is_unexplained && is_too_slow(stated_bytes, scale);
        Some(PaceMultiple {
            least: written_within(LONGEST_HISTORY_DAYS),
            most: written_within(if has_no_pace { ASSUMED_HISTORY_DAYS } else { LONGEST_HISTORY_DAYS }),
        })
    }

    pub fn at(&self, pace: Pace) -> Growth {
        match pace {
            Pace::Least => self.least,
            Pace::Likely => self.likely,
            Pace::Most => self.most,
        }
    }
}

fn is_too_slow(daily_bytes: f64, scale: Scale) -> bool {
    scale.bytes > LONGEST_HISTORY_DAYS * daily_bytes
}

/// A window holds all the writes of its time. Any other sample holds some of a longer history, which gives a
/// rate only if its full size is known and it is long enough to be the whole history.
fn daily_bytes_in_history(days: f64, input: &Totals, scale: Scale, sampling: &Sampling) -> Option<f64> {
    if *sampling == Sampling::Window {
        (days > 0.0).then(|| input.weight.bytes as f64 / scale.reach.share / days)
    } else {
        (!scale.is_assumed && days >= SHORT_HISTORY_DAYS).then(|| scale.bytes / days)
    }
}

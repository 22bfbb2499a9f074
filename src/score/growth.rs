//! When a logical partition fills, as the container grows.

use super::Context;
use super::projection::Projection;
use super::scenario::{Growth, Sampling};
use crate::cosmos::limits::LOGICAL_PARTITION_BYTES;
use crate::infer::*;
use crate::profile::*;
use crate::units::{self, DAY_SECONDS, YEAR_DAYS};
use crate::workload::OperationKind;

pub const DEFAULT_HORIZON_DAYS: f64 = 3.0 * YEAR_DAYS;

#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Stated,
    Writes,
    Data,
}

/// The container's growth.
pub struct Pace {
    pub growth: Growth,
    pub basis: Basis,
    /// Today's JSON bytes. An assumed size is somewhere to rank keys, not a claim about today.
    now: f64,
    /// The size that projections are made for.
    projected: f64,
    ttl_days: Option<f64>,
    pub horizon_days: f64,
}

pub struct Filling {
    /// `None` if the time to live stops it short.
    pub days: Option<f64>,
    /// The same for the JSON alone.
    pub days_before_overhead: Option<f64>,
    /// How many values fill within the horizon.
    pub values: f64,
}

impl Pace {
    pub fn new(context: &Context) -> Option<Self> {
        let (scale, scenario, totals) = (context.scale, context.scenario, &context.profile.totals);
        let now = if scale.is_assumed { totals.weight.bytes as f64 } else { scale.bytes };
        let creating = context
            .workload
            .operations
            .iter()
            .filter(|operation| operation.kind == OperationKind::Create && !context.is_workload_assumed);
        let deleting =
            context.workload.operations.iter().filter(|operation| operation.kind == OperationKind::Delete);
        let rate = |operation: &crate::workload::Operation| operation.per_second * operation.documents;
        let added = creating.map(rate).sum::<f64>() - deleting.map(rate).sum::<f64>();
        let from_data = || {
            let days = context.profile.timeline.as_ref()?.span_days();
            // A window holds all the writes of its time; a random sample, some of a history of known size.
            let bytes = if scenario.sampling == Sampling::Window {
                Some(totals.weight.bytes as f64)
            } else {
                (!scale.is_assumed && days >= SHORT_HISTORY_DAYS).then_some(now)
            };
            bytes.filter(|_| days > 0.0).map(|bytes| (Growth::Steady(bytes / days), Basis::Data))
        };
        let (growth, basis) = match scenario.growth {
            Some(growth) => (growth, Basis::Stated),
            None if added > 0.0 => (Growth::Steady(added * totals.mean_bytes() * DAY_SECONDS), Basis::Writes),
            None => from_data()?,
        };
        let horizon_days = scenario.horizon_days.unwrap_or(DEFAULT_HORIZON_DAYS);
        Some(Self { growth, basis, now, projected: scale.bytes, ttl_days: scenario.ttl_days, horizon_days })
    }

    /// The container's size after some days, as a multiple of the size that projections are made for.
    pub fn multiple_after(&self, days: f64) -> f64 {
        let bytes = match (self.growth, self.ttl_days) {
            (Growth::Compound(daily), _) => self.now * daily.powf(days),
            (Growth::Steady(daily), None) => self.now + daily * days,
            (Growth::Steady(daily), Some(ttl)) => {
                self.now * (1.0 - days / ttl).max(0.0) + daily * days.min(ttl)
            }
        };
        bytes / self.projected
    }

    /// The days until a partition that is projected at `bytes` reaches the limit.
    fn days_to_fill(&self, bytes: f64) -> Option<f64> {
        let full = self.projected * LOGICAL_PARTITION_BYTES / bytes;
        match (self.growth, self.ttl_days) {
            _ if full <= self.now => Some(0.0),
            (Growth::Compound(daily), _) => Some((full / self.now).ln() / daily.ln()),
            (Growth::Steady(daily), None) => Some((full - self.now) / daily),
            (Growth::Steady(daily), Some(ttl)) => {
                (full <= daily * ttl).then(|| ttl * (full - self.now) / (daily * ttl - self.now))
            }
        }
    }

    /// `None` for a key that gains values rather than bytes for each value.
    pub fn filling(&self, context: &Context, whole: &Projection) -> Option<Filling> {
        if !whole.scales || whole.lifetimes.listed[whole.top] == Lifetime::Ending {
            return None;
        }
        let (scale, largest) = (context.scale, whole.stored.value as f64);
        let fills = |weight: &crate::sketch::Weight| {
            let stored =
                (scale.stored(weight.bytes as f64, weight.documents as f64) * scale.factor).min(largest);
            self.days_to_fill(stored).is_some_and(|days| days <= self.horizon_days)
        };
        let listed = whole.partitions.listed.iter().filter(|listed| fills(&listed.weight)).count() as f64;
        let sampled = whole.partitions.sample.iter().filter(|weight| fills(weight)).count() as f64
            / whole.partitions.sampling_rate;
        // While some listed value stays short, the list has them all.
        let values = if listed < 16.0 { listed } else { listed.max(sampled) };
        Some(Filling {
            days: self.days_to_fill(largest),
            days_before_overhead: self.days_to_fill(whole.largest.value as f64),
            values,
        })
    }

    pub fn describe(&self) -> String {
        let rate = match self.growth {
            Growth::Steady(daily) => format!("{} a day", units::bytes(daily)),
            Growth::Compound(daily) => {
                format!("{} a month", units::percent(daily.powf(YEAR_DAYS / 12.0) - 1.0))
            }
        };
        let basis = match self.basis {
            Basis::Stated => "as you gave it",
            Basis::Writes => "if the workload's creates run all day",
            Basis::Data => "judging by the data's own times",
        };
        let kept = self.ttl_days.map(|days| format!("; documents expire after {}", units::period(days)));
        format!("{rate}, {basis}{}", kept.unwrap_or_default())
    }
}

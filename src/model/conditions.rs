//! The figures that are the same whichever key is chosen.

use super::{GrowthRate, Life, Outlook, Pace, Scale};
use crate::cosmos::account::Capacity;
use crate::cosmos::charge::Charges;
use crate::infer::{Completeness, Sampling};
use crate::profile::Totals;
use crate::workload::Workload;

/// The container that every key is evaluated for.
pub struct Conditions {
    /// The count and sizes of the documents that were read.
    pub input: Totals,
    pub scale: Scale,
    pub sampling: Sampling,
    /// Why the input is taken for a whole table, though nothing was said of how it was drawn.
    pub completeness: Option<Completeness>,
    pub workload: Workload,
    /// What each kind of request costs on an average document.
    pub charges: Charges,
    pub outlook: Outlook,
    /// This is `None` when nothing gives a rate of growth.
    pub life: Option<Life>,
}

impl Conditions {
    pub fn new(
        input: Totals,
        mut scale: Scale,
        sampling: Sampling,
        workload: Workload,
        outlook: Outlook,
    ) -> Self {
        let rate = GrowthRate::new(outlook, &input, scale, &sampling, &workload);
        scale.pace_multiple = rate
            .and_then(|rate| rate.multiples_of_window(outlook, &input, scale, &sampling))
            .unwrap_or(scale.pace_multiple);
        let life = rate.map(|rate| Life::new(rate, outlook, scale.loaded_bytes));
        let implied_bytes = life
            .filter(|_| scale.is_assumed)
            .and_then(|life| life.implied_bytes())
            .filter(|&bytes| bytes > 0.0);
        Self {
            charges: Charges::of_mix(&input.by_size, input.mean_leaves()),
            scale: implied_bytes.map_or(scale, |bytes| scale.implied(bytes)),
            outlook,
            life,
            input,
            sampling,
            completeness: None,
            workload,
        }
    }

    /// The container at its largest before the horizon, as a multiple of the full size.
    pub fn peak_multiple(&self, pace: Pace) -> f64 {
        self.life.map_or(1.0, |life| life.peak_bytes(pace) / self.scale.bytes)
    }

    /// Whether the container's life says more than the full size does. One that we assumed may never be reached.
    pub fn looks_ahead(&self) -> bool {
        self.life.is_some() && (!self.scale.is_assumed || self.peak_multiple(Pace::Likely) >= 1.0)
    }

    /// The most that any rule supposes the container to store.
    pub fn most_stored_bytes(&self) -> f64 {
        self.scale.stored_bytes() * self.peak_multiple(Pace::Most).max(1.0)
    }

    /// No key is billed for less than this, so below it they all cost the same. Autoscale's minimum is ten times
    /// as high, and it is billed for a tenth of that when idle.
    pub fn least_billed_ru(&self) -> f64 {
        match self.workload.account.capacity {
            Capacity::Manual | Capacity::Autoscale => {
                Capacity::Manual.setting(0.0, self.scale.stored_bytes(), 0.0)
            }
            Capacity::Serverless => 0.0,
        }
    }

    /// The most RU/s that one physical partition serves in this account.
    pub fn partition_limit_ru(&self) -> f64 {
        self.workload.account.capacity.partition_ru()
    }
}

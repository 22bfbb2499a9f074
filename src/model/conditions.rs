//! The figures that are the same whichever key is chosen.

use super::{ContainerGrowth, Outlook, Scale};
use crate::cosmos::charge::Charges;
use crate::infer::Sampling;
use crate::profile::Totals;
use crate::workload::Workload;

/// The container that every key is evaluated for.
pub struct Conditions {
    /// The count and sizes of the documents that were read.
    pub input: Totals,
    pub scale: Scale,
    pub sampling: Sampling,
    pub workload: Workload,
    /// What each kind of request costs on an average document.
    pub charges: Charges,
    /// This is `None` when nothing gives a rate of growth.
    pub growth: Option<ContainerGrowth>,
}

impl Conditions {
    pub fn new(
        input: Totals,
        scale: Scale,
        sampling: Sampling,
        workload: Workload,
        outlook: Outlook,
    ) -> Self {
        Self {
            charges: Charges::of_mix(&input.by_size, input.mean_leaves()),
            growth: ContainerGrowth::new(outlook, &input, scale, &sampling, &workload),
            input,
            scale,
            sampling,
            workload,
        }
    }

    /// The most RU/s that one physical partition serves in this account.
    pub fn partition_limit_ru(&self) -> f64 {
        self.workload.account.capacity.partition_ru()
    }
}

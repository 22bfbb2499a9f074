//! How severe a finding about a partition's RU/s is. The three rules about throughput share this.

use super::catalog::Facts;
use super::check::Container;
use super::{Assumption, Finding};

/// A load that no RU/s can serve is an error, unless the workload is our own, or unless the size is and a
/// larger container would split its way out.
pub fn overload(container: &Container, facts: impl Into<Facts>) -> Finding {
    let Container { evaluation, conditions, .. } = container;
    let hangs_on_size =
        conditions.scale.is_assumed && evaluation.is_relieved_by_splits(conditions.partition_limit_ru());
    if evaluation.throughput.fits || conditions.workload.is_assumed || hangs_on_size {
        strain(container, facts)
    } else {
        Finding::error(facts)
    }
}

/// A warning about load. The size decides how many partitions share it, so it rests on both.
pub fn strain(container: &Container, facts: impl Into<Facts>) -> Finding {
    Finding::warning(facts)
        .resting_on(Assumption::Size, container.conditions.scale.is_assumed)
        .resting_on(Assumption::Workload, container.conditions.workload.is_assumed)
}

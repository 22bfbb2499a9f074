//! How severe a finding about a partition's RU/s is. The two rules about overload share this.

use super::catalog::Facts;
use super::check::Container;
use super::{Assumption, Finding, Setback};
use crate::cosmos::account::Capacity;

/// A load that no RU/s can serve at full size is an error, unless the user gave no size and a larger container
/// would split its way out. One that cannot be served only at first meets a limit all the same.
pub fn overload(container: &Container, facts: impl Into<Facts>) -> Finding {
    let Container { evaluation, conditions, .. } = container;
    let simulation = &evaluation.container;
    let limit_ru = conditions.partition_limit_ru();
    let gains_partitions_with_data =
        conditions.workload.account.capacity == Capacity::Serverless && simulation.hot_spot.ru <= limit_ru;
    let may_be_outgrown = gains_partitions_with_data || evaluation.is_relieved_by_splits(limit_ru);
    let may_fit_at_its_real_size = conditions.scale.is_assumed && may_be_outgrown;
    let finding = if !simulation.full.fits() && !may_fit_at_its_real_size {
        Finding::error(facts)
    } else if simulation.full.fits() && simulation.when_loaded.fits() {
        Finding::warning(facts)
    } else {
        Finding::warning(facts).with_setback(Setback::Limit)
    };
    // A hierarchy's first level is warned of at any size, because every container starts out new.
    let hangs_on_size =
        conditions.scale.is_assumed && gains_partitions_with_data && !simulation.when_loaded.fits();
    finding
        .resting_on(Assumption::Size, hangs_on_size)
        .resting_on(Assumption::Workload, conditions.workload.is_assumed)
}

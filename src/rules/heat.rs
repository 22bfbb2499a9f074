//! How severe a finding about a partition's RU/s is. The two rules about overload share this.

use super::catalog::Facts;
use super::check::Container;
use super::{Assumption, Finding, Setback, Severity};

/// A load that no RU/s can serve at full size is an error, unless the user gave no size and a larger container
/// would split its way out. One that cannot be served only at first meets a limit all the same.
pub fn overload(container: &Container, facts: impl Into<Facts>) -> Finding {
    let Container { evaluation, conditions, .. } = container;
    let simulation = &evaluation.simulation;
    let finding = if !simulation.full.fits() && !simulation.would_fit_if_larger {
        Finding::error(facts)
    } else if simulation.full.fits() && simulation.when_loaded.fits() {
        Finding::warning(facts)
    } else {
        Finding::warning(facts).with_setback(Setback::Limit)
    };
    // A hierarchy's first level is warned of at any size, because every container starts out new.
    let hangs_on_size = conditions.scale.is_assumed
        && simulation.lacks_serverless_partitions(conditions)
        && finding.severity != Severity::Error;
    finding
        .resting_on(Assumption::Size, hangs_on_size)
        .resting_on(Assumption::Workload, conditions.workload.is_assumed)
}

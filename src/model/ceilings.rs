//! The size and the load at which a key stops working.

use super::demand::Demand;
use super::placement::partitions_holding;
use super::{Conditions, Projection, Simulation};
use crate::cosmos::account::Capacity;
use crate::cosmos::limits::LOGICAL_PARTITION_BYTES;
use crate::data::Key;

/// Each is `None` if the key has no such limit.
#[derive(Clone, Copy, Debug)]
pub struct Ceilings {
    /// The container's size as JSON when the largest logical partition is full.
    pub container_bytes: Option<f64>,
    /// The container's RU/s when its busiest value is throttled.
    pub container_ru: Option<f64>,
    /// For a hierarchical key, the RU/s at which a new container throttles, before any split.
    pub empty_container_ru: Option<f64>,
    /// For a hierarchical key, the RU/s at which the container throttles at full size.
    pub full_container_ru: Option<f64>,
}

impl Ceilings {
    /// A partition that takes a share `s` of the data or of the load reaches a limit `L` when the whole
    /// container reaches `L / s`.
    pub(super) fn new(
        key: &Key,
        first_level: &Projection,
        full_key: &Projection,
        demand: &Demand,
        moment_share: Option<f64>,
        simulation: &Simulation,
        conditions: &Conditions,
    ) -> Self {
        let limit_ru = conditions.partition_limit_ru();
        let layout = &simulation.layout;
        let moment_share = moment_share.unwrap_or(0.0);
        let lasting_share = if full_key.grows_with_container { full_key.top_share } else { 0.0 };
        let total_ru = demand.total_ru().max(f64::MIN_POSITIVE);
        let named_when_new = demand.named.iter().map(|named| named.total_ru() / total_ru).fold(0.0, f64::max);
        let named_after_splits = demand
            .named
            .iter()
            .map(|named| {
                named.on_each_of(partitions_holding(&layout.partitions, &named.positions).len()) / total_ru
            })
            .fold(0.0, f64::max);
        let mut undivided_share = moment_share.max(named_after_splits);
        // Values that share a partition can overload it where none of them would alone.
        if !simulation.full.fits() && undivided_share.max(lasting_share) * total_ru <= limit_ru {
            undivided_share = (layout.busiest_ru / layout.charged_ru()).min(1.0);
        }
        let busiest_share = lasting_share.max(undivided_share);

        let request_shares = layout.partitions.iter().map(|partition| partition.contents.request_share);
        let share_after_splits = request_shares.fold(0.0, f64::max).min(first_level.top_share);
        // A new serverless container has one partition for everything.
        let is_serverless = conditions.workload.account.capacity == Capacity::Serverless;
        let share_when_new =
            if is_serverless { 1.0 } else { first_level.top_share.max(moment_share).max(named_when_new) };
        let is_hierarchical = key.is_hierarchical();
        Self {
            container_bytes: full_key.grows_with_container.then(|| {
                conditions.scale.bytes * LOGICAL_PARTITION_BYTES / full_key.largest_stored_bytes.value as f64
            }),
            container_ru: (busiest_share > 0.0).then(|| limit_ru / busiest_share),
            empty_container_ru: is_hierarchical.then(|| limit_ru / share_when_new),
            full_container_ru: is_hierarchical.then(|| limit_ru / share_after_splits.max(undivided_share)),
        }
    }
}

//! The size and the load at which a key stops working.

use super::Projection;
use super::throughput::{ContainerLoad, Layout};
use crate::cosmos::limits::LOGICAL_PARTITION_BYTES;
use crate::data::{Key, KeyKind};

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
        load: &ContainerLoad,
        layout: &Layout,
        container_bytes: f64,
    ) -> Self {
        let moment_share = load.moment_share.unwrap_or(0.0);
        let lasting_share = if full_key.grows_with_container { full_key.top_share } else { 0.0 };
        let busiest_share = lasting_share.max(moment_share);

        let request_shares = layout.partitions.iter().map(|partition| partition.contents.request_share);
        let share_after_splits = request_shares.fold(0.0, f64::max).min(first_level.top_share);
        let is_hierarchical = key.kind() == KeyKind::Hierarchical;
        Self {
            container_bytes: full_key.grows_with_container.then(|| {
                container_bytes * LOGICAL_PARTITION_BYTES / full_key.largest_stored_bytes.value as f64
            }),
            container_ru: (busiest_share > 0.0).then(|| load.limit_ru / busiest_share),
            empty_container_ru: is_hierarchical
                .then(|| load.limit_ru / first_level.top_share.max(moment_share)),
            full_container_ru: is_hierarchical.then(|| load.limit_ru / share_after_splits.max(moment_share)),
        }
    }
}

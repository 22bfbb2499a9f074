//! One container, from its creation through its load to the horizon. Every figure for a key is read from it.

use super::creation::{self, Contents};
use super::growth::Pace;
use super::throughput::{ContainerLoad, HotSpot, Layout};
use super::{BulkLoad, Conditions, Projection, Throttling, ValueTree};
use crate::cosmos::account::Capacity;
use crate::data::Key;

/// This takes the assumed size to about 10 TB.
const FAR_LARGER: f64 = 100.0;

pub struct Simulation {
    pub bulk_load: BulkLoad,
    /// On the day that the load ends.
    pub when_loaded: Snapshot,
    /// At the size that keys are ranked for. It is the same as `when_loaded` if a size was given.
    pub full: Snapshot,
    /// When the container is at its largest before the horizon.
    pub at_horizon: Snapshot,
    /// The physical partitions at full size.
    pub layout: Layout,
    pub hot_spot: HotSpot,
    /// The most that one partition is asked for in a new container, where no first-level value has split.
    pub busiest_when_new_ru: f64,
    /// It cannot serve its workload at a size that we assumed, but a far larger container could, by its splits.
    pub would_fit_if_larger: bool,
    /// What suffers at full size, if the RU/s that the user means to buy is too little.
    pub throttling: Option<Throttling>,
}

/// The container on one day.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot {
    pub stored_bytes: f64,
    pub partitions: usize,
    pub busiest_ru: f64,
    /// What the workload needs, before the service's minimum and steps.
    pub needed_ru: f64,
    /// The least that the service allows, given the storage and the most that was ever bought.
    pub least_ru: f64,
    /// What to provision. It is `None` if no amount is enough.
    pub required_ru: Option<f64>,
    pub monthly_usd: Option<f64>,
}

impl Snapshot {
    fn new(layout: &Layout, stored_bytes: f64, highest_ru: f64, conditions: &Conditions) -> Self {
        let workload = &conditions.workload;
        let capacity = workload.account.capacity;
        let needed_ru = layout.needed_ru(capacity);
        let fits = layout.busiest_ru <= conditions.partition_limit_ru();
        let required_ru = fits.then(|| capacity.setting(needed_ru, stored_bytes, highest_ru));
        Self {
            stored_bytes,
            partitions: layout.partitions.len(),
            busiest_ru: layout.busiest_ru,
            needed_ru,
            least_ru: capacity.setting(0.0, stored_bytes, highest_ru),
            required_ru,
            monthly_usd: required_ru.map(|ru| layout.monthly_usd(ru, workload, stored_bytes)),
        }
    }

    /// Whether some amount of RU/s keeps each partition within its limit.
    pub fn fits(&self) -> bool {
        self.required_ru.is_some()
    }

    /// Whether a partition's even part of this RU/s is less than the busiest one is asked for.
    pub fn is_throttled_at(&self, bought_ru: f64) -> bool {
        !self.fits() || bought_ru < self.needed_ru
    }
}

impl Simulation {
    pub(super) fn run(
        key: &Key,
        values: &ValueTree,
        first_level: &Projection,
        load: ContainerLoad,
        conditions: &Conditions,
    ) -> Self {
        let Conditions { scale, workload, .. } = conditions;
        let loaded = values.resized(scale.loaded_share());
        let contents = Contents { loaded: &loaded, full: values, first_level };
        let ranges = creation::ranges(&contents, &load, conditions);

        let layout = load.layout(values, ranges);
        let smaller = (!scale.is_loaded_whole()).then(|| load.layout(&loaded, ranges));
        let loaded_layout = smaller.as_ref().unwrap_or(&layout);
        let capacity = workload.account.capacity;
        let steady_ru = if workload.is_assumed { 0.0 } else { loaded_layout.needed_ru(capacity) };
        let bulk_load = BulkLoad::new(&contents, ranges, steady_ru, conditions);
        let snapshot = |layout: &Layout, values: &ValueTree| {
            Snapshot::new(layout, values.stored_bytes(), bulk_load.load_ru, conditions)
        };
        let when_loaded = snapshot(loaded_layout, &loaded);
        let full = snapshot(&layout, values);

        let at_horizon = conditions.life.map_or(full, |_| {
            let peak = values.resized(conditions.peak_multiple(Pace::Likely));
            let mut grown = load.layout(&peak, ranges);
            // Each size is cut afresh, but a real split never brings two loads together.
            grown.busiest_ru = grown.busiest_ru.min(loaded_layout.busiest_ru);
            snapshot(&grown, &peak)
        });
        let bought_ru = workload.account.ru.filter(|_| capacity != Capacity::Serverless);
        Self {
            throttling: bought_ru.and_then(|ru| Throttling::find(key, values, &load, &layout, ru as f64)),
            busiest_when_new_ru: load.busiest_when_new_ru(first_level),
            would_fit_if_larger: scale.is_assumed
                && !full.fits()
                && load.layout(&values.resized(FAR_LARGER), ranges).busiest_ru <= load.limit_ru,
            hot_spot: load.hot_spot,
            bulk_load,
            when_loaded,
            full,
            at_horizon,
            layout,
        }
    }

    /// Whether a serverless container throttles only for want of the partitions that more data would give it.
    pub fn lacks_serverless_partitions(&self, conditions: &Conditions) -> bool {
        conditions.workload.account.capacity == Capacity::Serverless
            && !self.when_loaded.fits()
            && self.hot_spot.ru <= conditions.partition_limit_ru()
    }

    /// The most that has to be provisioned before the horizon, or `None` if even then no amount is enough.
    pub fn most_required_ru(&self) -> Option<f64> {
        let at_horizon = self.at_horizon.required_ru?;
        Some(self.when_loaded.required_ru.map_or(at_horizon, |when_loaded| when_loaded.max(at_horizon)))
    }
}

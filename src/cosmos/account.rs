//! The settings of an account, and the throughput that each allows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{CONTAINER_RU, MANUAL_RU_PER_NEW_PARTITION, PARTITION_RU, SERVERLESS_PARTITION_RU};
use crate::units::GB;

/// The account's settings.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Account {
    /// Manual, autoscale or serverless.
    pub capacity: Capacity,
    /// Strong and bounded staleness double the charge of reads.
    pub consistency: Consistency,
    /// Each region is billed in full.
    pub regions: u32,
    /// The RU/s that the user means to buy.
    pub ru: Option<u64>,
}

impl Default for Account {
    fn default() -> Self {
        Self { capacity: Capacity::default(), consistency: Consistency::default(), regions: 1, ru: None }
    }
}

/// How throughput is bought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Capacity {
    /// A fixed RU/s
    #[default]
    Manual,
    /// Between 10% and 100% of a maximum RU/s
    Autoscale,
    /// Pay for each request
    Serverless,
}

/// The account's consistency level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Consistency {
    Strong,
    BoundedStaleness,
    #[default]
    Session,
    ConsistentPrefix,
    Eventual,
}

impl Account {
    /// A serverless account has one region.
    pub(crate) fn billed_regions(&self) -> f64 {
        if self.capacity == Capacity::Serverless { 1.0 } else { self.regions.into() }
    }

    /// Whether it is serverless, and has a setting that a serverless account cannot.
    pub(crate) fn is_contradictory(&self) -> bool {
        self.capacity == Capacity::Serverless && (self.regions > 1 || self.ru.is_some())
    }
}

impl Consistency {
    /// The two strongest levels read from two replicas.
    pub(crate) fn read_multiplier(self) -> f64 {
        match self {
            Self::Strong | Self::BoundedStaleness => 2.0,
            Self::Session | Self::ConsistentPrefix | Self::Eventual => 1.0,
        }
    }
}

impl Capacity {
    /// The most that one physical partition serves.
    pub(crate) fn partition_ru(self) -> f64 {
        match self {
            Self::Manual | Self::Autoscale => PARTITION_RU,
            Self::Serverless => SERVERLESS_PARTITION_RU,
        }
    }

    /// A new container gets one physical partition for each of these, or part of it.
    pub(crate) fn new_partition_ru(self) -> f64 {
        if self == Self::Manual { MANUAL_RU_PER_NEW_PARTITION } else { PARTITION_RU }
    }

    /// How many physical partitions a container that is created at its quota gets.
    pub(crate) fn most_new_partitions(self) -> f64 {
        (CONTAINER_RU / self.new_partition_ru()).ceil()
    }

    /// The least setting of at least `ru` that the service accepts. The minimums are those of
    /// `concepts-limits`: they rise with the storage, and with the highest RU/s that was ever set.
    pub(crate) fn setting(self, ru: f64, stored_bytes: f64, highest_ever_ru: f64) -> f64 {
        let gb = stored_bytes / GB;
        let (minimum, step) = match self {
            Self::Manual => (gb.max(400.0).max(highest_ever_ru / 100.0), 100.0),
            Self::Autoscale => ((gb * 10.0).max(1000.0).max(highest_ever_ru / 10.0), 1000.0),
            Self::Serverless => (0.0, 1.0),
        };
        (ru.max(minimum) / step).ceil() * step
    }
}

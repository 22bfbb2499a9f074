//! How throughput is bought, and what it costs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{PARTITION_RU, SERVERLESS_PARTITION_RU};
use crate::units::GB;

const HOURS_A_MONTH: f64 = 730.0;
/// When the default prices were last compared with a source.
pub const PRICES_DATED: &str = "2026-11";

/// How throughput is bought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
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

impl Consistency {
    pub(crate) fn read_multiplier(self) -> f64 {
        if matches!(self, Self::Strong | Self::BoundedStaleness) { 2.0 } else { 1.0 }
    }
}

impl Capacity {
    pub(crate) fn partition_ru(self) -> f64 {
        if self == Self::Serverless { SERVERLESS_PARTITION_RU } else { PARTITION_RU }
    }

    /// The least setting of at least `ru` that the service accepts.
    pub(crate) fn setting(self, ru: f64, stored_bytes: f64, highest_ever: f64) -> f64 {
        let gb = stored_bytes / GB;
        let (minimum, step) = match self {
            Self::Manual => (gb.max(400.0).max(highest_ever / 100.0), 100.0),
            Self::Autoscale => ((gb * 10.0).max(1000.0).max(highest_ever / 10.0), 1000.0),
            Self::Serverless => (0.0, 1.0),
        };
        (ru.max(minimum) / step).ceil() * step
    }
}

/// Dollars in one region. The defaults are US list prices.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Prices {
    pub manual_100_ru_hour: f64,
    pub autoscale_100_ru_hour: f64,
    pub serverless_million_ru: f64,
    pub storage_gb_month: f64,
}

impl Default for Prices {
    fn default() -> Self {
        Self {
            manual_100_ru_hour: 0.008,
            autoscale_100_ru_hour: 0.012,
            serverless_million_ru: 0.25,
            storage_gb_month: 0.25,
        }
    }
}

impl Prices {
    pub fn hour(&self, capacity: Capacity, billed_ru: f64) -> f64 {
        match capacity {
            Capacity::Manual => billed_ru / 100.0 * self.manual_100_ru_hour,
            Capacity::Autoscale => billed_ru / 100.0 * self.autoscale_100_ru_hour,
            Capacity::Serverless => billed_ru * 3600.0 / 1e6 * self.serverless_million_ru,
        }
    }

    pub fn month(&self, capacity: Capacity, billed_ru: f64, stored_bytes: f64) -> f64 {
        self.hour(capacity, billed_ru) * HOURS_A_MONTH + stored_bytes / GB * self.storage_gb_month
    }
}

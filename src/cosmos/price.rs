//! What throughput and storage cost.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::account::Capacity;
use crate::units::{GB, HOUR_SECONDS};

/// Azure's price lists take a month to have this many.
const HOURS_A_MONTH: f64 = 730.0;
/// When the default prices were last compared with a source.
pub const PRICES_DATED: &str = "2026-11";

/// Dollars in one region. The defaults are US list prices.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Prices {
    /// For 100 RU/s of manual throughput, an hour.
    pub manual_100_ru_hour: f64,
    /// For 100 RU/s of autoscale throughput, an hour.
    pub autoscale_100_ru_hour: f64,
    /// For a million RU in a serverless account.
    pub serverless_million_ru: f64,
    /// For a GB of storage, a month.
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
    /// The top of the range leaves room for any currency.
    pub(crate) fn are_in_range(&self) -> bool {
        let prices = [
            self.manual_100_ru_hour,
            self.autoscale_100_ru_hour,
            self.serverless_million_ru,
            self.storage_gb_month,
        ];
        prices.iter().all(|price| (0.0..=1e9).contains(price))
    }

    pub(crate) fn hour(&self, capacity: Capacity, billed_ru: f64) -> f64 {
        match capacity {
            Capacity::Manual => billed_ru / 100.0 * self.manual_100_ru_hour,
            Capacity::Autoscale => billed_ru / 100.0 * self.autoscale_100_ru_hour,
            Capacity::Serverless => billed_ru * HOUR_SECONDS / 1e6 * self.serverless_million_ru,
        }
    }

    pub(crate) fn month(&self, capacity: Capacity, billed_ru: f64, stored_bytes: f64) -> f64 {
        self.hour(capacity, billed_ru) * HOURS_A_MONTH + stored_bytes / GB * self.storage_gb_month
    }
}

//! What the container holds on each day, from its load to the horizon. It is the same under every key.

use super::growth::{Growth, GrowthRate, Pace};
use super::{MOST_BYTES, Outlook};
use crate::units::YEAR_DAYS;

const DEFAULT_HORIZON_DAYS: f64 = 3.0 * YEAR_DAYS;

/// Days are counted from the load, and bytes are JSON.
#[derive(Clone, Copy, Debug)]
pub struct Life {
    pub rate: GrowthRate,
    pub ttl_days: Option<f64>,
    pub horizon_days: f64,
    pub is_horizon_stated: bool,
    loaded_bytes: f64,
}

impl Life {
    pub(super) fn new(rate: GrowthRate, outlook: Outlook, loaded_bytes: f64) -> Self {
        Self {
            rate,
            ttl_days: outlook.ttl_days,
            horizon_days: outlook.horizon_days.unwrap_or(DEFAULT_HORIZON_DAYS),
            is_horizon_stated: outlook.horizon_days.is_some(),
            loaded_bytes,
        }
    }

    pub(super) fn without_expiry(self) -> Self {
        Self { ttl_days: None, ..self }
    }

    /// The day after which the container stops growing. Loaded documents start their time to live afresh, so
    /// none expires before it. A percentage is taken as the growth that is left after expiry, and never stops.
    pub(super) fn last_day_of_growth(&self) -> f64 {
        match (self.rate.at(Pace::Likely), self.ttl_days) {
            (Growth::Steady(_), Some(ttl_days)) => ttl_days,
            _ => f64::INFINITY,
        }
    }

    /// The day within the horizon on which the container is largest.
    pub fn peak_day(&self) -> f64 {
        self.horizon_days.min(self.last_day_of_growth())
    }

    /// With a time to live, this is the size at which the container levels off, or its size at the horizon if that
    /// comes first.
    pub(super) fn implied_bytes(&self) -> Option<f64> {
        self.last_day_of_growth().is_finite().then(|| self.added_bytes(Pace::Likely, self.peak_day()))
    }

    pub fn peak_bytes(&self, pace: Pace) -> f64 {
        self.bytes(pace, self.peak_day())
    }

    fn bytes(&self, pace: Pace, day: f64) -> f64 {
        (self.loaded_bytes(day) + self.added_bytes(pace, day)).min(MOST_BYTES)
    }

    /// How long it would take to write all that the container ever holds, at the fastest that it is written.
    pub fn days_to_write_peak(&self) -> f64 {
        let day = self.peak_day();
        self.peak_bytes(Pace::Most) * day.min(1.0) / self.recent_bytes(Pace::Most, day, 1.0)
    }

    /// What is left of the load on a day.
    pub(super) fn loaded_bytes(&self, day: f64) -> f64 {
        match (self.rate.at(Pace::Likely), self.ttl_days) {
            (_, None) => self.loaded_bytes,
            (Growth::Steady(_), Some(ttl_days)) => {
                if day <= ttl_days {
                    self.loaded_bytes
                } else {
                    0.0
                }
            }
            // The size is given net of expiry, so new writes take the load's place bit by bit.
            (Growth::Compound(_), Some(ttl_days)) => self.loaded_bytes * (1.0 - day / ttl_days).max(0.0),
        }
    }

    /// What the container holds on a day, apart from its load.
    pub(super) fn added_bytes(&self, pace: Pace, day: f64) -> f64 {
        let bytes = match self.rate.at(pace) {
            Growth::Steady(daily_bytes) => daily_bytes * day.min(self.last_day_of_growth()),
            Growth::Compound(daily_factor) => {
                self.loaded_bytes * daily_factor.powf(day) - self.loaded_bytes(day)
            }
        };
        bytes.min(MOST_BYTES)
    }

    /// The part of that which was written in the period that ends on that day.
    pub(super) fn recent_bytes(&self, pace: Pace, day: f64, period_days: f64) -> f64 {
        let kept_days = period_days.min(day).min(self.ttl_days.unwrap_or(f64::INFINITY));
        match self.rate.at(pace) {
            Growth::Steady(_) => self.added_bytes(pace, kept_days),
            Growth::Compound(daily_factor) => {
                // Writes also make up for what expires.
                let expired_share = self.ttl_days.map_or(0.0, |ttl_days| kept_days / ttl_days);
                let written_share = 1.0 - daily_factor.powf(-kept_days) + expired_share;
                self.bytes(pace, day) * written_share.min(1.0)
            }
        }
    }
}

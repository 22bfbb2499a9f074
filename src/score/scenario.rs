//! What the user says about the full data set, and what follows for the input's scale.

use std::str::FromStr;

use crate::cosmos::limits::{INDEX_SHARE, SYSTEM_PROPERTY_BYTES};
use crate::data::Path;
use crate::infer::*;
use crate::profile::*;
use crate::score::Measurements;
use crate::units::{self, GB};

/// Microsoft's guidance is that cross-partition queries start to matter here.
pub const ASSUMED_BYTES: f64 = 100.0 * GB;
pub const MOST_BYTES: f64 = 10.0 * 1024.0 * 1024.0 * GB;

/// What the input stands for, and what to show of it.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    /// Keys to measure and list, whatever their rank.
    pub keys: Vec<Vec<Path>>,
    /// With none, the larger of the input and 100 GB is assumed.
    pub size: Option<Size>,
    /// How the input was drawn from the whole.
    pub sampling: Sampling,
    /// With none, it comes from the workload's creates or the data's own times.
    pub growth: Option<Growth>,
    /// How many days a document is kept.
    pub ttl_days: Option<f64>,
    /// A key fails if it fills a partition within this many days.
    pub horizon_days: Option<f64>,
    /// The path that says when a document was written, if the guess is wrong.
    pub time_path: Option<Path>,
    /// Which key values the report may show.
    pub disclosure: super::Disclosure,
}

/// The full data set.
#[derive(Clone, Copy, Debug)]
pub enum Size {
    /// As minified JSON.
    Bytes(f64),
    /// A count of documents.
    Documents(f64),
}

pub use crate::infer::Sampling;

/// How fast the container grows.
#[derive(Clone, Copy, Debug)]
pub enum Growth {
    /// Bytes of JSON a day.
    Steady(f64),
    /// The size is multiplied by this each day.
    Compound(f64),
}

impl FromStr for Growth {
    type Err = String;

    /// Reads `5GB/day` or `10%/month`.
    fn from_str(text: &str) -> Result<Self, String> {
        let expected = || "expected a rate such as 5GB/day or 10%/month".to_string();
        let (amount, period) = text.split_once('/').ok_or_else(expected)?;
        let days = units::parse_days(period)?;
        match amount.trim().strip_suffix('%').map(|percent| percent.trim().parse::<f64>()) {
            Some(Ok(percent)) if percent > 0.0 && percent < 1e4 => {
                Ok(Self::Compound((1.0 + percent / 100.0).powf(1.0 / days)))
            }
            Some(_) => Err(expected()),
            None => Ok(Self::Steady(units::parse_bytes(amount)? / days)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Scale {
    /// Full size over input size.
    pub factor: f64,
    pub is_assumed: bool,
    pub bytes: f64,
    pub documents: f64,
    /// The input is blocks of neighbouring rows.
    pub is_blocks: bool,
    system_bytes: f64,
}

impl Scale {
    /// `share` is the part of the input that the profile saw.
    pub fn new(profile: &Measurements, size: Option<Size>, share: f64) -> Self {
        let (bytes, documents) = (profile.totals.weight.bytes as f64, profile.totals.weight.documents as f64);
        let factor = match size {
            Some(Size::Bytes(full)) => full / bytes,
            Some(Size::Documents(full)) => full / documents,
            None => (ASSUMED_BYTES / bytes).max(1.0 / share),
        }
        .min(MOST_BYTES / bytes);
        let has_system_properties = profile.measured.has_system_properties();
        Self {
            factor,
            is_assumed: size.is_none() && factor > 1.0 / share,
            bytes: bytes * factor,
            documents: documents * factor,
            is_blocks: share < 1.0,
            system_bytes: if has_system_properties { 0.0 } else { SYSTEM_PROPERTY_BYTES },
        }
    }

    /// With system properties and the index.
    pub fn stored(&self, bytes: f64, documents: f64) -> f64 {
        (bytes + self.system_bytes * documents) * (1.0 + INDEX_SHARE)
    }

    pub fn stored_bytes(&self) -> f64 {
        self.stored(self.bytes, self.documents)
    }
}

//! What would settle whether a logical partition fits. Both rules about the storage limit give this advice.

use crate::data::Path;
use crate::infer::Sampling;
use crate::model::Conditions;
use crate::units::count;

#[derive(Clone, Debug)]
pub enum BetterSample {
    WholeInput,
    RandomRows(Option<f64>),
    LargestValues(Path),
    LongerWindow,
}

impl BetterSample {
    pub fn of(rows_needed: Option<f64>, conditions: &Conditions) -> Self {
        match &conditions.sampling {
            _ if conditions.scale.is_read_in_blocks() => Self::WholeInput,
            Sampling::Random => Self::RandomRows(rows_needed),
            Sampling::Groups(by) => Self::LargestValues(by.clone()),
            Sampling::Window => Self::LongerWindow,
        }
    }

    pub fn remedy(&self) -> String {
        match self {
            Self::WholeInput => "Leave out --quick.".into(),
            Self::RandomRows(Some(rows)) => format!("About {} random rows would settle it.", count(*rows)),
            Self::RandomRows(None) => "Run again on more rows, or end the key with the id.".into(),
            Self::LargestValues(by) => {
                format!(
                    "Sample rows at random. Only that, or a count of each value of {by}, shows the largest."
                )
            }
            Self::LongerWindow => "Sample a longer stretch, or rows at random.".into(),
        }
    }
}

//! How to divide a logical partition that is too large. Both rules about the storage limit give this advice.

use super::check::Container;
use crate::cosmos::limits::KEY_LEVELS;
use crate::data::{KeyValue, Path, Value};

pub const FILL_GAPS: &str = "Fill the property in before the load, or choose a path that every document has.";

#[derive(Clone, Debug)]
pub enum FinerKey {
    /// The large partition is that of the documents with no value.
    FillGaps,
    ReplaceLastLevel,
    AddLevelOrId(Path),
    AddLevelOrNewId,
}

impl FinerKey {
    pub fn of(largest: &KeyValue, container: &Container) -> Self {
        let key = &container.evaluation.key;
        if largest.values.iter().any(|value| matches!(value, Value::Absent | Value::Null)) {
            Self::FillGaps
        } else if key.levels().len() == KEY_LEVELS || key.is_joined() {
            Self::ReplaceLastLevel
        } else if let Some(id) = container.id_path.filter(|id| !key.paths().contains(id)) {
            Self::AddLevelOrId(id.clone())
        } else {
            Self::AddLevelOrNewId
        }
    }

    pub fn remedy(&self) -> String {
        match self {
            Self::FillGaps => FILL_GAPS.into(),
            Self::ReplaceLastLevel => "Replace the last level with a finer one.".into(),
            Self::AddLevelOrId(id) => {
                format!("Add a finer level, or {id} as the last one, or expire old documents.")
            }
            Self::AddLevelOrNewId => {
                "Add a finer level, or give each document an id and add /id as the last one.".into()
            }
        }
    }
}

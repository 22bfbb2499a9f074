//! The one place where key values enter a report, so that masking cannot be forgotten elsewhere.

use crate::cosmos::epk;
use crate::data::{Key, Level, Value};
use crate::infer::*;
use crate::profile::*;
use crate::score::Measurements;

const MASK: &str = "***";
const SHOWN_CHARACTERS: usize = 40;

/// Which key values a report may show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Disclosure {
    /// All but those that look personal.
    #[default]
    Impersonal,
    /// Personal ones too.
    All,
    /// None, nor their hashes.
    Nothing,
}

#[derive(Clone, Copy)]
pub struct Namer<'a> {
    pub profile: &'a Measurements,
    pub disclosure: Disclosure,
}

impl Namer<'_> {
    fn is_masked(&self, level: &Level, value: &Value) -> bool {
        let is_personal = || {
            self.profile.path(level.source()).is_some_and(|path| path.is_personal)
                || matches!(value, Value::String(text) if text.split_once('@').is_some_and(|(_, host)| host.contains('.')))
        };
        match self.disclosure {
            _ if matches!(value, Value::Absent | Value::Null | Value::NonScalar) => false,
            Disclosure::Impersonal => is_personal(),
            disclosure => disclosure == Disclosure::Nothing,
        }
    }

    pub fn json(&self, levels: &[Level], values: &[Value]) -> Vec<serde_json::Value> {
        levels
            .iter()
            .zip(values)
            .map(|(level, value)| if self.is_masked(level, value) { MASK.into() } else { value.to_json() })
            .collect()
    }

    /// A masked value's hash is withheld too, because guessing the value from it is easy.
    pub fn epk(&self, key: &Key, values: &[Value]) -> Option<String> {
        let is_masked = key.levels().iter().zip(values).any(|(level, value)| self.is_masked(level, value));
        (!is_masked && self.disclosure != Disclosure::Nothing)
            .then(|| epk::hex(key.hashed(values).iter().map(Value::key_component)))
    }

    /// Values as a sentence names them.
    pub fn label(&self, levels: &[Level], values: &[Value]) -> String {
        let one = |(level, value): (&Level, &Value)| match value {
            _ if self.is_masked(level, value) => MASK.into(),
            Value::Absent => "(absent)".into(),
            Value::NonScalar => "(object or array)".into(),
            Value::String(text) if text.chars().count() > SHOWN_CHARACTERS => {
                format!("\"{}…\"", text.chars().take(SHOWN_CHARACTERS - 1).collect::<String>())
            }
            Value::String(text) => format!("\"{text}\""),
            other => other.text().into_owned(),
        };
        levels.iter().zip(values).map(one).collect::<Vec<_>>().join(" / ")
    }
}

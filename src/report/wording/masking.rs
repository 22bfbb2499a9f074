//! The one place where key values enter a report, so that masking cannot be forgotten elsewhere.

use crate::cosmos::epk;
use crate::data::{Key, KeyValue, Path, Value};
use crate::infer::Inferences;
use crate::report::Disclosure;
use crate::rules::ValueNames;

const MASK: &str = "***";
const SHOWN_CHARACTERS: usize = 40;

#[derive(Clone, Copy)]
pub struct Masking<'a> {
    pub inferences: &'a Inferences,
    pub disclosure: Disclosure,
}

impl Masking<'_> {
    fn is_masked(&self, path: &Path, value: &Value) -> bool {
        let is_data = !matches!(value, Value::Absent | Value::Null | Value::NonScalar);
        is_data
            && match self.disclosure {
                Disclosure::All => false,
                Disclosure::Nothing => true,
                Disclosure::Impersonal => {
                    self.inferences.path(path).is_some_and(|path| path.is_personal) || has_email(value)
                }
            }
    }

    pub fn json(&self, path: &Path, value: &Value) -> serde_json::Value {
        if self.is_masked(path, value) { MASK.into() } else { value.to_json() }
    }

    /// A masked value's hash is withheld too, because guessing the value from it is easy.
    pub fn epk(&self, key: &Key, value: &KeyValue) -> Option<String> {
        let is_withheld = self.disclosure == Disclosure::Nothing
            || value.parts().any(|(path, value)| self.is_masked(path, value));
        (!is_withheld).then(|| epk::hex(key.hashed(&value.values).iter().map(Value::key_component)))
    }

    /// One level's value, as a sentence names it.
    pub fn label(&self, path: &Path, value: &Value) -> String {
        match value {
            _ if self.is_masked(path, value) => MASK.into(),
            Value::Absent => "(absent)".into(),
            Value::NonScalar => "(object or array)".into(),
            Value::String(text) if text.chars().count() > SHOWN_CHARACTERS => {
                format!("\"{}…\"", text.chars().take(SHOWN_CHARACTERS - 1).collect::<String>())
            }
            Value::String(text) => format!("\"{text}\""),
            other => other.text().into_owned(),
        }
    }

    /// A folder such as `tenant=acme` gives its files a property, so its name holds a value like any other.
    pub fn input_name(&self, name: &str) -> String {
        let segments = name.split('/').map(|segment| match segment.split_once('=') {
            Some((property, text)) if self.is_masked(&Path::top(property), &Value::String(text.into())) => {
                format!("{property}={MASK}")
            }
            _ => segment.into(),
        });
        segments.collect::<Vec<_>>().join("/")
    }
}

impl ValueNames for Masking<'_> {
    fn name(&self, value: &KeyValue) -> String {
        value.parts().map(|(path, value)| self.label(path, value)).collect::<Vec<_>>().join(" / ")
    }
}

/// The sample can miss the few addresses in a path of other things, so each value is looked at as well.
fn has_email(value: &Value) -> bool {
    matches!(value, Value::String(text) if text.split_once('@').is_some_and(|(_, host)| host.contains('.')))
}

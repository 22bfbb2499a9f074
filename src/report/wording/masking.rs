//! The one place where key values enter a report, so that masking cannot be forgotten elsewhere.

use crate::cosmos::epk;
use crate::data::{Key, KeyValue, Path, Value, time};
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
                Disclosure::Impersonal => self.inferences.is_personal(path) || has_email(value),
            }
    }

    pub fn json(&self, path: &Path, value: &Value) -> serde_json::Value {
        if self.is_masked(path, value) { MASK.into() } else { value.to_json() }
    }

    /// A value that the workload names. If its path is misspelt, we have not seen whether it is personal.
    pub fn stated_json(&self, path: &Path, value: &Value) -> serde_json::Value {
        let is_unjudged = self.inferences.path(path).is_none() && self.disclosure != Disclosure::All;
        if is_unjudged { MASK.into() } else { self.json(path, value) }
    }

    /// The date of one of a time path's values.
    pub fn date(&self, path: &Path, seconds: f64) -> Option<String> {
        if self.is_masked(path, &Value::Number(seconds)) { Some(MASK.into()) } else { time::date(seconds) }
    }

    /// The date some days after the newest document. It would give away the newest value of a personal time.
    pub fn date_after(&self, days: f64) -> Option<String> {
        let timeline = self.inferences.timeline.as_ref()?;
        let is_withheld = self.disclosure != Disclosure::All && self.inferences.is_personal(&timeline.path);
        timeline.date_after(days).filter(|_| !is_withheld)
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
/// This is looser than the test for a role, because an address inside other text has to be masked too.
fn has_email(value: &Value) -> bool {
    matches!(value, Value::String(text) if text.split_once('@').is_some_and(|(_, host)| host.contains('.')))
}

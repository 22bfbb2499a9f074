//! The one place where key values enter a report, so that masking cannot be forgotten elsewhere.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::cosmos::epk;
use crate::data::{Key, KeyValue, Path, Value, time};
use crate::infer::{Inferences, is_personal_file_name};
use crate::report::Disclosure;
use crate::rules::ValueNames;

const MASK: &str = "***";
const SHOWN_CHARACTERS: usize = 40;

pub struct Masking<'a> {
    pub inferences: &'a Inferences,
    disclosure: Disclosure,
    /// The inputs as the user typed them.
    inputs: &'a [String],
    has_masked: AtomicBool,
}

impl<'a> Masking<'a> {
    pub fn new(inferences: &'a Inferences, disclosure: Disclosure, inputs: &'a [String]) -> Self {
        Self { inferences, disclosure, inputs, has_masked: false.into() }
    }

    fn is_masked(&self, path: &Path, value: &Value) -> bool {
        let is_data = !matches!(value, Value::Absent | Value::Null | Value::NonScalar);
        let is_masked = is_data
            && match self.disclosure {
                Disclosure::All => false,
                Disclosure::Nothing => true,
                Disclosure::Impersonal => !self.inferences.is_harmless(path, value),
            };
        self.has_masked.fetch_or(is_masked, Relaxed);
        is_masked
    }

    /// Says why values are masked, if any has been and the user did not ask for it.
    pub fn explanation(&self) -> Option<String> {
        (self.disclosure == Disclosure::Impersonal && self.has_masked.load(Relaxed))
            .then(|| format!("Values that could be private are shown as {MASK}. --show-personal shows them."))
    }

    pub fn json(&self, path: &Path, value: &Value) -> serde_json::Value {
        if self.is_masked(path, value) { MASK.into() } else { value.to_json() }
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

    /// A value's own text, or a mask with a number that tells it from the others.
    pub fn numbered(&self, path: &Path, value: &Value, number: usize) -> String {
        if self.is_masked(path, value) { format!("{MASK} {number}") } else { value.text().into_owned() }
    }

    /// A masked name tells no file from another, so it is given the file's place in the order of reading.
    pub fn numbered_file(&self, name: &str, index: usize) -> String {
        let shown = self.file(name);
        if shown == name { shown } else { format!("{shown} (file {})", index + 1) }
    }
}

impl ValueNames for Masking<'_> {
    fn name(&self, value: &KeyValue) -> String {
        value.parts().map(|(path, value)| self.label(path, value)).collect::<Vec<_>>().join(" / ")
    }

    fn hides_all_text(&self) -> bool {
        self.disclosure == Disclosure::Nothing
    }

    /// A folder such as `tenant=acme` holds a value like any other. Any name that the user did not type may hold one.
    fn file(&self, name: &str) -> String {
        let is_typed = |segment: &str| {
            self.inputs.iter().any(|input| input.split(['/', '\\']).any(|typed| typed == segment))
        };
        let segments = name.split('/').map(|segment| match (segment.split_once('='), self.disclosure) {
            (Some((property, text)), _)
                if self.is_masked(&Path::top(property), &Value::String(text.into())) =>
            {
                format!("{property}={MASK}")
            }
            (None, Disclosure::Nothing) if !is_typed(segment) => MASK.into(),
            (None, Disclosure::Impersonal) if !is_typed(segment) && is_personal_file_name(segment) => {
                MASK.into()
            }
            _ => segment.into(),
        });
        segments.collect::<Vec<_>>().join("/")
    }
}

//! A candidate partition key.

use std::fmt;

use super::advice::KeyKind;
use crate::cosmos::{Path, Value};
use crate::profile::{Grouping, Level, Period};

/// The property that holds a synthetic key.
pub const SYNTHETIC_PROPERTY: &str = "partitionKey";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub levels: Vec<Level>,
    /// Its levels are joined into one string, so it has no prefixes.
    pub is_synthetic: bool,
}

impl Key {
    pub fn plain<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { levels: paths.into_iter().cloned().map(Level::Path).collect(), is_synthetic: false }
    }

    pub fn synthetic(levels: Vec<Level>) -> Self {
        Self { levels, is_synthetic: true }
    }

    pub fn paths(&self) -> Vec<&Path> {
        self.levels.iter().map(Level::source).collect()
    }

    pub fn kind(&self) -> KeyKind {
        match self.levels.len() {
            _ if self.is_synthetic => KeyKind::Synthetic,
            1 => KeyKind::Single,
            _ => KeyKind::Hierarchical,
        }
    }

    pub fn grouping(&self) -> Grouping {
        Grouping::new(&self.levels)
    }

    /// The levels under each hash that the service computes: the first, the first two, and so on.
    pub fn prefixes(&self) -> impl Iterator<Item = &[Level]> {
        (if self.is_synthetic { self.levels.len() } else { 1 }..=self.levels.len())
            .map(|depth| &self.levels[..depth])
    }

    /// What the service hashes, given the values of some leading levels.
    pub fn hashed<'a>(&self, values: Vec<Value<'a>>) -> Vec<Value<'a>> {
        match self.is_synthetic {
            true => vec![Value::String(values.iter().map(Value::text).collect::<Vec<_>>().join("-").into())],
            false => values,
        }
    }

    /// How to compute a synthetic key.
    pub fn expression(&self) -> Option<String> {
        let part = |level: &Level| match level {
            Level::Path(path) => path.to_string(),
            Level::Bucket(path, Period::Month) => format!("utc_date({path}, \"yyyy-MM\")"),
            Level::Bucket(path, Period::Day) => format!("utc_date({path}, \"yyyy-MM-dd\")"),
            Level::Suffix(path, count) => format!("(crc32({path}) % {count} + 1)"),
        };
        let parts: Vec<String> = self.levels.iter().map(part).collect();
        self.is_synthetic.then(|| format!("{SYNTHETIC_PROPERTY} = {}", parts.join(" + \"-\" + ")))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |level: &Level| match level {
            Level::Path(path) => path.to_string(),
            Level::Bucket(_, Period::Month) => "month".into(),
            Level::Bucket(_, Period::Day) => "day".into(),
            Level::Suffix(_, count) => format!("1..{count}"),
        };
        f.write_str(&self.levels.iter().map(part).collect::<Vec<_>>().join(if self.is_synthetic {
            " + "
        } else {
            ","
        }))
    }
}

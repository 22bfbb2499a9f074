//! A partition key.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::path::FILLED_BY;
use super::{ByType, Grouping, Level, Path, Period, Value};
use crate::cosmos::epk;
use crate::error::{Error, ErrorKind, Result};

/// The property that holds a synthetic key.
pub const SYNTHETIC_PROPERTY: &str = "partitionKey";
pub const MOST_SUFFIXES: u32 = 1_000_000;
/// What stands between the parts of a synthetic key's name.
const JOINER: &str = " + ";

/// A partition key that Cosmos DB would accept: one to three different paths in order, or a synthetic key.
///
/// ```
/// let key: pkadvise::Key = "/tenantId,/userId".parse()?;
/// assert_eq!(key.paths().len(), 2);
/// assert!("/a,/a".parse::<pkadvise::Key>().is_err());
///
/// let mut options = pkadvise::Options::default();
/// options.scenario.add_key(key);
/// # Ok::<(), pkadvise::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    levels: Vec<Level>,
    /// Its levels are joined into one string, so it has no prefixes.
    is_joined: bool,
}

/// How a key is made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum KeyKind {
    /// One path.
    Single,
    /// Two or three levels.
    Hierarchical,
    /// A new property, computed from the paths.
    Synthetic,
}

/// A value of a key, or of its leading levels. It is the user's data, so it has no `Display`: only the
/// report's masking turns it into text.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyValue {
    pub levels: Vec<Level>,
    pub values: Vec<Value<'static>>,
}

impl Key {
    /// The key with these levels, if there can be one.
    pub fn new(paths: &[Path]) -> Result<Self> {
        Path::check_key(paths).map_err(|problem| Error::new(ErrorKind::InvalidOptions, problem))?;
        Ok(Self::plain(paths))
    }

    /// The caller knows that the paths make a key.
    pub(crate) fn plain<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { levels: paths.into_iter().cloned().map(Level::Path).collect(), is_joined: false }
    }

    pub(crate) fn joined(levels: Vec<Level>) -> Self {
        Self { levels, is_joined: true }
    }

    /// The path of each level, in order. In a name such as `/a + month`, the second is empty, because only the
    /// data says which path holds the time.
    pub fn paths(&self) -> Vec<&Path> {
        self.levels.iter().map(Level::source).collect()
    }

    /// How it is made.
    pub fn kind(&self) -> KeyKind {
        if self.is_synthetic() {
            KeyKind::Synthetic
        } else if self.levels.len() == 1 {
            KeyKind::Single
        } else {
            KeyKind::Hierarchical
        }
    }

    pub(crate) fn levels(&self) -> &[Level] {
        &self.levels
    }

    pub(crate) fn is_joined(&self) -> bool {
        self.is_joined
    }

    /// Whether it needs a property that the documents do not have.
    pub(crate) fn is_synthetic(&self) -> bool {
        self.is_joined || self.first_path().by_type().is_some()
    }

    pub(crate) fn is_hierarchical(&self) -> bool {
        self.hashed_levels() > 1
    }

    pub(crate) fn first_path(&self) -> &Path {
        self.levels[0].source()
    }

    pub(crate) fn grouping(&self) -> Grouping {
        Grouping::new(&self.levels)
    }

    /// How many hashes the service computes for one value.
    pub(crate) fn hashed_levels(&self) -> usize {
        if self.is_joined { 1 } else { self.levels.len() }
    }

    /// The levels under the first of those hashes, which decide where a document goes in a new container.
    pub(crate) fn first_prefix(&self) -> &[Level] {
        if self.is_joined { &self.levels } else { &self.levels[..1] }
    }

    /// The levels under each of those hashes: the first, the first two, and so on.
    pub(crate) fn prefixes(&self) -> impl Iterator<Item = &[Level]> {
        (self.first_prefix().len()..=self.levels.len()).map(|length| &self.levels[..length])
    }

    /// Pairs the values of some leading levels with those levels.
    pub(crate) fn value(&self, values: Vec<Value<'static>>) -> KeyValue {
        KeyValue { levels: self.levels[..values.len()].to_vec(), values }
    }

    /// What the service hashes, given the values of some leading levels.
    pub(crate) fn hashed<'a>(&self, values: &[Value<'a>]) -> Vec<Value<'a>> {
        if self.is_joined {
            let parts: Vec<_> = values.iter().map(Value::text).collect();
            vec![Value::String(parts.join("-").into())]
        } else {
            values.to_vec()
        }
    }

    /// Where those values fall in the hash space, from 0 to 1 at each hashed level.
    pub(crate) fn positions(&self, values: &[Value]) -> Vec<f64> {
        self.hashed(values).iter().map(|value| epk::position(value.key_component())).collect()
    }
}

impl KeyValue {
    /// Each level's value, with the path that it comes from.
    pub fn parts(&self) -> impl Iterator<Item = (&Path, &Value<'static>)> {
        self.levels.iter().map(Level::source).zip(&self.values)
    }
}

impl FromStr for Key {
    type Err = Error;

    /// Reads any name that a report prints: `/a`, `/a,/b,/c`, `/a + /b`, `/a + month`, `/a + day`, `/a + 1..50` or
    /// `/partitionKey by /type`.
    fn from_str(text: &str) -> Result<Self> {
        let invalid = |problem| Error::new(ErrorKind::InvalidOptions, problem);
        if let Some((property, rest)) = text.trim().split_once(FILLED_BY)
            && let Some(name) = property.strip_prefix('/')
            && name.trim_end_matches(|c: char| c.is_ascii_digit()) == SYNTHETIC_PROPERTY
        {
            let mut paths = Path::parse_key(rest).map_err(invalid)?;
            let discriminator = std::mem::take(&mut paths[0]);
            paths[0] =
                Path::filled(name, ByType { discriminator, sources: Vec::new(), otherwise: Path::default() });
            return Ok(Self::plain(&paths));
        }
        let mut cuts = text.match_indices(JOINER).map(|(at, _)| (&text[..at], &text[at + JOINER.len()..]));
        // A quoted name may hold the joiner too, and then what stands before it is not a path.
        match cuts.find_map(|(first, second)| Some((first.parse::<Path>().ok()?, second.trim()))) {
            Some((first, second)) => {
                let second = second_part(&first, second).map_err(invalid)?;
                Ok(Self::joined(vec![Level::Path(first), second]))
            }
            None => Ok(Self::plain(&Path::parse_key(text).map_err(invalid)?)),
        }
    }
}

/// A name does not say what a computed part is made from, so that path is left empty for the data to settle.
fn second_part(first: &Path, text: &str) -> std::result::Result<Level, String> {
    const EXPECTED: &str = "after + comes one path, month, day, or a range from 1..2 to 1..1000000; \
        put a property name that holds + in quotes";
    if let Some(count) = text.strip_prefix("1..") {
        let count = count.parse().ok().filter(|count| (2..=MOST_SUFFIXES).contains(count));
        return count.map(|count| Level::Suffix(Path::default(), count)).ok_or(EXPECTED.into());
    }
    match text {
        "month" => Ok(Level::Bucket(Path::default(), Period::Month)),
        "day" => Ok(Level::Bucket(Path::default(), Period::Day)),
        _ if text.starts_with('/') => {
            let second: Path = text.parse().map_err(|_| EXPECTED)?;
            if !text.ends_with(['"', '\'']) && text.contains(JOINER) {
                return Err("a synthetic key has two parts".into());
            }
            Path::check_key(&[first.clone(), second.clone()]).map(|()| Level::Path(second))
        }
        _ => Err(EXPECTED.into()),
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
        let parts: Vec<String> = self.levels.iter().map(part).collect();
        f.write_str(&parts.join(if self.is_joined { JOINER } else { "," }))
    }
}

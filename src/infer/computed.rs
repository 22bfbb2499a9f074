//! The paths that a synthetic key's computed part is made from, which its name does not say.

use super::Inferences;
use crate::data::{Key, Level, Path};

/// A source needs this many values for each suffix to spread over them evenly.
const VALUES_FOR_EACH_SUFFIX: u64 = 2;

impl Inferences {
    /// This is `None` if the data has no path to compute the key from.
    pub fn complete_key(&self, key: &Key) -> Option<Key> {
        let first = key.first_path();
        let computed = match *key.levels() {
            [_, Level::Bucket(_, period)] => {
                let timeline = self.timeline.as_ref().filter(|timeline| timeline.is_unambiguous)?;
                Level::Bucket(timeline.path.clone(), period)
            }
            [_, Level::Suffix(_, count)] => Level::Suffix(self.suffix_source(first, count)?.clone(), count),
            _ => return Some(key.clone()),
        };
        Some(Key::synthetic(vec![Level::Path(first.clone()), computed]))
    }

    /// The id, or else the finest identifier with enough values.
    fn suffix_source(&self, first: &Path, suffixes: u32) -> Option<&Path> {
        let finest = self.lookups().into_iter().rfind(|other| {
            other.path() != first && other.values() > VALUES_FOR_EACH_SUFFIX * u64::from(suffixes)
        });
        self.id_path().or(finest.map(|finest| finest.path()))
    }
}

//! A synthetic key's computed part: the path that it is made from, which its name does not say, and how it divides.

use super::Inferences;
use crate::data::{Grouping, Key, Level, Path};
use crate::profile::SampledGroup;
use crate::sketch::poisson::{self, CAUTIOUS_Z};

/// A source needs this many values for each suffix to spread over them evenly.
const VALUES_FOR_EACH_SUFFIX: u64 = 2;

impl Inferences {
    /// This is `None` if the data has no path to compute the key from.
    pub fn complete_key(&self, key: &Key) -> Option<Key> {
        let first = key.first_path();
        if let Some(by_type) = first.by_type() {
            let filled = self
                .filled_by(&by_type.discriminator)
                .filter(|filled| filled.name() == first.name() && !key.is_joined())?;
            return Some(Key::plain([filled].into_iter().chain(key.paths().into_iter().skip(1))));
        }
        let computed = match *key.levels() {
            [_, Level::Bucket(_, period)] => {
                let timeline = self.timeline.as_ref().filter(|timeline| timeline.is_unambiguous)?;
                Level::Bucket(timeline.path.clone(), period)
            }
            [_, Level::Suffix(_, count)] => Level::Suffix(self.suffix_source(first, count)?.clone(), count),
            _ => return Some(key.clone()),
        };
        Some(Key::joined(vec![Level::Path(first.clone()), computed]))
    }

    /// The top of the range for the largest share of the data that one value of a path has, divided among the
    /// suffixes. Only a unique source is sure to divide it evenly.
    pub fn most_share_with_suffix(&self, grouping: &Grouping) -> Option<f64> {
        let [Level::Path(path), Level::Suffix(source, suffixes)] = grouping.levels() else { return None };
        if !self.is_unique(source) {
            return None;
        }
        let all_bytes = self.sample.bytes();
        let all_documents = self.sample.documents() as f64;
        let most_share = |value: SampledGroup| {
            let documents = value.weight.documents as f64;
            let share = (value.weight.bytes as f64 / all_bytes as f64).max(documents / all_documents);
            share * poisson::upper(documents, CAUTIOUS_Z) / documents
        };
        let most =
            self.sample.commonest(&Grouping::of_path(path)).into_iter().map(most_share).reduce(f64::max)?;
        Some(most / f64::from(*suffixes))
    }

    /// The id, or else the finest identifier with enough values.
    fn suffix_source(&self, first: &Path, suffixes: u32) -> Option<&Path> {
        let finest = self.lookups().into_iter().rfind(|other| {
            other.path() != first && other.values() > VALUES_FOR_EACH_SUFFIX * u64::from(suffixes)
        });
        self.id_path().or(finest.map(|finest| finest.path()))
    }
}

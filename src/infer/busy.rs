//! Where the requests for a busy value go under each key. The sample shows which key values its documents have.

use std::collections::HashSet;

use super::Inferences;
use crate::data::{Grouping, Key, Level, Value};
use crate::workload::Busy;

/// A key value needs this many of the busy value's sampled rows before its share of them means anything.
const LEAST_ROWS_FOR_A_SHARE: u64 = 5;
/// A load that is spread over more values than this is as good as even.
const MOST_VALUES: usize = 256;
/// This stands for a level's value that the sample does not show. It has to hash somewhere, and any place will do.
const UNSEEN: &str = "?";

/// The values of some leading levels of a key, and the share of all requests that goes to them.
#[derive(Clone, Debug)]
pub struct BusyKeyValue {
    pub values: Vec<Value<'static>>,
    pub share: f64,
}

impl Inferences {
    pub fn follow_busy_value(&self, busy: &Busy, key: &Key) -> Vec<BusyKeyValue> {
        let busy_level = Level::Path(busy.path.clone());
        let follows =
            |level: &Level| level.plain_path().is_some_and(|path| self.determines(&busy.path, path));
        // Levels after those that the busy path settles divide its load as they divide its documents.
        let settled = key.prefixes().filter(|levels| levels.iter().all(follows)).last();
        let holding = key.prefixes().find(|levels| levels.contains(&busy_level));
        let levels = settled
            .into_iter()
            .chain(holding)
            .max_by_key(|levels| levels.len())
            .unwrap_or(key.first_prefix());

        let mut rows = self.rows_holding(busy);
        if let [first, Level::Suffix(source, suffixes)] = levels
            && follows(first)
            && self.is_unique(source)
        {
            if *suffixes as usize > MOST_VALUES {
                return Vec::new();
            }
            // The suffixes share it evenly, which the few rows that each has could not show.
            let own =
                rows.first().map_or(busy.value.clone(), |&row| self.sample.values(levels, row).remove(0));
            let with_suffix = |suffix: u32| BusyKeyValue {
                values: vec![own.clone(), Value::Number(suffix.into())],
                share: busy.share / f64::from(*suffixes),
            };
            return (1..=*suffixes).map(with_suffix).collect();
        }
        let sample = &self.sample;
        let documents: u64 = rows.iter().map(|&row| sample.weights[row].documents).sum();
        let is_one_value = levels.iter().all(follows);
        let is_coarse = |level: &Level| {
            level.plain_path().is_some_and(|path| *path == busy.path || !self.is_unique(path))
        };
        // Too few rows cannot show that other levels divide it, so it is taken to stay together.
        if documents < LEAST_ROWS_FOR_A_SHARE
            && (is_one_value || (holding.is_some() && levels.iter().all(is_coarse)))
        {
            let stand_in = |level: &Level| {
                if *level == busy_level { busy.value.clone() } else { Value::String(UNSEEN.into()) }
            };
            let values = match rows.first() {
                Some(&row) => sample.values(levels, row),
                None => levels.iter().map(stand_in).collect(),
            };
            return vec![BusyKeyValue { values, share: busy.share }];
        }

        // Rows that are too thinly spread over the later levels may still gather under an earlier one.
        let mut found = Vec::new();
        let prefixes: Vec<&[Level]> = key.prefixes().filter(|prefix| prefix.len() <= levels.len()).collect();
        for prefix in prefixes.into_iter().rev() {
            let hashes = sample.hashes(&Grouping::new(prefix));
            let mut common = sample.commonest_among(&hashes, rows.iter().copied());
            common.retain(|value| value.weight.documents >= LEAST_ROWS_FOR_A_SHARE);
            common.truncate(MOST_VALUES - found.len());
            let placed: HashSet<u64> = common.iter().map(|value| hashes[value.row]).collect();
            rows.retain(|&row| !placed.contains(&hashes[row]));
            found.extend(common.iter().map(|value| BusyKeyValue {
                values: sample.values(prefix, value.row),
                share: busy.share * value.weight.documents as f64 / documents as f64,
            }));
        }
        found
    }

    /// The values are compared as text, because a CSV file has no numbers.
    pub(super) fn rows_holding(&self, busy: &Busy) -> Vec<usize> {
        let Some(column) = self.sample.column(&busy.path) else { return Vec::new() };
        let text = busy.value.text();
        (0..self.sample.rows()).filter(|&row| column.value_in(row).rounded().text() == text).collect()
    }
}

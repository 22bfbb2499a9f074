//! Where the requests for a busy value go under each key. The sample shows which key values its documents have.

use super::Inferences;
use crate::data::{Grouping, Key, Level, Value};
use crate::workload::Busy;

/// A key value needs this many of the busy value's sampled rows before its share of them means anything.
const TELLING_ROWS: u64 = 5;
/// A load that is spread over more values than this is as good as even.
const MOST_VALUES: usize = 256;

/// The values of some leading levels of a key, and the share of all requests that goes to them.
#[derive(Clone, Debug)]
pub struct BusyKeyValue {
    pub values: Vec<Value<'static>>,
    pub share: f64,
}

impl Inferences {
    pub fn follow_busy_value(&self, busy: &Busy, key: &Key) -> Vec<BusyKeyValue> {
        let busy_level = Level::Path(busy.path.clone());
        // Levels after the busy path divide its load as they divide its documents.
        let levels =
            key.prefixes().find(|levels| levels.last() == Some(&busy_level)).unwrap_or(key.first_prefix());
        let rows = self.rows_holding(busy);
        if rows.is_empty() && levels == [busy_level] {
            return vec![BusyKeyValue { values: vec![busy.value.clone()], share: busy.share }];
        }

        let sample = &self.sample;
        let documents: u64 = rows.iter().map(|&row| sample.weights[row].documents).sum();
        let has_one_value = matches!(levels, [only] if self.determines(&busy.path, only.source()));
        sample
            .commonest_among(&sample.hashes(&Grouping::new(levels)), rows.iter().copied())
            .into_iter()
            .filter(|value| {
                value.weight.documents >= TELLING_ROWS
                    || (has_one_value && value.weight.documents == documents)
            })
            .take(MOST_VALUES)
            .map(|value| BusyKeyValue {
                values: sample.values(levels, value.row),
                share: busy.share * value.weight.documents as f64 / documents as f64,
            })
            .collect()
    }

    /// The values are compared as text, because a CSV file has no numbers.
    fn rows_holding(&self, busy: &Busy) -> Vec<usize> {
        let Some(column) = self.sample.column(&busy.path) else { return Vec::new() };
        let text = busy.value.text();
        (0..self.sample.rows()).filter(|&row| column.value_in(row).rounded().text() == text).collect()
    }
}

//! What the readers did to single records, counted, so that nothing is left out or changed without a word.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// Records of a change log, or the like, that hold no document.
    LeftOutDeletes,
    /// The objects of short lists that stand beside the documents in an envelope.
    LeftOutOtherRecords,
    /// Rows of a table with nothing in any field, which a spreadsheet leaves and a database writes for nulls.
    LeftOutEmptyRows,
    LeftOutRepeatedHeaders,
    /// Counts of rows, notes, rulers and end marks.
    LeftOutFooters,
    LeftOutTotals,
    /// Fields such as `NULL` and `\N`.
    ReadNullWords,
    /// Strings in a table that hold an object or an array.
    OpenedJsonStrings,
    /// Rows of a table in Synapse's full-fidelity schema.
    ReadFullFidelity,
}

#[derive(Default)]
pub struct Steps(BTreeMap<Step, u64>);

impl Steps {
    pub fn add(&mut self, step: Step, count: u64) {
        if count > 0 {
            *self.0.entry(step).or_default() += count;
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.counts().for_each(|(step, count)| self.add(step, count));
    }

    pub fn counts(self) -> impl Iterator<Item = (Step, u64)> {
        self.0.into_iter()
    }
}

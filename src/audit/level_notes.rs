//! Cheap notes on one level of the key, which say whether its values may be at odds with each other.

use std::collections::HashSet;

use super::spellings::folded;
use crate::data::{Column, KindCounts, ScalarType, Value};
use crate::sketch::ByHash;

/// This many strings take about 2 MB on each thread.
const REMEMBERED_STRINGS: usize = 100_000;

#[derive(Default)]
pub struct LevelNotes {
    pub kinds: KindCounts,
    /// The folded form of each string, by its hash, while there are few.
    strings: ByHash<u64>,
    has_forgotten: bool,
    has_lower: bool,
    has_upper: bool,
    /// Some string has space at an end, or letters whose case is not cheap to tell.
    has_other: bool,
}

impl LevelNotes {
    pub fn add(&mut self, column: Column) {
        self.kinds.add(column.cells, |cell| cell.hash.kind());
        for cell in
            column.cells.iter().filter(|cell| cell.hash.kind().scalar_type() == Some(ScalarType::String))
        {
            let is_known = !self.has_forgotten && self.strings.contains_key(&cell.hash.0);
            if !is_known && let Value::String(text) = column.value(cell) {
                self.add_string(cell.hash.0, &text);
            }
        }
    }

    fn add_string(&mut self, hash: u64, text: &str) {
        for byte in text.bytes() {
            self.has_lower |= byte.is_ascii_lowercase();
            self.has_upper |= byte.is_ascii_uppercase();
        }
        self.has_other |= !text.is_ascii() || text.trim_ascii().len() < text.len();
        self.has_forgotten |= self.strings.len() == REMEMBERED_STRINGS;
        if !self.has_forgotten {
            self.strings.insert(hash, folded(text));
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.kinds.merge(other.kinds);
        self.has_forgotten |= other.has_forgotten;
        self.has_lower |= other.has_lower;
        self.has_upper |= other.has_upper;
        self.has_other |= other.has_other;
        if !self.has_forgotten {
            self.strings.extend(other.strings);
        }
    }

    /// Whether two of the strings may differ only in case or surrounding space.
    pub fn may_have_variants(&self) -> bool {
        let can_differ_so = self.has_other || (self.has_lower && self.has_upper);
        can_differ_so
            && (self.has_forgotten
                || self.strings.values().collect::<HashSet<_>>().len() < self.strings.len())
    }
}

//! How the input was drawn from the whole, and whether it looks like the head of a sorted export instead.
//!
//! Being sorted is not enough to show that, because a fair sample of a sorted table is sorted too.

use std::collections::{BTreeSet, HashSet};

use super::shape::extremes;
use super::{Inferences, InferredPath};
use crate::data::{Grouping, Path, Value};

/// Less than this is more likely a stretch of a container's history than all of it.
pub const SHORT_HISTORY_DAYS: f64 = 7.0;
/// Fewer rows can look sorted by chance.
const LEAST_ROWS: usize = 50;
/// A sequence counts as rising if fewer than one step in this many falls.
const STEPS_FOR_EACH_FALL: usize = 20;
/// With a smaller share of its serial numbers than the first of these, the input has had rows left out along
/// the way. With a larger share than the second, it is an unbroken stretch.
const SPARSE_SERIALS: f64 = 0.3;
const DENSE_SERIALS: f64 = 0.9;
const LEAST_FILLED_SHARE: f64 = 0.9;
const LEAST_FILLED_IF_WHOLE: f64 = 0.999;
/// A fair sample catches small values in ones and twos. The values are whole if under one in five is so short.
const GLIMPSED_ROWS: usize = 2;
const VALUES_FOR_EACH_GLIMPSE: usize = 5;

/// How the input was drawn from the whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Sampling {
    /// Rows at random.
    #[default]
    Random,
    /// Everything from one stretch of a longer history.
    Window,
    /// Every document of some of this path's values.
    Groups(Path),
}

impl Sampling {
    pub(crate) fn sampled_by(&self) -> Option<&Path> {
        match self {
            Self::Groups(path) => Some(path),
            Self::Random | Self::Window => None,
        }
    }
}

/// The sign that the input is the start of a longer export.
#[derive(Clone, Debug)]
pub enum SortedHead {
    /// It has a few values of this path, each of them whole.
    ByValue(Path),
    /// It is an unbroken stretch of time.
    ByTime { path: Path, days: f64 },
}

impl Inferences {
    /// Whether the sample has every document of each value of this grouping that it has at all.
    pub fn has_whole_values(&self, grouping: &Grouping, sampling: &Sampling) -> bool {
        let Some(sampled_by) = sampling.sampled_by() else { return false };
        // The documents that lack a path share one value of it, whichever group they are from.
        let is_filled =
            |path| self.path(path).is_some_and(|path| path.facts.filled_share() > LEAST_FILLED_IF_WHOLE);
        // With one group sampled, every path would seem to follow it.
        let has_several = self.path(sampled_by).is_some_and(|path| path.values() > 1);
        let follows = |path| has_several && is_filled(path) && self.determines(path, sampled_by);
        grouping.plain_paths().any(|path| path == sampled_by || follows(path))
    }

    pub fn sorted_head(&self) -> Option<SortedHead> {
        let mut input_order: Vec<usize> = (0..self.sample.rows()).collect();
        input_order.sort_by_key(|&row| self.sample.sequences[row]);
        if input_order.len() < LEAST_ROWS {
            return None;
        }
        let serials = self.id_path().and_then(|id| self.serial_numbers(id, input_order.iter().copied()));
        let density = serials.as_deref().map(|serials| density(self.documents, serials));
        if density.is_some_and(|density| density < SPARSE_SERIALS) && serials.as_deref().is_some_and(rises) {
            return None;
        }

        let mut groupings = self
            .paths
            .iter()
            .filter(|path| path.is_repeated_identifier() && path.facts.filled_share() > LEAST_FILLED_SHARE);
        match groupings.find(|path| self.holds_whole_runs(path, &input_order)) {
            Some(path) => Some(SortedHead::ByValue(path.path().clone())),
            None => self.stretch_of_time(density.is_some_and(|density| density > DENSE_SERIALS)),
        }
    }

    fn holds_whole_runs(&self, path: &InferredPath, input_order: &[usize]) -> bool {
        let hashes = self.sample.hashes(&Grouping::of_path(path.path()));
        let runs: Vec<usize> =
            input_order.chunk_by(|&a, &b| hashes[a] == hashes[b]).map(<[_]>::len).collect();
        let values = hashes.iter().collect::<HashSet<_>>().len();
        // A tenth more runs than values allows for a few rows out of place.
        let is_sorted = runs.len() * 10 <= values * 11;
        let glimpsed = runs.iter().filter(|&&rows| rows <= GLIMPSED_ROWS).count();
        let is_whole = glimpsed * VALUES_FOR_EACH_GLIMPSE < runs.len().max(VALUES_FOR_EACH_GLIMPSE);
        // A constant says nothing, unless it is a tenant or the like, of which the whole has more.
        let is_telling = values > 1 || path.hint.is_owner();
        is_sorted && is_whole && is_telling && !self.spans_all_guids(path.path())
    }

    fn stretch_of_time(&self, has_dense_serials: bool) -> Option<SortedHead> {
        let timeline = self.timeline.as_ref()?;
        let mut rows = timeline.rows.clone();
        rows.sort_by_key(|timed| self.sample.sequences[timed.row]);
        let times: Vec<f64> = rows.iter().map(|timed| timed.seconds).collect();
        let days = timeline.span_days();
        let is_unbroken = days < SHORT_HISTORY_DAYS || has_dense_serials;
        (days > 0.0 && rises(&times) && is_unbroken)
            .then(|| SortedHead::ByTime { path: timeline.path.clone(), days })
    }

    /// The number in each of these rows' value, if every one is a number after any letters or marks.
    pub(super) fn serial_numbers(&self, path: &Path, rows: impl Iterator<Item = usize>) -> Option<Vec<f64>> {
        let column = self.sample.column(path)?;
        let serial = |row: usize| {
            let digits =
                column.value_in(row).text().trim_start_matches(|c: char| !c.is_ascii_digit()).parse::<u64>();
            digits.ok().map(|serial| serial as f64)
        };
        rows.map(serial).collect()
    }

    /// The head of a list sorted by GUID has only those that start with the lowest digits. These reach from
    /// the first quarter of the digits to the last.
    fn spans_all_guids(&self, path: &Path) -> bool {
        const GUID_DIGITS: usize = 32;
        let Some(column) = self.sample.column(path) else { return false };
        let first_digit = |cell| match column.value(cell) {
            Value::String(text) if text.len() >= GUID_DIGITS => text.chars().next()?.to_digit(16),
            _ => None,
        };
        let digits: Option<BTreeSet<u32>> = column.cells.iter().map(first_digit).collect();
        digits.is_some_and(|digits| digits.first() < Some(&0x4) && digits.last() >= Some(&0xc))
    }
}

/// The share that `count` numbers are of all those between the least and the greatest of `serials`.
pub(super) fn density(count: u64, serials: &[f64]) -> f64 {
    let (least, most) = extremes(serials);
    count as f64 / (most - least + 1.0)
}

fn rises(numbers: &[f64]) -> bool {
    let falls = numbers.windows(2).filter(|pair| pair[1] < pair[0]).count();
    falls * STEPS_FOR_EACH_FALL < numbers.len()
}

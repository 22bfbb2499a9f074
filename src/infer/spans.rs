//! Where each value's rows fall in the timeline, and whether that shows values that last or values that end.

use super::{Lifetime, Timeline};
use crate::sketch::ByHash;
use crate::units::DAY_SECONDS;

/// A value, or a whole grouping, needs this many sampled rows that repeat before its times say anything.
pub(super) const LEAST_ROWS_FOR_A_SPAN: usize = 8;
/// The chance of a value's closing silence averages a half if values last, and next to nothing if they end.
const LEAST_MEAN_CHANCE_IF_LASTING: f64 = 0.25;

/// The places of a value's first and last rows in the timeline.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: usize,
    pub last: usize,
    pub rows: usize,
}

impl Span {
    /// `hashes` has the value of each row of the sample.
    pub fn of_each(hashes: &[u64], timeline: &Timeline) -> ByHash<Self> {
        let mut spans = ByHash::<Self>::with_capacity_and_hasher(timeline.rows.len(), Default::default());
        for (place, timed) in timeline.rows.iter().enumerate() {
            let span = spans.entry(hashes[timed.row]).or_insert(Self { first: place, last: place, rows: 0 });
            span.last = place;
            span.rows += 1;
        }
        spans
    }

    pub fn days(self, timeline: &Timeline) -> f64 {
        (timeline.rows[self.last].seconds - timeline.rows[self.first].seconds) / DAY_SECONDS
    }

    pub fn length(self) -> usize {
        self.last - self.first
    }

    /// `n` rows that are scattered over a stretch span `(n - 1) / (n + 1)` of it on average.
    pub fn expected_part_of(self, stretch: usize) -> usize {
        stretch * (self.rows - 1) / (self.rows + 1)
    }

    pub fn covers_half(self, timeline: &Timeline) -> bool {
        self.length() * 2 >= timeline.rows.len()
    }

    pub fn is_long(self, timeline: &Timeline) -> bool {
        self.rows >= LEAST_ROWS_FOR_A_SPAN && self.covers_half(timeline)
    }

    /// Were the value still going, its rows after the first would be scattered up to the end of the timeline.
    /// This is the chance that they would all come as early as they do.
    pub fn chance_of_silence(self, timeline: &Timeline) -> f64 {
        (self.length() as f64 / (timeline.rows.len() - 1 - self.first) as f64).powi(self.rows as i32 - 1)
    }
}

/// Values last if either of two signs says so. One is that they are still going at the end, which holds for
/// values that arrived late. The other is that they span much of the time, which holds for those that come in bursts.
pub(super) fn judge(spans: &ByHash<Span>, timeline: &Timeline) -> Lifetime {
    let mut repeating: Vec<Span> = spans.values().copied().filter(|span| span.rows > 1).collect();
    if repeating.iter().map(|span| span.rows).sum::<usize>() < LEAST_ROWS_FOR_A_SPAN {
        return Lifetime::Unknown;
    }
    // A sum of floats depends on its order, and a map's order on its capacity.
    repeating.sort_unstable_by_key(|span| span.first);
    let chances: f64 = repeating.iter().map(|span| span.chance_of_silence(timeline)).sum();
    let spanned: usize = repeating.iter().map(|span| span.length()).sum();
    let expected: usize = repeating.iter().map(|span| span.expected_part_of(timeline.rows.len())).sum();
    if chances >= LEAST_MEAN_CHANCE_IF_LASTING * repeating.len() as f64 || spanned * 2 >= expected {
        Lifetime::Lasting
    } else {
        Lifetime::Bounded
    }
}

//! Whether a key's values keep gaining documents, as tenants and devices do, or end, as orders and visits do.

use super::Inferences;
use crate::profile::LogicalPartitions;
use crate::sketch::ByHash;

/// A value, or a whole grouping, needs this many sampled rows that repeat before its times say anything.
const TELLING_ROWS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lifetime {
    Lasting,
    Ending,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Lifetimes {
    /// That of the grouping's values, taken together.
    pub overall: Lifetime,
    /// That of each listed value. One with few sampled rows is taken to be like the rest.
    pub listed: Vec<Lifetime>,
}

/// Where a value's rows fall in the timeline, counted in rows.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    last: usize,
    rows: usize,
}

impl Lifetimes {
    pub fn unknown(partitions: &LogicalPartitions) -> Self {
        Self { overall: Lifetime::Unknown, listed: vec![Lifetime::Unknown; partitions.listed.len()] }
    }
}

impl Inferences {
    pub fn lifetimes(&self, partitions: &LogicalPartitions) -> Lifetimes {
        let Some(timeline) =
            self.timeline.as_ref().filter(|timeline| timeline.last_seconds() > timeline.first_seconds())
        else {
            return Lifetimes::unknown(partitions);
        };
        let hashes = self.sample.hashes(&partitions.grouping);
        let all_rows = timeline.rows.len();
        let mut spans = ByHash::<Span>::with_capacity_and_hasher(all_rows, Default::default());
        for (place, timed) in timeline.rows.iter().enumerate() {
            let span = spans.entry(hashes[timed.row]).or_insert(Span { first: place, last: place, rows: 0 });
            span.last = place;
            span.rows += 1;
        }

        let overall =
            judge(spans.values().filter(|span| span.rows > 1), all_rows).unwrap_or(Lifetime::Unknown);
        let listed = partitions
            .listed
            .iter()
            .map(|listed| judge(spans.get(&listed.hash), all_rows).unwrap_or(overall));
        Lifetimes { overall, listed: listed.collect() }
    }
}

/// Were a value's `n` rows scattered over the whole period, they would span `(n - 1) / (n + 1)` of it on
/// average, which is the expected range of `n` uniform draws. Values that span under half of that have ended.
fn judge<'a>(spans: impl IntoIterator<Item = &'a Span>, all_rows: usize) -> Option<Lifetime> {
    let mut rows = 0;
    let mut spanned = 0;
    let mut expected = 0;
    for span in spans {
        rows += span.rows;
        spanned += span.last - span.first;
        expected += all_rows * (span.rows - 1) / (span.rows + 1);
    }
    (rows >= TELLING_ROWS).then_some(if spanned * 2 >= expected {
        Lifetime::Lasting
    } else {
        Lifetime::Ending
    })
}

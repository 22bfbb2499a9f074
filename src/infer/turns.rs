//! Values that all end together and give way to a new set, which orders and visits never do. That shows a calendar
//! inside them, however they are spelt.

use std::cmp::Reverse;

use super::Timeline;
use super::spans::Span;
use crate::data::ValueHash;
use crate::sketch::ByHash;
use crate::units::DAY_SECONDS;

/// A turn ends where under one in this many of the usual number of values goes on, as a null may.
const VALUES_FOR_EACH_GOING_ON: i64 = 20;
/// Values that last through their turn span all that chance gives them of it, and visits in a day far less.
const LEAST_SHARE_OF_TURN: f64 = 0.8;
/// Few values cross the first and last rows of a window either, so a turn that ends there may have been cut short.
const ROWS_FOR_EACH_AT_AN_EDGE: usize = 50;
/// Anything shorter than this is more likely a batch of visits than a calendar.
const LEAST_DAYS: f64 = 0.5;

pub(super) struct Turns {
    pub days: f64,
    /// A turn has been seen from its start to its end.
    pub is_seen_whole: bool,
    /// The places in the timeline at which the turns start.
    starts: Vec<usize>,
}

impl Turns {
    pub fn find(spans: &ByHash<Span>, timeline: &Timeline) -> Option<Self> {
        let rows = &timeline.rows;
        // The lines of an order share one time, and so mingle with those of all the orders of that day.
        let moving: Vec<Span> = spans
            .values()
            .copied()
            .filter(|span| rows[span.last].seconds > rows[span.first].seconds)
            .collect();
        let starts = starts_of_turns(&moving, rows.len())?;
        let turn_at = |place: usize| {
            let next = starts.partition_point(|&start| start <= place);
            starts[next - 1]..starts.get(next).copied().unwrap_or(rows.len())
        };
        let middle = |span: &Span| span.first.midpoint(span.last);
        let spanned: usize = moving.iter().map(|span| span.length().min(turn_at(middle(span)).len())).sum();
        let expected: usize =
            moving.iter().map(|span| span.expected_part_of(turn_at(middle(span)).len())).sum();
        if (spanned as f64) < LEAST_SHARE_OF_TURN * expected as f64 {
            return None;
        }

        // A thin sample breaks off a few rows at each boundary, so turns count by their rows, and one of the longer
        // ones is taken.
        let seconds_at = |place: usize| rows[place.min(rows.len() - 1)].seconds;
        let longest = (0..rows.len()).map(turn_at).max_by_key(ExactSizeIterator::len)?;
        let edge = rows.len() / ROWS_FOR_EACH_AT_AN_EDGE;
        let mut inner_seconds: Vec<f64> = (0..rows.len())
            .map(turn_at)
            .filter(|turn| {
                turn.start > edge && turn.end + edge < rows.len() && turn.len() * 4 > longest.len()
            })
            .map(|turn| seconds_at(turn.end) - seconds_at(turn.start))
            .collect();
        inner_seconds.sort_by(f64::total_cmp);
        let usual = inner_seconds.get(inner_seconds.len() * 3 / 4).copied();
        let seconds = usual.unwrap_or(seconds_at(longest.end) - seconds_at(longest.start));
        let days = seconds / DAY_SECONDS;
        (days >= LEAST_DAYS).then_some(Self { days, is_seen_whole: usual.is_some(), starts })
    }

    /// A hash for each value's place among those of its turn, from the largest down.
    pub fn ranks(&self, spans: &ByHash<Span>) -> ByHash<u64> {
        let turn =
            |span: &Span| self.starts.partition_point(|&start| start <= span.first.midpoint(span.last));
        let mut values =
            Vec::from_iter(spans.iter().map(|(&hash, span)| (turn(span), Reverse(span.rows), hash)));
        values.sort_unstable();
        let ranked = values.chunk_by(|a, b| a.0 == b.0).flat_map(|turn| turn.iter().zip(0..));
        ranked.map(|(&(_, _, hash), rank)| (hash, ValueHash::of_number(f64::from(rank)).0)).collect()
    }
}

/// The places in the timeline that hardly any value crosses. This is `None` if one value is written at a time,
/// or if there is no such place between two sets of values.
fn starts_of_turns(spans: &[Span], rows: usize) -> Option<Vec<usize>> {
    let mut crossing = vec![0; rows + 1];
    for span in spans {
        crossing[span.first + 1] += 1;
        crossing[span.last + 1] -= 1;
    }
    for place in 1..rows {
        crossing[place] += crossing[place - 1];
    }
    let usual: i64 = *crossing[..rows].to_vec().select_nth_unstable(rows / 2).1;
    let is_start = |&place: &usize| crossing[place] * VALUES_FOR_EACH_GOING_ON < usual;
    let starts: Vec<usize> = (0..rows).filter(is_start).collect();
    let crowded_turns = starts.iter().filter(|&&start| start + 1 < rows && !is_start(&(start + 1))).count();
    (usual > 1 && crowded_turns > 1).then_some(starts)
}

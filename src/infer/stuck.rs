//! Values that go on gaining documents among values that end, as null or a default date does in a calendar.

use super::spans::{LEAST_ROWS_FOR_A_SPAN, Span};
use super::timeline::seconds_by_row;
use super::{Inferences, TimedRow, Timeline};
use crate::data::{Grouping, Level};
use crate::sketch::ByHash;
use crate::units::DAY_SECONDS;

/// A value of a calendar outlasts it if it spans this many periods. A document is late after as many.
const PERIODS_OUTLASTED: f64 = 2.0;
/// A date's late documents are usual if one of this many dates after it has a quarter as many. A week of them
/// bridges a weekend.
const FOLLOWING_PERIODS: u32 = 7;
const MOST_MULTIPLE_OF_FOLLOWING: usize = 4;

impl Inferences {
    /// Which of these values of a calendar do not end with their period.
    pub(super) fn stuck_in_calendar(
        &self,
        values: &[u64],
        period_days: f64,
        grouping: &Grouping,
        hashes: &[u64],
        spans: &ByHash<Span>,
        timeline: &Timeline,
    ) -> Vec<bool> {
        let is_long = |hash: &&u64| spans.get(hash).is_some_and(|span| span.is_long(timeline));
        let mut long: ByHash<Vec<TimedRow>> =
            values.iter().filter(is_long).map(|&hash| (hash, Vec::new())).collect();
        let mut rows_by_value = ByHash::<usize>::default();
        if !long.is_empty() || timeline.rows.len() < self.sample.rows() {
            for &timed in &timeline.rows {
                long.entry(hashes[timed.row]).and_modify(|own| own.push(timed));
            }
            for &hash in hashes.iter().filter(|hash| !spans.contains_key(hash)) {
                *rows_by_value.entry(hash).or_default() += 1;
            }
        }
        long.retain(|_, own| outlasts(own, period_days));
        if !long.is_empty() {
            for late in grouping.levels().iter().filter_map(|level| self.late_dates(level, timeline)) {
                long.retain(|_, own| !late.is_usual(own[0].row));
            }
        }
        // A value whose rows have no time has a date that is missing or a placeholder.
        let is_undated = |hash| rows_by_value.get(hash).is_some_and(|&rows| rows >= LEAST_ROWS_FOR_A_SPAN);
        values.iter().map(|hash| long.contains_key(hash) || is_undated(hash)).collect()
    }

    /// This is `None` unless the level is a date that follows the calendar.
    fn late_dates(&self, level: &Level, timeline: &Timeline) -> Option<LateDates> {
        let period_seconds = self.period(level, timeline)?.days * DAY_SECONDS;
        let dates = seconds_by_row(&self.sample, level.source())?;
        let is_late =
            |timed: &&TimedRow| timed.seconds - dates[timed.row] > PERIODS_OUTLASTED * period_seconds;
        let mut of_late_rows: Vec<f64> =
            timeline.rows.iter().filter(is_late).map(|late| dates[late.row]).collect();
        of_late_rows.sort_by(f64::total_cmp);
        Some(LateDates { dates, of_late_rows, period_seconds })
    }
}

/// Only the middle half of a value's rows counts, because a few documents arrive late for any date.
fn outlasts(rows: &[TimedRow], period_days: f64) -> bool {
    let middle_days = (rows[rows.len() * 3 / 4].seconds - rows[rows.len() / 4].seconds) / DAY_SECONDS;
    2.0 * middle_days > PERIODS_OUTLASTED * period_days
}

/// A date from before a window has only its late documents there, and so seems to go on. But so do the dates
/// that follow it, where a default stands alone.
struct LateDates {
    /// The date of each row of the sample, or NaN.
    dates: Vec<f64>,
    /// In rising order.
    of_late_rows: Vec<f64>,
    period_seconds: f64,
}

impl LateDates {
    fn is_usual(&self, row: usize) -> bool {
        let rows_before = |seconds: f64| self.of_late_rows.partition_point(|&date| date < seconds);
        let rows_in = |period: f64| {
            let start = self.dates[row] + (period - 0.5) * self.period_seconds;
            rows_before(start + self.period_seconds) - rows_before(start)
        };
        let following = (1..=FOLLOWING_PERIODS).map(|period| rows_in(period.into())).max().unwrap_or(0);
        following > 0 && rows_in(0.0) <= MOST_MULTIPLE_OF_FOLLOWING * following
    }
}

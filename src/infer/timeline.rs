//! Which path says when a document was written, and the sample in that order.

use std::cmp::{Ordering, Reverse};

use super::{InferredPath, Role, dependency, names};
use crate::data::Path;
use crate::data::time::{self, DateOrder};
use crate::profile::Sample;
use crate::sketch::poisson::{self, CAUTIOUS_Z};
use crate::units::{DAY_SECONDS, YEAR_DAYS};

/// Fewer rows in a window would show chance, or one order's lines, as heat.
const LEAST_WINDOW_ROWS: usize = 100;
/// A clock is compared with the time path on this many rows, and may run against it on one in two hundred.
const CLOCK_ROWS: usize = 400;
const ROWS_FOR_EACH_OPPOSED: usize = 200;
/// A time is a placeholder if the silence between it and the rest is this many times as long as all of those,
/// and a year at least.
const PLACEHOLDER_GAP_MULTIPLE: f64 = 2.0;
/// Up to one row in this many, at each end, may be from a bad clock. Such rows come this many times more thinly than
/// the rest.
const ROWS_FOR_EACH_STRAGGLER: usize = 20;
const STRAGGLERS_THINNER_BY: f64 = 10.0;
/// A quarter of this holds a whole week, so weekends do not look like a trend.
const LEAST_DAYS_FOR_A_TREND: f64 = 28.0;
/// An order has fewer lines than this.
const DOCUMENTS_OF_A_PARENT: u64 = 20;
/// A pace has picked up at this multiple of the average, or at the second if the newer half of the rows shows it.
const LEAST_SPEEDING: f64 = 1.1;
const LEAST_SPEEDING_BY_ROWS: f64 = 1.5;

/// Why a path is taken to say when a document was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeEvidence {
    Stated,
    /// The user said that it holds times, and no other path is likelier.
    StatedRole,
    /// Its name speaks of a creation or an event.
    NamedAsCreation,
    /// No name says more, and no other time has many more values.
    Finest,
    /// Its name speaks of a later change or of another date, but there is no better.
    OnlyOtherTimes,
    /// It is the database's own time of the last write, and there is no better.
    SystemTimestamp,
}

/// A row of the sample, and its time in seconds since 1970.
#[derive(Clone, Copy, Debug)]
pub struct TimedRow {
    pub row: usize,
    pub seconds: f64,
}

#[derive(Clone)]
pub struct Timeline {
    pub path: Path,
    pub evidence: TimeEvidence,
    /// The earliest comes first, and there is one at least.
    pub rows: Vec<TimedRow>,
    /// The path needs no date order to be read.
    pub is_unambiguous: bool,
    /// The paths whose value is the same for all the writes of one second.
    pub(super) clocks: Vec<Path>,
}

/// A path's times, in the order of the sample.
struct Times {
    rows: Vec<TimedRow>,
    order: DateOrder,
}

impl Timeline {
    pub(super) fn find(paths: &[InferredPath], sample: &Sample, stated: Option<&Path>) -> Option<Self> {
        let candidates = candidates(paths, sample);
        let Some(stated) = stated else {
            return candidates
                .iter()
                .find_map(|path| Self::new(path.path(), evidence(path), &candidates, sample));
        };
        Self::new(stated, TimeEvidence::Stated, &candidates, sample)
    }

    fn new(
        path: &Path,
        evidence: TimeEvidence,
        candidates: &[&InferredPath],
        sample: &Sample,
    ) -> Option<Self> {
        let Times { mut rows, order } = Times::read(sample, path, usize::MAX)?;
        let seconds_by_row = by_row(&rows, sample);
        rows.sort_unstable_by(|a, b| a.seconds.total_cmp(&b.seconds).then(a.row.cmp(&b.row)));
        let rows = without_stragglers(without_placeholders(&rows)).to_vec();

        let times = candidates.iter().map(|candidate| candidate.path()).chain([path]);
        let clocks = times.filter(|time| is_clock(sample, time, &seconds_by_row)).cloned().collect();
        Some(Self { path: path.clone(), evidence, rows, is_unambiguous: order == DateOrder::Unknown, clocks })
    }

    pub fn first_seconds(&self) -> f64 {
        self.rows[0].seconds
    }

    pub fn last_seconds(&self) -> f64 {
        self.rows[self.rows.len() - 1].seconds
    }

    /// The days from the first time to one tick after the last, so that seven dates span seven days.
    pub fn span_days(&self) -> f64 {
        let ticks = self.rows.chunk_by(|a, b| a.seconds == b.seconds).count() as f64;
        (self.last_seconds() - self.first_seconds()) * ticks / (ticks - 1.0).max(1.0) / DAY_SECONDS
    }

    /// The days that the input would span, had it all been written as fast as its latest quarter. A container
    /// whose writes have picked up goes on at the new pace. One whose writes have slowed may only be in a lull.
    pub fn days_at_latest_pace(&self, sample: &Sample) -> f64 {
        self.days_at_latest_count() / self.latest_size_multiple(sample)
    }

    /// How many times the mean size the documents of the latest quarter have, if that is beyond chance.
    fn latest_size_multiple(&self, sample: &Sample) -> f64 {
        let size = |timed: &TimedRow| {
            let weight = sample.weights[timed.row];
            weight.bytes as f64 / weight.documents as f64
        };
        let mean = |rows: &[TimedRow]| rows.iter().map(size).sum::<f64>() / rows.len() as f64;
        let latest = self.latest_quarter();
        let (overall, recent) = (mean(&self.rows), mean(latest));
        let error = latest.iter().map(|timed| (size(timed) - recent).powi(2)).sum::<f64>().sqrt()
            / latest.len() as f64;
        let has_grown = self.span_days() >= LEAST_DAYS_FOR_A_TREND
            && latest.len() >= LEAST_WINDOW_ROWS
            && recent - CAUTIOUS_Z * error > LEAST_SPEEDING * overall;
        if has_grown { recent / overall } else { 1.0 }
    }

    fn latest_quarter(&self) -> &[TimedRow] {
        let start = self.last_seconds() - (self.last_seconds() - self.first_seconds()) / 4.0;
        &self.rows[self.rows.partition_point(|timed| timed.seconds <= start)..]
    }

    /// [`Self::days_at_latest_pace`], by the count of documents alone.
    fn days_at_latest_count(&self) -> f64 {
        let days = self.span_days();
        let (last, latest_rows) = (self.last_seconds(), self.latest_quarter().len());
        let speeding = |rows: f64| 4.0 * rows / self.rows.len() as f64;
        let has_picked_up = days >= LEAST_DAYS_FOR_A_TREND
            && speeding(poisson::lower(latest_rows as f64, CAUTIOUS_Z)) > LEAST_SPEEDING;
        let by_time = if has_picked_up { days / speeding(latest_rows as f64) } else { days };

        // A long, thin tail of old documents can fill most of that quarter too. The newer half of the rows has none.
        let newer_half_days = (last - self.rows[self.rows.len() / 2].seconds) / DAY_SECONDS;
        let is_telling =
            newer_half_days >= LEAST_DAYS_FOR_A_TREND / 4.0 && self.rows.len() >= LEAST_WINDOW_ROWS;
        let by_rows = 2.0 * newer_half_days;
        if is_telling && by_rows * LEAST_SPEEDING_BY_ROWS < by_time { by_rows } else { by_time }
    }

    /// The times that a path holds in the sample, in rising order.
    pub(super) fn seconds_at(&self, sample: &Sample, path: &Path) -> Option<Vec<f64>> {
        let seconds = |rows: &[TimedRow]| Some(rows.iter().map(|timed| timed.seconds).collect());
        if *path == self.path {
            return seconds(&self.rows);
        }
        let mut rows = Times::read(sample, path, usize::MAX)?.rows;
        rows.sort_unstable_by(|a, b| a.seconds.total_cmp(&b.seconds));
        seconds(without_stragglers(without_placeholders(&rows)))
    }

    /// The most rows, as a share, whose date at this path lags their time by the same amount, to within a period.
    /// It is 1 for the day of the write or for 30 days after it, and less if some documents arrive late.
    pub(super) fn share_in_step(&self, sample: &Sample, path: &Path, period_days: f64) -> f64 {
        let Some(Times { rows: dates, .. }) = Times::read(sample, path, CLOCK_ROWS) else { return 0.0 };
        let lag = |timed: &TimedRow| {
            let place = dates.binary_search_by_key(&timed.row, |date| date.row).ok()?;
            Some(timed.seconds - dates[place].seconds)
        };
        let mut lags: Vec<f64> =
            self.rows.iter().filter(|timed| timed.row < CLOCK_ROWS).filter_map(lag).collect();
        lags.sort_by(f64::total_cmp);
        let in_period_from =
            |first: usize| lags[first..].partition_point(|lag| lag - lags[first] < period_days * DAY_SECONDS);
        (0..lags.len()).map(in_period_from).max().map_or(0.0, |rows| rows as f64 / lags.len() as f64)
    }

    /// The date this many days after the newest document.
    pub fn date_after(&self, days: f64) -> Option<String> {
        time::date(self.last_seconds() + days * DAY_SECONDS)
    }

    /// Equal runs of rows that are close in time.
    pub fn windows(&self, most: usize) -> impl Iterator<Item = &[TimedRow]> {
        self.rows.chunks_exact(self.rows.len().div_ceil(most).max(LEAST_WINDOW_ROWS).min(self.rows.len()))
    }
}

/// The time that each row of the sample holds at a path, or NaN.
pub(super) fn seconds_by_row(sample: &Sample, path: &Path) -> Option<Vec<f64>> {
    Some(by_row(&Times::read(sample, path, usize::MAX)?.rows, sample))
}

fn by_row(rows: &[TimedRow], sample: &Sample) -> Vec<f64> {
    let mut seconds = vec![f64::NAN; sample.rows()];
    for timed in rows {
        seconds[timed.row] = timed.seconds;
    }
    seconds
}

/// A time such as 1900-01-01 or 9999-12-31 would stretch the history, and so hide the growth. The middle half of
/// the rows is trusted, and grows outward until it meets too long a silence.
fn without_placeholders(rows: &[TimedRow]) -> &[TimedRow] {
    let (mut first, mut last) = (rows.len() / 4, rows.len() - 1 - rows.len() / 4);
    loop {
        let longest_gap = (PLACEHOLDER_GAP_MULTIPLE * (rows[last].seconds - rows[first].seconds))
            .max(YEAR_DAYS * DAY_SECONDS);
        if first > 0 && rows[first].seconds - rows[first - 1].seconds <= longest_gap {
            first -= 1;
        } else if rows.get(last + 1).is_some_and(|next| next.seconds - rows[last].seconds <= longest_gap) {
            last += 1;
        } else {
            return &rows[first..=last];
        }
    }
}

/// A few bad clocks stretch the history too, and leave no silence. An end is cut off where the rows thin out, if that
/// part is longer than the main stretch. A main stretch of under a day may be one import, and the rest the real history.
fn without_stragglers(rows: &[TimedRow]) -> &[TimedRow] {
    let outer = rows.len() / ROWS_FOR_EACH_STRAGGLER;
    let (first, last) = (outer, rows.len() - 1 - outer);
    let seconds_between = |a: usize, b: usize| (rows[a].seconds - rows[b].seconds).abs();
    let main_seconds = seconds_between(first, last);
    if main_seconds < DAY_SECONDS || rows.len() < LEAST_WINDOW_ROWS {
        return rows;
    }
    let thin_rows_a_second = (last - first) as f64 / main_seconds / STRAGGLERS_THINNER_BY;
    let edge = |inner: usize, end: usize| {
        let surplus =
            |&at: &usize| at.abs_diff(inner) as f64 - thin_rows_a_second * seconds_between(at, inner);
        let thins_out = (inner.min(end)..=inner.max(end)).max_by(|a, b| surplus(a).total_cmp(&surplus(b)));
        thins_out.filter(|&at| seconds_between(at, end) > main_seconds).unwrap_or(end)
    };
    &rows[edge(first, 0)..=edge(last, rows.len() - 1)]
}

/// The paths that hold times, the likeliest first. `_ts` may record only a past bulk load, so it comes last.
fn candidates<'a>(paths: &'a [InferredPath], sample: &Sample) -> Vec<&'a InferredPath> {
    let mut candidates: Vec<&InferredPath> =
        paths.iter().filter(|path| path.role == Role::Time || is_system_timestamp(path)).collect();
    candidates.retain(|time| time.is_stated() || !is_of_an_owner(time, paths, sample));
    let most_values = candidates.iter().map(|time| time.values()).max().unwrap_or(0);
    candidates.sort_by_key(|path| {
        // An instant that many documents share is when their parent was made.
        let is_shared = !path.is_whole_days && path.values() * DOCUMENTS_OF_A_PARENT < most_values;
        let fineness = path.values().max(1).ilog10();
        (
            path.role == Role::System,
            names::says_other_time(path.path()),
            is_shared,
            !names::says_created(path.path()),
            Reverse(fineness),
        )
    });
    candidates
}

/// Whether each account or the like has a time of its own, which all of its many documents repeat.
fn is_of_an_owner(time: &InferredPath, paths: &[InferredPath], sample: &Sample) -> bool {
    let mut owners = paths.iter().filter(|path| path.hint.is_owner());
    time.values() > 1
        && owners.any(|owner| {
            owner.values() * DOCUMENTS_OF_A_PARENT <= owner.facts.scalars()
                && time.values() * 2 > owner.values()
                && dependency::determines(sample, owner.path(), time.path())
        })
}

fn is_system_timestamp(path: &InferredPath) -> bool {
    path.path().name() == "_ts" && (path.role == Role::System || !path.is_stated())
}

fn evidence(path: &InferredPath) -> TimeEvidence {
    if path.role == Role::System {
        TimeEvidence::SystemTimestamp
    } else if path.is_stated() {
        TimeEvidence::StatedRole
    } else if names::says_other_time(path.path()) {
        TimeEvidence::OnlyOtherTimes
    } else if names::says_created(path.path()) {
        TimeEvidence::NamedAsCreation
    } else {
        TimeEvidence::Finest
    }
}

/// A clock keeps step with the time path and counts whole seconds or longer, as a `day` property does.
fn is_clock(sample: &Sample, path: &Path, seconds_by_row: &[f64]) -> bool {
    let Some(Times { rows, .. }) = Times::read(sample, path, CLOCK_ROWS) else { return false };
    let opposed = rows.windows(2).filter(|pair| {
        (pair[1].seconds - pair[0].seconds) * (seconds_by_row[pair[1].row] - seconds_by_row[pair[0].row])
            < 0.0
    });
    opposed.count() * ROWS_FOR_EACH_OPPOSED <= rows.len()
        && rows.iter().all(|timed| timed.seconds.fract() == 0.0)
}

impl Times {
    /// Reads the first rows of the sample, unless half of them have no time or they can be read two ways.
    fn read(sample: &Sample, path: &Path, most_rows: usize) -> Option<Self> {
        let is_enough = |times: &Self| times.rows.len() * 2 > sample.rows().min(most_rows);
        let unambiguous = Self::read_as(DateOrder::Unknown, sample, path, most_rows)?;
        if is_enough(&unambiguous) {
            return Some(unambiguous);
        }
        // A day past the twelfth can be read only one way, so the right order reads more of the dates.
        let day_first = Self::read_as(DateOrder::DayFirst, sample, path, most_rows)?;
        let month_first = Self::read_as(DateOrder::MonthFirst, sample, path, most_rows)?;
        let likelier = match day_first.rows.len().cmp(&month_first.rows.len()) {
            Ordering::Greater => day_first,
            Ordering::Less => month_first,
            Ordering::Equal => return None,
        };
        is_enough(&likelier).then_some(likelier)
    }

    fn read_as(order: DateOrder, sample: &Sample, path: &Path, most_rows: usize) -> Option<Self> {
        let column = sample.column(path)?;
        let cells = column.cells.iter().take_while(|cell| (cell.row as usize) < most_rows);
        let rows = cells.filter_map(|cell| {
            Some(TimedRow { row: cell.row as usize, seconds: time::parse(&column.value(cell), order)? })
        });
        Some(Self { rows: rows.collect(), order })
    }
}

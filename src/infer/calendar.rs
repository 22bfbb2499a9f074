//! Levels whose value follows the calendar: a day, a month, or any label that gives way to the next in turn.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::date_parts::DatePart;
use super::inner_calendar::InnerCalendar;
use super::spans::{Span, judge};
use super::spelt_period::{Rest, SpeltPeriod};
use super::{Inferences, Lifetime, Role, TimedRow, Timeline, names};
use crate::data::{self, Grouping, Level, Path, Value, time};
use crate::sketch::ByHash;
use crate::units::{DAY_SECONDS, HOUR_SECONDS};

/// A value has to hold the longest period of its kind.
pub(super) const LONGEST_YEAR_DAYS: f64 = 366.0;
pub(super) const LONGEST_QUARTER_DAYS: f64 = 92.0;
pub(super) const LONGEST_MONTH_DAYS: f64 = 31.0;
const SHORTEST_MONTH_DAYS: f64 = 28.0;
/// One row in this many may carry a label other than the one of its moment, as a late arrival does. With
/// more labels than this, it is one row in as many as there are labels, or visits that overlap would pass.
const ROWS_FOR_EACH_LATE_ARRIVAL: usize = 20;
/// A date keeps step with the writes if this share of them carry the current one.
const LEAST_SHARE_IN_STEP: f64 = 0.5;
/// A label needs this many sampled rows on average. With fewer, it may be an order with its lines.
const LEAST_ROWS_OF_A_LABEL: usize = 8;
/// The label of the moment may never end once it has lasted this many times as long as any before it.
const OUTLASTING_MULTIPLE: f64 = 1.5;
/// An hour, a weekday, a week, a month or a day of the year is no greater, and comes round again.
const MOST_RECURRING_NUMBER: f64 = 366.0;

/// The time for which one value takes the writes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Period {
    pub days: f64,
    /// The input does not show that a value ends then, so it may go on for any time.
    pub may_be_longer: bool,
}

/// A grouping's levels, by what time does to them.
pub(super) struct CalendarSplit {
    /// The shortest period among the levels that follow the calendar, if any do.
    pub period: Option<Period>,
    /// The levels that do not, and those that have a stem besides.
    pub others: Vec<Level>,
}

/// What time does to one path. It is worked out when first wanted, and many keys then ask again.
#[derive(Clone, Debug, Default)]
pub(super) struct PathCalendar {
    date_period_days: OnceLock<Option<f64>>,
    period: OnceLock<Option<Period>>,
    may_come_round: OnceLock<bool>,
    pub date_part: OnceLock<Option<DatePart>>,
    pub spelt: OnceLock<Option<SpeltPeriod>>,
    pub inner: OnceLock<Option<InnerCalendar>>,
    share_of_current: OnceLock<Option<f64>>,
}

impl Period {
    pub fn exactly(days: f64) -> Self {
        Self { days, may_be_longer: false }
    }

    pub fn at_least(days: f64) -> Self {
        Self { days, may_be_longer: true }
    }

    /// A value ends when any of its levels does.
    pub fn shortest(periods: impl IntoIterator<Item = Self>) -> Option<Self> {
        periods
            .into_iter()
            .min_by(|a, b| a.days.total_cmp(&b.days).then(a.may_be_longer.cmp(&b.may_be_longer)))
    }
}

impl Inferences {
    pub(super) fn split_calendar(&self, grouping: &Grouping, timeline: &Timeline) -> CalendarSplit {
        let parts: Vec<_> = grouping.levels().iter().map(|level| self.date_part(level, timeline)).collect();
        let known_parts: Vec<DatePart> = parts.iter().flatten().copied().collect();
        let (mut periods, mut others) = (Vec::new(), Vec::new());
        for (level, part) in grouping.levels().iter().zip(parts) {
            let period = match part {
                Some(part) => part.period_days(&known_parts).map(Period::exactly),
                None => self.period(level, timeline),
            };
            match period {
                Some(period) => periods.push(period),
                None => {
                    periods.extend(self.inner_calendar(level, timeline).map(|inner| inner.period));
                    others.push(level.clone());
                }
            }
        }
        CalendarSplit { period: Period::shortest(periods), others }
    }

    /// This is `None` unless the level's values take turns.
    pub(super) fn period(&self, level: &Level, timeline: &Timeline) -> Option<Period> {
        match level {
            Level::Bucket(_, data::Period::Day) => Some(Period::exactly(1.0)),
            Level::Bucket(_, data::Period::Month) => Some(Period::exactly(LONGEST_MONTH_DAYS)),
            Level::Suffix(..) => None,
            Level::Path(path) if self.is_unique(path) => None,
            Level::Path(path) => *self.path(path)?.calendar.period.get_or_init(|| {
                let of_date =
                    || self.spelt_date_days(path, timeline).or_else(|| self.date_period_days(path, timeline));
                of_date().map(Period::exactly).or_else(|| self.label_period(path, timeline))
            }),
        }
    }

    /// The period of a path that spells the date of its document and nothing else. This comes first, because
    /// `2027013115` would also pass for a count of seconds.
    fn spelt_date_days(&self, path: &Path, timeline: &Timeline) -> Option<f64> {
        self.spelt_period(path, timeline).filter(|spelt| spelt.rest == Rest::Nothing).map(|spelt| spelt.days)
    }

    fn date_period_days(&self, path: &Path, timeline: &Timeline) -> Option<f64> {
        *self.path(path)?.calendar.date_period_days.get_or_init(|| self.find_date_period_days(path, timeline))
    }

    /// A date of birth is no calendar, because its values keep gaining documents. A due date is one.
    fn find_date_period_days(&self, path: &Path, timeline: &Timeline) -> Option<f64> {
        let column = self.sample.column(path)?;
        let first = column.value(
            column
                .cells
                .iter()
                .find(|cell| cell.hash.kind().is_scalar() && !column.value(cell).text().is_empty())?,
        );
        let is_dated_text =
            matches!(first, Value::String(_)) && time::parse(&first, time::DateOrder::Unknown).is_some();
        if self.path(path)?.role != Role::Time && *path != timeline.path && !is_dated_text {
            return None;
        }
        let mut seconds = timeline.seconds_at(&self.sample, path)?;
        let rows = seconds.len();
        seconds.dedup();
        let days = match seconds[..] {
            [only] => days_of_lone_date(only, &first),
            _ => usual_gap_days(&seconds, rows),
        };
        // A version that is named by a date stays behind as the writes move on.
        let is_current =
            (timeline.last_seconds() - seconds[seconds.len() - 1]).abs() <= (days + 1.0) * DAY_SECONDS;
        let keeps_step = is_current
            && (seconds.len() == 1
                || timeline.clocks.contains(path)
                || *path == timeline.path
                || timeline.share_in_step(&self.sample, path, days) >= LEAST_SHARE_IN_STEP);
        let values_end = || {
            let spans = Span::of_each(&self.sample.hashes(&Grouping::of_path(path)), timeline);
            judge(&spans, timeline) == Lifetime::Bounded
        };
        (keeps_step || values_end()).then_some(days)
    }

    /// A window may show too few labels to measure one. Its spelling or its name then has to tell.
    fn label_period(&self, path: &Path, timeline: &Timeline) -> Option<Period> {
        if self.may_come_round(path) {
            return None;
        }
        let spelt = || self.spelt_period(path, timeline);
        match self.sample.repeats(path).values {
            1 => match spelt() {
                Some(spelt) if spelt.rest == Rest::Words => Some(Period::at_least(spelt.days)),
                spelt => (spelt.is_some() || names::says_period(path))
                    .then(|| Period::at_least(timeline.span_days())),
            },
            _ => {
                let runs = self.period_of_labels(path, timeline)?;
                Some(
                    spelt()
                        .filter(|spelt| spelt.rest == Rest::Words)
                        .map_or(runs, |spelt| Period::exactly(spelt.days)),
                )
            }
        }
    }

    /// The share of a moment's writes that carry the current value, if the level's values take turns.
    pub(super) fn share_of_current(&self, path: &Path, timeline: &Timeline) -> Option<f64> {
        *self.path(path)?.calendar.share_of_current.get_or_init(|| self.find_share_of_current(path, timeline))
    }

    fn find_share_of_current(&self, path: &Path, timeline: &Timeline) -> Option<f64> {
        let is_clock = timeline.clocks.contains(path)
            || self.date_part(&Level::Path(path.clone()), timeline).is_some()
            || self.follows_a_cycle(path, timeline);
        if is_clock {
            return Some(1.0);
        }
        let is_spelt = self.spelt_date_days(path, timeline).is_some();
        match self.date_period_days(path, timeline).filter(|_| !self.is_unique(path) && !is_spelt) {
            // A time finer than a second is another for each of a busy container's writes.
            Some(days) if days * DAY_SECONDS < 1.0 => None,
            Some(days) => Some(timeline.share_in_step(&self.sample, path, days))
                .filter(|&share| share >= LEAST_SHARE_IN_STEP),
            None => {
                let level = Level::Path(path.clone());
                self.period(&level, timeline).or_else(|| self.period_of_labels(path, timeline)).map(|_| 1.0)
            }
        }
    }

    fn period_of_labels(&self, path: &Path, timeline: &Timeline) -> Option<Period> {
        let has_few = self.sample.repeats(path).values * LEAST_ROWS_OF_A_LABEL <= timeline.rows.len();
        let hashes = has_few.then(|| self.sample.hashes(&Grouping::of_path(path)))?;
        period_of_runs(&timeline.rows, &hashes, timeline.span_days())
    }

    /// A short window shows an hour, a weekday or a month's name only once, so their silence is not their end.
    pub(super) fn may_come_round(&self, path: &Path) -> bool {
        let Some((found, column)) = self.path(path).zip(self.sample.column(path)) else { return false };
        let is_small = |cell| {
            let value = column.value(cell);
            let text = value.text();
            text.parse::<f64>().is_ok_and(|number| number <= MOST_RECURRING_NUMBER)
                || !text.contains(|c: char| c.is_ascii_digit())
        };
        !found.hint.is_identifier()
            && found.values() as f64 <= MOST_RECURRING_NUMBER
            && *found.calendar.may_come_round.get_or_init(|| column.cells.iter().all(is_small))
    }
}

/// Labels such as `sprint-7` take turns if these rows, in the order of time, fall into one run for each, and if the
/// runs leave no long silence in `span_days`, as orders and visits do. Only a label with another on each side has been
/// seen from its start to its end.
pub(super) fn period_of_runs(rows: &[TimedRow], hashes: &[u64], span_days: f64) -> Option<Period> {
    let values = HashSet::<u64>::from_iter(rows.iter().map(|timed| hashes[timed.row])).len();
    if values < 2 || values * LEAST_ROWS_OF_A_LABEL > rows.len() {
        return None;
    }
    let changes = rows.windows(2).filter(|pair| hashes[pair[0].row] != hashes[pair[1].row]).count();
    if changes > values + 2 * rows.len() / ROWS_FOR_EACH_LATE_ARRIVAL.max(values) {
        return None;
    }
    let mut times = ByHash::<Vec<f64>>::default();
    for timed in rows {
        times.entry(hashes[timed.row]).or_default().push(timed.seconds);
    }
    let inner_span = |times: &Vec<f64>| {
        let strays = times.len() / ROWS_FOR_EACH_LATE_ARRIVAL;
        (times[times.len() - 1 - strays] - times[strays]) * times.len() as f64
            / (times.len() - 1 - 2 * strays).max(1) as f64
    };
    let mut spans: Vec<(f64, usize)> =
        times.values().map(|times| (inner_span(times) / DAY_SECONDS, times.len())).collect();
    spans.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let current_days = inner_span(&times[&hashes[rows[rows.len() - 1].row]]) / DAY_SECONDS;
    let may_be_longer = values == 2 || current_days > OUTLASTING_MULTIPLE * spans[1].0;
    let covered_share = spans.iter().map(|(days, _)| days).sum::<f64>() / span_days;
    // The very longest is mostly sampling luck, so the labels of a quarter of the rows may be longer.
    let mut rows_in_longer = 0;
    let (days, _) = spans.into_iter().find(|(_, own_rows)| {
        rows_in_longer += own_rows;
        rows_in_longer * 4 > rows.len()
    })?;
    ((0.5..1.5).contains(&covered_share) && days > 0.0).then_some(Period { days, may_be_longer })
}

/// A window shorter than the period shows one value, so its spelling has to tell.
fn days_of_lone_date(seconds: f64, value: &Value) -> f64 {
    if value.text().len() == "2027-01".len() {
        LONGEST_MONTH_DAYS
    } else if seconds % DAY_SECONDS == 0.0 {
        1.0
    } else {
        HOUR_SECONDS / DAY_SECONDS
    }
}

/// The gap between one time and the next. A stray time makes a short gap and a sample leaves long ones, so a low
/// percentile is taken. Where times hardly repeat, nearly all gaps are from sampling, and the least is taken.
fn usual_gap_days(distinct_seconds: &[f64], rows: usize) -> f64 {
    let mut gaps: Vec<f64> = distinct_seconds.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let place = if rows >= 2 * distinct_seconds.len() { gaps.len() / 4 } else { 0 };
    let days = *gaps.select_nth_unstable_by(place, f64::total_cmp).1 / DAY_SECONDS;
    if (SHORTEST_MONTH_DAYS..LONGEST_MONTH_DAYS).contains(&days) { LONGEST_MONTH_DAYS } else { days }
}

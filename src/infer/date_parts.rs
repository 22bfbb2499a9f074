//! Levels that hold a part of the document's date as a number, as separate year, month and day properties do.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::calendar::{LONGEST_MONTH_DAYS, LONGEST_QUARTER_DAYS, LONGEST_YEAR_DAYS};
use super::{Inferences, InferredPath, Timeline};
use crate::data::{Level, Path, time};
use crate::units::{DAY_SECONDS, HOUR_SECONDS};

/// A part is compared with the time path on about this many rows. One in ten may differ, as local dates do.
pub(super) const COMPARED_ROWS: usize = 200;
pub(super) const ROWS_FOR_EACH_DIFFERING: usize = 10;
/// A local date can be on either side of the one in UTC.
const ZONE_SECONDS: [f64; 3] = [0.0, -12.0 * 3600.0, 12.0 * 3600.0];
/// The hours of a day and the days of a week. Two neighbouring distances fit anything with under four values.
const CYCLES: [(f64, usize); 2] = [(HOUR_SECONDS, 24), (DAY_SECONDS, 7)];
const LEAST_STEPS_SEEN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DatePart {
    Year,
    /// This is written as 202701.
    YearAndMonth,
    /// This is written as 20270131.
    Date,
    Month,
    DayOfMonth,
    DayOfYear,
    Quarter,
    IsoWeek,
    /// This is counted from the week of the first of January, and starts on a Sunday.
    AmericanWeek,
}

impl DatePart {
    const ALL: [Self; 9] = [
        Self::Year,
        Self::YearAndMonth,
        Self::Date,
        Self::Month,
        Self::DayOfMonth,
        Self::DayOfYear,
        Self::Quarter,
        Self::IsoWeek,
        Self::AmericanWeek,
    ];

    fn of(self, date: Date) -> i32 {
        match self {
            Self::Year => date.year().into(),
            Self::YearAndMonth => 100 * i32::from(date.year()) + i32::from(date.month()),
            Self::Date => 100 * Self::YearAndMonth.of(date) + i32::from(date.day()),
            Self::Month => date.month().into(),
            Self::DayOfMonth => date.day().into(),
            Self::DayOfYear => date.day_of_year().into(),
            Self::Quarter => (i32::from(date.month()) + 2) / 3,
            Self::IsoWeek => date.iso_week_date().week().into(),
            Self::AmericanWeek => {
                let days_before = date.first_of_year().weekday().to_sunday_zero_offset();
                (Self::DayOfYear.of(date) + i32::from(days_before) + 6) / 7
            }
        }
    }

    /// Whether its numbers are too long to match a date by chance, so that even one called a key is a date.
    fn is_unmistakable(self) -> bool {
        matches!(self, Self::YearAndMonth | Self::Date)
    }

    /// The days for which this part has one value, if it and the other parts name a time that never comes again.
    pub fn period_days(self, beside: &[Self]) -> Option<f64> {
        let has = |part| beside.contains(&part);
        match self {
            Self::Year => Some(LONGEST_YEAR_DAYS),
            Self::YearAndMonth => Some(LONGEST_MONTH_DAYS),
            Self::Date => Some(1.0),
            Self::Month => has(Self::Year).then_some(LONGEST_MONTH_DAYS),
            Self::DayOfMonth => {
                (has(Self::YearAndMonth) || (has(Self::Year) && has(Self::Month))).then_some(1.0)
            }
            Self::DayOfYear => has(Self::Year).then_some(1.0),
            Self::Quarter => has(Self::Year).then_some(LONGEST_QUARTER_DAYS),
            Self::IsoWeek | Self::AmericanWeek => has(Self::Year).then_some(7.0),
        }
    }
}

impl Inferences {
    pub(super) fn date_part(&self, level: &Level, timeline: &Timeline) -> Option<DatePart> {
        let path = self.path(level.plain_path()?)?;
        *path.calendar.date_part.get_or_init(|| self.find_date_part(path, timeline))
    }

    fn find_date_part(&self, path: &InferredPath, timeline: &Timeline) -> Option<DatePart> {
        let numbers = self.numbers_and_times(path.path(), timeline);
        let possible =
            DatePart::ALL.into_iter().filter(|part| part.is_unmistakable() || !path.hint.is_identifier());
        possible.into_iter().find(|part| {
            let agrees =
                |&&(number, seconds): &&(i32, f64)| local_dates(seconds).any(|date| part.of(date) == number);
            let most_differing = numbers.len() / ROWS_FOR_EACH_DIFFERING;
            !numbers.is_empty() && numbers.iter().filter(|row| !agrees(row)).nth(most_differing).is_none()
        })
    }

    /// Whether a path holds the hour or the weekday of the document's time, in any zone and counted from any day.
    /// Such a number keeps one distance from ours, or two neighbouring ones where clocks change or days overlap.
    pub(super) fn follows_a_cycle(&self, path: &Path, timeline: &Timeline) -> bool {
        let numbers = self.numbers_and_times(path, timeline);
        let distinct = BTreeSet::from_iter(numbers.iter().map(|&(number, _)| number));
        CYCLES.into_iter().any(|(step_seconds, steps)| {
            let mut rows_by_distance = vec![0; steps];
            for &(number, seconds) in &numbers {
                let distance = i64::from(number) - (seconds / step_seconds).floor() as i64;
                rows_by_distance[distance.rem_euclid(steps as i64) as usize] += 1;
            }
            let agreeing =
                (0..steps).map(|at| rows_by_distance[at] + rows_by_distance[(at + 1) % steps]).max();
            (LEAST_STEPS_SEEN..=steps).contains(&distinct.len())
                && (numbers.len() - agreeing.unwrap_or(0)) * ROWS_FOR_EACH_DIFFERING <= numbers.len()
        })
    }

    /// A path's integers beside the time path's seconds, on some rows from all over the timeline.
    fn numbers_and_times(&self, path: &Path, timeline: &Timeline) -> Vec<(i32, f64)> {
        let Some(column) = self.sample.column(path) else { return Vec::new() };
        let rows = timeline.rows.iter().step_by(timeline.rows.len().div_ceil(COMPARED_ROWS));
        rows.filter_map(|timed| Some((column.value_in(timed.row).text().parse().ok()?, timed.seconds)))
            .collect()
    }
}

/// The dates that a time can have, from one zone to another.
pub(super) fn local_dates(seconds: f64) -> impl Iterator<Item = Date> {
    ZONE_SECONDS.into_iter().filter_map(move |zone| time::civil_date(seconds + zone))
}

//! Levels that hold a part of the document's date as a number, as separate year, month and day properties do.

use jiff::civil::Date;

use super::{Inferences, Timeline};
use crate::data::{Level, time};

/// A part is compared with the time path on about this many rows. One in ten may differ, as local dates do.
const COMPARED_ROWS: usize = 200;
const ROWS_FOR_EACH_DIFFERING: usize = 10;
/// A local date can be on either side of the one in UTC.
const ZONE_SECONDS: [f64; 3] = [0.0, -12.0 * 3600.0, 12.0 * 3600.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DatePart {
    Year,
    /// This is written as 202701.
    YearAndMonth,
    Month,
    DayOfMonth,
    DayOfYear,
}

impl DatePart {
    const ALL: [Self; 5] = [Self::Year, Self::YearAndMonth, Self::Month, Self::DayOfMonth, Self::DayOfYear];

    fn of(self, date: Date) -> i32 {
        match self {
            Self::Year => date.year().into(),
            Self::YearAndMonth => 100 * i32::from(date.year()) + i32::from(date.month()),
            Self::Month => date.month().into(),
            Self::DayOfMonth => date.day().into(),
            Self::DayOfYear => date.day_of_year().into(),
        }
    }

    /// The days for which this part has one value, if it and the other parts name a time that never comes again.
    pub fn period_days(self, beside: &[Self]) -> Option<f64> {
        let has = |part| beside.contains(&part);
        match self {
            Self::Year => Some(366.0),
            Self::YearAndMonth => Some(31.0),
            Self::Month => has(Self::Year).then_some(31.0),
            Self::DayOfMonth => {
                (has(Self::YearAndMonth) || (has(Self::Year) && has(Self::Month))).then_some(1.0)
            }
            Self::DayOfYear => has(Self::Year).then_some(1.0),
        }
    }
}

impl Inferences {
    pub(super) fn date_part(&self, level: &Level, timeline: &Timeline) -> Option<DatePart> {
        let path = level
            .plain_path()
            .filter(|path| self.path(path).is_some_and(|path| !path.hint.is_identifier()))?;
        let column = self.sample.column(path)?;
        let rows = timeline.rows.iter().step_by(timeline.rows.len().div_ceil(COMPARED_ROWS));
        let numbers: Vec<(i32, f64)> = rows
            .filter_map(|timed| Some((column.value_in(timed.row).text().parse().ok()?, timed.seconds)))
            .collect();
        DatePart::ALL.into_iter().find(|part| {
            let agrees = |&&(number, seconds): &&(i32, f64)| {
                ZONE_SECONDS
                    .iter()
                    .any(|zone| time::civil_date(seconds + zone).is_some_and(|date| part.of(date) == number))
            };
            let most_differing = numbers.len() / ROWS_FOR_EACH_DIFFERING;
            !numbers.is_empty() && numbers.iter().filter(|row| !agrees(row)).nth(most_differing).is_none()
        })
    }
}

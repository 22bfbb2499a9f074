//! Labels that spell the period in which their document was written, such as `2027-W03`, `Jan 2027`,
//! `acme_2027-01` or `acme:695`. A window that is shorter than the period cannot show its length in any other way.

use jiff::civil::Date;

use super::calendar::{LONGEST_MONTH_DAYS, LONGEST_QUARTER_DAYS, LONGEST_YEAR_DAYS};
use super::date_parts::{COMPARED_ROWS, ROWS_FOR_EACH_DIFFERING, local_dates};
use super::{Inferences, Timeline};
use crate::data::{Path, ValueHash};

/// These only say what the number beside them counts.
const UNIT_WORDS: [&str; 15] =
    ["cw", "d", "day", "fy", "h", "kw", "m", "month", "of", "q", "quarter", "t", "w", "week", "wk"];
/// A bucket is often numbered by dividing the days since 1970 by one of these.
const BUCKET_DAYS: [i32; 5] = [1, 7, 10, 14, 30];
const HOUR_DAYS: f64 = 1.0 / 24.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SpeltPeriod {
    pub days: f64,
    pub rest: Rest,
}

/// What a label holds besides its date. Each leaves more doubt that the label ends with the period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rest {
    Nothing,
    /// `api-2027-01` may stay in use.
    Words,
    /// `sprint-2027-3` may end sooner.
    Numbers,
}

impl SpeltPeriod {
    /// A hash of what a label holds besides this period, if it spells the one round this time.
    pub fn stem(self, label: &str, seconds: f64) -> Option<u64> {
        let label = label.to_lowercase();
        let mut readings = local_dates(seconds).filter_map(|date| read(&label, date, self.days));
        let (_, rest) = readings.find(|&(days, _)| days == self.days)?;
        let parts = rest.words.iter().copied().chain(rest.numbers.iter().map(|number| number.digits));
        Some(ValueHash::of_string(Vec::from_iter(parts).join(" ").as_bytes()).0)
    }
}

impl Inferences {
    /// The shortest period that nearly all of a path's values spell.
    pub(super) fn spelt_period(&self, path: &Path, timeline: &Timeline) -> Option<SpeltPeriod> {
        *self.path(path)?.calendar.spelt.get_or_init(|| self.find_spelt_period(path, timeline))
    }

    fn find_spelt_period(&self, path: &Path, timeline: &Timeline) -> Option<SpeltPeriod> {
        let column = self.sample.column(path)?;
        let rows = timeline.rows.iter().step_by(timeline.rows.len().div_ceil(COMPARED_ROWS));
        let mut misses_left = rows.len() / ROWS_FOR_EACH_DIFFERING;
        let mut periods = Vec::new();
        for timed in rows {
            let label = column.value_in(timed.row).text().to_lowercase();
            let readings = local_dates(timed.seconds).filter_map(|date| read(&label, date, 0.0));
            match readings.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((days, left)) => periods.push(SpeltPeriod { days, rest: left.rest() }),
                None => misses_left = misses_left.checked_sub(1)?,
            }
        }
        // A tenant's number is now and then the day of the month, so the few shortest readings are chance.
        periods.sort_by(|a, b| a.days.total_cmp(&b.days).then(a.rest.cmp(&b.rest)));
        periods.get(periods.len() - 1 - periods.len() / ROWS_FOR_EACH_DIFFERING).copied()
    }
}

/// The days of the period round `date` that a label in lower case spells, and the rest of the label. No part is read
/// that would make the period shorter than `least_days`.
fn read(label: &str, date: Date, least_days: f64) -> Option<(f64, Label<'_>)> {
    let mut label = Label::new(label, date);
    let is_fiscal = label.words.contains(&"fy");
    let month_name = date.strftime("%B").to_string().to_lowercase();
    let names_month = label.take_word(|word| word.len() >= 3 && month_name.starts_with(word));
    let quarter = label.take_counted(&["q", "quarter"], |number| (1..=4).contains(&number));
    let half = label.numbers.len() == 2 && label.take_counted(&["h"], |number| (1..=2).contains(&number));
    // Weeks are counted from different days, so that they differ by one, and by a year's worth at New Year.
    let own_week = i32::from(date.iso_week_date().week());
    let week = label.take_counted(&["cw", "kw", "w", "week", "wk"], |number| {
        matches!((number - own_week).abs(), 0 | 1 | 51..=53)
    });

    let year = i32::from(date.year());
    let years = if is_fiscal || week { year - 1..=year + 1 } else { year..=year };
    let may_be_short = is_fiscal || names_month || half || quarter || week;
    let is_year = |number| years.clone().any(|year| number == year || (may_be_short && number == year % 100));
    let Some(place) = label.numbers.iter().position(|number| is_year(number.value)) else {
        return Some((label.take_bucket(date)?, label));
    };
    label.numbers.remove(place);

    let month = names_month
        || (!week && !quarter && least_days < LONGEST_YEAR_DAYS && label.take_beside(place, date.month()));
    let day = month && least_days <= 1.0 && label.take_beside(place, date.day());
    let days = if day && least_days <= HOUR_DAYS && label.take_hour(place) {
        HOUR_DAYS
    } else if day {
        1.0
    } else if week {
        7.0
    } else if month {
        LONGEST_MONTH_DAYS
    } else if quarter {
        LONGEST_QUARTER_DAYS
    } else if half {
        2.0 * LONGEST_QUARTER_DAYS
    } else {
        LONGEST_YEAR_DAYS
    };
    Some((days, label))
}

/// The parts of a label that have not been explained yet.
struct Label<'a> {
    words: Vec<&'a str>,
    numbers: Vec<Number<'a>>,
    /// A bucket's number has been taken. Some other number may match one by chance, so it proves less than a date.
    has_bucket: bool,
}

struct Number<'a> {
    digits: &'a str,
    value: i32,
    /// The word just before it, as `w` is in `2027-W03`.
    unit: &'a str,
}

impl<'a> Label<'a> {
    fn new(text: &'a str, date: Date) -> Self {
        let mut label = Self { words: Vec::new(), numbers: Vec::new(), has_bucket: false };
        let (year, mut unit) = (date.year().to_string(), "");
        for run in runs(text) {
            if !run.starts_with(|c: char| c.is_ascii_digit()) {
                label.words.push(run);
                unit = run;
                continue;
            }
            // `202701`, `20270131` and `2027013115` run their parts together.
            let ends: &[usize] = match run.len() {
                length @ (6 | 8 | 10) if run.starts_with(&year) => &[4, 6, 8, 10][..length / 2 - 1],
                length => &[length],
            };
            let mut start = 0;
            for &end in ends {
                let digits = &run[start..end];
                let unit = if start == "20270131".len() { "h" } else { std::mem::take(&mut unit) };
                label.numbers.push(Number { digits, value: digits.parse().unwrap_or(i32::MAX), unit });
                start = end;
            }
        }
        label
    }

    fn take_word(&mut self, is_wanted: impl Fn(&str) -> bool) -> bool {
        let place = self.words.iter().position(|word| is_wanted(word));
        place.map(|place| self.words.remove(place)).is_some()
    }

    fn take_counted(&mut self, units: &[&str], fits: impl Fn(i32) -> bool) -> bool {
        let place = self.numbers.iter().position(|number| units.contains(&number.unit) && fits(number.value));
        place.map(|place| self.numbers.remove(place)).is_some()
    }

    /// Takes a number from next to `place`, where the year stood.
    fn take_beside(&mut self, place: usize, wanted: i8) -> bool {
        let mut beside = (place.saturating_sub(2)..=place).rev();
        let found = beside.find(|&at| self.numbers.get(at).is_some_and(|own| own.value == i32::from(wanted)));
        found.map(|at| self.numbers.remove(at)).is_some()
    }

    /// Takes an hour, of any zone, from `place`, where the date stood.
    fn take_hour(&mut self, place: usize) -> bool {
        let is_hour =
            self.numbers.get(place).is_some_and(|hour| ["h", "t"].contains(&hour.unit) && hour.value < 24);
        is_hour.then(|| self.numbers.remove(place)).is_some()
    }

    /// Takes the number of a period that is counted from 1970, and gives the period's days.
    fn take_bucket(&mut self, date: Date) -> Option<f64> {
        let day = (date - Date::constant(1970, 1, 1)).get_days();
        let (place, days) = self.numbers.iter().enumerate().find_map(|(place, number)| {
            Some((place, BUCKET_DAYS.into_iter().find(|days| number.value == day / days)?))
        })?;
        self.numbers.remove(place);
        self.has_bucket = true;
        Some(days.into())
    }

    fn rest(&self) -> Rest {
        if !self.numbers.is_empty() {
            Rest::Numbers
        } else if !self.has_bucket && self.words.iter().all(|word| UNIT_WORDS.contains(word)) {
            Rest::Nothing
        } else {
            Rest::Words
        }
    }
}

/// The runs of letters and the runs of digits in a text.
fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = &text[text.find(|c: char| c.is_alphabetic() || c.is_ascii_digit())?..];
        let is_number = text.starts_with(|c: char| c.is_ascii_digit());
        let goes_on = |c: char| if is_number { c.is_ascii_digit() } else { c.is_alphabetic() };
        let (run, rest) = text.split_at(text.find(|c| !goes_on(c)).unwrap_or(text.len()));
        text = rest;
        Some(run)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_spells_a_period_only_if_it_is_that_of_its_document() {
        let cases = [
            ("2027-w07", Some((7.0, Rest::Nothing))),
            ("week 6 of 2027", Some((7.0, Rest::Nothing))),
            ("feb-27", Some((31.0, Rest::Nothing))),
            ("02/2027", Some((31.0, Rest::Nothing))),
            ("17.02.2027", Some((1.0, Rest::Nothing))),
            ("fy28 q3", Some((92.0, Rest::Nothing))),
            ("logs_20270217", Some((1.0, Rest::Words))),
            ("2027021723", Some((HOUR_DAYS, Rest::Nothing))),
            ("t7_2027021723", Some((HOUR_DAYS, Rest::Numbers))),
            ("t7_2027-02-17", Some((1.0, Rest::Numbers))),
            ("t12#202702", Some((31.0, Rest::Numbers))),
            ("sprint-2027-4", Some((366.0, Rest::Numbers))),
            ("acme:695", Some((30.0, Rest::Words))),
            ("2980", Some((7.0, Rest::Words))),
            ("2027-h1", Some((184.0, Rest::Nothing))),
            ("2019-q1", None),
            ("sprint-27", None),
        ];
        for (label, expected) in cases {
            let found = read(label, Date::constant(2027, 2, 17), 0.0);
            assert_eq!(found.map(|(days, left)| (days, left.rest())), expected, "{label}");
        }
    }
}

//! Times as people store them, in seconds since 1970.

use jiff::Timestamp;
use jiff::civil::Date;

use super::Value;
use crate::units::DAY_SECONDS;

/// 1995 to 2045: a number in here may be a time in seconds, or in a thousandth, millionth or billionth of one.
const LIKELY_SECONDS: std::ops::Range<f64> = 7.9e8..2.37e9;

/// A year of two digits is read as POSIX reads it: 68 is 2068, and 69 is 1969.
const FIRST_YEAR_OF_LAST_CENTURY: u32 = 69;

/// How to read `01/02/2024`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    Unknown,
    DayFirst,
    MonthFirst,
}

pub fn parse(value: &Value, order: DateOrder) -> Option<f64> {
    match value {
        Value::Number(number) => of_number(*number),
        Value::UnsafeInteger(number) => of_number(*number as f64),
        Value::String(text) => {
            of_text(text, order).or_else(|| of_number(text.parse().ok()?)).or_else(|| of_words(text))
        }
        _ => None,
    }
}

/// As `2027-01-02`, in UTC.
pub fn date(seconds: f64) -> Option<String> {
    Some(civil_date(seconds)?.to_string())
}

pub fn civil_date(seconds: f64) -> Option<Date> {
    Some(jiff::tz::Offset::UTC.to_datetime(Timestamp::from_second(seconds.floor() as i64).ok()?).date())
}

fn of_date(year: u32, month: u32, day: u32) -> Option<f64> {
    let date = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    (year >= 1800).then(|| date.duration_since(Date::constant(1970, 1, 1)).as_secs_f64())
}

fn of_number(number: f64) -> Option<f64> {
    if (19_950_101.0..20_450_101.0).contains(&number) && number.fract() == 0.0 {
        let digits = number as u32;
        return of_date(digits / 10_000, digits / 100 % 100, digits % 100);
    }
    [1.0, 1e3, 1e6, 1e9]
        .into_iter()
        .map(|unit| number / unit)
        .find(|seconds| LIKELY_SECONDS.contains(seconds))
}

/// Takes up to `most` digits, and returns them with how many there were.
fn digits(text: &mut &str, most: usize) -> Option<(u32, usize)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    let (number, rest) = text.split_at(length);
    *text = rest;
    (length <= most).then_some((number.parse().ok()?, length))
}

fn after(text: &mut &str, marks: &[char], most: usize) -> Option<(u32, usize)> {
    *text = text.strip_prefix(marks)?;
    digits(text, most)
}

/// Reads a date of numbers, and any time of day and zone after it.
fn of_text(mut text: &str, order: DateOrder) -> Option<f64> {
    let midnight = take_date(&mut text, order)?;
    if text.is_empty() { Some(midnight) } else { add_time_of_day(midnight, text) }
}

fn take_date(text: &mut &str, order: DateOrder) -> Option<f64> {
    let (first, first_length) = digits(text, 4)?;
    let mark = [text.chars().next().filter(|mark| "-/.".contains(*mark))?];
    let (second, second_length) = after(text, &mark, 2)?;
    if text.is_empty() {
        let is_month = second_length == 2 && mark == ['-'];
        return if is_month { of_date(first, second, 1) } else { None };
    }
    let (third, third_length) = after(text, &mark, 4)?;
    let century = if third < FIRST_YEAR_OF_LAST_CENTURY { 2000 } else { 1900 };
    let year = if third_length == 2 && mark == ['/'] { century + third } else { third };
    match order {
        _ if first_length == 4 => of_date(first, second, third),
        DateOrder::DayFirst => of_date(year, second, first),
        DateOrder::MonthFirst => of_date(year, first, second),
        DateOrder::Unknown => None,
    }
}

fn add_time_of_day(midnight: f64, text: &str) -> Option<f64> {
    let mut text = text.strip_prefix(',').unwrap_or(text);
    let (mut hour, _) = after(&mut text, &['T', ' '], 2)?;
    let (minute, _) = after(&mut text, &[':'], 2).unwrap_or_default();
    let (second, _) = after(&mut text, &[':'], 2).unwrap_or_default();
    let (fraction, places) = after(&mut text, &['.', ','], 9).unwrap_or_default();
    let suffix = text.trim_start();
    if suffix.eq_ignore_ascii_case("am") {
        hour %= 12;
    } else if suffix.eq_ignore_ascii_case("pm") {
        hour = hour % 12 + 12;
    }
    let seconds =
        f64::from(hour * 3600 + minute * 60 + second) + f64::from(fraction) / 10f64.powi(places as i32);
    (seconds <= DAY_SECONDS).then_some(midnight + seconds - zone_offset_seconds(suffix).unwrap_or(0.0))
}

/// Reads `+01`, `+0130` or `-01:30`.
fn zone_offset_seconds(zone: &str) -> Option<f64> {
    let (hours, minutes) = zone.strip_prefix(['+', '-'])?.split_at_checked(2)?;
    let minutes: f64 = minutes.trim_start_matches(':').parse().unwrap_or(0.0);
    let seconds = hours.parse::<f64>().ok()? * 3600.0 + minutes * 60.0;
    Some(if zone.starts_with('-') { -seconds } else { seconds })
}

/// Dates with the month in English.
fn of_words(text: &str) -> Option<f64> {
    const FORMATS: [&str; 7] = [
        "%a, %d %b %Y %T",
        "%a %b %d %T %z %Y",
        "%d-%b-%Y",
        "%d %b %Y",
        "%d %B %Y",
        "%b %d, %Y",
        "%B %d, %Y",
    ];
    if !text
        .as_bytes()
        .windows(3)
        .any(|run| run[1..].iter().all(u8::is_ascii_digit) && b" -".contains(&run[0]))
    {
        return None;
    }
    FORMATS.iter().find_map(|format| {
        let time =
            jiff::fmt::strtime::BrokenDownTime::parse_prefix(format, text).ok()?.0.to_datetime().ok()?;
        Some(time.duration_since(Date::constant(1970, 1, 1).into()).as_secs_f64())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_instant_is_read_from_every_spelling() {
        let spellings = [
            "2024-02-13T15:04:05Z",
            "2024-02-13 16:34:05+01:30",
            "2024/02/13 15:04:05.000",
            "2/13/2024, 3:04:05 PM",
            "Tue, 13 Feb 2024 15:04:05 GMT",
            "1707836645000",
        ];
        for text in spellings {
            assert_eq!(
                parse(&Value::String(text.into()), DateOrder::MonthFirst),
                Some(1_707_836_645.0),
                "{text}"
            );
        }
        let date_of =
            |text: &str| date(parse(&Value::String(text.into()), DateOrder::MonthFirst).unwrap()).unwrap();
        assert_eq!(["12/31/99", "12/31/26"].map(date_of), ["1999-12-31", "2026-12-31"]);
        for text in ["1.2.3", "10.0.0.1", "2024-13-01", "555-12-3456", "01/02/2024"] {
            assert_eq!(parse(&Value::String(text.into()), DateOrder::Unknown), None, "{text}");
        }
    }
}

//! The text that times, intervals and UUIDs become in JSON, whichever format they come from.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::DateTimePrinter;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
const DAY_SECONDS: i64 = 86_400;
/// The calendar repeats itself every 400 years.
const CYCLE_YEARS: i64 = 400;
const CYCLE_SECONDS: i64 = 146_097 * DAY_SECONDS;

/// ISO 8601 with no zone, for any year. `precision` is the number of decimals, or as many as it takes.
pub fn time_text(seconds: i64, nanoseconds: i32, precision: Option<u8>) -> String {
    let time = EPOCH + SignedDuration::new(seconds.rem_euclid(CYCLE_SECONDS), nanoseconds);
    let year = i64::from(time.year()) + CYCLE_YEARS * seconds.div_euclid(CYCLE_SECONDS);
    let mut text = DateTimePrinter::new().precision(precision).datetime_to_string(&time);
    if year != i64::from(time.year()) {
        let spelt = if (0..=Date::MAX.year().into()).contains(&year) {
            format!("{year:04}")
        } else {
            format!("{year:+07}")
        };
        text.replace_range(.."1970".len(), &spelt);
    }
    text
}

/// A day since 1970, as `2027-01-31`.
pub fn day_text(days: i64) -> String {
    let mut text = time_text(days * DAY_SECONDS, 0, None);
    text.truncate(text.len() - "T00:00:00".len());
    text
}

/// A date as relaxed Extended JSON spells it.
pub fn date_text(milliseconds: i64) -> String {
    let fraction = milliseconds.rem_euclid(1000) as i32;
    time_text(milliseconds.div_euclid(1000), fraction * 1_000_000, Some(if fraction == 0 { 0 } else { 3 }))
        + "Z"
}

/// An ISO 8601 duration. Its three parts are kept apart, because a month has no fixed length.
pub fn interval_text(months: i64, days: i64, seconds: f64) -> String {
    format!("P{months}M{days}DT{seconds}S")
}

/// A time of day that may be out of range, as SQL's `24:00:00` is.
pub fn clock_text(seconds: i64) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3600, (seconds / 60 % 60).abs(), (seconds % 60).abs())
}

pub fn uuid_text(bytes: [u8; 16]) -> String {
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_in_any_year_is_spelt_as_one() {
        assert_eq!(date_text(253_402_300_799_999), "9999-12-31T23:59:59.999Z");
        assert_eq!(date_text(-62_135_596_800_000), "0001-01-01T00:00:00Z");
        assert_eq!(date_text(-1), "1969-12-31T23:59:59.999Z");
        assert_eq!(day_text(2_932_897), "+010000-01-01");
        assert_eq!(day_text(19_782), "2024-02-29");
    }
}

//! What a path's values look like.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::harmless::words;
use crate::data::looks::{is_email, is_hex};
use crate::data::time::{self, DateOrder};
use crate::data::{Column, Value};
use crate::profile::SAMPLED_VALUE_BYTES;
use crate::units::{DAY_SECONDS, YEAR_DAYS};

/// This many values meet any shape that one in fifty has, almost always.
const VALUES_LOOKED_AT: usize = 200;
/// Numbers spread over more than this are not times, whatever their size.
const LONGEST_HISTORY_SECONDS: f64 = 25.0 * YEAR_DAYS * DAY_SECONDS;

/// Prices are often whole, so a few fractions make a path fractional.
const LEAST_FRACTION_SHARE: f64 = 0.02;
/// Random letters and digits often come out as only one or the other.
const LEAST_CODE_SHARE: f64 = 0.25;
/// Many titles are short enough to pass for names.
const LEAST_TEXT_SHARE: f64 = 0.2;

/// A telephone number has at most 15 digits under E.164, and a local one about 7.
const PHONE_DIGITS: RangeInclusive<usize> = 7..=15;
/// Chinese, Japanese and Korean start here in Unicode. They have no spaces to count, so length decides.
const FIRST_UNSPACED_SCRIPT: char = '\u{2e80}';
const LONGEST_UNSPACED_NAME: usize = 12;
const MOST_SPACES_IN_A_NAME: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Empty,
    Bool,
    /// An integer, in a string too, as CSV has them.
    Integer,
    Fraction,
    Date,
    /// Hours and minutes, with no date.
    TimeOfDay,
    /// An e-mail address, a phone number or an IP address.
    Contact,
    /// A GUID, a hash or another long run of hex digits.
    Guid,
    /// A kind of thing and its id, such as `/party/123`.
    Reference,
    /// Letters and digits, such as `dev-17`.
    Code,
    /// One word as a program writes it, such as `ann.lee`.
    Handle,
    /// A few words, or one with a capital.
    Name,
    /// Prose, or a URL.
    Text,
}

/// What some of a path's values look like, taken together.
pub struct Appearance {
    pub shape: Shape,
    pub has_contacts: bool,
    /// The words that most of its different values have, such as the `dev` of `dev-17`.
    pub shared_words: Vec<String>,
    pub may_be_unix_times: bool,
    /// The first and the last of the times that its values can be read as.
    pub seconds: Option<RangeInclusive<f64>>,
    /// No value has a time of day.
    pub is_whole_days: bool,
    /// Most of its numbers end in two zeros, or in ten zero bits, as budgets and sizes of memory do.
    pub has_round_numbers: bool,
    /// The least and the greatest of its numbers.
    pub least: f64,
    pub most: f64,
}

impl Appearance {
    pub fn of(column: Option<Column>) -> Self {
        let scalars = column.iter().flat_map(|column| {
            column.cells.iter().filter(|cell| cell.hash.kind().is_scalar()).map(|cell| column.value(cell))
        });
        let mut counts = BTreeMap::<Shape, usize>::new();
        let mut numbers = Vec::new();
        let mut times = Vec::new();
        let mut codes = BTreeSet::new();
        for value in scalars.take(VALUES_LOOKED_AT) {
            let (shape, number) = shape_of(&value);
            // An empty string says nothing about the others.
            *counts.entry(shape).or_default() += usize::from(shape != Shape::Empty);
            numbers.extend(number);
            times.extend(time::parse(&value, DateOrder::DayFirst));
            if let Value::String(text) = value {
                codes.insert(text);
            }
        }
        let shape = prevailing_shape(&counts);
        let ((least, most), (first, last)) = (extremes(&numbers), extremes(&times));
        Self {
            shape,
            shared_words: shared_words(&Vec::from_iter(codes.iter().map(|code| &**code))),
            has_contacts: counts.contains_key(&Shape::Contact),
            may_be_unix_times: matches!(shape, Shape::Integer | Shape::Fraction)
                && may_be_unix_times(&numbers),
            is_whole_days: times.iter().all(|time| time % DAY_SECONDS == 0.0),
            seconds: (first <= last).then_some(first..=last),
            has_round_numbers: 2 * numbers
                .iter()
                .filter(|&number| number % 100.0 == 0.0 || number % 1024.0 == 0.0)
                .count()
                > numbers.len(),
            least,
            most,
        }
    }
}

/// Only values with a digit count, because the members of one family share a word too.
fn shared_words(different: &[&str]) -> Vec<String> {
    let mut values_by_word = BTreeMap::<&str, usize>::new();
    for code in different.iter().filter(|text| text.contains(|c: char| c.is_ascii_digit())) {
        for word in BTreeSet::from_iter(words(code)) {
            *values_by_word.entry(word).or_default() += 1;
        }
    }
    let is_shared = |&(_, values): &(&str, usize)| values > 1 && values * 2 > different.len();
    values_by_word.into_iter().filter(is_shared).map(|(word, _)| word.into()).collect()
}

fn prevailing_shape(counts: &BTreeMap<Shape, usize>) -> Shape {
    let total: usize = counts.values().sum();
    let share = |shape| counts.get(&shape).map_or(0.0, |&count| count as f64 / total as f64);
    let commonest = counts.iter().max_by_key(|(_, count)| **count).map_or(Shape::Empty, |(shape, _)| *shape);
    match commonest {
        Shape::Integer if share(Shape::Fraction) > LEAST_FRACTION_SHARE => Shape::Fraction,
        Shape::Handle | Shape::Name | Shape::Integer if share(Shape::Code) > LEAST_CODE_SHARE => Shape::Code,
        Shape::Name if share(Shape::Text) > LEAST_TEXT_SHARE => Shape::Text,
        other => other,
    }
}

fn may_be_unix_times(numbers: &[f64]) -> bool {
    let seconds: Option<Vec<f64>> =
        numbers.iter().map(|&number| time::parse(&Value::Number(number), DateOrder::Unknown)).collect();
    seconds
        .map(|seconds| extremes(&seconds))
        .is_some_and(|(first, last)| last - first < LONGEST_HISTORY_SECONDS)
}

/// The least and the greatest.
pub fn extremes(numbers: &[f64]) -> (f64, f64) {
    numbers.iter().fold((f64::MAX, f64::MIN), |(least, most), &number| (least.min(number), most.max(number)))
}

/// A scalar's shape, and its number if it has one.
fn shape_of(value: &Value) -> (Shape, Option<f64>) {
    match value {
        Value::Number(number) if number.fract() == 0.0 => (Shape::Integer, Some(*number)),
        Value::Number(number) => (Shape::Fraction, Some(*number)),
        Value::UnsafeInteger(number) => (Shape::Integer, Some(*number as f64)),
        Value::String(text) => match as_number(text.trim()) {
            Some((shape, number)) => (shape, Some(number)),
            None => (text_shape(text.trim()), None),
        },
        Value::Bool(_) => (Shape::Bool, None),
        Value::Absent | Value::Null | Value::NonScalar => (Shape::Empty, None),
    }
}

fn as_number(text: &str) -> Option<(Shape, f64)> {
    // pandas writes a column of integers so once it has a gap.
    let text = text.strip_suffix(".0").unwrap_or(text);
    let bare = text.trim_matches(['$', '€', '£', '%', ' ']);
    let digits = bare.strip_prefix('-').unwrap_or(bare);
    let is_scientific = digits.contains('.') && bare.parse::<f64>().is_ok();
    if !is_scientific && !digits.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)) {
        return None;
    }
    // With a decimal comma or a thousands mark, only the shape matters.
    let number = bare.replace(',', "").parse().ok()?;
    let is_amount = text.contains(['.', ',']) || bare != text;
    Some((if is_amount { Shape::Fraction } else { Shape::Integer }, number))
}

fn text_shape(text: &str) -> Shape {
    let digits = count(text, |c| c.is_ascii_digit());
    let letters = count(text, char::is_alphabetic);
    let spaces = count(text, char::is_whitespace);
    let is_version_or_duration = letters <= 1 && text.contains(['.', ':']);
    if text.is_empty() {
        Shape::Empty
    } else if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
        Shape::Bool
    } else if is_hex(text) {
        Shape::Guid
    } else if digits >= 4 && is_date(text) {
        Shape::Date
    } else if is_time_of_day(text) {
        Shape::TimeOfDay
    } else if is_reference(text) {
        Shape::Reference
    } else if text.starts_with(['/', '{', '[']) || has_link(text) {
        Shape::Text
    } else if is_email(text) || is_phone(text) || text.parse::<std::net::IpAddr>().is_ok() {
        Shape::Contact
    } else if spaces > MOST_SPACES_IN_A_NAME || is_long(text) {
        Shape::Text
    } else if spaces > 0 || is_version_or_duration {
        Shape::Name
    } else if digits > 0 {
        Shape::Code
    } else if text.starts_with(char::is_lowercase) {
        Shape::Handle
    } else {
        Shape::Name
    }
}

fn count(text: &str, is_counted: fn(char) -> bool) -> usize {
    text.chars().filter(|&c| is_counted(c)).count()
}

fn is_date(text: &str) -> bool {
    let value = Value::String(text.into());
    [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().any(|order| time::parse(&value, order).is_some())
}

fn is_time_of_day(text: &str) -> bool {
    text.contains(':') && text.parse::<jiff::civil::Time>().is_ok()
}

/// `/party/123` names a thing by its kind and its id, where a page's path has words, a query or a file's extension.
fn is_reference(text: &str) -> bool {
    let Some((kinds, id)) = text.strip_prefix('/').and_then(|path| path.rsplit_once('/')) else {
        return false;
    };
    let is_id = !id.is_empty() && (id.bytes().all(|byte| byte.is_ascii_digit()) || is_hex(id));
    is_id && !kinds.contains([' ', '?', '.'])
}

/// A link points at a host. A URI with a namespaced name in that place, such as `did:method:name`, is an
/// identifier instead.
fn has_link(text: &str) -> bool {
    text.split_once("://").is_some_and(|(_, rest)| {
        let authority = rest.split(['/', ' ']).next().unwrap_or_default();
        authority.matches(':').count() <= 1 || authority.contains(['@', '['])
    })
}

/// A phone number starts as one is dialled, or ends in groups such as 555-123-4567.
fn is_phone(text: &str) -> bool {
    let groups: Vec<usize> =
        text.split(|c: char| !c.is_ascii_digit()).map(str::len).filter(|&length| length > 0).collect();
    let is_dialled = text.starts_with(['+', '(']) || matches!(groups[..], [.., 3, 2 | 3, 4]);
    is_dialled && !text.contains(char::is_alphabetic) && PHONE_DIGITS.contains(&groups.iter().sum())
}

fn is_long(text: &str) -> bool {
    // The sample cuts a value between characters, which are up to four bytes long.
    let may_have_been_cut = text.len() + 4 > SAMPLED_VALUE_BYTES.into();
    may_have_been_cut || count(text, |c| c > FIRST_UNSPACED_SCRIPT) > LONGEST_UNSPACED_NAME
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_text_and_a_uri_that_names_something_is_a_code() {
        for link in ["https://example.com/a1", "http://localhost:8080/a1", "db://me:word@host:5432/a1"] {
            assert_eq!(text_shape(link), Shape::Text, "{link}");
        }
        assert_eq!(text_shape("app://did:key:z6mk/post/3k2"), Shape::Code);
    }
}

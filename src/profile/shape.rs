//! What a path's values look like.

use std::collections::BTreeMap;

use super::sample::VALUE_BYTES;
use crate::data::time::{self, DateOrder};
use crate::data::{Column, Value};
use crate::units::{DAY_SECONDS, YEAR_DAYS};

const VALUES_LOOKED_AT: usize = 200;
/// Numbers spread over more than this are not times, whatever their size.
const LONGEST_HISTORY_SECONDS: f64 = 25.0 * YEAR_DAYS * DAY_SECONDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Empty,
    Bool,
    /// In a string too, as CSV has them.
    Integer,
    Fraction,
    Date,
    /// An e-mail address, a phone number or an IP address.
    Contact,
    /// A GUID, a hash or another long run of hex digits.
    Guid,
    /// Letters and digits, such as `dev-17`.
    Code,
    /// One word as a program writes it, such as `ann.lee`.
    Handle,
    /// A few words, or one with a capital.
    Name,
    /// Prose, or a URL.
    Text,
}

pub struct Looks {
    pub shape: Shape,
    pub has_contacts: bool,
    /// Its integers may be times.
    pub is_epoch: bool,
    /// It has no time of day.
    pub is_whole_days: bool,
    pub least: f64,
    pub most: f64,
}

impl Looks {
    pub fn of(column: Option<Column>) -> Self {
        let cells = column
            .iter()
            .flat_map(|column| column.cells.iter().map(|cell| (cell.hash.kind(), column.value(cell))));
        let values =
            cells.filter(|(kind, _)| kind.is_scalar()).map(|(_, value)| value).take(VALUES_LOOKED_AT);
        let mut counts = BTreeMap::<Shape, usize>::new();
        let (mut least, mut most, mut times) = (f64::MAX, f64::MIN, Vec::new());
        let mut is_whole_days = true;
        for value in values {
            is_whole_days = is_whole_days
                && time::parse(&value, DateOrder::DayFirst).is_none_or(|time| time % DAY_SECONDS == 0.0);
            let (shape, number) = shape(&value);
            *counts.entry(shape).or_default() += usize::from(shape != Shape::Empty);
            if let Some(number) = number {
                (least, most) = (least.min(number), most.max(number));
                times.push(time::parse(&Value::Number(number), DateOrder::Unknown));
            }
        }
        let total: usize = counts.values().sum();
        let share = |shape| counts.get(&shape).map_or(0.0, |&count| count as f64 / total as f64);
        let commonest =
            counts.iter().max_by_key(|(_, count)| **count).map_or(Shape::Empty, |(shape, _)| *shape);
        let shape = match commonest {
            Shape::Integer if share(Shape::Fraction) > 0.02 => Shape::Fraction,
            // Random letters and digits often come out as only one or the other.
            Shape::Handle | Shape::Name | Shape::Integer if share(Shape::Code) > 0.25 => Shape::Code,
            Shape::Name if share(Shape::Text) > 0.2 => Shape::Text,
            other => other,
        };
        let seconds: Option<Vec<f64>> = times.into_iter().collect();
        let span = |seconds: &[f64]| {
            seconds.iter().fold(f64::MIN, |a, &b| a.max(b)) - seconds.iter().fold(f64::MAX, |a, &b| a.min(b))
        };
        let is_number = matches!(shape, Shape::Integer | Shape::Fraction);
        let is_epoch = is_number && seconds.is_some_and(|seconds| span(&seconds) < LONGEST_HISTORY_SECONDS);
        Self { shape, has_contacts: share(Shape::Contact) > 0.0, is_epoch, is_whole_days, least, most }
    }
}

fn shape(value: &Value) -> (Shape, Option<f64>) {
    match value {
        Value::Number(number) => {
            (if number.fract() == 0.0 { Shape::Integer } else { Shape::Fraction }, Some(*number))
        }
        Value::UnsafeInteger(number) => (Shape::Integer, Some(*number as f64)),
        Value::String(text) => match as_number(text.trim()) {
            Some(found) => (found.0, Some(found.1)),
            None => (text_shape(text.trim()), None),
        },
        _ => (Shape::Bool, None),
    }
}

fn as_number(text: &str) -> Option<(Shape, f64)> {
    let bare = text.trim_matches(['$', '€', '£', '%', ' ']);
    let digits = bare.strip_prefix('-').unwrap_or(bare);
    let is_scientific = digits.contains('.') && bare.parse::<f64>().is_ok();
    if !is_scientific && !digits.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)) {
        return None;
    }
    // With a decimal comma or a thousands mark, only the shape matters.
    let number = bare.replace(',', "").parse().ok()?;
    Some((if text.contains(['.', ',']) || bare != text { Shape::Fraction } else { Shape::Integer }, number))
}

fn text_shape(text: &str) -> Shape {
    let count = |is: fn(&char) -> bool| text.chars().filter(is).count();
    let (digits, letters, spaces) =
        (count(char::is_ascii_digit), count(|c| c.is_alphabetic()), count(|c| c.is_whitespace()));
    let is_date = |order| time::parse(&Value::String(text.into()), order).is_some();
    let is_email = text
        .split_once('@')
        .is_some_and(|(name, host)| !name.is_empty() && host.contains('.') && spaces == 0);
    let groups = text.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()).map(str::len);
    let is_dialled =
        text.starts_with(['+', '(']) || matches!(groups.collect::<Vec<_>>()[..], [.., 3, 2 | 3, 4]);
    let is_phone = letters == 0 && (7..=15).contains(&digits) && is_dialled;
    let is_hex =
        count(char::is_ascii_hexdigit) >= 16 && count(|c| !c.is_ascii_hexdigit() && !"-{}".contains(*c)) == 0;
    match () {
        _ if text.is_empty() => Shape::Empty,
        _ if ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word)) => Shape::Bool,
        _ if is_hex => Shape::Guid,
        _ if digits >= 4 && (is_date(DateOrder::DayFirst) || is_date(DateOrder::MonthFirst)) => Shape::Date,
        _ if text.starts_with(['/', '{', '[']) || text.contains("://") && !text.starts_with("at:") => {
            Shape::Text
        }
        _ if is_email || is_phone || text.parse::<std::net::IpAddr>().is_ok() => Shape::Contact,
        _ if spaces >= 3 || text.len() + 4 > VALUE_BYTES.into() || count(|c| *c > '\u{2e80}') > 12 => {
            Shape::Text
        }
        _ if spaces > 0 => Shape::Name,
        // Version numbers and times of day.
        _ if letters <= 1 && text.contains(['.', ':']) => Shape::Name,
        _ if digits > 0 => Shape::Code,
        _ if text.starts_with(char::is_lowercase) => Shape::Handle,
        _ => Shape::Name,
    }
}

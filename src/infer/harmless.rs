//! Which values a report may show. No list of what is secret or personal can be complete, so this lists what is not:
//! small numbers and short codes anywhere, opaque ids where the name says that they are ids, and words where it says
//! that they name a company, a thing or a kind.

use super::names::Naming;
use super::{Hint, Inferences, InferredPath, Role, Shape, lexicon};
use crate::data::looks::has_check_digit;
use crate::data::time::{self, DateOrder};
use crate::data::{Path, Value};
use crate::units::{DAY_SECONDS, YEAR_DAYS};

/// A one-time code has six digits, a local phone number seven, and national, card and account numbers nine or more.
const MOST_DIGITS: usize = 5;
const MOST_DIGITS_OF_ID: usize = 6;
const MOST_DIGITS_OF_KNOWN_ID: usize = 8;
/// A date before 2010 is too likely to be someone's birth, unless it says when the documents were written.
const FIRST_HARMLESS_SECONDS: f64 = 40.0 * YEAR_DAYS * DAY_SECONDS;
/// An opaque id is no longer than a SHA-1 in hex. Tokens mostly are.
const OPAQUE_LENGTHS: std::ops::RangeInclusive<usize> = 10..=40;
const LEAST_SWITCHES_IF_RANDOM: usize = 3;
const LEAST_DIGITS_OF_SERIAL: usize = 16;
/// The great networks number their cards so, which no time in digits is.
const CARD_DIGITS: std::ops::RangeInclusive<usize> = 13..=19;
const CARD_STARTS: [char; 4] = ['3', '4', '5', '6'];
const LONGEST_STAND_IN: usize = 12;
const MOST_WORDS: usize = 6;
const LONGEST_WORD: usize = 24;
/// These join the parts of a composite value, as in `TENANT#7#USER#9`.
const JOINS: [char; 5] = ['#', '|', '_', '/', ':'];

impl Inferences {
    pub fn is_harmless(&self, path: &Path, value: &Value) -> bool {
        // The value does not say which type it came from.
        if path.by_type().is_some() {
            return self.copied_paths(path).all(|source| self.is_harmless(source, value));
        }
        let is_sensitive = |path| self.path(path).is_some_and(|found| found.naming == Naming::Sensitive);
        let Some(found) = self.path(path) else { return false };
        let is_timeline = self.timeline.as_ref().is_some_and(|timeline| timeline.path == *path);
        let is_harmless_time =
            |seconds| is_timeline || (found.hint == Hint::Time && seconds >= FIRST_HARMLESS_SECONDS);
        match value {
            _ if self.is_personal(path)
                || is_sensitive(path)
                || self.copied_paths(path).any(is_sensitive) =>
            {
                false
            }
            Value::Bool(_) => true,
            _ if time::parse(value, DateOrder::Unknown).is_some_and(is_harmless_time) => true,
            _ => is_harmless_text(&value.text(), found),
        }
    }
}

/// Whether the name of a file or a folder holds an address, or a phone, card or national number. Long numbers are
/// usual there, as dates and the numbers of parts, so only the forms of those are looked for.
pub fn is_personal_file_name(name: &str) -> bool {
    let mut numbers = name.split(|c: char| !c.is_ascii_digit() && !"- ".contains(c));
    let is_personal = |number: &str| {
        let groups: Vec<&str> = number.split(['-', ' ']).filter(|group| !group.is_empty()).collect();
        let lengths: Vec<usize> = groups.iter().map(|group| group.len()).collect();
        let is_card = |digits: &str| {
            CARD_DIGITS.contains(&digits.len()) && digits.starts_with(CARD_STARTS) && has_check_digit(digits)
        };
        matches!(lengths[..], [3, 2 | 3, 4]) || is_card(&groups.concat()) || groups.into_iter().any(is_card)
    };
    name.contains(['@', '+']) || numbers.any(is_personal)
}

/// A value's own words can say more than its property's name, as those of `TOKEN#7f3a` and `acme#USER#ann` do.
fn naming_of(text: &str, found: &InferredPath) -> Naming {
    let own: Vec<String> = words(text).map(str::to_lowercase).collect();
    let is_secret = [lexicon::SENSITIVE, lexicon::PERSONAL, lexicon::SECRET_PREFIXES]
        .iter()
        .any(|words| words.has_any(&own));
    let is_composite = text.contains(['#', '|', ':']);
    let is_of_a_person = own.iter().any(|word| lexicon::OWNERS.has(word) && !lexicon::IMPERSONAL.has(word));
    if is_secret && (is_composite || text.contains(char::is_numeric)) {
        Naming::Sensitive
    } else if is_composite && is_of_a_person && found.naming > Naming::KnownId {
        Naming::KnownId
    } else {
        found.naming
    }
}

fn is_harmless_text(text: &str, found: &InferredPath) -> bool {
    let naming = naming_of(text, found);
    let may_be_dated = found.role == Role::Time || naming > Naming::Unknown;
    let is_harmless_part = |part: &str| {
        (naming >= Naming::Id && naming != Naming::Kind && is_opaque(part))
            || (may_be_dated && is_date(part))
            || is_short_code(part, naming, found)
    };
    let is_address = text.contains('@') || text.contains("://") || text.parse::<std::net::IpAddr>().is_ok();
    // Each group of a card number is short, so groups of digits that follow each other count together.
    let parts: Vec<&str> = text.split(JOINS).collect();
    let is_digits = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_composite = text.contains(char::is_alphabetic)
        && parts
            .split(|part| !is_digits(part))
            .all(|groups| groups.concat().len() <= MOST_DIGITS_OF_KNOWN_ID);
    // People name their devices after themselves.
    let is_possessive = ["'s ", "’s "].iter().any(|mark| text.contains(mark));
    !is_address
        && !is_possessive
        && naming != Naming::Sensitive
        && (is_harmless_part(text)
            || (naming >= Naming::Id && (is_long_serial(text) || is_stand_in(text, found)))
            || (is_composite && parts.len() <= 2 * MOST_WORDS && parts.iter().copied().all(is_harmless_part)))
}

/// A 64-bit id is too long to be a phone or a national number. It is shown unless it has a card's check digit.
fn is_long_serial(text: &str) -> bool {
    text.len() >= LEAST_DIGITS_OF_SERIAL
        && text.bytes().all(|byte| byte.is_ascii_digit())
        && text.parse::<u64>().is_ok()
        && !has_check_digit(text)
}

/// One word among ids that a machine makes is a stand-in such as `anonymous`, and is often the very value that is hot.
fn is_stand_in(text: &str, found: &InferredPath) -> bool {
    let are_made_by_machine =
        matches!(found.shape, Shape::Integer | Shape::Guid) || !found.shared_words.is_empty();
    are_made_by_machine
        && text.len() <= LONGEST_STAND_IN
        && text.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn is_date(text: &str) -> bool {
    let value = Value::String(text.into());
    // A bare number can be read as a time, but is as likely to be anything else.
    !text.bytes().all(|byte| byte.is_ascii_digit())
        && [DateOrder::DayFirst, DateOrder::MonthFirst]
            .into_iter()
            .any(|order| time::parse(&value, order).is_some_and(|seconds| seconds >= FIRST_HARMLESS_SECONDS))
        && words(text).all(|word| word.len() <= "September".len())
}

/// A GUID, a hash, or other random letters and digits.
pub(super) fn is_opaque(text: &str) -> bool {
    let bare: Vec<u8> = text.bytes().filter(|byte| !b"-{}".contains(byte)).collect();
    let changes = |of: fn(&u8) -> bool| bare.windows(2).filter(|pair| of(&pair[0]) != of(&pair[1])).count();
    let switches = changes(u8::is_ascii_digit);
    let is_guid = bare.len() == 32 && text.matches('-').count() == 4;
    let is_hex = bare.iter().all(u8::is_ascii_hexdigit) && (switches > 0 || is_guid);
    let is_random = !text.trim_start_matches('-').contains('-')
        && (switches >= LEAST_SWITCHES_IF_RANDOM
            || (switches > 0 && 3 * changes(u8::is_ascii_uppercase) >= bare.len()));
    OPAQUE_LENGTHS.contains(&bare.len())
        && bare.iter().all(u8::is_ascii_alphanumeric)
        && (is_random || (is_hex && bare.len() >= 16))
}

fn is_short_code(text: &str, naming: Naming, found: &InferredPath) -> bool {
    let most_digits = match naming {
        Naming::Sensitive | Naming::Unknown => MOST_DIGITS,
        Naming::Id => MOST_DIGITS_OF_ID,
        Naming::KnownId | Naming::Kind | Naming::Impersonal => MOST_DIGITS_OF_KNOWN_ID,
    };
    // A word that every value has is a prefix, and so is nobody's name.
    let is_harmless_word = |word: &str| {
        let letters = word.chars().count();
        (naming >= Naming::Kind && letters <= LONGEST_WORD)
            || (word.is_ascii() && (letters == 1 || (letters <= 3 && word.chars().all(char::is_uppercase))))
            || found.shared_words.iter().any(|shared| shared == word)
            || lexicon::is_noun(&word.to_lowercase())
    };
    text.chars().filter(|c| c.is_numeric()).count() <= most_digits
        // A number and some words apart are a street address, whatever words they are.
        && !(text.starts_with(char::is_numeric) && text.trim().contains(' '))
        && words(text).count() <= MOST_WORDS
        && words(text).all(is_harmless_word)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

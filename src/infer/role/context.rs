//! The signs that only a path's context shows. With no help from its name or its values, an identifier is told by being
//! dense, by having things follow from it, and last by coming early in a document.

use std::ops::Range;

use super::signs::{self, NAME_WEIGHT, PLAIN_WEIGHT};
use super::{Clues, FEW_VALUES, InferredPath, Role, Sign, own};
use crate::infer::{Hint, Shape, dependency};
use crate::profile::Sample;

/// Two values are a flag.
const LEAST_VALUES: u64 = 3;
/// Percentages, ages and levels have at most this many values.
const SMALL_SCALE: u64 = 101;
/// An e-mail address or a phone number this close to unique means that each document is a person.
const PERSON_TABLE_DISTINCT_SHARE: f64 = 0.95;
/// A price that follows the id repeats only by chance, and so has a larger share of different values.
const MOST_DISTINCT_SHARE_OF_A_GROUP: f64 = 0.8;
/// Serial numbers have gaps, but the largest is within this multiple of their count.
const MOST_SPARSENESS: f64 = 20.0;
/// A label that is the same on more of the documents than this follows from almost anything.
const MOST_TOP_SHARE_OF_AN_ATTRIBUTE: f64 = 0.8;
/// This is the least number of nine digits.
const LONG_NUMBER: f64 = 1e8;
/// Only this many other paths are compared with each one, so that a wide table does not take quadratic time.
const COMPARED_PATHS: usize = 32;

/// A counter starts within this share of its span from zero or from a power of ten.
const ROUND_START_SHARE: f64 = 0.05;
/// A counter has about as many values as its span, which is measured on only a few of them.
const COUNTER_DENSITY: Range<f64> = 0.8..1.3;
/// A counter's commonest value has at most twice the average number of rows, and this many more by chance.
const CHANCE_ROWS: f64 = 12.0;

/// Every path of the documents, in order.
pub struct Table<'a> {
    paths: &'a [Clues<'a>],
    sample: &'a Sample,
    /// Each document is a person, whose other properties describe them.
    is_person_table: bool,
    /// Some path other than the id is named as an identifier, so one that is not named so is unlikely to be one.
    names_its_identifiers: bool,
}

/// What comes before a path in a document.
struct Preceding {
    paths: Vec<InferredPath>,
    /// Nothing but identifiers, and things that writers put before those, has come so far.
    is_leading: bool,
    has_repeated_identifier: bool,
}

impl<'a> Table<'a> {
    pub fn new(paths: &'a [Clues<'a>], sample: &'a Sample) -> Self {
        let is_person_table = paths.iter().any(|path| {
            path.shape() == Shape::Contact && path.distinct_share() > PERSON_TABLE_DISTINCT_SHARE
        });
        let names_its_identifiers =
            paths.iter().any(|path| path.hint.is_identifier() && !path.facts.path.is_spelt_like_id());
        Self { paths, sample, is_person_table, names_its_identifiers }
    }

    pub fn guess_roles(&self) -> Vec<InferredPath> {
        let has_clear_group = self.paths.iter().any(is_clear_group);
        let mut preceding = Preceding { paths: Vec::new(), is_leading: true, has_repeated_identifier: false };
        for clues in self.paths {
            let mut path = InferredPath::new(clues, self.signs(clues, &preceding), preceding.is_leading);
            if path.role == Role::Identifier && path.signs.contains(&Sign::Leads) {
                preceding.is_leading = false;
                path.signs_if_later =
                    Some(self.signs(clues, &preceding)).filter(|signs| signs::weigh(signs) != path.role);
                preceding.is_leading = true;
            }
            preceding.has_repeated_identifier |= path.is_repeated_identifier();
            // A log line starts with its time, and only then says what it is about.
            let is_opening_time =
                path.role == Role::Time && !preceding.has_repeated_identifier && !has_clear_group;
            let is_in_passing = path.role == Role::System || path.values() <= 1 || is_opening_time;
            preceding.is_leading &= path.role == Role::Identifier || is_in_passing;
            preceding.paths.push(path);
        }
        if !preceding.has_repeated_identifier && !self.is_person_table {
            self.promote_a_counter(&mut preceding.paths);
        }
        preceding.paths
    }

    fn signs(&self, path: &Clues, preceding: &Preceding) -> Vec<Sign> {
        let mut signs = own::signs(path, preceding.paths.is_empty());
        if signs.iter().all(|sign| sign.weight().1 < NAME_WEIGHT) {
            self.add_signs(path, preceding, &mut signs);
        }
        signs
    }

    fn add_signs(&self, path: &Clues, preceding: &Preceding, signs: &mut Vec<Sign>) {
        let is_count =
            path.shape() == Shape::Integer && (path.appearance.least < 0.0 || path.values() < LEAST_VALUES);
        if path.shape() == Shape::Name && path.is_mostly_distinct() {
            signs.push(if self.is_person_table { Sign::NamesOfPeople } else { Sign::NamesOfThings });
        } else if !is_count {
            signs.extend(self.signs_in_values(path, preceding));
            // Comparing paths takes time, so it is done only where it could tip the balance.
            if (1..=PLAIN_WEIGHT).contains(&signs::total(signs, Role::Identifier)) && !path.is_unique() {
                signs.extend(self.signs_in_relations(path, preceding));
            }
        }
    }

    fn signs_in_values(&self, path: &Clues, preceding: &Preceding) -> impl Iterator<Item = Sign> {
        let (shape, has_many) = (path.shape(), path.values() >= FEW_VALUES);
        let is_integer = shape == Shape::Integer;
        // A person's codes and numbers are postcodes and the like.
        let may_group = !self.is_person_table && !path.is_unique();
        let has_many_codes = match shape {
            Shape::Code => path.is_unique() || (has_many && !self.is_person_table),
            Shape::Handle => path.is_mostly_distinct(),
            _ => false,
        };
        // A count or an amount of this many digits would not be the same to the last one in two documents.
        let has_long_numbers =
            is_integer && path.appearance.least >= LONG_NUMBER && !path.appearance.has_round_numbers;
        let groups = match shape {
            Shape::Integer => {
                may_group
                    && path.values() > FEW_VALUES
                    && !preceding.has_repeated_identifier
                    && !self.names_its_identifiers
                    && path.distinct_share() < MOST_DISTINCT_SHARE_OF_A_GROUP
            }
            Shape::Handle => path.values() > SMALL_SCALE,
            shape => shape == Shape::Code && has_many,
        };
        let is_dense =
            path.values() > SMALL_SCALE && path.appearance.most < MOST_SPARSENESS * path.values() as f64;
        let is_late_name = shape == Shape::Name && (!has_many || preceding.has_repeated_identifier);
        let signs = [
            has_many_codes.then_some(Sign::ManyCodes),
            (has_long_numbers && has_many && path.groups_documents()).then_some(Sign::LongNumbersRepeat),
            (preceding.is_leading && !is_late_name).then_some(Sign::Leads),
            (is_integer && path.is_unique()).then_some(Sign::IsUnique),
            // Most measures repeat too, so this says something only of a path that leads.
            (groups && preceding.is_leading).then_some(Sign::Groups),
            (is_integer && is_dense && may_group && !preceding.is_leading).then_some(Sign::IsDense),
        ];
        signs.into_iter().flatten()
    }

    fn signs_in_relations(&self, path: &Clues, preceding: &Preceding) -> impl Iterator<Item = Sign> {
        let is_serial = path.shape() == Shape::Integer && path.values() > FEW_VALUES;
        let signs = [
            (is_serial && self.has_attributes(path)).then_some(Sign::HasAttributes),
            (is_serial && self.has_parent(path, preceding)).then_some(Sign::HasParent),
            (path.values() >= LEAST_VALUES && self.has_children(path)).then_some(Sign::HasChildren),
        ];
        signs.into_iter().flatten()
    }

    fn has_children(&self, path: &Clues) -> bool {
        let mut groupings = self.paths.iter().filter(|other| other.groups_documents()).take(COMPARED_PATHS);
        groupings.any(|child| child.values() > 2 * path.values() && self.determines(child, path))
    }

    fn has_parent(&self, path: &Clues, preceding: &Preceding) -> bool {
        let earlier = self.paths.iter().zip(&preceding.paths);
        let mut groupings = earlier.filter(|(other, _)| other.groups_documents()).take(COMPARED_PATHS);
        groupings.any(|(parent, inferred)| {
            inferred.role == Role::Identifier
                && (2..path.values()).contains(&parent.values())
                && self.determines(path, parent)
        })
    }

    /// A score determines its own roundings and grades, but an identifier determines things that have names.
    fn has_attributes(&self, path: &Clues) -> bool {
        let labels = self.paths.iter().filter(|other| {
            matches!(other.shape(), Shape::Code | Shape::Guid | Shape::Handle | Shape::Name)
                && other.groups_documents()
                && other.facts.top_share < MOST_TOP_SHARE_OF_AN_ATTRIBUTE
                && (2..path.values() / 2).contains(&other.values())
        });
        labels.take(COMPARED_PATHS).any(|label| self.determines(path, label))
    }

    fn determines(&self, cause: &Clues, effect: &Clues) -> bool {
        dependency::determines(self.sample, &cause.facts.path, &effect.facts.path)
    }

    /// When nothing else groups the documents, a repeated integer that counts up from a round number
    /// probably does.
    fn promote_a_counter(&self, inferred: &mut [InferredPath]) {
        let mut measures = inferred.iter_mut().zip(self.paths).filter(|(path, _)| path.role == Role::Measure);
        if let Some((counter, _)) = measures.find(|(_, clues)| self.is_counter(clues)) {
            counter.add(Sign::CountsUp);
        }
    }

    fn is_counter(&self, path: &Clues) -> bool {
        if path.shape() != Shape::Integer || path.hint != Hint::None || path.is_mostly_distinct() {
            return false;
        }
        let least = path.appearance.least;
        let span = path.appearance.most - least;
        let power_of_ten = 10f64.powi(least.max(1.0).log10() as i32);
        let starts_round = least >= 0.0 && least.min(least - power_of_ten) < ROUND_START_SHARE * span;

        let values = path.values() as f64;
        let is_dense = path.values() > SMALL_SCALE
            && (COUNTER_DENSITY.start * span..COUNTER_DENSITY.end * span).contains(&values);
        // A measure bunches round its mean, and an identifier does not.
        let rows = self.sample.rows() as f64;
        let is_flat = path.facts.top_share * rows <= CHANCE_ROWS + 2.0 * rows / values;
        starts_round && is_dense && is_flat
    }
}

/// Whether a path groups the documents, and is an identifier by its name or by its codes.
fn is_clear_group(path: &Clues) -> bool {
    let is_coded = matches!(path.shape(), Shape::Code | Shape::Guid) && path.values() >= FEW_VALUES;
    path.groups_documents() && (path.hint.is_identifier() || (is_coded && path.hint == Hint::None))
}

//! The roles that only a path's context shows. With no help from the name, identifiers are told by coming
//! first in a document, being dense, and having things follow from them.

use std::ops::Range;

use super::{Clues, FEW_VALUES, Guess, InferredPath, Role, RoleEvidence, evident};
use crate::infer::{Hint, Shape, dependency};
use crate::profile::Sample;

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
        Self { paths, sample, is_person_table }
    }

    pub fn guess_roles(&self) -> Vec<InferredPath> {
        let has_clear_group = self.paths.iter().any(is_clear_group);
        let mut preceding = Preceding { paths: Vec::new(), is_leading: true, has_repeated_identifier: false };
        for clues in self.paths {
            let guess = evident::role(clues, preceding.paths.is_empty())
                .unwrap_or_else(|| self.guess(clues, &preceding));
            let path = InferredPath::new(clues, guess, preceding.is_leading);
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

    fn guess(&self, path: &Clues, preceding: &Preceding) -> Guess {
        if let Some(evidence) = self.sign_of_identifier(path, preceding) {
            return Role::Identifier.because(evidence);
        }
        let is_own_name = path.shape() == Shape::Name && path.is_mostly_distinct();
        if is_own_name && self.is_person_table {
            return Role::Personal.because(RoleEvidence::DescribesPerson);
        }
        let role = if is_own_name {
            Role::Text
        } else if path.shape() == Shape::Integer && path.values() >= FEW_VALUES {
            Role::Measure
        } else {
            Role::Category
        };
        role.because(RoleEvidence::NoSignOfIdentifier(path.shape()))
    }

    fn sign_of_identifier(&self, path: &Clues, preceding: &Preceding) -> Option<RoleEvidence> {
        let has_many_values = path.values() >= FEW_VALUES;
        let by_values = RoleEvidence::Values(path.shape());
        match path.shape() {
            Shape::Integer => self.sign_in_integers(path, preceding),
            // A person's codes are postcodes and the like, unless they lead or never repeat.
            Shape::Code if self.is_person_table => {
                (path.is_unique() || (preceding.is_leading && has_many_values)).then_some(by_values)
            }
            Shape::Code if has_many_values || path.is_unique() => Some(by_values),
            Shape::Handle if path.is_mostly_distinct() => Some(by_values),
            Shape::Handle if preceding.is_leading && path.values() > SMALL_SCALE => {
                Some(RoleEvidence::LeadsAndRepeats)
            }
            Shape::Code | Shape::Handle => self.sign_of_parent(path, preceding),
            _ if has_many_values && !preceding.has_repeated_identifier => {
                self.sign_of_parent(path, preceding)
            }
            _ => None,
        }
    }

    fn sign_in_integers(&self, path: &Clues, preceding: &Preceding) -> Option<RoleEvidence> {
        if path.appearance.least < 0.0 || path.values() < 3 {
            return None;
        }
        // A count or an amount of this many digits would not be the same to the last one in two documents.
        if path.appearance.least >= LONG_NUMBER
            && path.groups_documents()
            && path.values() >= FEW_VALUES
            && !path.appearance.has_round_numbers
        {
            return Some(RoleEvidence::LongNumbersRepeat);
        }
        if path.is_unique() {
            return preceding.is_leading.then_some(RoleEvidence::LeadsAndIsUnique);
        }
        if !preceding.is_leading {
            let is_dense = path.appearance.most < MOST_SPARSENESS * path.values() as f64;
            let may_be_serial = path.values() > SMALL_SCALE && is_dense && !self.is_person_table;
            return (may_be_serial && self.has_attributes(path)).then_some(RoleEvidence::HasAttributes);
        }
        if path.values() > FEW_VALUES {
            let is_first_group = !preceding.has_repeated_identifier && !self.is_person_table;
            if is_first_group && path.distinct_share() < MOST_DISTINCT_SHARE_OF_A_GROUP {
                return Some(RoleEvidence::LeadsAndRepeats);
            } else if self.has_parent(path, preceding) {
                return Some(RoleEvidence::HasParent);
            } else if self.has_attributes(path) {
                return Some(RoleEvidence::HasAttributes);
            }
        }
        self.sign_of_parent(path, preceding)
    }

    /// A parent leads the document, and follows from a path with more than twice its values.
    fn sign_of_parent(&self, path: &Clues, preceding: &Preceding) -> Option<RoleEvidence> {
        if !preceding.is_leading || path.values() < 3 {
            return None;
        }
        let mut groupings = self.paths.iter().filter(|other| other.groups_documents()).take(COMPARED_PATHS);
        let has_children =
            groupings.any(|child| child.values() > 2 * path.values() && self.determines(child, path));
        has_children.then_some(RoleEvidence::HasChildren)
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
            counter.role = Role::Identifier;
            counter.evidence = RoleEvidence::CountsUp;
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

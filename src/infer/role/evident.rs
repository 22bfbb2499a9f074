//! The roles that a path's own values or name leave in no doubt.

use super::{Clues, FEW_VALUES, Guess, Role, RoleEvidence};
use crate::infer::{Hint, Shape};

/// CouchDB's revision, which changes with every write.
const COUCHDB_REVISION: &str = "_rev";

/// `is_first` says that the path is the first property of a document.
pub fn role(clues: &Clues, is_first: bool) -> Option<Guess> {
    let path = &clues.facts.path;
    if path.is_system() || path.name() == COUCHDB_REVISION {
        return Some(Role::System.because(RoleEvidence::ReservedName));
    }
    if path.is_id() {
        return Some(Role::Identifier.because(RoleEvidence::ReservedName));
    }
    from_values(clues, is_first).or_else(|| from_name(clues))
}

/// These shapes outrank anything that the name says, unless it says that the values are personal.
fn from_values(clues: &Clues, is_first: bool) -> Option<Guess> {
    let shape = clues.shape();
    let role = match shape {
        Shape::Bool | Shape::Empty => Role::Category,
        Shape::Contact => Role::Personal,
        _ if clues.hint == Hint::Personal => return Some(Role::Personal.because(RoleEvidence::Name)),
        Shape::Date => Role::Time,
        _ if holds_unix_times(clues, is_first) => return Some(Role::Time.because(RoleEvidence::UnixTimes)),
        Shape::Fraction => Role::Measure,
        Shape::Text if clues.values() >= FEW_VALUES || clues.is_unique() => Role::Text,
        Shape::Text => Role::Category,
        Shape::Name if clues.hint == Hint::Owner && clues.is_mostly_distinct() => Role::Personal,
        Shape::Guid => Role::Identifier,
        Shape::Integer | Shape::Code | Shape::Handle | Shape::Name => return None,
    };
    Some(role.because(RoleEvidence::Values(shape)))
}

fn holds_unix_times(clues: &Clues, is_first: bool) -> bool {
    // A serial number of ten digits is in the range of times too, but it leads the document and never repeats.
    let is_serial = clues.shape() == Shape::Integer && is_first && clues.is_unique();
    clues.appearance.may_be_unix_times
        && (clues.hint == Hint::Time || (clues.hint == Hint::None && !is_serial))
}

fn from_name(clues: &Clues) -> Option<Guess> {
    let is_integer = clues.shape() == Shape::Integer;
    let role = match clues.hint {
        Hint::Tenant | Hint::Owner | Hint::Identifier => Role::Identifier,
        Hint::Personal => Role::Personal,
        Hint::Time if is_integer => Role::Time,
        Hint::Measure if is_integer => Role::Measure,
        Hint::Text if clues.is_mostly_distinct() => Role::Text,
        Hint::Category | Hint::Time | Hint::Measure | Hint::Text => Role::Category,
        Hint::None => return None,
    };
    Some(role.because(RoleEvidence::Name))
}

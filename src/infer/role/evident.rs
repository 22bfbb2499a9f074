//! The roles that a path's own values or name leave in no doubt.

use super::{Clues, FEW_VALUES, Guess, Role, RoleEvidence};
use crate::infer::{Hint, Shape, names};

/// CouchDB's revision, which changes with every write.
const COUCHDB_REVISION: &str = "_rev";
/// A number past this is more likely the application's own.
const MOST_BROKER_PARTITIONS: f64 = 1024.0;

/// `is_first` says that the path is the first property of a document.
pub fn role(clues: &Clues, is_first: bool) -> Option<Guess> {
    let path = &clues.facts.path;
    if path.is_system() || path.name() == COUCHDB_REVISION {
        return Some(Role::System.because(RoleEvidence::ReservedName));
    }
    if path.is_id() {
        return Some(Role::Identifier.because(RoleEvidence::ReservedName));
    }
    if is_brokers_partition(clues) {
        return Some(Role::System.because(RoleEvidence::BrokersPartition));
    }
    from_values(clues, is_first).or_else(|| from_name(clues))
}

/// Event Hubs and Kafka number their partitions from 0, and say which one a message came through.
fn is_brokers_partition(clues: &Clues) -> bool {
    names::says_partition_number(&clues.facts.path)
        && clues.shape() == Shape::Integer
        && clues.appearance.most < MOST_BROKER_PARTITIONS
}

/// These shapes outrank anything that the name says, unless it says that the values are personal.
fn from_values(clues: &Clues, is_first: bool) -> Option<Guess> {
    let shape = clues.shape();
    let role = match shape {
        Shape::Bool | Shape::Empty => Role::Category,
        Shape::Contact => Role::Personal,
        _ if clues.hint == Hint::Personal => return Some(Role::Personal.because(RoleEvidence::Name)),
        Shape::Date | Shape::TimeOfDay => Role::Time,
        _ if holds_unix_times(clues, is_first) => return Some(Role::Time.because(RoleEvidence::UnixTimes)),
        Shape::Fraction => Role::Measure,
        Shape::Text if clues.values() >= FEW_VALUES || clues.is_unique() => Role::Text,
        Shape::Text => Role::Category,
        Shape::Name if clues.hint == Hint::Owner && clues.is_mostly_distinct() => Role::Personal,
        Shape::Guid | Shape::Reference => Role::Identifier,
        Shape::Integer | Shape::Code | Shape::Handle | Shape::Name => return None,
    };
    Some(role.because(RoleEvidence::Values(shape)))
}

fn holds_unix_times(clues: &Clues, is_first: bool) -> bool {
    // A serial number of ten digits is in the range of times too, but it leads the document and never repeats.
    let is_serial = clues.shape() == Shape::Integer && is_first && clues.is_unique();
    clues.appearance.may_be_unix_times
        && (clues.hint == Hint::Time || (clues.hint == Hint::None && !is_serial && !clues.is_far_from_dates))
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

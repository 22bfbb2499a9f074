//! The signs in a path's own name and values.

use super::{Clues, FEW_VALUES, Sign};
use crate::data::Role;
use crate::infer::{Hint, Shape, names};

/// CouchDB's revision, which changes with every write.
const COUCHDB_REVISION: &str = "_rev";
/// With more values than there are countries, a `unitId` is the id of a thing and not of a kind.
const MOST_KINDS: u64 = 300;
/// A number past this is more likely the application's own.
const MOST_BROKER_PARTITIONS: f64 = 1024.0;

/// `is_first` says that the path is the first property of a document.
pub fn signs(clues: &Clues, is_first: bool) -> Vec<Sign> {
    let path = &clues.facts.path;
    let is_named_for_people = clues.shape() == Shape::Name
        && clues.hint == Hint::Owner
        && clues.is_mostly_distinct()
        && !names::says_id(path);
    let signs = [
        (path.is_system() || path.name() == COUCHDB_REVISION).then_some(Sign::ReservedName(Role::System)),
        path.is_id().then_some(Sign::ReservedName(Role::Identifier)),
        is_brokers_partition(clues).then_some(Sign::BrokersPartition),
        role_by_name(clues).map(Sign::Name),
        Some(of_values(clues)),
        is_flag(clues).then_some(Sign::IsFlag),
        holds_unix_times(clues, is_first).then_some(Sign::UnixTimes),
        is_named_for_people.then_some(Sign::NamesOfPeople),
    ];
    signs.into_iter().flatten().collect()
}

/// Event Hubs and Kafka number their partitions from 0, and say which one a message came through.
fn is_brokers_partition(clues: &Clues) -> bool {
    names::says_partition_number(&clues.facts.path)
        && clues.shape() == Shape::Integer
        && clues.appearance.most < MOST_BROKER_PARTITIONS
}

/// Two tenants may be numbered 0 and 1 too, but then the name says that they are ids.
fn is_flag(clues: &Clues) -> bool {
    let is_zero_or_one = clues.shape() == Shape::Integer
        && clues.values() == 2
        && (clues.appearance.least, clues.appearance.most) == (0.0, 1.0);
    is_zero_or_one && !names::says_id(&clues.facts.path)
}

fn of_values(clues: &Clues) -> Sign {
    match clues.shape() {
        shape @ Shape::Integer if clues.values() < FEW_VALUES => Sign::FewValues(shape),
        shape @ Shape::Text if clues.values() < FEW_VALUES && !clues.is_unique() => Sign::FewValues(shape),
        shape => Sign::Values(shape),
    }
}

fn holds_unix_times(clues: &Clues, is_first: bool) -> bool {
    // A serial number of ten digits is in the range of times too, but it leads the document and never repeats.
    let is_serial = clues.shape() == Shape::Integer && is_first && clues.is_unique();
    clues.appearance.may_be_unix_times
        && (clues.hint == Hint::Time || (clues.hint == Hint::None && !is_serial && !clues.is_far_from_dates))
}

/// Words under a name such as `day` or `size` are labels.
fn role_by_name(clues: &Clues) -> Option<Role> {
    let is_label = matches!(clues.shape(), Shape::Code | Shape::Handle | Shape::Name);
    Some(match clues.hint {
        Hint::Tenant | Hint::Owner | Hint::Identifier => Role::Identifier,
        Hint::Category if names::says_id(&clues.facts.path) && clues.values() > MOST_KINDS => {
            Role::Identifier
        }
        Hint::Personal => Role::Personal,
        Hint::Time if !is_label => Role::Time,
        Hint::Measure if !is_label => Role::Measure,
        Hint::Text if clues.is_mostly_distinct() => Role::Text,
        Hint::Category | Hint::Time | Hint::Measure | Hint::Text => Role::Category,
        Hint::None => return None,
    })
}

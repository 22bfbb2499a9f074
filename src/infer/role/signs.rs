//! The signs of what a path is for, and the one place where they are weighed. The weights are our own judgement.

use std::cmp::Reverse;

use crate::data::Role;
use crate::infer::Shape;

/// The weak signs never come to this much, so they are not looked for where a sign of this weight has been found.
pub const NAME_WEIGHT: u32 = 30;
/// Values that look like nothing in particular count for this much. No one weak sign outweighs them, but two can.
pub const PLAIN_WEIGHT: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Stated(Role),
    /// Databases give a property of this name a meaning of their own.
    ReservedName(Role),
    /// Each type of document fills it from an identifier of its own.
    FilledByType,
    /// It is named and numbered as a message broker's partitions are, though an application may do the same.
    BrokersPartition,
    /// The words in its name.
    Name(Role),
    /// What its values look like.
    Values(Shape),
    /// It has only a handful of different values of this shape.
    FewValues(Shape),
    /// Its numbers are in the range of recent Unix times.
    UnixTimes,
    /// Its values are mostly different names, and it or each document is a person.
    NamesOfPeople,
    /// Its values are mostly different names, of something else.
    NamesOfThings,
    /// It has many different codes, or single words that seldom repeat.
    ManyCodes,
    /// Its numbers have nine digits or more, and repeat.
    LongNumbersRepeat,
    /// Its integers count up from a round number, and nothing else groups the documents.
    CountsUp,
    /// It and the time together tell apart documents that have no id.
    NamesASeries,
    /// It is a name with many values that repeat, in documents that have no identifier.
    NamesAGroup,
    /// It holds only 0 and 1.
    IsFlag,
    /// Only identifiers come before it in a document.
    Leads,
    /// No value repeats.
    IsUnique,
    /// It has many values that repeat.
    Groups,
    /// Its integers leave few gaps, as serial numbers do.
    IsDense,
    /// A name or a code follows from it.
    HasAttributes,
    /// An identifier with fewer values follows from it.
    HasParent,
    /// It follows from a path with many more values.
    HasChildren,
}

impl Sign {
    /// The role that it speaks for, and how loudly.
    pub fn weight(self) -> (Role, u32) {
        use Role::{Category, Identifier, Measure, Personal, System, Text, Time};
        match self {
            Self::Stated(role) => (role, 1000),
            Self::FilledByType => (Identifier, 300),
            Self::ReservedName(role) => (role, 200),
            Self::BrokersPartition => (System, 200),

            // Telling values outweigh a name. One that says that they are personal outweighs all but the plainest.
            Self::Values(Shape::Bool | Shape::Empty) => (Category, 80),
            Self::Values(Shape::Contact) => (Personal, 80),
            Self::Name(Personal) => (Personal, 70),
            Self::Values(Shape::Date | Shape::TimeOfDay) => (Time, 60),
            Self::UnixTimes => (Time, 55),
            Self::NamesAGroup => (Identifier, 55),
            Self::Values(Shape::Fraction) => (Measure, 50),
            Self::Values(Shape::Text) => (Text, 50),
            Self::FewValues(Shape::Text) => (Category, 50),
            Self::Values(Shape::Guid | Shape::Reference) => (Identifier, 50),
            Self::NamesOfPeople => (Personal, 50),
            Self::NamesASeries => (Identifier, 40),
            Self::IsFlag => (Category, 40),
            Self::Name(role) => (role, NAME_WEIGHT),

            Self::ManyCodes | Self::LongNumbersRepeat | Self::CountsUp => (Identifier, 5),
            Self::NamesOfThings => (Text, 5),
            Self::Values(Shape::Integer) => (Measure, PLAIN_WEIGHT),
            Self::Values(Shape::Code | Shape::Handle | Shape::Name) | Self::FewValues(_) => {
                (Category, PLAIN_WEIGHT)
            }

            // So a path's place in the document never decides alone, nor against its name or telling values.
            Self::Leads | Self::HasAttributes => (Identifier, 3),
            Self::IsUnique | Self::Groups | Self::IsDense | Self::HasParent | Self::HasChildren => {
                (Identifier, 2)
            }
        }
    }

    /// Whether it says only that the values look like nothing in particular.
    pub fn is_plain(self) -> bool {
        match self {
            Self::Values(shape) | Self::FewValues(shape) => {
                matches!(shape, Shape::Integer | Shape::Code | Shape::Handle | Shape::Name)
            }
            _ => false,
        }
    }
}

/// What the signs come to for one role.
pub fn total(signs: &[Sign], role: Role) -> u32 {
    signs.iter().map(|sign| sign.weight()).filter(|&(own, _)| own == role).map(|(_, weight)| weight).sum()
}

/// The role with the most weight. A tie goes against being an identifier. There has to be a sign.
pub fn weigh(signs: &[Sign]) -> Role {
    let roles = signs.iter().map(|sign| sign.weight().0);
    let heaviest = roles.max_by_key(|&role| (total(signs, role), role != Role::Identifier, Reverse(role)));
    heaviest.expect("every path's values look like something")
}

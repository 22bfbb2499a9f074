//! Why each guess was made.

use std::cmp::Reverse;

use crate::infer::{Completeness, IdEvidence, InferredPath, Role, Shape, Sign, TimeEvidence};

const STATED: &str = "You stated it.";

/// The signs that speak for a path's role, the weightiest first, and then those that they outweigh.
pub fn of_role(path: &InferredPath) -> String {
    let mut signs = path.signs.clone();
    signs.sort_by_key(|sign| Reverse(sign.weight().1));
    let (own, other): (Vec<Sign>, Vec<Sign>) =
        signs.into_iter().partition(|sign| sign.weight().0 == path.role);
    // Plain values say nothing that is worth outweighing.
    let against = other.into_iter().filter(|sign| !sign.is_plain());
    let against = against.map(|sign| format!("it counts for less that {}", clause(sign)));
    let sentence = |clause: String| format!("{}{}.", clause[..1].to_uppercase(), &clause[1..]);
    Vec::from_iter(own.into_iter().map(clause).chain(against).map(sentence)).join(" ")
}

pub fn noun(role: Role) -> &'static str {
    match role {
        Role::Identifier => "an identifier",
        Role::Category => "a category",
        Role::Time => "a time",
        Role::Personal => "personal data",
        Role::Text => "text",
        Role::Measure => "a measure",
        Role::System => "a system property",
    }
}

fn clause(sign: Sign) -> String {
    let text = match sign {
        Sign::Name(role) => return format!("its name suggests {}", noun(role)),
        Sign::Values(shape) => return format!("all or many of its values are {}", values(shape)),
        Sign::FewValues(shape) => return format!("it has only a few different {}", values(shape)),
        Sign::Stated(_) => "you stated it",
        Sign::ReservedName(_) => "the database gives a property of this name its meaning",
        Sign::FilledByType => "each type of document fills it from an identifier of its own",
        Sign::BrokersPartition => "it is named and numbered as a message broker's partitions are",
        Sign::UnixTimes => "its numbers read as recent dates or Unix times",
        Sign::NamesOfPeople => "its values seem to be people's names",
        Sign::NamesOfThings => "its values are names that seldom repeat",
        Sign::ManyCodes => "it has many different codes",
        Sign::LongNumbersRepeat => "its numbers have nine digits or more and repeat exactly",
        Sign::CountsUp => "its integers count up from a round number, and no other path groups the documents",
        Sign::NamesASeries => "it and the time together tell the documents apart",
        Sign::NamesAGroup => "it is a name that many documents share, and they have no other identifier",
        Sign::IsFlag => "it holds only 0 and 1",
        Sign::Leads => "it is among the first properties",
        Sign::IsUnique => "no value repeats",
        Sign::Groups => "it has many values that repeat",
        Sign::IsDense => "its numbers leave few gaps",
        Sign::HasAttributes => "a name or a code follows from it",
        Sign::HasParent => "an identifier with fewer values follows from it",
        Sign::HasChildren => "it follows from a path that has many more values",
    };
    text.into()
}

pub fn of_completeness(completeness: &Completeness) -> String {
    match completeness {
        Completeness::NoGaps(path) => format!("the numbers in {path} have hardly a gap"),
        Completeness::LineNumbers { group, line } => format!("every {group} has its first {line}"),
    }
}

fn values(shape: Shape) -> &'static str {
    match shape {
        Shape::Empty => "null or empty in the rows that were sampled",
        Shape::Bool => "true or false",
        Shape::Integer => "integers",
        Shape::Fraction => "fractions or amounts",
        Shape::Date => "dates or times",
        Shape::TimeOfDay => "times of day",
        Shape::Contact => "e-mail or IP addresses, or digits grouped as in a phone or social security number",
        Shape::Guid => "GUIDs or hashes",
        Shape::Reference => "references, each with a kind of thing and its id",
        Shape::Code => "codes of letters and digits",
        Shape::Handle => "single words",
        Shape::Name => "short names",
        Shape::Text => "prose or links",
    }
}

pub fn of_id(evidence: IdEvidence) -> &'static str {
    match evidence {
        IdEvidence::Stated => STATED,
        IdEvidence::IsNamedId => "It is the property that Cosmos DB takes as the id.",
        IdEvidence::IsSpeltLikeId => "No value repeats, and its name is another system's spelling of id.",
        IdEvidence::IsNamedAsIdentifier => {
            "No value repeats, and its name or its stated role marks an identifier."
        }
        IdEvidence::IsUnique => "No value repeats, and its values look like an identifier's.",
    }
}

pub fn of_time_path(evidence: TimeEvidence) -> &'static str {
    match evidence {
        TimeEvidence::Stated => STATED,
        TimeEvidence::StatedRole => "You stated that it holds times, and no other path is likelier.",
        TimeEvidence::NamedAsCreation => "It holds times, and its name speaks of a creation or an event.",
        TimeEvidence::Finest => "It holds times, and no other path that does is much finer.",
        TimeEvidence::OnlyOtherTimes => {
            "Its name speaks of a change or of another date, but no better path holds times."
        }
        TimeEvidence::SystemTimestamp => {
            "It is the database's time of the last write, and no other path gives most documents a time."
        }
    }
}

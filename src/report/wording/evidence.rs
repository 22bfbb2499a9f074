//! Why each guess was made.

use crate::infer::{IdEvidence, RoleEvidence, Shape, TimeEvidence};

const STATED: &str = "You stated it.";

pub fn of_role(evidence: RoleEvidence) -> String {
    match evidence {
        RoleEvidence::Stated => STATED.into(),
        RoleEvidence::ReservedName => "The database gives a property of this name its meaning.".into(),
        RoleEvidence::Name => "The words in its name suggest it, and its values do not say otherwise.".into(),
        RoleEvidence::Values(shape) => format!("All or many of its values are {}.", values(shape)),
        RoleEvidence::BrokersPartition => "It is named and numbered as a message broker's partitions are.".into(),
        RoleEvidence::UnixTimes => "Its numbers read as recent dates or Unix times.".into(),
        RoleEvidence::LeadsAndIsUnique => "It is among the first properties, and no value repeats.".into(),
        RoleEvidence::LeadsAndRepeats => {
            "It is among the first properties, and has many values that repeat.".into()
        }
        RoleEvidence::HasParent => "An identifier with fewer values follows from it.".into(),
        RoleEvidence::HasAttributes => "A name or a code follows from it.".into(),
        RoleEvidence::LongNumbersRepeat => "Its numbers have nine digits or more, and repeat exactly.".into(),
        RoleEvidence::HasChildren => "It follows from a path that has many more values.".into(),
        RoleEvidence::CountsUp => {
            "Its integers count up from a round number, and no other path looks as if it groups the documents.".into()
        }
        RoleEvidence::FilledByType => "Each type of document fills it from an identifier of its own.".into(),
        RoleEvidence::DescribesPerson => {
            "Its values are names, and each document seems to be a person.".into()
        }
        RoleEvidence::NoSignOfIdentifier(shape) => {
            format!("All or many of its values are {}, and nothing marks it as an identifier.", values(shape))
        }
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

//! The databases that write each value inside an object that names its type, as `{"N": "7"}` does.

use serde_json::{Map, Value as Json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Typing {
    DynamoDb,
    Firestore,
    /// The full-fidelity schema of Cosmos DB's analytical store.
    Synapse,
    /// Cosmos DB's MongoDB API, read through its SQL endpoint.
    MongoApi,
    /// Avro's own JSON, which wraps only the values of its unions.
    Avro,
}

/// How a scanner takes the values that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Spelling {
    /// Just as they are written.
    Plain,
    /// With MongoDB's Extended JSON as plain values. Its names start with `$`, so they are safe to look for anywhere.
    #[default]
    Extended,
    Typed(Typing),
}

/// What stands under a type's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    /// A value with no wrappers inside it.
    Plain,
    /// A number, perhaps in quotes.
    Number,
    /// An array of numbers in quotes.
    Numbers,
    /// Anything at all, which stands for null.
    Null,
    /// A value whose own members or items are wrapped.
    Wrapped,
    /// The same, under one more name, which is missing if there are none.
    WrappedUnder(&'static str),
    /// Something about the value, which stands beside it.
    Remark,
}

use Holds::{Null, Number, Numbers, Plain, Remark, Wrapped, WrappedUnder};

impl Typing {
    pub const ALL: [Self; 5] = [Self::DynamoDb, Self::Firestore, Self::Synapse, Self::MongoApi, Self::Avro];

    /// The commonest come first.
    fn types(self) -> &'static [(&'static str, Holds)] {
        match self {
            Self::DynamoDb => &[
                ("S", Plain),
                ("N", Number),
                ("M", Wrapped),
                ("L", Wrapped),
                ("BOOL", Plain),
                ("NULL", Null),
                ("B", Plain),
                ("SS", Plain),
                ("NS", Numbers),
                ("BS", Plain),
                ("NULLValue", Null),
            ],
            Self::Firestore => &[
                ("stringValue", Plain),
                ("integerValue", Number),
                ("doubleValue", Number),
                ("booleanValue", Plain),
                ("timestampValue", Plain),
                ("nullValue", Null),
                ("mapValue", WrappedUnder("fields")),
                ("arrayValue", WrappedUnder("values")),
                ("referenceValue", Plain),
                ("bytesValue", Plain),
                ("geoPointValue", Plain),
                ("valueType", Remark),
            ],
            Self::Synapse => &[
                ("string", Plain),
                ("int32", Plain),
                ("int64", Plain),
                ("float64", Plain),
                ("bool", Plain),
                ("object", Wrapped),
                ("array", Wrapped),
                ("objectId", Plain),
                ("date", Plain),
                ("timestamp", Plain),
                ("binary", Plain),
                ("null", Null),
            ],
            Self::MongoApi => &[("$v", Wrapped), ("$t", Remark)],
            Self::Avro => &[
                ("string", Plain),
                ("long", Plain),
                ("int", Plain),
                ("double", Plain),
                ("float", Plain),
                ("boolean", Plain),
                ("bytes", Plain),
                ("array", Wrapped),
                ("map", Wrapped),
            ],
        }
    }

    /// Data Pipeline and EMR write DynamoDB's names as Java's getters give them: `s`, `sS` and `bOOL`.
    #[inline(always)]
    pub fn holds(self, name: &[u8]) -> Option<Holds> {
        // A call to compare a letter or two would cost more than the rest of the wrapper.
        let is_same = |(known, own): (&u8, &u8)| {
            known == own || (self == Self::DynamoDb && known.eq_ignore_ascii_case(own))
        };
        let is_it = |known: &[u8]| known.len() == name.len() && known.iter().zip(name).all(is_same);
        self.types().iter().find(|(known, _)| is_it(known.as_bytes())).map(|&(_, holds)| holds)
    }

    /// Two leave the service's own properties unwrapped, and Avro all that have one type.
    pub fn allows_plain_values(self) -> bool {
        matches!(self, Self::Synapse | Self::MongoApi | Self::Avro)
    }

    /// A table has a column for each type that a property has had, and Go's SDK a member for every type. All but one
    /// are null.
    pub fn lists_unused_types(self) -> bool {
        matches!(self, Self::Synapse | Self::DynamoDb)
    }

    /// Whether a document with these properties is written this way. Each comes with whether it is a wrapper.
    pub fn is_used_by<'a>(self, properties: impl Iterator<Item = (&'a str, bool)>) -> bool {
        let is_the_services = |name: &str| name == "id" || (name.starts_with('_') && name != "_id");
        let mut own = properties
            .filter(|&(name, is_wrapper)| {
                is_wrapper || !(self.allows_plain_values() && is_the_services(name))
            })
            .peekable();
        own.peek().is_some() && own.all(|(_, is_wrapper)| is_wrapper)
    }

    pub fn is_used_in(self, document: &Map<String, Json>) -> bool {
        if self == Self::Avro {
            return document.values().any(is_avro_union);
        }
        self.is_used_by(document.iter().map(|(name, value)| (name.as_str(), self.is_wrapper(value))))
    }

    fn is_wrapper(self, value: &Json) -> bool {
        let fits = |(name, inner): (&String, &Json)| match self.holds(name.as_bytes()) {
            Some(_) if inner.is_null() && self.lists_unused_types() => true,
            // An ordinary document could have `{"n": 7}` or `{"s": 7}`, but DynamoDB never writes those.
            Some(Number) if self == Self::DynamoDb => {
                inner.as_str().is_some_and(|text| text.parse::<f64>().is_ok())
            }
            Some(Plain) if self == Self::DynamoDb => !inner.is_number() && !inner.is_object(),
            Some(Wrapped) if self == Self::DynamoDb => inner.is_object() || inner.is_array(),
            holds => holds.is_some(),
        };
        value.as_object().is_some_and(|members| {
            let is_value = |(name, inner): &(&String, &Json)| {
                self.holds(name.as_bytes()) != Some(Remark) && !(self.lists_unused_types() && inner.is_null())
            };
            let values = members.iter().filter(is_value).count();
            members.iter().all(fits)
                && (values == 1 || (values == 0 && self == Self::Synapse && !members.is_empty()))
        })
    }

    /// What the values are called, in a report or an error.
    pub fn name(self) -> &'static str {
        match self {
            Self::DynamoDb => "DynamoDB attributes",
            Self::Firestore => "Firestore's typed values",
            Self::Synapse => "Synapse's full-fidelity values",
            Self::MongoApi => "the MongoDB API's $t and $v pairs",
            Self::Avro => "Avro's unions",
        }
    }
}

/// An object of one scalar, whose name is its type.
fn is_avro_union(value: &Json) -> bool {
    let Some(members) = value.as_object().filter(|members| members.len() == 1) else { return false };
    members.iter().all(|(name, inner)| match name.as_str() {
        "string" => inner.is_string(),
        "long" | "int" => inner.is_i64(),
        "double" | "float" => inner.is_number(),
        "boolean" => inner.is_boolean(),
        _ => false,
    })
}

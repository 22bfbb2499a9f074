//! Works out, from the head of a file, where its documents are and how their values are spelt.

use serde_json::Value as Json;

use super::envelope::{self, Object, Setting, Wrapping};
use super::head::{Head, RECORDS_LOOKED_AT};
use super::typing::{Spelling, Typing};
use crate::cosmos::limits::ITEM_BYTES;
use crate::data::Path;
use crate::ingest::Unwrap;

const MOST_WRAPPINGS: usize = 6;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    /// The steps from a top-level value to the documents. Arrays on the way are flattened.
    pub wrappings: Vec<Wrapping>,
    /// How many of the steps lead to the innermost array, if there is one.
    pub list_level: Option<usize>,
    /// The last step leads to an object whose members are the documents.
    pub is_keyed: bool,
    pub spelling: Spelling,
    /// Elasticsearch action lines stand between the documents.
    pub is_bulk: bool,
    /// The length of a first line that describes the backup.
    pub header_bytes: usize,
}

impl Dialect {
    pub fn detect(text: &[u8], is_only_file: bool, unwrap: &Unwrap) -> Self {
        let Head { values, first_length, is_single } = Head::of(text);
        let mut dialect = Self::default();
        let mut records = dialect.flatten(values.iter());
        let is_one_object = is_single && dialect.list_level.is_none();
        match unwrap {
            Unwrap::Nothing => return Self { spelling: Spelling::Plain, ..dialect },
            Unwrap::At(path) => {
                for name in path.names() {
                    let step = Wrapping { member: name.to_string(), ..Wrapping::default() };
                    let mut beside =
                        records.iter().flat_map(|record| record.values()).filter_map(Json::as_object);
                    let is_among_keyed = beside.any(envelope::is_keyed);
                    records = dialect.descend(step, &records);
                    // A collection that starts beyond the head is taken to be kept as those before it are.
                    dialect.is_keyed |= is_one_object && is_among_keyed && records.is_empty();
                }
            }
            Unwrap::Auto if values.first().is_some_and(|first| first["name"] == "@cloudant/couchbackup") => {
                return Self { header_bytes: first_length, ..Self::default() };
            }
            Unwrap::Auto => {
                dialect.is_bulk = !is_single && envelope::is_bulk_action(text.trim_ascii_start());
                let setting = match is_one_object {
                    true if is_only_file || text.len() > ITEM_BYTES as usize => Setting::Alone,
                    true => Setting::WholeFile,
                    false => Setting::AmongOthers,
                };
                records = dialect.find_wrappings(records, setting);
            }
        }
        if let [object] = records[..]
            && is_one_object
            && dialect.list_level.is_none()
            && envelope::is_keyed(object)
        {
            dialect.is_keyed = true;
            records = object.values().filter_map(Json::as_object).take(RECORDS_LOOKED_AT).collect();
        }
        records.retain(|record| !record.is_empty());
        let is_used = |typing: &Typing| {
            2 * records.iter().filter(|record| typing.is_used_in(record)).count() > records.len()
        };
        dialect.spelling = Typing::ALL.into_iter().find(is_used).map_or(Spelling::Extended, Spelling::Typed);
        dialect
    }

    /// Takes each step that most of the records agree on.
    fn find_wrappings<'a>(&mut self, mut records: Vec<&'a Object>, mut setting: Setting) -> Vec<&'a Object> {
        while self.wrappings.len() < MOST_WRAPPINGS && !self.is_bulk {
            if matches!(records[..], [only] if setting >= Setting::WholeFile && envelope::is_keyed(only)) {
                break;
            }
            let steps: Vec<Wrapping> =
                records.iter().filter_map(|record| envelope::wrapping(record, setting)).collect();
            let is_usual =
                |step: &&Wrapping| 2 * steps.iter().filter(|other| other == step).count() > records.len();
            let Some(step) = steps.iter().find(is_usual) else { break };
            records = self.descend(step.clone(), &records);
            let has_reached_list = self.list_level == Some(self.wrappings.len());
            setting = if step.leads_to_list && !has_reached_list { Setting::Alone } else { Setting::InList };
        }
        records
    }

    fn descend<'a>(&mut self, step: Wrapping, records: &[&'a Object]) -> Vec<&'a Object> {
        let inner: Vec<&Json> = records.iter().filter_map(|record| record.get(&step.member)).collect();
        self.wrappings.push(step);
        self.flatten(inner.into_iter())
    }

    /// The first few objects among these values and their elements.
    fn flatten<'a>(&mut self, values: impl Iterator<Item = &'a Json>) -> Vec<&'a Object> {
        let mut objects = Vec::new();
        for value in values {
            if value.is_array() {
                self.list_level = Some(self.wrappings.len());
            }
            let elements = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            objects
                .extend(elements.iter().filter_map(Json::as_object).take(RECORDS_LOOKED_AT - objects.len()));
        }
        objects
    }

    /// Whether a value this many steps in holds a list of documents, rather than one.
    pub fn holds_many_at(&self, level: usize) -> bool {
        self.list_level.is_some_and(|list| list > level) || (self.is_keyed && level < self.wrappings.len())
    }

    /// Whether a top-level object is something other than a document.
    pub fn is_wrapped(&self) -> bool {
        self.is_keyed || !self.wrappings.is_empty()
    }

    /// What was unwrapped, for the report.
    pub fn describe(&self) -> Option<String> {
        let place = self.wrappings.iter().fold(Path::default(), |path, step| path.child(&step.member));
        let steps = [
            (!self.wrappings.is_empty()).then(|| format!("took only the documents in {place}")),
            (self.is_keyed && self.wrappings.is_empty())
                .then(|| "took the members of one object as the documents".into()),
            self.is_keyed.then(|| "left out the names that they are kept under".into()),
            match self.spelling {
                Spelling::Typed(typing) => Some(format!("read {} as plain values", typing.name())),
                Spelling::Plain | Spelling::Extended => None,
            },
            self.is_bulk.then(|| "left out Elasticsearch action lines".into()),
            (self.header_bytes > 0).then(|| "left out the backup's header line".into()),
        ];
        let taken: Vec<String> = steps.into_iter().flatten().collect();
        (!taken.is_empty()).then(|| crate::units::list(taken))
    }
}

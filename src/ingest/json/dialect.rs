//! Works out, from the head of a file, where its documents are and how their values are spelt.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::envelope::{self, Object, Setting, Wrapping};
use super::head::{Head, RECORDS_LOOKED_AT};
use super::tables::refuse_tables;
use super::typing::{Spelling, Typing};
use crate::cosmos::limits::ITEM_BYTES;
use crate::data::Path;
use crate::error::Result;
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
    /// The file could be read as pages of records or as documents that hold lists, and this is the way not taken.
    other_reading: Option<Box<Dialect>>,
    /// It is read as documents, though they look much like pages.
    has_long_list: bool,
}

impl Dialect {
    pub fn detect(text: &[u8], is_only_file: bool, unwrap: &Unwrap) -> Self {
        Self::of_head(text, &Head::of(text), is_only_file, unwrap)
    }

    /// The same for a file, which may turn out to be one table rather than documents.
    pub fn of_file(text: &[u8], is_only_file: bool, unwrap: &Unwrap) -> Result<Self> {
        let head = Head::of(text);
        if *unwrap == Unwrap::Auto {
            refuse_tables(text, &head, is_only_file)?;
        }
        Ok(Self::of_head(text, &head, is_only_file, unwrap))
    }

    fn of_head(text: &[u8], head: &Head, is_only_file: bool, unwrap: &Unwrap) -> Self {
        let is_one_object = head.is_single && head.values.first().is_some_and(Json::is_object);
        let in_setting = |setting| Self::in_setting(text, head, unwrap, setting);
        let wary = in_setting(match is_one_object {
            true if is_only_file => Setting::Alone,
            true => Setting::WholeFile,
            false => Setting::AmongOthers,
        });
        if *unwrap == Unwrap::Auto && wary.wrappings.first().is_some_and(|step| step.is_guess) {
            return Self { other_reading: Some(in_setting(Setting::InList).into()), ..wary };
        } else if wary.is_wrapped() || *unwrap != Unwrap::Auto {
            return wary;
        }
        let as_pages = in_setting(Setting::AmongPages);
        if as_pages.wrappings.is_empty() {
            wary
        } else if is_one_object && text.len() > ITEM_BYTES as usize {
            Self { other_reading: Some(wary.into()), ..as_pages }
        } else {
            let has_long_list = !in_setting(Setting::Alone).wrappings.is_empty();
            Self { other_reading: Some(as_pages.into()), has_long_list, ..wary }
        }
    }

    /// Files of one shape are all pages or all documents, as most of them seem to be.
    pub fn agree(mut dialects: Vec<&mut Self>) {
        let mut lead_of_pages = BTreeMap::<Path, i64>::new();
        for dialect in &dialects {
            *lead_of_pages.entry(dialect.place_of_pages()).or_default() +=
                if dialect.is_wrapped() { 1 } else { -1 };
        }
        for dialect in &mut dialects {
            let are_pages = lead_of_pages[&dialect.place_of_pages()] >= 0;
            if let Some(other) = dialect.other_reading.take_if(|other| other.is_wrapped() == are_pages) {
                **dialect = *other;
            }
        }
    }

    fn place(&self) -> Path {
        self.wrappings.iter().fold(Path::default(), |path, step| path.child(&step.member))
    }

    fn place_of_pages(&self) -> Path {
        self.other_reading.as_deref().filter(|other| other.is_wrapped()).unwrap_or(self).place()
    }

    fn in_setting(text: &[u8], head: &Head, unwrap: &Unwrap, setting: Setting) -> Self {
        let Head { ref values, first_length, is_single } = *head;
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

    /// Takes each step that half of the records agree on. One is enough in a log, whose others may all be deletes.
    fn find_wrappings<'a>(&mut self, mut records: Vec<&'a Object>, mut setting: Setting) -> Vec<&'a Object> {
        while self.wrappings.len() < MOST_WRAPPINGS && !self.is_bulk {
            if matches!(records[..], [only] if setting >= Setting::WholeFile && envelope::is_keyed(only)) {
                break;
            }
            let steps: Vec<Wrapping> =
                records.iter().filter_map(|record| envelope::wrapping(record, setting)).collect();
            let is_usual = |step: &&Wrapping| {
                step.may_be_missing || 2 * steps.iter().filter(|other| other == step).count() >= records.len()
            };
            let Some(step) = steps.iter().find(is_usual) else { break };
            records = self.descend(step.clone(), &records);
            let has_reached_list = self.list_level == Some(self.wrappings.len());
            setting = if step.leads_to_list && !has_reached_list {
                setting.max(Setting::Alone)
            } else {
                Setting::InList
            };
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
    pub fn describe(&self, names_members: bool) -> Option<String> {
        // A member that is not a plain word may be a name from the data, as a map's keys are.
        let shown = |place: Path| {
            let is_word = |name: &str| name.chars().all(|c| c.is_alphabetic() || "_$-".contains(c));
            if names_members && place.names().iter().all(|name| is_word(name)) {
                place.to_string()
            } else {
                "one member".into()
            }
        };
        let steps = [
            self.has_long_list.then(|| {
                let place = shown(self.place_of_pages());
                format!("took each object whole. If they are pages, and the documents are in {place}, name that with --unwrap")
            }),
            (!self.wrappings.is_empty()).then(|| format!("took only the documents in {}", shown(self.place()))),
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

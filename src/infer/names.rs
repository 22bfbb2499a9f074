//! What a property's name suggests. It is only evidence: names come in any language, or in none.

use super::lexicon::{self, Words};
use crate::data::Path;

/// Those that make the best first level of a key come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    /// An identifier that every caller knows.
    Tenant,
    /// An identifier of whoever or whatever the documents belong to.
    Owner,
    Identifier,
    None,
    Category,
    Time,
    Measure,
    Text,
    Personal,
}

/// The kinds of noun that name something other than an identifier.
const NOUN_CLASSES: [(Words, Hint); 4] = [
    (lexicon::CATEGORIES, Hint::Category),
    (lexicon::TIMES, Hint::Time),
    (lexicon::MEASURES, Hint::Measure),
    (lexicon::TEXTS, Hint::Text),
];

impl Hint {
    pub(super) fn of(path: &Path) -> Self {
        let words = words_with_parent(path);
        if words.is_empty() { Self::None } else { Name { words }.hint() }
    }

    pub fn is_identifier(self) -> bool {
        matches!(self, Self::Tenant | Self::Owner | Self::Identifier)
    }

    /// Whether it names whoever or whatever the documents belong to.
    pub fn is_owner(self) -> bool {
        matches!(self, Self::Tenant | Self::Owner)
    }
}

/// What a name says of whether its values may be shown. Each kind allows more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// A secret, or a number that a state or a bank gives a person.
    Sensitive,
    Unknown,
    /// The id of something.
    Id,
    /// The id of something that applications number for themselves, such as a user or an order.
    KnownId,
    /// One of some kinds, such as a status or a country.
    Kind,
    /// A company, a place or a thing, whose name is no person's.
    Impersonal,
}

impl Naming {
    pub(super) fn of(path: &Path) -> Self {
        let name = Name { words: words_with_parent(path) };
        let around = path.names().iter().flat_map(|name| words(name));
        if name.words.is_empty() {
            return Self::Unknown;
        }
        let is_id = lexicon::PLAIN_IDS.has(name.last()) || lexicon::LEADING_IDENTIFIERS.has(name.first());
        let is_about = |nouns: Words| {
            let own = name
                .words
                .iter()
                .rfind(|word| !lexicon::IDENTIFIERS.has(word) && !lexicon::NAME_ENDINGS.has(word));
            own.is_some_and(|noun| nouns.has(noun))
        };
        let opens_a_lock = name.last() == "code" && is_about(lexicon::LOCKS);
        // The last four digits of a card or a national number serve to prove who someone is.
        let is_end_of_a_number = name.words.iter().any(|word| word == "last")
            && (path.name().ends_with('4') || name.last() == "four");
        if opens_a_lock || is_end_of_a_number || lexicon::SENSITIVE.has_any(&Vec::from_iter(around)) {
            Self::Sensitive
        } else if (name.last() == "key" && !is_about(lexicon::KEYED)) || is_about(lexicon::SESSIONS) {
            Self::Unknown
        } else if is_about(lexicon::TENANTS) || is_about(lexicon::IMPERSONAL) {
            Self::Impersonal
        } else if is_about(lexicon::CATEGORIES) || is_about(lexicon::KINDS) || is_about(lexicon::PERIODS) {
            if is_id { Self::Impersonal } else { Self::Kind }
        } else if is_about(lexicon::EPISODES)
            || (is_id && (name.words.len() == 1 || is_about(lexicon::OWNERS)))
        {
            Self::KnownId
        } else if is_id || name.last() == "key" || lexicon::OWNERS.has(name.last()) {
            Self::Id
        } else {
            Self::Unknown
        }
    }
}

/// The last noun says what a thing is, so an order's store is no order.
pub fn says_episode(path: &Path) -> bool {
    nouns(path).last().is_some_and(|noun| lexicon::EPISODES.has(noun))
}

/// The words of a name, other than those such as "id" and "number".
fn nouns(path: &Path) -> Vec<String> {
    let mut nouns = words_with_parent(path);
    nouns.retain(|word| names_a_thing(word));
    nouns
}

fn names_a_thing(word: &str) -> bool {
    !lexicon::IDENTIFIERS.has(word) && !lexicon::LABELS.has(word)
}

pub fn says_category(path: &Path) -> bool {
    lexicon::CATEGORIES.has_any(&words(path.name()))
}

pub fn says_name(path: &Path) -> bool {
    lexicon::NAMES.has_any(&words(path.name()))
}

pub fn says_partition_number(path: &Path) -> bool {
    let words = words(path.name());
    matches!(Vec::from_iter(words.iter().map(String::as_str))[..], ["partition"] | ["partition", "id"])
}

/// Whether it names whoever handled or wrote a document, which need not be theirs.
pub fn says_actor(path: &Path) -> bool {
    let words = words_with_parent(path);
    lexicon::ACTORS.has_any(&words) || (words.len() > 1 && words[words.len() - 1] == "by")
}

pub fn says_staff(path: &Path) -> bool {
    lexicon::STAFF.has_any(&words_with_parent(path))
}

/// Whether it names something that people read whole, as they do a chat.
pub fn says_thread(path: &Path) -> bool {
    lexicon::THREADS.has_any(&words_with_parent(path))
}

/// Whether it is named as what tells the types of document apart, as `type`, `docType` and `__typename` are.
pub fn says_type(path: &Path) -> bool {
    let words = words(path.name());
    words.iter().all(|word| lexicon::TYPES.has(word) || lexicon::TYPED.has(word))
        && lexicon::TYPES.has_any(&words)
}

/// Whether it is named as an id, and not only as a code or a number.
pub fn says_id(path: &Path) -> bool {
    words(path.name()).iter().any(|word| word == "id")
}

pub fn says_status(path: &Path) -> bool {
    lexicon::STATUSES.has_any(&words(path.name()))
}

/// Whether it is named as the id of this kind of thing, as `postId` is for a post and for a `BlogPost`.
pub fn is_id_of(path: &Path, kind: &str) -> bool {
    let nouns = nouns(path);
    let kind = words(kind).concat();
    !nouns.is_empty()
        && [&kind[..], kind.trim_end_matches('s')].iter().any(|kind| kind.ends_with(&nouns.concat()))
}

pub fn says_round(path: &Path) -> bool {
    lexicon::ROUNDS.has_any(&words_with_parent(path))
}

pub fn says_period(path: &Path) -> bool {
    says_round(path) || lexicon::PERIODS.has_any(&words_with_parent(path))
}

pub fn says_created(path: &Path) -> bool {
    lexicon::CREATION.has_any(&words(path.name()))
}

pub fn says_other_time(path: &Path) -> bool {
    lexicon::OTHER_TIMES.has_any(&words(path.name()))
}

pub fn says_handle(path: &Path) -> bool {
    lexicon::HANDLES.has_any(&words(path.name()))
}

/// A name of one word or more.
struct Name {
    words: Vec<String>,
}

impl Name {
    fn hint(&self) -> Hint {
        if lexicon::COUNTS.has(self.first()) && self.last().ends_with('s') {
            return Hint::Measure;
        }
        let class = self.noun_class();
        if self.is_personal(class) {
            return Hint::Personal;
        }
        match class {
            Some(Hint::Category) if !self.has(lexicon::ENTITY_CATEGORIES) => Hint::Category,
            Some(_) if self.is_id() => Hint::Identifier,
            Some(class) => class,
            None if self.is_about(lexicon::TENANTS) => Hint::Tenant,
            None if self.is_about(lexicon::OWNERS) => Hint::Owner,
            None if self.is_id() || self.is_label() => Hint::Identifier,
            None => Hint::None,
        }
    }

    /// English puts the noun last, apart from an "id" or a "code". Spanish puts it first.
    fn noun_class(&self) -> Option<Hint> {
        let last_noun = self.words.iter().rfind(|word| names_a_thing(word));
        let class_of =
            |word: &str| NOUN_CLASSES.iter().find(|(words, _)| words.has(word)).map(|&(_, hint)| hint);
        class_of(last_noun.map_or(self.last(), String::as_str)).or_else(|| class_of(self.first()))
    }

    fn is_personal(&self, class: Option<Hint>) -> bool {
        let is_personal_detail =
            self.has(lexicon::PERSONAL) && !self.is_id() && !lexicon::CATEGORIES.has(self.last());
        let is_of_a_person =
            self.has(lexicon::PERSON_NAMES) || (self.has(lexicon::OWNERS) && !self.has(lexicon::THINGS));
        is_personal_detail || (class == Some(Hint::Text) && self.last() == "name" && is_of_a_person)
    }

    /// Whether it ends with one of these nouns, or is the id or the code of one.
    fn is_about(&self, nouns: Words) -> bool {
        nouns.has(self.last()) || ((self.is_id() || self.is_label()) && self.has(nouns))
    }

    fn is_id(&self) -> bool {
        lexicon::IDENTIFIERS.has(self.last()) || lexicon::LEADING_IDENTIFIERS.has(self.first())
    }

    fn is_label(&self) -> bool {
        lexicon::LABELS.has(self.last()) || lexicon::LABELS.has(self.first())
    }

    fn has(&self, words: Words) -> bool {
        words.has_any(&self.words)
    }

    fn first(&self) -> &str {
        &self.words[0]
    }

    fn last(&self) -> &str {
        &self.words[self.words.len() - 1]
    }
}

/// `/user/id` reads as `userId`, and `/user/name` as `userName`.
fn words_with_parent(path: &Path) -> Vec<String> {
    let own = words(path.name());
    match (&own[..], path.names()) {
        ([only], [.., parent, _]) if lexicon::IDENTIFIERS.has(only) || only == "name" => {
            [words(parent), own].concat()
        }
        _ => own,
    }
}

/// `customerID`, `customer_id` and `customerid` all give `customer` and `id`. So too for `key`.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for word in spaced(name).split_whitespace() {
        let fused = |ending: &'static str| {
            let stem =
                word.strip_suffix(ending).filter(|stem| stem.len() > 2 && !lexicon::NOT_IDS.has(word))?;
            Some([stem.to_string(), ending.to_string()])
        };
        match fused("id").or_else(|| fused("key")) {
            Some(parts) => words.extend(parts),
            None => words.push(word.to_string()),
        }
    }
    // Schemas shorten this word more than any other, and only before an id can it mean nothing else.
    if let [.., short, last] = &mut words[..]
        && short == "cust"
        && (lexicon::IDENTIFIERS.has(last) || lexicon::LABELS.has(last))
    {
        *short = "customer".into();
    }
    words
}

/// The name in lower case, with a space before each word of camel case and in place of all but letters.
fn spaced(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &letter) in chars.iter().enumerate() {
        let follows_lower = at > 0 && chars[at - 1].is_lowercase();
        let precedes_lower = chars.get(at + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || (letter.is_uppercase() && (follows_lower || precedes_lower)) {
            spaced.push(' ');
        }
        if letter.is_alphabetic() {
            spaced.extend(letter.to_lowercase().map(without_accent));
        }
    }
    spaced
}

fn without_accent(letter: char) -> char {
    match letter {
        'á' => 'a',
        'é' => 'e',
        'í' => 'i',
        'ó' => 'o',
        'ú' => 'u',
        'ñ' => 'n',
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_in_any_case_and_word_order() {
        let cases = [
            ("TenantID", Hint::Tenant),
            ("customerid", Hint::Owner),
            ("id_cliente", Hint::Owner),
            ("user/id", Hint::Owner),
            ("orderNumber", Hint::Identifier),
            ("categoryId", Hint::Identifier),
            ("statusId", Hint::Category),
            ("zipCode", Hint::Category),
            ("MediaTypeId", Hint::Category),
            ("number_of_reviews", Hint::Measure),
            ("deviceType", Hint::Category),
            ("país", Hint::Category),
            ("amountPaid", Hint::Measure),
            ("fechaPedido", Hint::Time),
            ("phoneNumber", Hint::Personal),
            ("customerName", Hint::Personal),
            ("productName", Hint::Text),
            ("f1", Hint::None),
        ];
        for (name, hint) in cases {
            assert_eq!(Hint::of(&name.parse().unwrap()), hint, "{name}");
        }
    }
}

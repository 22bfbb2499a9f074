//! Tells an envelope from a document. An exporter's is known by its exact members, and any other has nothing beside
//! its records but words about the response.

use serde_json::{Map, Value as Json};

use super::typing::Typing;
use crate::data::looks::is_spelt_like_id;

pub type Object = Map<String, Json>;

/// What people call the array of records in a response.
const LIST_NAMES: &str = "content data docs documents edges embedded entries features hits items list nodes records \
    resources response responses result results rows value values";
/// These members, in lower case and with only their letters, say that there are other pages.
const ABOUT_PAGES: &str = "bookmark continuation continuationtoken currentpage cursor hasmore hasnext hasnextpage \
    islast lastevaluatedkey lastpage limit links maxresults more next nextcursor nextlink nextpage nextpagetoken \
    nextpageurl nextrecordsurl nexttoken odatacontext odatacount odatadeltalink odatametadata odatanextlink offset page \
    pageable pagecount pageinfo pagenumber pages pagesize pagination paging perpage prev previous prevpageurl \
    responsemetadata scannedcount startat totalcount totalelements totalitems totalpages totalresults totalsize";
/// These describe a response too, but a document could have them.
const ABOUT_RESPONSES: &str = "apiversion code columns consumedcapacity count done empty error errors etag expand \
    extensions fields first from incompleteresults jsonapi kind last maxscore message meta metadata number \
    numberofelements numfound numfoundexact object ok path requestid schema size skip sort start status statuscode \
    success to took total type url version warning";
/// This many records are a table, whatever stands beside them.
pub const MANY_RECORDS: usize = 20;
/// This many members of one shape, whose names all look generated, are records too.
const FEW_RECORDS: usize = 3;
const SHORTEST_GENERATED_NAME: usize = 20;

/// One step from an envelope toward its documents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wrapping {
    pub member: String,
    /// A record may lack the member, as a delete in a change log does.
    pub may_be_missing: bool,
    /// No exporter's signature says so, and another member could hold records too.
    pub is_guess: bool,
    /// The member is a list of records, or has one somewhere inside it.
    pub leads_to_list: bool,
    /// A member beside it that is `true` if it holds only what is left of a deleted document.
    pub tombstone: Option<&'static str>,
}

/// What to do about any records in a member that stands beside the documents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OtherRecords {
    /// The exporter is known, or the user has named the place.
    Ignore,
    /// The member's name says that it describes the response, as a list of columns does.
    Count,
    /// They could be the documents, so many of them are an error.
    Doubt,
}

impl Wrapping {
    pub fn other_records(&self, name: &str) -> OtherRecords {
        match self.is_guess {
            false => OtherRecords::Ignore,
            // A page has a few links, and a graph has many.
            true if is_about_response(name) && folded(name) != "links" => OtherRecords::Count,
            true => OtherRecords::Doubt,
        }
    }
}

/// How far an object's surroundings already say that it is an envelope.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    /// It is in an envelope's list, where only an exporter's own wrappers are still envelope.
    InList,
    /// It is one of many values in its file.
    AmongOthers,
    /// It is its file's only value, and there are other files.
    WholeFile,
    /// It is all of the input, is too large to be a document, or is inside an envelope.
    Alone,
    /// Other files of its shape are pages.
    AmongPages,
}

struct Signature {
    member: &'static str,
    /// Members that are always beside it.
    always: &'static str,
    /// Members that may be. `*` allows any.
    sometimes: &'static str,
    /// What else has to hold of the whole object.
    fits: fn(&Object) -> bool,
    may_be_missing: bool,
    leads_to_list: bool,
    tombstone: Option<&'static str>,
}

const fn signature(member: &'static str, always: &'static str, sometimes: &'static str) -> Signature {
    Signature {
        member,
        always,
        sometimes,
        fits: |_| true,
        may_be_missing: false,
        leads_to_list: false,
        tombstone: None,
    }
}

const fn response(member: &'static str, always: &'static str, sometimes: &'static str) -> Signature {
    Signature { leads_to_list: true, ..signature(member, always, sometimes) }
}

const ELASTICSEARCH_RESPONSE: &str =
    "timed_out terminated_early status _shards _clusters _scroll_id pit_id aggregations suggest";
const ELASTICSEARCH_HIT: &str = "_id _index _type _score _routing _parent _version _seq_no _primary_term _ignored \
    sort fields highlight found matched_queries";
const DYNAMODB_CHANGE: &str = "Metadata OldImage ApproximateCreationDateTime ApproximateCreationDateTimePrecision \
    SequenceNumber SizeBytes StreamViewType";

/// A record of this kind may hold no document, as a delete in a log of changes does.
const fn entry(member: &'static str, always: &'static str, sometimes: &'static str) -> Signature {
    Signature { may_be_missing: true, ..signature(member, always, sometimes) }
}

const SIGNATURES: &[Signature] = &[
    // Cosmos DB, and its MongoDB API.
    signature("Documents", "_rid", "_count"),
    signature("$v", "$t", "id _rid _self _etag _attachments _ts _lsn $pk"),
    // Elasticsearch and Solr.
    response("hits", "took", ELASTICSEARCH_RESPONSE),
    entry("_source", "_index", ELASTICSEARCH_HIT),
    entry("_source", "_id _type", ELASTICSEARCH_HIT),
    response("response", "responseHeader", "nextCursorMark facet_counts"),
    // CouchDB.
    signature("rows", "total_rows", "offset update_seq"),
    signature("results", "last_seq", "pending"),
    entry("doc", "id key value", ""),
    Signature { tombstone: Some("deleted"), ..entry("doc", "id changes", "seq deleted") },
    // A MongoDB command's reply.
    response("cursor", "ok", "$clusterTime operationTime"),
    signature("firstBatch", "id ns", "postBatchResumeToken atClusterTime"),
    signature("nextBatch", "id ns", "postBatchResumeToken atClusterTime"),
    // Oracle's SQL Developer and SQLcl.
    Signature {
        fits: |object| object["columns"][0].get("type").is_some(),
        ..signature("items", "columns", "")
    },
    // Laravel.
    signature("data", "current_page per_page first_page_url", "*"),
    // FHIR. Other kinds of bundle are stored whole.
    Signature {
        fits: |object| object["resourceType"] == "Bundle" && object["type"] == "searchset",
        ..signature("entry", "resourceType type", "*")
    },
    Signature {
        fits: |object| object["resource"].get("resourceType").is_some(),
        ..signature("resource", "", "fullUrl search link")
    },
    // Slack.
    signature("messages", "ok has_more", "*"),
    // GeoJSON.
    Signature { fits: |object| object["type"] == "FeatureCollection", ..signature("features", "type", "*") },
    // DynamoDB.
    Signature {
        fits: holds_item,
        ..signature("Item", "", "ConsumedCapacity ResponseMetadata TableName ConditionExpression")
    },
    Signature { fits: |object| object["Put"].get("TableName").is_some(), ..entry("Put", "", "") },
    entry("NewImage", "Keys", DYNAMODB_CHANGE),
    signature("dynamodb", "eventName", "*"),
    response("Responses", "", "UnprocessedKeys ConsumedCapacity ResponseMetadata"),
    signature("PutRequest", "", ""),
    signature("DataModel", "ModelName", "ModelMetadata"),
    signature("TableData", "TableName", "*"),
    // phpMyAdmin.
    Signature { fits: |object| object["type"] == "table", ..entry("data", "type name database", "") },
    // Firestore.
    entry("document", "readTime", "transaction skippedResults done"),
    entry("found", "readTime", "transaction"),
    Signature { fits: is_firestores, ..entry("fields", "name", "createTime updateTime") },
];

fn has(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

fn holds_item(object: &Object) -> bool {
    object["Item"].as_object().is_some_and(|item| Typing::DynamoDb.is_used_in(item))
}

fn is_firestores(object: &Object) -> bool {
    object["name"].as_str().is_some_and(|name| name.contains("/documents/"))
}

impl Signature {
    fn matches(&self, object: &Object) -> bool {
        let holds_records =
            object.get(self.member).is_some_and(|value| value.is_object() || value.is_array());
        let is_known =
            |name: &String| name == self.member || has(self.always, name) || has(self.sometimes, name);
        holds_records
            && self.always.split_whitespace().all(|name| object.contains_key(name))
            && (self.sometimes == "*" || object.keys().all(is_known))
            && (self.fits)(object)
    }
}

/// The step into this object, if it is an envelope.
pub fn wrapping(object: &Object, setting: Setting) -> Option<Wrapping> {
    if let Some(known) = SIGNATURES.iter().find(|signature| signature.matches(object)) {
        let Signature { member, may_be_missing, leads_to_list, tombstone, .. } = *known;
        return Some(Wrapping {
            member: member.into(),
            may_be_missing,
            leads_to_list,
            tombstone,
            is_guess: false,
        });
    }
    let (member, _) = (setting > Setting::InList).then(|| records_in(object, setting))??;
    Some(Wrapping { member: member.into(), leads_to_list: true, is_guess: true, ..Wrapping::default() })
}

/// Whether a member of this name only describes a response, so that any list in it is not one of records.
fn is_about_response(name: &str) -> bool {
    let name = folded(name);
    has(ABOUT_PAGES, &name) || has(ABOUT_RESPONSES, &name)
}

fn folded(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase()
}

/// The member that holds the records, if the object is only a wrapping round them, and how many there are.
fn records_in(object: &Object, setting: Setting) -> Option<(&str, usize)> {
    // Most documents have an id, and a folder may hold a million of them.
    if object.keys().any(|name| is_spelt_like_id(name)) {
        return None;
    }
    let is_list_name = |name: &str| has(LIST_NAMES, &folded(name));
    let count = |name: &str, value: &Json| match value {
        Json::Array(items) if items.is_empty() => is_list_name(name).then_some(0),
        Json::Array(items) => (items.iter().any(is_record)
            && items.iter().all(|item| is_record(item) || item.is_null()))
        .then_some(items.len()),
        Json::Object(inner) if setting >= Setting::WholeFile && is_keyed(inner) => Some(inner.len()),
        Json::Object(inner) if is_list_name(name) || object.len() == 1 || setting >= Setting::Alone => {
            records_in(inner, setting).map(|(_, count)| count)
        }
        _ => None,
    };
    let lists = object.iter().filter_map(|(name, value)| Some((name.as_str(), count(name, value)?)));
    let lists = lists.filter(|(name, _)| object.len() == 1 || !is_about_response(name));
    // Beside JSON:API's `data` stands a longer list of what its records refer to.
    let count = lists.clone().map(|(_, count)| count).max()?;
    let (member, _) = lists.max_by_key(|&(name, count)| {
        (count > 0 && is_list_name(name) && object[name].is_array(), count, is_list_name(name))
    })?;

    let others: Vec<(String, &Json)> = object
        .iter()
        .filter(|(name, _)| *name != member)
        .map(|(name, value)| (folded(name), value))
        .collect();
    let is_only_wrapping =
        others.iter().all(|(name, value)| is_about_response(name) && fits_a_response(name, value));
    let is_page = others.is_empty()
        || others.iter().any(|(name, value)| has(ABOUT_PAGES, name) || (name == "count" && **value == count));
    let is_request = object[member][0].get("PutRequest").is_some();
    let is_a_list = is_list_name(member) || is_request || count >= MANY_RECORDS;
    let names_an_entity = others.iter().any(|(name, _)| name.ends_with("id") && !is_about_response(name));
    let is_wrapper = match setting {
        Setting::InList => false,
        // Lines of `{"messages": [...]}` are conversations, however long.
        Setting::AmongOthers if others.is_empty() => is_list_name(member),
        Setting::AmongOthers | Setting::WholeFile => {
            is_only_wrapping && is_a_list && (is_page || count >= MANY_RECORDS)
        }
        Setting::Alone => is_only_wrapping || is_request || (!names_an_entity && count >= MANY_RECORDS),
        Setting::AmongPages => !names_an_entity,
    };
    is_wrapper.then_some((member, count))
}

/// An order has a status and a total too, but its status is not `ok` and its total is not a count.
fn fits_a_response(name: &str, value: &Json) -> bool {
    match (name, value) {
        ("status", Json::String(status)) => has("ok success succeeded", &status.to_lowercase()),
        ("total", Json::Number(total)) => total.is_u64(),
        _ => true,
    }
}

/// An object such as `{"$oid": "..."}` is a value.
fn is_record(value: &Json) -> bool {
    value.as_object().is_some_and(|object| {
        object.is_empty() || object.contains_key("$v") || !object.keys().all(|name| name.starts_with('$'))
    })
}

/// Whether an object's members are records under their ids, as Firebase keeps them.
pub fn is_keyed(object: &Object) -> bool {
    let Some(records) = object.values().map(Json::as_object).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let is_generated = |name: &String| name.len() >= SHORTEST_GENERATED_NAME && !name.contains(' ');
    let is_shared =
        |name: &String| records.iter().filter(|record| record.contains_key(name)).count() * 2 > records.len();
    (records.len() >= MANY_RECORDS || (records.len() >= FEW_RECORDS && object.keys().all(is_generated)))
        && records.iter().take(FEW_RECORDS).any(|record| record.keys().any(is_shared))
}

/// Whether the text starts with Elasticsearch's `{"index": {"_id": ...` or the like.
pub fn is_bulk_action(text: &[u8]) -> bool {
    fn after<'a>(text: &'a [u8], tokens: &[&str]) -> Option<&'a [u8]> {
        tokens.iter().find_map(|token| text.trim_ascii_start().strip_prefix(token.as_bytes()))
    }
    const FIRST_MEMBERS: [&str; 6] =
        ["\"_id\"", "\"_index\"", "\"_type\"", "\"routing\"", "\"pipeline\"", "\"retry_on_conflict\""];
    let steps: [&[&str]; 4] =
        [&["{"], &["\"index\"", "\"create\"", "\"update\"", "\"delete\""], &[":"], &["{"]];
    steps.iter().try_fold(text, |text, tokens| after(text, tokens)).is_some_and(|text| {
        let is_bare = after(text, &["}"]).and_then(|text| after(text, &["}"])).is_some();
        is_bare || after(text, &FIRST_MEMBERS).is_some()
    })
}

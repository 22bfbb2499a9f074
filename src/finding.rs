//! Findings, and the text of every rule. `pkadvise explain` and `docs/rules.md` both come from here.

use schemars::JsonSchema;
use serde::Serialize;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// The key or the load will fail.
    Error,
    /// It may fail, or it fails only under an assumption.
    Warning,
    /// Worth knowing.
    Note,
}

/// Something found about the input, a key or an audit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    /// The rule's name, for `pkadvise explain`.
    pub rule: Rule,
    /// How much it matters.
    pub severity: Severity,
    /// What was found, and what follows from it.
    pub message: String,
    /// What to do.
    pub remedy: String,
}

impl Rule {
    pub(crate) fn found(
        self,
        severity: Severity,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Finding {
        Finding { rule: self, severity, message: message.into(), remedy: remedy.into() }
    }

    /// A finding with the rule's own remedy.
    pub(crate) fn standard(self, severity: Severity, message: impl Into<String>) -> Finding {
        self.found(severity, message, self.explanation().remedy)
    }

    /// The name that reports and flags use.
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map(|value| value.get_name().into()).unwrap_or_default()
    }
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["error", "warning", "note"][*self as usize])
    }
}

/// What a rule means.
pub struct Explanation {
    /// When it is raised, and what happens if it is ignored.
    pub meaning: &'static str,
    /// What to do.
    pub remedy: &'static str,
}

macro_rules! rules {
    ($($rule:ident: $meaning:literal, $remedy:literal;)*) => {
        /// A kind of finding. [`Rule::explanation`] says what each means.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, clap::ValueEnum)]
        #[serde(rename_all = "kebab-case")]
        #[allow(missing_docs)]
        pub enum Rule { $($rule),* }

        impl Rule {
            /// The rule's text.
            pub fn explanation(self) -> Explanation {
                match self { $(Self::$rule => Explanation { meaning: $meaning, remedy: $remedy }),* }
            }
        }
    };
}

rules! {
    LogicalPartitionLimit:
        "One key value holds, or will hold, more than 20 GB, counting system properties and the index. Writes to that \
        value then fail with status 403, however large the container may grow. It is a warning from 70% of the limit, \
        when only the top of the range is over it, and when the size is assumed.",
        "Add a finer level to the key, end it with /id, or expire old documents with a time to live.";
    PartitionFills:
        "A key value keeps gaining documents, and will reach 20 GB as the container grows. It is an error inside the \
        horizon that you give. Without one it is a note, or a warning if it comes within a year at a rate that you \
        stated or that a window of the data shows.",
        "Add a finer level to the key, or set a time to live that is shorter than the time it takes to fill.";
    HotPartition:
        "One physical partition is asked for more than 10,000 RU/s (5,000 in a serverless account), and more partitions \
        cannot help. Its requests are throttled whatever you buy. The cause is a busy value, a value that takes all \
        the writes of its moment, such as today's date, or queries that visit every partition. It is a warning from \
        70% of the limit.",
        "Choose a key that spreads the load, add a computed suffix, or make the queries name the key.";
    LowCardinalityFirstLevel:
        "The first level of a hierarchical key has too few values for the load. Each of them starts on one physical \
        partition, and spreads only after it fills 50 GB and splits, which takes hours. Trouble only in a new \
        container is a warning; trouble at full size is an error.",
        "Use a first level with thousands of values, or a synthetic key. Otherwise start on one partition and scale up \
        once data is in; or load at high RU/s, merge partitions and scale down; or redistribute throughput.";
    UnderProvisioned:
        "RU/s is divided evenly among physical partitions, and the busiest needs more than its part of the RU/s that you \
        mean to buy. Every value on that partition is throttled, not only the busy one.",
        "Buy the RU/s that the report gives, or choose a key that spreads the load better.";
    MutableKey:
        "An operation in the workload changes a path of the key. A document's key cannot change: moving it is a create \
        and a delete, which are not atomic, and an upsert leaves two documents.",
        "Choose paths that never change.";
    SplitTransaction:
        "The documents of a transaction would fall in different logical partitions. Batches, stored procedures and \
        triggers reach only one full key value.",
        "Use only paths that all the transaction's documents share.";
    SingleDocumentTransactions:
        "The key ends with the document's own id. That lifts the 20 GB cap, and makes every logical partition one \
        document, so no batch, stored procedure or trigger can cover two.",
        "If you need transactions, declare them in the workload, and keys that split them will fail.";
    UnenforcedUniqueness:
        "The workload needs values to be unique across the container, and unique keys hold only inside one logical \
        partition. Two documents with the same values could be stored under different keys.",
        "Partition by one of the unique paths, or keep those values as the id in a second container partitioned by /id.";
    UnsuitableKey:
        "The path looks like a measure, a time, text, personal data or a system property. Such paths spread well, but \
        callers do not know them, or they change. This is a guess from the values and the name, so it is only a \
        warning for a key that you name.",
        "Choose an identifier. If callers do ask by this path, give that query with --query, which overrides the guess.";
    UnusualPath:
        "A property name in the key has characters other than letters, digits and underscores. It has to be quoted in \
        the container definition, and some SDKs and tools mishandle it.",
        "Copy the value to a property with a plain name during the load.";
    MissingKey:
        "Documents lack a path of the key. They are accepted, and all share one logical partition with the usual 20 GB \
        cap. In a ranking, absent and null values together are a warning from 1% of the documents and an error from half.",
        "Fill the property in before the load, or choose a path that every document has.";
    NullKey:
        "Documents hold null at a path of the key. They share one logical partition, which is not the one for documents \
        that lack the path, and SDKs address the two differently.",
        "Fill the property in before the load.";
    EmptyKey:
        "Documents hold an empty string at a path of the key. They share one logical partition, apart from null and absent.",
        "Fill the property in before the load.";
    NonScalarKey:
        "Documents hold an object or an array at a path of the key. SDKs refuse to write them, or treat the key as absent.",
        "Use a path that always holds a string or a number.";
    MixedTypeKey:
        "A path of the key holds more than one of strings, numbers and booleans. 42 and \"42\" are different keys, so a \
        read with the wrong type finds nothing. The count is of the documents that do not have the commonest type.",
        "Convert the values to strings before the load.";
    UnsafeIntegerKey:
        "A path of the key holds integers beyond 2^53. Cosmos DB stores numbers as doubles, so they are rounded, and \
        different values can become one.",
        "Store them as strings.";
    KeyTooLong:
        "A key value is longer than 2,048 bytes of UTF-8, which is the most that hash version 2 takes.",
        "Use a hash of the value as the key.";
    KeyVariants:
        "Key values differ only in letter case or surrounding space. Cosmos DB compares bytes, so each spelling is its \
        own logical partition. The count is of the documents that do not have their value's commonest spelling.",
        "Trim the values and settle on one case, unless they really are different.";
    MissingId:
        "Documents have no id property, and Cosmos DB refuses them. Some loaders make up a GUID, and then a second run \
        loads everything twice.",
        "Copy the source's own identifier to id, as a string.";
    InvalidId:
        "An id is not a string, is empty, is longer than 1,023 bytes, or holds /, \\, ? or #. The service refuses the \
        first two of those characters, and the other two break later reads.",
        "Convert ids to strings, and encode or replace those characters.";
    DuplicateId:
        "Documents have the same key and id as an earlier one. A load by upsert overwrites silently, and a load by create \
        fails with status 409. The count is of the documents that would be overwritten.",
        "Remove the duplicates, or make the id unique within each key value.";
    IdInSeveralPartitions:
        "One id appears under several key values. That is allowed, but it often means that the key changed and left an \
        old copy behind. The count is of each id's key values beyond its first.",
        "Check that the key never changes. If ids are only meant to be unique within a key value, accept this rule.";
    ItemTooLarge:
        "Documents are larger than 2 MB as minified JSON, and Cosmos DB refuses them.",
        "Split the document, or move its bulk to Blob Storage and keep a link.";
    NestingTooDeep:
        "Documents nest objects and arrays more than 128 levels deep, and Cosmos DB refuses them.",
        "Flatten the structure, or store the deep part as a string.";
    SampleBias:
        "The input is meant to be a random sample, and looks like the first rows of a sorted export. Scaling it up \
        invents giants and misses the real ones. This is a suspicion: a complete, sorted table looks the same.",
        "Draw rows at random. For a stretch of time use --sampling window, and for whole tenants --sampled-by.";
    UnstableRanking:
        "Another sample of the same size could put a different key first.",
        "Run again on more rows, or on the whole export.";
    UnknownPath:
        "The workload or an option names a path that no document has. Paths are case-sensitive, so a query on it matches \
        nothing.",
        "Correct the spelling.";
    SmallContainer:
        "The data and the load fit one physical partition, where a query that does not name the key costs nothing extra.",
        "Choose the key that the queries name, so that the container can grow.";
    NoScalarPath:
        "No document has a string, number or boolean outside an array, so nothing can be a key.",
        "If the documents are inside an array, name it with --unwrap. Otherwise give each document an id.";
    TooManyPaths:
        "There are more than 4,096 paths, usually because ids are used as property names. Only the paths in at least 1% \
        of the documents are reported. Sizes and totals still count everything.",
        "Store such maps as arrays, or leave them out of the indexing policy.";
    SkippedRecords:
        "With --skip-invalid, malformed records were counted and left out. A load would lose them too.",
        "Mend the records, or export the data again.";
    Unwrapped:
        "The reader took documents out of an envelope, read typed values as plain ones, or made a guess about a CSV file.",
        "If that is wrong, use --unwrap or --header.";
    FilesPassedOver:
        "Some files in a folder were not read, because they are markers, manifests or hidden, or a Delta log does not list \
        them as live.",
        "Name a file by itself to have it read.";
    PartialRead:
        "With --quick, only blocks spread over the input were read. Totals are of those blocks, the full size is worked \
        out from them, and ranges are wider because rows in one block are alike.",
        "Leave out --quick before the final decision.";
}

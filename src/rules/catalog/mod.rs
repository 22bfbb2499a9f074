//! The list of the rules. To add one, write its file beside this one and add its line to the list below.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check::{Check, Explanation, Hooks, ValueNames};

/// Makes, from each `file::Type`, the module, a variant of [`Rule`] and a variant of [`Facts`].
macro_rules! rules {
    ($($file:ident::$rule:ident,)*) => {
        $(mod $file;)*

        /// A kind of finding. [`Rule::explanation`] says what each means.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum Rule {
            $($rule,)*
        }

        /// The figures of one finding, under whichever rule.
        #[derive(Clone, Debug)]
        pub enum Facts {
            $($rule($file::$rule),)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$rule,)*];

            pub(super) fn hooks(self) -> Hooks {
                match self {
                    $(Self::$rule => Hooks::of::<$file::$rule>(),)*
                }
            }
        }

        impl Facts {
            pub fn rule(&self) -> Rule {
                match self {
                    $(Self::$rule(_) => Rule::$rule,)*
                }
            }

            pub fn message(&self, names: &dyn ValueNames) -> String {
                match self {
                    $(Self::$rule(facts) => facts.message(names),)*
                }
            }

            pub fn remedy(&self) -> String {
                match self {
                    $(Self::$rule(facts) => facts.remedy(),)*
                }
            }
        }

        $(impl From<$file::$rule> for Facts {
            fn from(facts: $file::$rule) -> Self {
                Self::$rule(facts)
            }
        })*
    };
}

impl Rule {
    /// The name that reports and flags use.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().expect("a rule is saved as its name").into()
    }

    /// The rule's text.
    pub fn explanation(self) -> Explanation {
        self.hooks().explanation
    }
}

// Findings of equal severity are reported in this order, which in an audit is the order to fix them in.
rules! {
    // These are about the key and what the workload declares.
    mutable_key::MutableKey,
    split_transaction::SplitTransaction,
    unenforced_uniqueness::UnenforcedUniqueness,
    single_document_transactions::SingleDocumentTransactions,

    // These are about the key's values and the documents.
    missing_key::MissingKey,
    null_key::NullKey,
    non_scalar_key::NonScalarKey,
    key_too_long::KeyTooLong,
    mixed_type_key::MixedTypeKey,
    unsafe_integer_key::UnsafeIntegerKey,
    unsuitable_key::UnsuitableKey,
    unusual_path::UnusualPath,
    missing_id::MissingId,
    invalid_id::InvalidId,
    duplicate_id::DuplicateId,
    item_too_large::ItemTooLarge,
    nesting_too_deep::NestingTooDeep,
    non_finite_number::NonFiniteNumber,
    empty_key::EmptyKey,
    key_variants::KeyVariants,
    id_in_several_partitions::IdInSeveralPartitions,

    // These are about the container, from its load to the horizon.
    logical_partition_limit::LogicalPartitionLimit,
    partition_fills::PartitionFills,
    low_cardinality_first_level::LowCardinalityFirstLevel,
    hot_partition::HotPartition,
    under_provisioned::UnderProvisioned,
    throughput_quota::ThroughputQuota,

    // These are about the input and the ranking as a whole.
    unwrapped::Unwrapped,
    files_passed_over::FilesPassedOver,
    skipped_records::SkippedRecords,
    partial_read::PartialRead,
    several_tables::SeveralTables,
    no_scalar_path::NoScalarPath,
    too_many_paths::TooManyPaths,
    withheld_paths::WithheldPaths,
    unknown_path::UnknownPath,
    serverless_settings::ServerlessSettings,
    sample_bias::SampleBias,
    unstable_ranking::UnstableRanking,
    small_container::SmallContainer,
}

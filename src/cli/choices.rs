//! How flags spell the library's enums, which know nothing of the command line.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::report::{Format, Language, Role};
use crate::{Capacity, Consistency, Header, Rule};

/// The `match` makes a new variant a compile error here, until it is given a spelling.
macro_rules! choices {
    ($type:ident { $($variant:ident: $value:expr,)* }) => {
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => $value.into(),)*
                })
            }
        }
    };
}

fn described(name: &'static str, help: &'static str) -> PossibleValue {
    PossibleValue::new(name).help(help)
}

choices!(Capacity {
    Manual: described("manual", "A fixed RU/s"),
    Autoscale: described("autoscale", "Between 10% and 100% of a maximum RU/s"),
    Serverless: described("serverless", "Pay for each request"),
});

choices!(Consistency {
    Strong: "strong",
    BoundedStaleness: "bounded-staleness",
    Session: "session",
    ConsistentPrefix: "consistent-prefix",
    Eventual: "eventual",
});

choices!(Header {
    Auto: described("auto", "Judge from the first rows"),
    Yes: described("yes", "The first row holds names"),
    No: described("no", "The first row is data"),
});

choices!(Role {
    Identifier: "identifier",
    Category: "category",
    Time: "time",
    Personal: "personal",
    Text: "text",
    Measure: "measure",
    System: "system",
});

choices!(Format {
    Table: described("table", "For a terminal"),
    Json: described("json", "For a pipeline"),
    Markdown: described("markdown", "For a pull request or a job summary").alias("md"),
    Html: described("html", "One self-contained page, with charts and the audit"),
});

choices!(Language {
    Arm: "arm",
    Bicep: "bicep",
    Terraform: "terraform",
    Az: "az",
    Dotnet: "dotnet",
    Java: "java",
    Python: "python",
    Javascript: "javascript",
});

impl ValueEnum for Rule {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

//! The command line. Help, completions and the man page all come from here.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::pipeline::MOST_THREADS;
use crate::report::{Format, Language, Role};
use crate::{Capacity, Consistency, Growth, Header, Key, Path, Rule, Unwrap, units};

const EXAMPLES: &str = "\
Examples:
  pkadvise export.jsonl
  pkadvise sample.parquet --size 2TB --query \"SELECT * FROM c WHERE c.tenantId = @t\" --writes 500
  pkadvise export/ --workload workload.toml --output report.html
  pkadvise audit export/ --key /tenantId,/userId
  pkadvise export/ --size 2TB --emit bicep

Exit status: 0 the report was made; 1 an audit or a gate failed; 2 bad usage or unreadable input.";

/// Measures your data and ranks partition keys for an Azure Cosmos DB container
#[derive(Parser)]
#[command(name = "pkadvise", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub rank: Run,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check every document, and the key, before a migration
    Audit {
        #[command(flatten)]
        run: Box<Run>,
        /// Write every offending place to this file, as JSON Lines
        #[arg(long, value_name = "FILE", help_heading = "Output")]
        places: Option<PathBuf>,
    },
    /// Write a starter workload from the data's own paths
    Init {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        guesses: GuessArgs,
        /// Write to this new file instead of stdout
        #[arg(short, long, value_name = "FILE", help_heading = "Output")]
        output: Option<PathBuf>,
    },
    /// Show a saved JSON report in any format, without reading the data again
    Show {
        /// A report that --format json saved, or - for stdin
        #[arg(value_name = "REPORT.json")]
        report: PathBuf,
        /// Give the full account of this key, which the report must list
        #[arg(long, value_name = "KEY")]
        why: Option<String>,
        /// The format to show it in [default: from the extension of --output, or table]
        #[arg(short, long, value_enum)]
        format: Option<Format>,
        /// Write to this file instead of stdout
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Say what a rule means, or list every rule
    Explain {
        /// A rule's name, such as hot-partition
        #[arg(hide_possible_values = true)]
        rule: Option<Rule>,
    },
    /// Print the JSON Schema of the JSON report
    Schema,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Args)]
pub struct Run {
    /// Measure this key and list it whatever its rank: /a, /a,/b,/c, or any name in a ranking. Repeatable
    #[arg(short, long, value_name = "KEY")]
    pub key: Vec<Key>,
    /// Give the full account of this key: why it ranks where it does
    #[arg(long, value_name = "KEY")]
    pub why: Option<Key>,
    #[command(flatten)]
    pub scale: ScaleArgs,
    #[command(flatten)]
    pub guesses: GuessArgs,
    #[command(flatten)]
    pub workload: WorkloadArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub input: InputArgs,
}

/// The last `=` divides the two, because a property's name may hold one.
fn role(text: &str) -> Result<(Path, Role), String> {
    let expected = || {
        let roles = Role::value_variants().iter().filter_map(Role::to_possible_value);
        let names: Vec<String> = roles.map(|role| role.get_name().into()).collect();
        format!("expected PATH=ROLE, such as /accountNo=identifier; the roles are {}", units::list(names))
    };
    let (path, role) = text.rsplit_once('=').ok_or_else(expected)?;
    Ok((path.parse()?, Role::from_str(role.trim(), true).map_err(|_| expected())?))
}

fn unwrap(text: &str) -> Result<Unwrap, String> {
    match text {
        "auto" => Ok(Unwrap::Auto),
        "none" => Ok(Unwrap::Nothing),
        path => path.replace("[]", "").parse().map(Unwrap::At),
    }
}

/// A character that a CSV file is written with, if it has one.
#[derive(Clone, Copy)]
pub struct Mark(pub Option<u8>);

fn mark(text: &str) -> Result<Mark, String> {
    if matches!(text, "none" | "") { Ok(Mark(None)) } else { character(text).map(Some).map(Mark) }
}

fn character(text: &str) -> Result<u8, String> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Some(b'\t'),
        b"\\\\" => Some(b'\\'),
        &[byte] => Some(byte),
        _ => text.strip_prefix("\\x").and_then(|hex| u8::from_str_radix(hex, 16).ok()),
    }
    .ok_or("expected one ASCII character, tab, or a code such as \\x01".into())
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Files, folders, globs, URLs, or - for stdin: JSON, CSV, BSON, Parquet or Avro, plain or compressed
    #[arg(value_name = "INPUT", help_heading = None::<&str>)]
    pub inputs: Vec<String>,
    /// Where the documents are inside an envelope, such as /data/items; or none
    #[arg(long, value_name = "PATH", default_value = "auto", value_parser = unwrap)]
    pub unwrap: Unwrap,
    /// Whether a CSV file's first row names its columns
    #[arg(long, value_enum, default_value_t)]
    pub header: Header,
    /// The character between a CSV file's fields, such as ';', tab or '\x01' [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = character)]
    pub delimiter: Option<u8>,
    /// The character round a CSV field, or none [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = mark)]
    pub quote: Option<Mark>,
    /// The character that escapes a quote, such as '\', or none if quotes are doubled [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = mark)]
    pub escape: Option<Mark>,
    /// A CSV field that stands for null, besides an empty one. Repeatable [default: NULL, null and \N]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub null: Vec<String>,
    /// Count malformed records and go on
    #[arg(long)]
    pub skip_invalid: bool,
    /// Read only this much, such as 500MB, from blocks all over the input, and work out the full size
    #[arg(long, value_name = "SIZE", value_parser = units::parse_bytes)]
    pub quick: Option<f64>,
    /// Take credentials for a URL from the cloud machine's own identity
    #[arg(long)]
    pub managed_identity: bool,
    /// Worker threads; memory grows with them [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS as i64))]
    pub threads: Option<u16>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SamplingArg {
    /// Rows drawn at random from the whole
    Random,
    /// Everything from one stretch of a longer history
    Window,
}

#[derive(Args)]
#[command(next_help_heading = "The full data set")]
pub struct ScaleArgs {
    /// Its size as JSON, such as 2TB [default: what the growth and --ttl come to, or else 100GB; never less than the input]
    #[arg(long, value_parser = units::parse_bytes)]
    pub size: Option<f64>,
    /// Its number of documents, such as 4000000000 or 250M
    #[arg(long, value_name = "N", value_parser = units::parse_count, conflicts_with = "size")]
    pub documents: Option<f64>,
    /// How the input was drawn from it [default: random, unless it looks like a whole table]
    #[arg(long, value_enum)]
    pub sampling: Option<SamplingArg>,
    /// The input has every document of some values of this path, such as whole tenants
    #[arg(long, value_name = "PATH", conflicts_with = "sampling")]
    pub sampled_by: Option<Path>,
    /// How fast it grows: 5GB/day, 10%/month, or 0 [default: from the writes, or the data's times]
    #[arg(long, value_name = "RATE")]
    pub growth: Option<Growth>,
    /// How long a document is kept, such as 90d
    #[arg(long, value_name = "PERIOD", value_parser = units::parse_days)]
    pub ttl: Option<f64>,
    /// Fail a key that fills a partition within this time, such as 5y [default: look 3 years ahead]
    #[arg(long, value_name = "PERIOD", value_parser = units::parse_days)]
    pub horizon: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Overruling a guess")]
pub struct GuessArgs {
    /// What a path is for: identifier, category, time, personal, text, measure or system. Repeatable
    #[arg(long, value_name = "PATH=ROLE", value_parser = role)]
    pub role: Vec<(Path, Role)>,
    /// The path that tells documents apart [default: guessed]
    #[arg(long, value_name = "PATH")]
    pub id: Option<Path>,
    /// The path that says when a document was written [default: guessed]
    #[arg(long, value_name = "PATH")]
    pub time: Option<Path>,
}

#[derive(Args)]
#[command(next_help_heading = "Workload")]
pub struct WorkloadArgs {
    /// Operations and their rates, in TOML or as a file of SQL; `pkadvise init` starts one
    #[arg(short, long, value_name = "FILE")]
    pub workload: Option<PathBuf>,
    /// A query in Cosmos DB's SQL. Repeatable
    #[arg(short, long, value_name = "SQL", allow_hyphen_values = true)]
    pub query: Vec<String>,
    /// Queries a second: once for all the queries, or once for each [default: 100]
    #[arg(long, value_name = "N", requires = "query")]
    pub rate: Vec<f64>,
    /// Creates a second
    #[arg(long, value_name = "N")]
    pub writes: Option<f64>,
    /// The RU/s that you mean to buy, to see what it throttles
    #[arg(long, value_name = "N", value_parser = units::parse_count)]
    pub ru: Option<f64>,
    /// How throughput is bought [default: manual]
    #[arg(long, value_enum)]
    pub capacity: Option<Capacity>,
    /// The account's consistency level [default: session]
    #[arg(long, value_enum, value_name = "LEVEL")]
    pub consistency: Option<Consistency>,
    /// How many regions the account has [default: 1]
    #[arg(long, value_name = "N")]
    pub regions: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FailOn {
    Error,
    Warning,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// The report's format [default: from the extension of --output, or table]
    #[arg(short, long, value_enum)]
    pub format: Option<Format>,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print only the container definition of the best key, or of the one --key
    #[arg(long, value_enum, value_name = "LANGUAGE", conflicts_with_all = ["format", "why"])]
    pub emit: Option<Language>,
    /// Mask all key values, their hashes, and any name that may be data
    #[arg(long)]
    pub redact: bool,
    /// Show every value. By default, any that could be personal or secret is masked
    #[arg(long, conflicts_with = "redact")]
    pub show_personal: bool,
    /// Exit 1 on a finding this severe about the audit, each --key, or else the best key
    #[arg(long, value_enum, value_name = "SEVERITY")]
    pub fail_on: Option<FailOn>,
    /// Report this rule without failing on it. Repeatable
    #[arg(long, value_name = "RULE", value_delimiter = ',', hide_possible_values = true)]
    pub accept: Vec<Rule>,
}

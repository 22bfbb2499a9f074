//! What the application does: its operations, their rates, and which paths each one pins.

mod file;
mod filter;
mod sql;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use file::VERSION;
pub(crate) use filter::{Branch, Filter, Lookup, Term};

use crate::cosmos::account::Account;
use crate::cosmos::price::Prices;
use crate::data::{Path, Role, Value};
use crate::error::{Error, ErrorKind, Result};

/// Requests a second, when none is given.
pub const DEFAULT_RATE: f64 = 100.0;
const MOST_RATE: f64 = 1e8;
/// What a query is taken to return for each value that it names, when nothing says.
const DEFAULT_RESULTS: f64 = 10.0;

/// Operations and the account that serves them. With no operations, some are assumed from the data.
#[derive(Clone, Debug, Default)]
pub struct Workload {
    pub(crate) operations: Vec<Operation>,
    /// The user gave no operations, so these are our own.
    pub(crate) is_assumed: bool,
    pub(crate) busy: Vec<Busy>,
    /// Sets of paths whose values must be unique across the container.
    pub(crate) unique: Vec<Vec<Path>>,
    /// What some paths are for, if the guesses are wrong.
    pub(crate) roles: Vec<(Path, Role)>,
    pub(crate) prices: Prices,
    /// How throughput is bought.
    pub account: Account,
}

/// A kind of request.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum OperationKind {
    Query,
    Read,
    Create,
    Upsert,
    Replace,
    Patch,
    Delete,
    Transaction,
}

impl OperationKind {
    /// A write's caller knows the whole key.
    pub(crate) fn is_write(self) -> bool {
        !matches!(self, Self::Query | Self::Read)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Operation {
    pub name: String,
    pub kind: OperationKind,
    pub per_second: f64,
    pub filter: Filter,
    /// The documents that it returns or writes.
    pub documents: f64,
    /// A measured charge, on one physical partition.
    pub ru: Option<f64>,
    pub changes: Vec<Path>,
    /// The paths that all the documents of a transaction agree on.
    pub shares: Vec<Path>,
    /// Every path that it names.
    pub mentions: Vec<Path>,
}

/// A value that gets more of the requests than its share of the documents.
#[derive(Clone, Debug)]
pub(crate) struct Busy {
    pub path: Path,
    pub value: Value<'static>,
    pub share: f64,
}

impl Operation {
    pub fn new(name: String, kind: OperationKind, per_second: f64) -> Self {
        Self {
            name,
            kind,
            per_second,
            filter: Filter::any(),
            documents: 1.0,
            ru: None,
            changes: Vec::new(),
            shares: Vec::new(),
            mentions: Vec::new(),
        }
    }

    /// A query or point read whose caller knows these paths.
    pub fn knowing(name: String, kind: OperationKind, per_second: f64, paths: Vec<Path>) -> Self {
        let documents = if kind == OperationKind::Read { 1.0 } else { DEFAULT_RESULTS };
        Self {
            filter: Filter::knowing(&paths),
            documents,
            mentions: paths,
            ..Self::new(name, kind, per_second)
        }
    }

    /// Whether it changes this path, an object that holds it, or what it is filled from.
    pub fn changes(&self, path: &Path) -> bool {
        self.changes.iter().any(|changed| path.inputs().iter().any(|input| input.is_within(changed)))
    }

    /// Whether each request names a value of this path.
    pub fn pins(&self, path: &Path) -> bool {
        self.filter.pins(path) || self.shares.contains(path)
    }

    fn query(name: String, per_second: f64, query: sql::Query) -> Self {
        let each = if query.filter.pins(&Path::top("id")) { 1.0 } else { DEFAULT_RESULTS };
        let documents = query.limit.unwrap_or(each * query.filter.widest() as f64);
        Self {
            filter: query.filter,
            documents,
            mentions: query.mentions,
            ..Self::new(name, OperationKind::Query, per_second)
        }
    }
}

impl Workload {
    /// Adds a query in Cosmos DB's SQL. Queries are named `query 1`, `query 2` and so on.
    pub fn add_query(&mut self, sql: &str, per_second: f64) -> Result<()> {
        let name = self.next_name("query");
        let query = sql::parse_one(sql).map_err(|error| error.at(&name))?;
        self.add(Operation::query(name, per_second, query))
    }

    /// Adds this many creates a second.
    pub fn add_writes(&mut self, per_second: f64) -> Result<()> {
        self.add(Operation::new("writes".into(), OperationKind::Create, per_second))
    }

    fn next_name(&self, noun: &str) -> String {
        let mut names = (1..).map(|number| format!("{noun} {number}"));
        names.find(|name| self.operations.iter().all(|operation| operation.name != *name)).expect("endless")
    }

    fn add(&mut self, operation: Operation) -> Result<()> {
        let name = &operation.name;
        if self.operations.iter().any(|known| known.name == *name) {
            return Err(Error::new(
                ErrorKind::InvalidWorkload,
                format!("two operations are named \"{name}\""),
            )
            .help("give each its own name"));
        }
        if !(0.0..=MOST_RATE).contains(&operation.per_second) {
            return Err(Error::new(
                ErrorKind::InvalidWorkload,
                format!("\"{name}\" has a rate of {}", operation.per_second),
            )
            .help("give between 0 and 100,000,000 requests a second"));
        }
        self.operations.push(operation);
        Ok(())
    }

    /// Every path that the workload names, once each.
    pub(crate) fn mentions(&self) -> std::collections::BTreeSet<&Path> {
        let by_operations = self.operations.iter().flat_map(|operation| &operation.mentions);
        by_operations
            .chain(self.busy.iter().map(|busy| &busy.path))
            .chain(self.unique.iter().flatten())
            .collect()
    }

    /// The requests a second that name a value of each of these paths.
    pub(crate) fn rate_pinning(&self, paths: &[&Path]) -> f64 {
        let pinning =
            self.operations.iter().filter(|operation| paths.iter().all(|path| operation.pins(path)));
        pinning.map(|operation| operation.per_second).sum()
    }

    /// The documents a second that operations of this kind touch.
    pub(crate) fn documents_per_second(&self, kind: OperationKind) -> f64 {
        let of_kind = self.operations.iter().filter(|operation| operation.kind == kind);
        of_kind.map(|operation| operation.per_second * operation.documents).sum()
    }
}

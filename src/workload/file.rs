//! Workload files: TOML, or plain SQL.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Busy, DEFAULT_RATE, Operation, OperationKind, Workload, sql};
use crate::cosmos::account::Account;
use crate::cosmos::price::Prices;
use crate::data::{Path, Role, Value};
use crate::error::{Error, ErrorKind, Result};

/// The newest format that this release reads. A file without `version` is version 1.
pub const VERSION: u32 = 1;
const TRANSACTION_DOCUMENTS: f64 = 3.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    operation: Vec<OperationTable>,
    #[serde(default)]
    busy: Vec<BusyTable>,
    #[serde(default)]
    unique: Vec<UniqueTable>,
    #[serde(default)]
    roles: BTreeMap<PathText, Role>,
    #[serde(default)]
    account: Account,
    #[serde(default)]
    prices: Prices,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OperationTable {
    name: Option<String>,
    kind: OperationKind,
    per_second: Option<f64>,
    sql: Option<String>,
    knows: Option<Vec<PathText>>,
    changes: Option<Vec<PathText>>,
    shares: Option<Vec<PathText>>,
    documents: Option<u32>,
    ru: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BusyTable {
    path: PathText,
    value: toml::Value,
    share: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UniqueTable {
    paths: Vec<PathText>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
struct PathText(Path);

impl TryFrom<String> for PathText {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        text.parse().map(Self)
    }
}

fn paths(texts: Option<Vec<PathText>>) -> Vec<Path> {
    texts.into_iter().flatten().map(|text| text.0).collect()
}

impl Workload {
    /// Reads a TOML workload, or a file of SQL queries.
    pub fn from_file(path: &std::path::Path) -> Result<Self> {
        let read = || {
            let bytes = std::fs::read(path)?;
            let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
            if is_malformed {
                return Err(Error::new(ErrorKind::InvalidWorkload, "the text is not valid UTF-8")
                    .help("save the file as UTF-8"));
            }
            let starts = text.trim_start().get(..6).unwrap_or_default().to_lowercase();
            let is_sql = ["select", "--", "/*"].iter().any(|start| starts.starts_with(start));
            match is_sql || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sql")) {
                true => Self::from_sql(&text),
                false => Self::from_toml(&text),
            }
        };
        read().map_err(|error| error.at(path.display()))
    }

    /// Reads queries, each of which may follow `-- name:` and `-- per_second:` comments.
    pub fn from_sql(text: &str) -> Result<Self> {
        let mut workload = Self::default();
        for query in sql::parse(text)? {
            let comments =
                text[query.preamble.clone()].lines().filter_map(|line| line.trim().strip_prefix("--"));
            let setting = |name: &str| {
                comments
                    .clone()
                    .find_map(|line| Some(line.trim().strip_prefix(name)?.strip_prefix(':')?.trim()))
            };
            let name = setting("name").map_or_else(|| workload.next_name("query"), Into::into);
            let rate = setting("per_second").map_or(Ok(DEFAULT_RATE), str::parse);
            let rate = rate.map_err(|_| {
                Error::new(ErrorKind::InvalidWorkload, "per_second is not a number").at(&name)
            })?;
            workload.add(Operation::query(name, rate, query))?;
        }
        if workload.operations.is_empty() {
            return Err(Error::new(ErrorKind::InvalidWorkload, "there is no query in it")
                .help("write one or more SELECT statements"));
        }
        Ok(workload)
    }

    /// Reads the format of `docs/workloads.md`.
    pub fn from_toml(text: &str) -> Result<Self> {
        let malformed =
            |error: toml::de::Error| Error::new(ErrorKind::InvalidWorkload, error.to_string().trim_end());
        // A newer file has fields that this release would call unknown, which would hide the real cause.
        if let Some(version) = text.parse::<toml::Table>().map_err(malformed)?.get("version")
            && version.as_integer() != Some(VERSION.into())
        {
            return Err(Error::new(
                ErrorKind::InvalidWorkload,
                format!("this is a version {version} workload, and this release reads version {VERSION}"),
            )
            .help("upgrade pkadvise"));
        }
        let file: File = toml::from_str(text).map_err(malformed)?;
        if !file.prices.are_in_range() {
            return Err(Error::new(ErrorKind::InvalidWorkload, "a price is not between 0 and 1,000,000,000"));
        }
        let unique = file.unique.into_iter().map(|table| paths(Some(table.paths))).collect();
        let busy = file.busy.into_iter().map(BusyTable::check).collect::<Result<Vec<_>>>()?;
        if busy.iter().map(|busy| busy.share).sum::<f64>() > 1.0 + 1e-9 {
            return Err(Error::new(
                ErrorKind::InvalidWorkload,
                "the shares of the busy values add up to more than 1",
            ));
        }
        let mut workload = Self {
            operations: Vec::new(),
            is_assumed: false,
            busy,
            unique,
            roles: file.roles.into_iter().map(|(path, role)| (path.0, role)).collect(),
            prices: file.prices,
            account: file.account,
        };
        for table in file.operation {
            let name = table
                .name
                .clone()
                .unwrap_or_else(|| workload.next_name(&format!("{:?}", table.kind).to_lowercase()));
            let place = format!("operation \"{name}\"");
            workload.add(table.check(name).map_err(|error| error.at(place))?)?;
        }
        Ok(workload)
    }
}

impl OperationTable {
    fn check(self, name: String) -> Result<Operation> {
        let kind = self.kind;
        let per_second = self.per_second.unwrap_or(DEFAULT_RATE);
        let misplaced = [
            ("sql", self.sql.is_some() && kind != OperationKind::Query),
            ("knows", self.knows.is_some() && kind == OperationKind::Query),
            ("changes", self.changes.is_some() && !kind.is_write()),
            ("shares", self.shares.is_some() && kind != OperationKind::Transaction),
        ];
        if let Some((field, _)) = misplaced.into_iter().find(|(_, is_misplaced)| *is_misplaced) {
            return Err(Error::new(
                ErrorKind::InvalidWorkload,
                format!("`{field}` does not apply to this kind"),
            )
            .help("remove it, or change `kind`"));
        }
        if self.ru.is_some_and(|ru| !(0.0..1e6).contains(&ru)) {
            return Err(Error::new(ErrorKind::InvalidWorkload, "`ru` is not between 0 and 1,000,000"));
        }
        let changes = paths(self.changes);
        let shares = paths(self.shares);
        let mut operation = match (kind, self.sql) {
            (_, Some(sql)) => Operation::query(name, per_second, sql::parse_one(&sql)?),
            (OperationKind::Query, None) => {
                return Err(Error::new(ErrorKind::InvalidWorkload, "a query needs `sql`"));
            }
            (OperationKind::Transaction, _) if shares.is_empty() => {
                return Err(Error::new(ErrorKind::InvalidWorkload, "a transaction needs `shares`")
                    .help("list the paths that its documents have in common"));
            }
            (OperationKind::Transaction, _) => {
                Operation { documents: TRANSACTION_DOCUMENTS, ..Operation::new(name, kind, per_second) }
            }
            (OperationKind::Read, _) => {
                let knows = paths(self.knows);
                // A read is by id, whether or not the export has that property yet.
                let filter = super::Filter::knowing(&[&knows[..], &[Path::top("id")]].concat());
                Operation { filter, ..Operation::knowing(name, kind, per_second, knows) }
            }
            _ => Operation::new(name, kind, per_second),
        };
        operation.mentions.extend(changes.iter().chain(&shares).cloned());
        Ok(Operation {
            changes,
            shares,
            ru: self.ru,
            documents: self.documents.map_or(operation.documents, f64::from),
            ..operation
        })
    }
}

impl BusyTable {
    fn check(self) -> Result<Busy> {
        let wrong = |problem: &str| {
            Err(Error::new(ErrorKind::InvalidWorkload, problem)
                .at(format!("the busy value of {}", self.path.0)))
        };
        let value = match &self.value {
            _ if !(self.share > 0.0 && self.share <= 1.0) => {
                return wrong("`share` is a fraction of the requests, such as 0.4");
            }
            toml::Value::String(text) => Value::String(text.clone().into()),
            toml::Value::Integer(number) => Value::Number(*number as f64),
            toml::Value::Float(number) => Value::Number(*number),
            toml::Value::Boolean(value) => Value::Bool(*value),
            _ => return wrong("`value` is a string, a number or a boolean"),
        };
        Ok(Busy { path: self.path.0, value, share: self.share })
    }
}

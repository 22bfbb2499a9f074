//! The input's files hold different tables.

use crate::rules::check::{Check, Input, ValueNames};
use crate::rules::{Finding, Severity};
use crate::units::list;

const FILES_NAMED: usize = 4;

#[derive(Clone, Debug)]
pub struct SeveralTables {
    tables: usize,
    /// One file of each of the first few.
    files: Vec<String>,
}

impl Check for SeveralTables {
    const MEANING: &str = "The input's files have few columns in common, and no property names each document's \
        type. A key for them all would mean nothing, so none is recommended. If you name keys, those are judged, \
        and this is a warning.";
    const REMEDY: &str = "Run on one table at a time. If the tables are to share a container, give each document \
        a type property that names its table.";

    fn check_input(input: &Input) -> Vec<Finding> {
        let tables = &input.inferences.tables;
        let files = tables.iter().take(FILES_NAMED).filter_map(|table| input.parts.get(table.file));
        let facts = Self { tables: tables.len(), files: files.map(ToString::to_string).collect() };
        let severity = if input.best.is_some() { Severity::Warning } else { Severity::Error };
        Vec::from_iter((!tables.is_empty()).then(|| Finding::new(severity, facts)))
    }

    fn message(&self, names: &dyn ValueNames) -> String {
        let files = list(self.files.iter().map(|file| names.file(file)));
        let among = if self.files.len() < self.tables { ", among them those of" } else { ":" };
        format!("The input holds {} different tables{among} {files}.", self.tables)
    }
}

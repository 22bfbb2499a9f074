//! A small export for a rule's tests to spoil, and to run through the whole pipeline with the command's flags.

use std::path::PathBuf;

use serde_json::Value;
pub use serde_json::json;
use tempfile::TempDir;

use super::Severity;
pub use super::Severity::{Error, Note, Warning};
pub use super::{Assumption, Rule};
use crate::cli::mode::Mode;
use crate::report::{Finding, Report};

const DOCUMENTS: usize = 1000;

/// Rules are asked about by their [`Rule`], so a misspelt one cannot pass for one that stayed quiet.
pub struct Case {
    documents: Vec<Value>,
    workload: Option<String>,
    other_files: Vec<(&'static str, &'static str)>,
}

impl Case {
    /// 1,000 sound documents such as `{"id":"order-7","shopId":"shop-7"}`, evenly over ten shops. Each is
    /// stored in about 280 bytes, so a shop is full when the container has about 770 million.
    pub fn shops() -> Self {
        let document =
            |number| json!({"id": format!("order-{number}"), "shopId": format!("shop-{}", number % 10)});
        Self { documents: (0..DOCUMENTS).map(document).collect(), workload: None, other_files: Vec::new() }
    }

    /// Gives every document a property that depends on its number.
    pub fn with(mut self, name: &str, value: impl Fn(usize) -> Value) -> Self {
        for (number, document) in self.documents.iter_mut().enumerate() {
            document[name] = value(number);
        }
        self
    }

    /// Sets a property of the first few documents.
    pub fn setting(mut self, documents: usize, name: &str, value: Value) -> Self {
        for document in &mut self.documents[..documents] {
            document[name] = value.clone();
        }
        self
    }

    /// Takes a property from the first few documents.
    pub fn removing(mut self, documents: usize, name: &str) -> Self {
        for document in &mut self.documents[..documents] {
            document.as_object_mut().unwrap().remove(name);
        }
        self
    }

    pub fn workload(self, toml: &str) -> Self {
        Self { workload: Some(toml.into()), ..self }
    }

    /// Puts another file in the export's folder.
    pub fn beside(mut self, name: &'static str, text: &'static str) -> Self {
        self.other_files.push((name, text));
        self
    }

    /// The rule's finding in a ranking, about the input or about a key that the flags name.
    pub fn finding(&self, rule: Rule, flags: &str) -> Option<Finding> {
        let report = self.run(&[], flags);
        let of_keys = report.keys.into_iter().filter(|key| key.asked).flat_map(|key| key.findings);
        of_keys.chain(report.findings).find(|finding| finding.rule == rule)
    }

    pub fn severity(&self, rule: Rule, flags: &str) -> Option<Severity> {
        self.finding(rule, flags).map(|finding| finding.severity)
    }

    /// The severity of the rule's finding in an audit of a key, and how many documents it counts.
    pub fn audited(&self, rule: Rule, key: &str) -> Option<(Severity, u64)> {
        let audit = self.run(&["audit"], &format!("--key {key}")).audit.unwrap();
        let found = audit.findings.into_iter().find(|found| found.finding.rule == rule)?;
        Some((found.finding.severity, found.count))
    }

    fn run(&self, command: &[&str], flags: &str) -> Report {
        let scratch = TempDir::new().unwrap();
        let export = scratch.path().join("export");
        std::fs::create_dir(&export).unwrap();
        let lines: String = self.documents.iter().map(|document| format!("{document}\n")).collect();
        for (name, text) in self.other_files.iter().copied().chain([("data.jsonl", &*lines)]) {
            std::fs::write(export.join(name), text).unwrap();
        }

        let typed = ["pkadvise"].into_iter().chain(command.iter().copied()).chain(flags.split_whitespace());
        let mut words: Vec<PathBuf> = typed.map(PathBuf::from).chain([export]).collect();
        if let Some(workload) = &self.workload {
            let file = scratch.path().join("workload.toml");
            std::fs::write(&file, workload).unwrap();
            words.extend(["--workload".into(), file]);
        }
        let Mode::Advise(job) = Mode::new(clap::Parser::parse_from(words)).unwrap() else {
            panic!("not a run")
        };
        crate::advise(&job.request.inputs, &job.request.options).unwrap()
    }
}

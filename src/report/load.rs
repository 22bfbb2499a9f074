//! Reads a saved JSON report.

use serde::Deserialize;

use super::{Assumption, Assumptions, Finding, Report, SCHEMA_VERSION, Severity};
use crate::error::{Error, ErrorKind, Result};
use crate::rules::Rule;

/// This is read first, because a newer schema would otherwise be refused for the wrong reason.
#[derive(Deserialize)]
struct Versioned {
    schema_version: u32,
}

impl Report {
    /// Loads a report that this release, or an earlier one, saved as [`super::Format::Json`].
    pub fn from_json(text: &str) -> Result<Self> {
        let Versioned { schema_version } = serde_json::from_str(text).map_err(|error| {
            invalid(format!("this is not a JSON report of pkadvise ({error})"))
                .help("save one with --format json")
        })?;
        if schema_version != SCHEMA_VERSION {
            let problem = format!(
                "this report has schema version {schema_version}, and this release reads version {SCHEMA_VERSION}"
            );
            return Err(invalid(problem).help("upgrade pkadvise"));
        }
        let mut report: Self = serde_json::from_str(text).map_err(|error| {
            invalid(format!("the report cannot be loaded ({error})"))
                .help("if a later release saved it, upgrade pkadvise; otherwise save it again")
        })?;
        report.check()?;
        if report.run.is_none() {
            report.recover_added_fields();
        }
        Ok(report)
    }

    /// The views rely on these, and a file may have been edited.
    fn check(&self) -> Result<()> {
        for key in &self.keys {
            let mut operations = self.assumptions.operations.iter().map(|operation| &operation.name);
            if key.paths.is_empty()
                || !operations.all(|name| key.routes.contains_key(name) && key.charges.contains_key(name))
            {
                let problem = format!(
                    "the key {} lacks its paths, or a route and a charge for each operation",
                    key.name
                );
                return Err(invalid(problem).help("save the report again"));
            }
        }
        Ok(())
    }

    /// A report without `run` is from the first release, which did not record these two fields.
    /// Both follow from the rest.
    fn recover_added_fields(&mut self) {
        for key in &mut self.keys {
            key.decided_by =
                key.findings.iter().find(|finding| finding.message == key.why).map(|finding| finding.rule);
            for finding in &mut key.findings {
                finding.rests_on = assumptions_under(finding, &self.assumptions);
            }
        }
    }
}

fn assumptions_under(finding: &Finding, assumptions: &Assumptions) -> Vec<Assumption> {
    let size = assumptions.size_assumed.then_some(Assumption::Size);
    let workload = assumptions.workload_assumed.then_some(Assumption::Workload);
    match finding.rule {
        _ if finding.severity != Severity::Warning => Vec::new(),
        Rule::LogicalPartitionLimit => Vec::from_iter(size),
        Rule::HotPartition | Rule::LowCardinalityFirstLevel | Rule::UnderProvisioned => {
            size.into_iter().chain(workload).collect()
        }
        _ => Vec::new(),
    }
}

fn invalid(problem: String) -> Error {
    Error::new(ErrorKind::InvalidReport, problem)
}

//! The commands that read something and write something.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::mode::{Destination, Job, Request, View};
use super::{Status, output, terminal};
use crate::report::{Failure, Format, Gated, Language, Report, Style, Verdict};
use crate::{Advisor, Error, ErrorKind, Key, Result, Rule};

pub fn advise(job: Job) -> Result<Status> {
    let Job { request, view, gate, destination: Destination { file, places } } = job;
    let file = file.as_deref();
    let report = with_advisor(&request, |advisor| {
        for output in file.into_iter().chain(places.as_deref()) {
            let inputs = advisor.files().chain(request.inputs.iter().map(String::as_str)).map(Path::new);
            output::check(output, inputs.chain(request.workload_file.as_deref()))?;
        }
        advisor.advise()
    })?;
    if let (Some(places), Some(audit)) = (&places, &report.audit) {
        output::to_file(places, |out| audit.write_places(out))?;
    }

    let failures = gate.as_ref().map_or_else(Vec::new, |gate| gate.failures(&report));
    // An audit's table on stdout says all that the list of failures would.
    let shows_failures = gate.is_some_and(|gate| gate.gated == Gated::Audit)
        && matches!(view, View::Report { format: Format::Table, .. })
        && file.is_none();
    match view {
        View::Report { format, account_of } => print_report(&report, format, account_of, file)?,
        View::Definition(language) if failures.is_empty() => print_definition(&report, language, file)?,
        View::Definition(_) => {}
    }
    if !shows_failures {
        for Failure { key, finding } in &failures {
            output::complain(&format!(
                "{} fails {}: {}",
                key.unwrap_or("the input"),
                finding.rule.name(),
                finding.message
            ));
        }
    }
    Ok(if failures.is_empty() { Status::Success } else { Status::GateFailed })
}

pub fn init(request: Request, file: Option<&Path>) -> Result<()> {
    if let Some(existing) = file.filter(|file| file.is_file()) {
        return Err(Error::new(ErrorKind::InvalidOptions, "already exists")
            .at(existing.display())
            .help("name a new file, so that no edits are lost"));
    }
    let starter = with_advisor(&request, |advisor| advisor.starter_workload())?;
    output::print(starter.as_bytes(), file)
}

pub fn show(saved: &Path, format: Format, account_of: Option<String>, file: Option<&Path>) -> Result<()> {
    if let Some(file) = file {
        output::check(file, [saved].into_iter())?;
    }
    let mut report = load(saved).map_err(|error| error.at(saved.display()))?;
    let account_of = account_of.map(|name| listed_name(&report, name)).transpose()?;
    if account_of.is_some() {
        // A table shows an audit in place of anything else.
        report.audit = None;
    }
    print_report(&report, format, account_of, file)
}

/// Windows PowerShell saves what is redirected as UTF-16, with a byte-order mark.
fn load(saved: &Path) -> Result<Report> {
    let bytes: Box<dyn Read> =
        if saved == "-" { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(saved)?) };
    let mut text = String::new();
    encoding_rs_io::DecodeReaderBytes::new(bytes).read_to_string(&mut text)?;
    Report::from_json(&text)
}

/// The name that the report lists a key under, given that name or any other spelling of the key.
fn listed_name(report: &Report, typed: String) -> Result<String> {
    let respelt = typed.parse::<Key>().map(|key| key.to_string());
    let mut names = [typed.clone()].into_iter().chain(respelt);
    names.find(|name| report.rank_of(name).is_some()).ok_or_else(|| {
        Error::new(ErrorKind::InvalidOptions, format!("the report does not list the key {typed}")).help(
            "name one that it lists, or run pkadvise on the data again with --why /a,/b for any other paths",
        )
    })
}

/// Opens the inputs and works on them, with a progress bar if stderr is a terminal.
fn with_advisor<T>(request: &Request, work: impl FnOnce(&Advisor) -> Result<T>) -> Result<T> {
    let bar = terminal::Bar::on_terminal().map(Arc::new);
    let mut options = request.options.clone();
    options.read.progress = bar.clone().map(|bar| bar as _);
    let result = Advisor::open(&request.inputs, &options).and_then(|advisor| work(&advisor));
    if let Some(bar) = bar {
        bar.clear();
    }
    result
}

fn print_report(
    report: &Report,
    format: Format,
    account_of: Option<String>,
    file: Option<&Path>,
) -> Result<()> {
    output::print(report.render(format, &Style { account_of, ..terminal::style(file) }).as_bytes(), file)
}

/// A definition has no room for findings, so the key's worst goes to stderr, with any path that was not used.
fn print_definition(report: &Report, language: Language, file: Option<&Path>) -> Result<()> {
    let Some(plan) = &report.load_plan else { return Ok(()) };
    for unused in report.findings.iter().filter(|finding| finding.rule == Rule::UnknownPath) {
        output::complain(&format!("warning: {} {}", unused.message, unused.remedy));
    }
    if let Some(key) = report.rank_of(&plan.key).map(|rank| &report.keys[rank])
        && key.verdict != Verdict::Pass
    {
        output::complain(&format!("warning: {}: {}", key.name, key.findings[0].message));
    }
    output::print(language.definition(plan).as_bytes(), file)
}

//! The command: flags in, a report and an exit status out.

mod args;
mod choices;
pub(crate) mod options;
mod output;
mod terminal;

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use clap::{CommandFactory, Parser};

use crate::data::Key;
use crate::finding::{Finding, Severity};
use crate::report::{self, Format, Report, Verdict, printable};
use crate::{Advisor, AuditOptions, Error, ErrorKind, Options, Result};
use args::{Cli, Command, Gate, InputArgs, Run};

const SUCCESS: u8 = 0;
const GATE_FAILED: u8 = 1;
const UNUSABLE: u8 = 2;

/// Runs the command, and returns its exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => {
            _ = error.print();
            return error.exit_code() as u8;
        }
    };
    // The Parquet reader turns its decoder's panics into errors, and those must not be printed as crashes.
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::ingest::is_guarding_against_panics() {
            default_hook(panic);
        }
    }));
    dispatch(cli).unwrap_or_else(|error| {
        complain(&format!("error: {error}"));
        UNUSABLE
    })
}

fn complain(text: &str) {
    text.lines().for_each(|line| _ = writeln!(std::io::stderr(), "{}", printable(line)));
}

fn dispatch(cli: Cli) -> Result<u8> {
    let mut text = Vec::new();
    match cli.command {
        None => return advise(&cli.rank, false, None),
        Some(Command::Audit { run, places }) => return advise(&run, true, places.as_deref()),
        Some(Command::Init { input, output }) => {
            if let Some(existing) = output.as_ref().filter(|output| output.is_file()) {
                return Err(Error::new(ErrorKind::InvalidOptions, "already exists")
                    .at(existing.display())
                    .help("name a new file, so that no edits are lost"));
            }
            let starter = with_advisor(&input, input.options(), |advisor| advisor.starter_workload())?;
            return output::print(starter.as_bytes(), output.as_deref()).map(|()| SUCCESS);
        }
        Some(Command::Explain { rule }) => text = report::explain(rule, terminal::style(true).width).into(),
        Some(Command::Schema) => text = Report::schema().into(),
        Some(Command::Completions { shell }) => {
            clap_complete::generate(shell, &mut Cli::command(), "pkadvise", &mut text)
        }
        Some(Command::Man) => clap_mangen::Man::new(Cli::command()).render(&mut text)?,
    }
    output::print(&text, None).map(|()| SUCCESS)
}

fn with_advisor<T>(
    input: &InputArgs,
    mut options: Options,
    work: impl FnOnce(&Advisor) -> Result<T>,
) -> Result<T> {
    let inputs = match &input.inputs[..] {
        [] if std::io::stdin().is_terminal() => {
            return Err(Error::new(ErrorKind::InvalidOptions, "there is no input")
                .help("name a file, as in `pkadvise export.jsonl`; --help says more"));
        }
        [] => &["-".into()],
        inputs => inputs,
    };
    let bar = terminal::Bar::on_terminal().map(Arc::new);
    options.read.progress = bar.clone().map(|bar| bar as _);
    let result = Advisor::open(inputs, &options).and_then(|advisor| work(&advisor));
    bar.inspect(|bar| bar.clear());
    result
}

fn advise(run: &Run, is_audit: bool, places: Option<&Path>) -> Result<u8> {
    let (mut options, file) = (run.options()?, run.output.output.as_deref());
    let format = run.output.format.or(file.map(Format::of_file)).unwrap_or_default();
    if options.scenario.keys.len() > 1 && (is_audit || run.output.emit.is_some()) {
        return Err(Error::new(ErrorKind::InvalidOptions, "an audit or --emit takes one key")
            .help("for a hierarchical key, use commas: --key /a,/b"));
    }
    if places.is_some() && places == file {
        return Err(Error::new(ErrorKind::InvalidOptions, "--places and --output name the same file"));
    }
    // The HTML report includes the audit, though only `audit` lets it decide the exit status.
    let shows_audit = format == Format::Html && run.output.emit.is_none() && options.quick_bytes.is_none();
    options.audit = (is_audit || shows_audit)
        .then(|| AuditOptions { accept: run.output.accept.clone(), keep_places: places.is_some() });

    let mut report = with_advisor(&run.input, options, |advisor| {
        let inputs = || {
            advisor
                .files()
                .chain(run.input.inputs.iter().map(String::as_str))
                .map(Path::new)
                .chain(run.workload.workload.as_deref())
        };
        file.into_iter().chain(places).try_for_each(|output| output::check(output, inputs()))?;
        advisor.advise()
    })?;
    if let (Some(places), Some(audit)) = (places, &mut report.audit) {
        output::to_file(places, |out| audit.write_places(out))?;
    }

    let gate = run.output.fail_on.or((is_audit || run.output.emit.is_some()).then_some(Gate::Error));
    let failures = gate.map_or_else(Vec::new, |gate| failures(&report, run, gate, is_audit));
    match (run.output.emit, &report.load_plan) {
        (Some(language), Some(plan)) if failures.is_empty() => {
            let warned =
                report.keys.iter().filter(|key| key.name == plan.key && key.verdict != Verdict::Pass);
            warned.for_each(|key| complain(&format!("warning: {}: {}", key.name, key.findings[0].message)));
            output::print(language.definition(plan).as_bytes(), file)?;
        }
        (Some(_), _) => {}
        (None, _) => {
            let account_of = run.why.as_ref().map(|key| Key::plain(&key.0).to_string());
            output::print(
                report
                    .render(format, &report::Style { account_of, ..terminal::style(file.is_none()) })
                    .as_bytes(),
                file,
            )?;
        }
    }
    // A table on stdout has just said the same.
    if !(is_audit && format == Format::Table && file.is_none() && run.output.emit.is_none()) {
        failures.iter().for_each(|failure| complain(failure));
    }
    Ok(if failures.is_empty() { SUCCESS } else { GATE_FAILED })
}

fn failures(report: &Report, run: &Run, gate: Gate, is_audit: bool) -> Vec<String> {
    let least = if matches!(gate, Gate::Error) { Severity::Error } else { Severity::Warning };
    let mut judged: Vec<(&str, &Finding)> =
        report.findings.iter().map(|finding| ("the input", finding)).collect();
    if let Some(audit) = report.audit.as_ref().filter(|_| is_audit) {
        judged.extend(audit.findings.iter().map(|found| (audit.key.as_str(), &found.finding)));
    } else {
        let keys = report
            .keys
            .iter()
            .enumerate()
            .filter(|(rank, key)| if run.key.is_empty() { *rank == 0 } else { key.asked });
        judged.extend(
            keys.flat_map(|(_, key)| key.findings.iter().map(|finding| (key.name.as_str(), finding))),
        );
    }
    judged.retain(|(_, finding)| {
        finding.severity <= least
            && !run.output.accept.contains(&finding.rule)
            && !report.assumptions.underlie(finding)
    });
    judged
        .into_iter()
        .map(|(subject, finding)| format!("{subject} fails {}: {}", finding.rule.name(), finding.message))
        .collect()
}

//! What the command line asks for, worked out once, before anything is read.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::args::{Cli, Command, FailOn, InputArgs, Run};
use super::output::resolved;
use crate::report::{Format, Gate, Gated, Language, Severity};
use crate::{AuditOptions, Error, ErrorKind, Key, Options, Result, Rule};

pub enum Mode {
    /// A ranking, an audit or a container definition.
    Advise(Box<Job>),
    Init {
        request: Box<Request>,
        output: Option<PathBuf>,
    },
    /// Another view of a saved report.
    Show {
        report: PathBuf,
        format: Format,
        account_of: Option<String>,
        output: Option<PathBuf>,
    },
    Explain(Option<Rule>),
    Schema,
    Completions(clap_complete::Shell),
    Man,
}

/// What to measure, what to show and what to gate on are three values, and where to write is a fourth.
pub struct Job {
    pub request: Request,
    pub view: View,
    pub gate: Option<Gate>,
    pub destination: Destination,
}

/// What to measure.
pub struct Request {
    pub inputs: Vec<String>,
    pub options: Options,
    /// The file that the workload was read from, which no output may replace.
    pub workload_file: Option<PathBuf>,
}

/// What to show.
pub enum View {
    Report { format: Format, account_of: Option<String> },
    Definition(Language),
}

pub struct Destination {
    /// With none, the view goes to stdout.
    pub file: Option<PathBuf>,
    /// The file for every offending place of an audit.
    pub places: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Ranking,
    Audit,
}

impl Mode {
    pub fn new(cli: Cli) -> Result<Self> {
        Ok(match cli.command {
            None => Self::Advise(Box::new(Job::new(cli.rank, Purpose::Ranking, None)?)),
            Some(Command::Audit { run, places }) => {
                Self::Advise(Box::new(Job::new(*run, Purpose::Audit, places)?))
            }
            Some(Command::Init { input, guesses, output }) => {
                let options = Options { scenario: guesses.scenario(), ..input.options() };
                Self::Init {
                    request: Box::new(Request { inputs: inputs(&input)?, options, workload_file: None }),
                    output,
                }
            }
            Some(Command::Show { report, why, format, output }) => {
                let format = chosen_format(format, output.as_ref());
                if why.is_some() && format != Format::Table {
                    return Err(Error::new(
                        ErrorKind::InvalidOptions,
                        "a key's account is shown only as a table",
                    )
                    .help("leave out --why, or add --format table"));
                }
                Self::Show { report, format, account_of: why, output }
            }
            Some(Command::Explain { rule }) => Self::Explain(rule),
            Some(Command::Schema) => Self::Schema,
            Some(Command::Completions { shell }) => Self::Completions(shell),
            Some(Command::Man) => Self::Man,
        })
    }
}

impl Job {
    fn new(run: Run, purpose: Purpose, places: Option<PathBuf>) -> Result<Self> {
        let mut options = run.options()?;
        let output = &run.output;
        // An audit is the account of one key, so there `--why` names it as `--key` does.
        if purpose == Purpose::Audit {
            for key in std::mem::take(&mut options.scenario.also_list) {
                options.scenario.add_key(key);
            }
        }
        if options.scenario.asked_keys().len() > 1 && (purpose == Purpose::Audit || output.emit.is_some()) {
            return Err(Error::new(ErrorKind::InvalidOptions, "an audit or --emit takes one key")
                .help("for a hierarchical key, use commas: --key /a,/b"));
        }
        if places.as_deref().zip(output.output.as_deref()).is_some_and(|(a, b)| resolved(a) == resolved(b)) {
            return Err(Error::new(ErrorKind::InvalidOptions, "--places and --output name the same file"));
        }

        let view = match output.emit {
            Some(language) => View::Definition(language),
            None => View::Report {
                format: chosen_format(output.format, output.output.as_ref()),
                account_of: run.why.as_ref().map(Key::to_string),
            },
        };
        // The HTML report includes the audit, though only `audit` lets it decide the exit status.
        let shows_audit =
            matches!(view, View::Report { format: Format::Html, .. }) && options.quick_bytes.is_none();
        if purpose == Purpose::Audit || shows_audit {
            options.audit =
                Some(AuditOptions { accept: output.accept.clone(), keep_places: places.is_some() });
        }
        Ok(Self {
            gate: gate(&run, purpose),
            view,
            request: Request { inputs: inputs(&run.input)?, options, workload_file: run.workload.workload },
            destination: Destination { file: run.output.output, places },
        })
    }
}

/// An audit and a definition fail on errors without being asked to. A ranking fails only if it is asked.
fn gate(run: &Run, purpose: Purpose) -> Option<Gate> {
    let fail_on = match run.output.fail_on {
        Some(FailOn::Warning) => Severity::Warning,
        Some(FailOn::Error) => Severity::Error,
        None if purpose == Purpose::Audit || run.output.emit.is_some() => Severity::Error,
        None => return None,
    };
    let gated = match purpose {
        Purpose::Audit => Gated::Audit,
        Purpose::Ranking if run.key.is_empty() => Gated::BestKey,
        Purpose::Ranking => Gated::Keys(run.key.clone()),
    };
    Some(Gate { fail_on, accept: run.output.accept.clone(), gated })
}

fn chosen_format(format: Option<Format>, file: Option<&PathBuf>) -> Format {
    format.or(file.map(|file| Format::of_file(file))).unwrap_or_default()
}

/// With no input named, it is stdin, unless that would only wait for someone to type.
fn inputs(args: &InputArgs) -> Result<Vec<String>> {
    if !args.inputs.is_empty() {
        Ok(args.inputs.clone())
    } else if std::io::stdin().is_terminal() {
        Err(Error::new(ErrorKind::InvalidOptions, "there is no input")
            .help("name a file, as in `pkadvise export.jsonl`; --help says more"))
    } else {
        Ok(vec!["-".into()])
    }
}

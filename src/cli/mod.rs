//! The command: flags in, a report and an exit status out.

mod args;
mod choices;
mod commands;
#[cfg(feature = "python")]
pub(crate) mod embedded;
pub(crate) mod mode;
mod options;
mod output;
mod terminal;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use crate::Result;
use crate::report::{self, Report};
use args::Cli;
use mode::Mode;

/// The exit statuses, which pipelines depend on.
#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    GateFailed = 1,
    Unusable = 2,
}

/// Runs the command, and returns its exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => {
            _ = error.print();
            return error.exit_code() as u8;
        }
    };
    crate::ingest::silence_caught_panics();
    let status = Mode::new(cli).and_then(dispatch).unwrap_or_else(|error| {
        output::complain(&format!("error: {error}"));
        Status::Unusable
    });
    status as u8
}

fn dispatch(mode: Mode) -> Result<Status> {
    match mode {
        Mode::Advise(job) => return commands::advise(*job),
        Mode::Init { request, output } => commands::init(*request, output.as_deref())?,
        Mode::Show { report, format, account_of, output } => {
            commands::show(&report, format, account_of, output.as_deref())?
        }
        Mode::Explain(rule) => {
            output::print(report::explain(rule, terminal::style(None).width).as_bytes(), None)?
        }
        Mode::Schema => output::print(Report::schema().as_bytes(), None)?,
        Mode::Completions(shell) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "pkadvise", &mut script);
            output::print(&script, None)?;
        }
        Mode::Man => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Cli::command()).render(&mut page)?;
            output::print(&page, None)?;
        }
    }
    Ok(Status::Success)
}

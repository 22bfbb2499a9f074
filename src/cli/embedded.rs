//! The ranking command's flags, as another program gives them. The Python package takes its options this way.

use clap::Parser;

use super::args::Run;
use crate::report::Format;
use crate::{AuditOptions, Error, ErrorKind, Options, Result};

#[derive(Parser)]
#[command(name = "pkadvise", no_binary_name = true)]
struct Flags {
    #[command(flatten)]
    run: Run,
}

pub struct Embedded {
    pub options: Options,
    /// Any inputs that stood among the flags.
    pub inputs: Vec<String>,
    /// The audit to make, if the caller makes one.
    pub audit: AuditOptions,
}

/// The caller returns a report in `format`, so a flag that asks for anything else is refused.
pub fn parse(words: &[String], format: Format) -> Result<Embedded> {
    let Flags { run } = Flags::try_parse_from(words).map_err(|error| {
        let message = error.to_string();
        invalid(message.lines().next().unwrap_or_default().trim_start_matches("error: "))
    })?;
    let output = &run.output;
    if output.output.is_some() || output.emit.is_some() || output.fail_on.is_some() {
        return Err(invalid("--output, --emit and --fail-on belong to the command")
            .help("use the report that is returned"));
    }
    if output.format.is_some_and(|asked| asked != format) {
        return Err(
            invalid("--format belongs to the command").help("call advise() for JSON, or html() for a page")
        );
    }
    let audit = AuditOptions { accept: output.accept.clone(), keep_places: false };
    Ok(Embedded { options: run.options()?, inputs: run.input.inputs, audit })
}

fn invalid(problem: &str) -> Error {
    Error::new(ErrorKind::InvalidOptions, problem)
}

//! The one error type: what kind of thing went wrong, what exactly, and what to do next.

use std::fmt;

/// Bad usage or unreadable input.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    /// The cause, with the file and line where there is one.
    pub message: String,
    /// The next step.
    pub help: Option<String>,
}

/// What a program can tell errors apart by. The wording of their messages may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option is out of range, or does not go with another.
    InvalidOptions,
    /// A workload file or a query is not valid.
    InvalidWorkload,
    /// A file or an object could not be found, read or written.
    Io,
    /// There are no credentials for a URL.
    NoCredentials,
    /// The input is of a format, or past a limit, that pkadvise does not read.
    UnsupportedInput,
    /// The input is damaged, or breaks the rules of its format.
    MalformedInput,
    /// The input holds no document.
    NoDocuments,
    /// The input changed between two readings of it.
    InputChanged,
    /// A saved report is not one that this release can load.
    InvalidReport,
    /// A cluster's plan or partial profile is damaged, or is from another pass or version.
    InvalidPartial,
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string(), help: None }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn help(self, help: impl fmt::Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    /// Puts a file, a line or the like before the message.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        self.reworded(|message| format!("{place}: {message}"))
    }

    pub(crate) fn reworded(self, reword: impl FnOnce(&str) -> String) -> Self {
        Self { message: reword(&self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, error)
    }
}

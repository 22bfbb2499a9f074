//! A run over files, in two steps: find them, and then read them.

use rayon::ThreadPool;

use super::{Options, conclusion, reading, threads};
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::{self, Source};
use crate::report::{self, Disclosure, Report};

/// Inputs that have been found and recognised, ready to be read.
pub struct Advisor<'a> {
    source: Box<dyn Source>,
    options: &'a Options,
    pool: ThreadPool,
}

impl<'a> Advisor<'a> {
    /// Each input is a file, a folder, a glob, a URL, or `-` for standard input.
    pub fn open(inputs: &[String], options: &'a Options) -> Result<Self> {
        options.check()?;
        let pool = threads::pool(options.threads, inputs)?;
        let source = pool.install(|| ingest::open(inputs, &options.read))?;
        if let Some(file) =
            source.part_with_doubtful_names().filter(|_| options.scenario.disclosure == Disclosure::Nothing)
        {
            return Err(Error::new(
                ErrorKind::InvalidOptions,
                "nothing shows whether the first row is names or data, which --redact must not print",
            )
            .at(file)
            .help("pass --header yes or --header no"));
        }
        Ok(Self { source, options, pool })
    }

    /// The files that will be read.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.source.parts().into_iter()
    }

    /// Ranks the keys, and audits one if the options say so.
    pub fn advise(&self) -> Result<Report> {
        self.pool.install(|| conclusion::advise(&*self.source, self.options))
    }

    /// A commented workload file to start from. It fails if a stated role, id or time path cannot be used.
    pub fn starter_workload(&self) -> Result<String> {
        let read = self.pool.install(|| reading::read(&*self.source, self.options))?;
        conclusion::check_statements(&read.measured, self.options)?;
        let masking = report::Masking::new(&read.measured.inferences, self.options.scenario.disclosure, &[]);
        Ok(report::starter_workload(&masking, self.options.stated()))
    }
}

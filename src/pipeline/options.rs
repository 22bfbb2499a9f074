//! What to measure, and what the input stands for.

use crate::data::{Key, Path};
use crate::error::{Error, ErrorKind, Result};
use crate::infer::{Role, Sampling, Stated};
use crate::ingest::{ReadOptions, Unwrap};
use crate::model::{Growth, MOST_BYTES, Size};
use crate::report::Disclosure;
use crate::rules::Rule;
use crate::workload::Workload;

pub const MOST_THREADS: usize = 1024;

/// Everything that can be said about a run. The default is what `pkadvise FILE` does.
///
/// A value that is out of range is an error of kind [`ErrorKind::InvalidOptions`], before anything is read.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How to read the input.
    pub read: ReadOptions,
    /// What the input stands for.
    pub scenario: Scenario,
    /// What the application does.
    pub workload: Workload,
    /// Check every document against the one key of `scenario`, or else the best.
    pub audit: Option<AuditOptions>,
    /// Read only about this many bytes, from blocks all over the input.
    pub quick_bytes: Option<u64>,
    /// By default, one for each core.
    pub threads: Option<usize>,
}

/// What the input stands for, and what to show of it.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    /// The keys that the user has in mind. Each is listed whatever its rank, and must make a [`Key`].
    /// If there is just one, counting `synthetic_keys`, the load plan and the audit are for it.
    pub keys: Vec<Vec<Path>>,
    /// Those that the user has in mind and that are not lists of paths. [`Self::add_key`] takes either kind.
    pub synthetic_keys: Vec<Key>,
    /// More keys to list whatever their rank. Nothing is planned for them.
    pub also_list: Vec<Key>,
    /// With none, it is what the growth and the time to live come to, or else 100 GB, and never less than the input.
    pub size: Option<Size>,
    /// How the input was drawn from the whole.
    pub sampling: Sampling,
    /// The rows were drawn at random even if they look like a whole table, as they do once they are numbered afresh.
    pub is_surely_sampled: bool,
    /// With none, it comes from the workload's writes or the data's own times.
    pub growth: Option<Growth>,
    /// How many days a document is kept.
    pub ttl_days: Option<f64>,
    /// A key fails if it fills a partition within this many days.
    pub horizon_days: Option<f64>,
    /// The path that says when a document was written, if the guess is wrong.
    pub time_path: Option<Path>,
    /// The path that tells documents apart, if the guess is wrong.
    pub id_path: Option<Path>,
    /// What some paths are for, if the guesses are wrong.
    pub roles: Vec<(Path, Role)>,
    /// Which key values the report may hold.
    pub disclosure: Disclosure,
}

/// What to do in an audit.
#[derive(Clone, Debug, Default)]
pub struct AuditOptions {
    /// Rules whose findings are reported and do not stop the migration.
    pub accept: Vec<Rule>,
    /// Keep every offending place, for [`crate::report::Audit::write_places`].
    pub keep_places: bool,
}

impl Options {
    /// Every path that the user has typed, in a flag or in the workload.
    pub(crate) fn named_paths(&self) -> Vec<Path> {
        let (keys, scenario) = (self.scenario.listed_keys(), &self.scenario);
        let in_flags = keys
            .iter()
            .flat_map(Key::paths)
            .chain(self.stated().paths())
            .chain(scenario.sampling.sampled_by());
        in_flags.chain(self.workload.mentions()).cloned().collect()
    }

    pub(super) fn stated(&self) -> Stated<'_> {
        Stated { workload_roles: &self.workload.roles, ..self.scenario.stated() }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.scenario.check()?;
        if self.audit.is_some() && self.quick_bytes.is_some() {
            return Err(invalid("an audit reads every document").help("leave out --quick"));
        }
        let account = self.workload.account;
        require(account.regions > 0 && account.ru != Some(0), "regions and ru must be at least 1")?;
        require(
            self.threads.is_none_or(|threads| threads <= MOST_THREADS),
            "there can be at most 1,024 threads",
        )?;
        require(
            !matches!(&self.read.unwrap, Unwrap::At(path) if path.is_root()),
            "the path to unwrap is empty",
        )
    }
}

impl Scenario {
    /// Adds a key that the user has in mind, unless it is there already.
    pub fn add_key(&mut self, key: Key) {
        if self.asked_keys().contains(&key) {
            return;
        }
        if key.is_synthetic() {
            self.synthetic_keys.push(key);
        } else {
            self.keys.push(key.paths().into_iter().cloned().collect());
        }
    }

    fn check(&self) -> Result<()> {
        for key in &self.keys {
            Key::new(key)?;
        }
        match self.size {
            Some(Size::Bytes(bytes)) => {
                require((1.0..=MOST_BYTES).contains(&bytes), "the size is not between 1 byte and 10 PB")?
            }
            Some(Size::Documents(documents)) => require(
                documents.is_finite() && documents >= 1.0,
                "the number of documents must be at least 1",
            )?,
            None => {}
        }
        match self.growth {
            Some(Growth::Steady(daily_bytes)) => {
                require(daily_bytes == 0.0 || is_positive(daily_bytes), "growth must be zero or more")?
            }
            Some(Growth::Compound(daily_factor)) => {
                require(is_positive(daily_factor - 1.0), "growth must be a number above zero")?
            }
            None => {}
        }
        require(self.ttl_days.is_none_or(is_positive), "the time to live must be a number above zero")?;
        require(self.horizon_days.is_none_or(is_positive), "the horizon must be a number above zero")?;

        let mut paths = self.stated().paths().chain(self.sampling.sampled_by());
        require(!paths.any(Path::is_root), "a path needs a property name, such as /createdAt")?;
        self.check_roles()
    }

    fn check_roles(&self) -> Result<()> {
        let stated = self.stated();
        for (path, role) in &self.roles {
            if stated.role_of(path) != Some(*role) {
                return Err(invalid(format!("{path} is given two different roles")).help("give it one"));
            }
            if stated.id_path == Some(path) && !matches!(role, Role::Identifier | Role::Personal) {
                return Err(invalid(format!("{path} is given two different roles"))
                    .help("the path of --id is an identifier, though it may be personal too"));
            }
        }
        Ok(())
    }

    /// The keys that the user named. They have been checked.
    pub(crate) fn asked_keys(&self) -> Vec<Key> {
        self.keys.iter().map(Key::plain).chain(self.synthetic_keys.iter().cloned()).collect()
    }

    /// The keys that have to be measured and reported.
    pub(super) fn listed_keys(&self) -> Vec<Key> {
        [self.asked_keys(), self.also_list.clone()].concat()
    }

    /// An audit and a load plan are for this key if there is one, and otherwise for the best.
    pub(super) fn only_key(&self) -> Option<Key> {
        <[Key; 1]>::try_from(self.asked_keys()).ok().map(|[only]| only)
    }

    fn stated(&self) -> Stated<'_> {
        Stated {
            roles: &self.roles,
            workload_roles: &[],
            id_path: self.id_path.as_ref(),
            time_path: self.time_path.as_ref(),
        }
    }
}

fn is_positive(number: f64) -> bool {
    number.is_finite() && number > 0.0
}

fn invalid(problem: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::InvalidOptions, problem)
}

fn require(holds: bool, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(invalid(problem)) }
}

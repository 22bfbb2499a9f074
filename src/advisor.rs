//! The pipeline: survey, shortlist, measure, check the shortlist, score.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::data::Key;
use crate::error::{Error, ErrorKind, Result};
use crate::finding::{Finding, Rule, Severity};
use crate::ingest::{self, Coverage, Note, ReadOptions, Reading, Source};
use crate::profile::{Partial, Plan, Profile};
use crate::report::{InputTotals, Report};
use crate::score::advice::{Advice, KeyAdvice};
use crate::score::audit::{Audit, AuditOptions, Checker, LoadPlan};
use crate::score::{self, Context, MOST_BYTES, Measurements, Scenario, Size};
use crate::units::{list, percent, plural};
use crate::workload::Workload;

/// The first full pass nearly always suffices, and the second nearly always after it.
const MOST_PASSES: usize = 5;
/// The scanner recurses once for each level of nesting.
const STACK_BYTES: usize = 16 << 20;
/// Remote reads spend most of their time waiting.
const LEAST_REMOTE_THREADS: usize = 8;

/// Everything that can be said about a run. The default is what `pkadvise FILE` does.
#[derive(Clone, Default)]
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

/// Inputs that have been found and recognised, ready to be read.
pub struct Advisor<'a> {
    input: Box<dyn Source>,
    options: &'a Options,
    pool: ThreadPool,
}

/// Decides what each pass measures, and when there have been enough. It does not care who does the reading.
pub(crate) struct Rounds {
    pub plan: Plan,
    /// Not counting the survey.
    passes: Option<usize>,
    /// Kept when the next pass only adds to it.
    settled: Option<Measurements>,
}

/// A profile that has measured its own shortlist.
pub(crate) struct Measured {
    profile: Measurements,
    keys: Vec<Key>,
    share: f64,
}

impl Options {
    /// `share` is zero when the input's size is unknown, and then what was read stands for all of it.
    fn context<'a>(&'a self, profile: &'a Measurements, share: f64) -> Context<'a> {
        Context::new(profile, &self.scenario, &self.workload, if share > 0.0 { share } else { 1.0 })
    }

    pub(crate) fn pool(&self, least_threads: usize) -> Result<ThreadPool> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from).max(least_threads);
        ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or_else(cores))
            .stack_size(STACK_BYTES)
            .start_handler(|_| crate::machine::warm_up_allocator())
            .build()
            .map_err(|error| Error::new(ErrorKind::Io, error))
    }

    fn check(&self) -> Result<()> {
        if matches!(self.scenario.size, Some(Size::Bytes(bytes)) if !(1.0..=MOST_BYTES).contains(&bytes)) {
            return Err(Error::new(ErrorKind::InvalidOptions, "the size is not between 1 byte and 10 PB"));
        }
        if self.audit.is_some() && self.quick_bytes.is_some() {
            return Err(Error::new(ErrorKind::InvalidOptions, "an audit reads every document")
                .help("leave out --quick"));
        }
        if self.workload.account.regions == 0 || self.workload.account.ru == Some(0) {
            return Err(Error::new(ErrorKind::InvalidOptions, "regions and ru must be at least 1"));
        }
        Ok(())
    }
}

impl Rounds {
    pub fn new(options: &Options) -> Result<Self> {
        options.check()?;
        Ok(Self { plan: Plan::survey(), passes: None, settled: None })
    }

    pub fn is_surveying(&self) -> bool {
        self.passes.is_none()
    }

    /// Takes the result of following `self.plan` over `share` of the input, of which full passes cover `coverage`.
    pub fn accept(
        &mut self,
        partial: Partial,
        share: f64,
        coverage: f64,
        options: &Options,
    ) -> Result<Option<Measured>> {
        let passes = self.passes.map_or(0, |passes| passes + 1);
        self.passes = Some(passes);
        if partial.documents() == 0 {
            let empty = Error::new(ErrorKind::NoDocuments, "there are no documents in the input")
                .help("check that the export finished, and that this is its data");
            return if passes == 0 { Ok(None) } else { Err(empty) };
        }
        let mut profile = match self.settled.take() {
            Some(mut profile) => profile.measured.extend(partial).map(|()| profile)?,
            None => Measurements::new(Profile::new(partial, &self.plan), &options.scenario),
        };
        let shortlist = |profile: &Measurements| options.context(profile, share).shortlist();
        let mut keys = shortlist(&profile);
        if passes == 0 {
            profile.inferences = profile.wary();
            keys.extend(shortlist(&profile));
        }
        let mut groupings = score::groupings(&keys);
        if passes > 0 && profile.measured.is_settled {
            let is_enough = passes >= MOST_PASSES && profile.measured.has_measured(&groupings);
            groupings.retain(|grouping| !profile.measured.is_final(grouping));
            if groupings.is_empty() || is_enough {
                return Ok(Some(Measured { profile, keys, share }));
            }
        } else if passes > MOST_PASSES {
            return Err(Error::new(ErrorKind::InputChanged, "the input is different each time it is read")
                .help("run again when nothing writes to it"));
        }
        self.plan = self.plan.next(&profile.measured, groupings, (share / coverage).min(1.0));
        if passes > 0 && profile.measured.is_settled {
            self.plan = self.plan.clone().for_groupings_only();
            self.settled = Some(profile);
        }
        Ok(None)
    }
}

impl Measured {
    /// `audit` is given the key to check, if there is one.
    pub fn report(
        self,
        options: &Options,
        skipped: u64,
        mut findings: Vec<Finding>,
        audit: impl FnOnce(&Context, &Advice, &KeyAdvice) -> Result<Option<Audit>>,
    ) -> Result<Report> {
        let context = Context::new(&self.profile, &options.scenario, &options.workload, self.share);
        let mut advice = context.advise(self.keys);
        let chosen = advice.keys.iter().find(|key| key.asked || options.scenario.keys.len() != 1);
        let audit = chosen.map(|key| audit(&context, &advice, key)).transpose()?.flatten();
        let load_plan =
            chosen.map(|key| LoadPlan::new(&context, key, audit.as_ref().map(|audit| audit.clustering)));
        findings.append(&mut advice.findings);
        findings.sort_by_key(|finding| finding.severity);
        let weight = self.profile.totals.weight;
        Ok(Report::new(
            InputTotals { documents: weight.documents, bytes: weight.bytes, skipped },
            findings,
            advice,
            audit,
            load_plan,
        ))
    }
}

/// What the last full pass said beyond its profile.
struct Passes {
    measured: Measured,
    reading: Reading,
    /// The key that `checkers` checked.
    audited: Option<Key>,
    checkers: Vec<Checker>,
}

impl<'a> Advisor<'a> {
    /// Each input is a file, a folder, a glob, a URL, or `-` for standard input.
    pub fn open(inputs: &[String], options: &'a Options) -> Result<Self> {
        options.check()?;
        let pool = options.pool(if inputs.iter().any(|input| input.contains("://")) {
            LEAST_REMOTE_THREADS
        } else {
            1
        })?;
        Ok(Self { input: pool.install(|| ingest::open(inputs, &options.read))?, options, pool })
    }

    /// The files that will be read.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.input.parts().into_iter()
    }

    /// Ranks the keys, and audits one if the options say so.
    pub fn advise(&self) -> Result<Report> {
        self.pool.install(|| {
            let Passes { measured, reading, audited, mut checkers } = self.measure()?;
            let findings = self.notes(&reading, measured.share);
            measured.report(
                self.options,
                reading.skipped().map_or(0, |(records, _)| records),
                findings,
                |context, advice, key| {
                    let Some(options) = &self.options.audit else { return Ok(None) };
                    if audited.as_ref() != Some(&key.key) {
                        checkers.clear();
                        checkers = self
                            .input
                            .read_into(Coverage::InOrder, || Checker::new(&key.key, options.keep_places))?
                            .0;
                    }
                    Audit::new(&*self.input, context, advice, key, checkers, options).map(Some)
                },
            )
        })
    }

    /// A commented workload file to start from.
    pub fn starter_workload(&self) -> Result<String> {
        self.pool.install(|| Ok(crate::report::starter_workload(&self.measure()?.measured.profile)))
    }

    fn measure(&self) -> Result<Passes> {
        let (options, total) = (self.options, self.input.bytes());
        let quick = match (options.quick_bytes, total) {
            (Some(_), None) => {
                return Err(Error::new(
                    ErrorKind::InvalidOptions,
                    "--quick needs to know the input's size, and a pipe has none",
                )
                .help("name the files"));
            }
            (quick, total) => quick.zip(total).filter(|(quick, total)| quick < total),
        };
        let coverage = quick.map_or(1.0, |(quick, total)| quick as f64 / total as f64);
        let (mut rounds, mut audited, mut checkers) = (Rounds::new(options)?, None, Vec::new());
        loop {
            let audit = options.audit.as_ref().filter(|_| rounds.passes == Some(0));
            if audit.is_some() {
                audited = self.likely_audited_key(&rounds.plan)?;
            }
            let checker =
                || audit.zip(audited.as_ref()).map(|(audit, key)| Checker::new(key, audit.keep_places));
            let how = match (quick, audit) {
                _ if rounds.is_surveying() => Coverage::Survey,
                (Some((bytes, _)), _) => Coverage::Spread(bytes),
                (None, Some(_)) => Coverage::InOrder,
                (None, None) => Coverage::Whole,
            };
            let (sinks, reading) = self.input.read_into(how, || (Partial::new(&rounds.plan), checker()))?;
            let (partials, more): (Vec<Partial>, Vec<_>) = sinks.into_iter().unzip();
            checkers.extend(more.into_iter().flatten());
            let share = if matches!(how, Coverage::Whole | Coverage::InOrder) {
                1.0
            } else {
                reading.share.unwrap_or(0.0)
            };
            let accepted = rounds.accept(Partial::merge_all(partials), share, coverage, options);
            if let Some(measured) = accepted.map_err(|error| self.explain_empty(error, &reading))? {
                return Ok(Passes { measured, reading, audited, checkers });
            }
        }
    }

    /// The key that was named, or else the best by the survey. Auditing it in the first pass saves another.
    fn likely_audited_key(&self, plan: &Plan) -> Result<Option<Key>> {
        let scenario = &self.options.scenario;
        if let [named] = &scenario.keys[..] {
            return Ok(Some(Key::plain(named)));
        }
        let plan = plan.with_whole_sample();
        let (partials, reading) = self.input.read_into(Coverage::Survey, || Partial::new(&plan))?;
        let partial = Some(Partial::merge_all(partials)).filter(|partial| partial.documents() > 0);
        let Some(profile) = partial.map(|partial| Measurements::new(Profile::new(partial, &plan), scenario))
        else {
            return Ok(None);
        };
        let context = self.options.context(&profile, reading.share.unwrap_or(0.0));
        let mut keys = context.shortlist();
        keys.retain(|key| profile.measured.has_measured(&score::groupings(std::slice::from_ref(key))));
        Ok(context.advise(keys).keys.into_iter().next().map(|best| best.key))
    }

    fn explain_empty(&self, error: Error, reading: &Reading) -> Error {
        let names: Vec<&str> = self.files().take(2).collect();
        match (reading.skipped(), &names[..]) {
            (Some((_, first)), _) => {
                error.help(format!("every record was malformed; the first was at {first}"))
            }
            (None, [only]) => error.at(only),
            _ => error,
        }
    }

    fn notes(&self, reading: &Reading, share: f64) -> Vec<Finding> {
        let of_note = |note: &Note| match note {
            Note::Dialect { step, files: None } => {
                Some(Rule::Unwrapped.standard(Severity::Note, format!("The reader {step}.")))
            }
            Note::Dialect { step, files: Some(files) } => Some(Rule::Unwrapped.standard(
                Severity::Note,
                format!("In {}, the reader {step}.", plural(*files as f64, "file")),
            )),
            Note::Remark(remark) => Some(Rule::Unwrapped.standard(Severity::Note, *remark)),
            Note::DeltaLog => Some(Rule::FilesPassedOver.standard(
                Severity::Note,
                "Only the files and rows that the Delta log lists as live were read.",
            )),
            Note::Markers(names) => {
                let more = (names.len() > 3).then(|| plural((names.len() - 3) as f64, "other"));
                let names = list(names.iter().take(3).cloned().chain(more));
                Some(Rule::FilesPassedOver.standard(
                    Severity::Note,
                    format!("Markers, manifests and hidden files were not read: {names}."),
                ))
            }
            Note::Skipped { records, first } => {
                let message = format!(
                    "Skipped {}. The first was at {first}.",
                    plural(*records as f64, "malformed record")
                );
                Some(Rule::SkippedRecords.standard(Severity::Warning, message))
            }
            Note::PartlyRead { .. } => None,
        };
        let mut findings: Vec<Finding> = reading.notes.iter().filter_map(of_note).collect();
        if share < 1.0 {
            let message = format!(
                "Only {} of the input was read, in blocks. The totals are of those blocks.",
                percent(share)
            );
            findings.push(Rule::PartialRead.standard(Severity::Note, message));
        }
        findings
    }
}

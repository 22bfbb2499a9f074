//! Makes the passes over a source, with an audit's first pass riding on the first full one.

use super::Options;
use super::measured::Measured;
use super::passes::{Extent, Passes, Stage};
use crate::audit::{self, AuditPlan, Checker, Counts};
use crate::data::Key;
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::{Coverage, Note, Reading, Source};
use crate::profile::{Partial, Plan, Profile};
use crate::rules;

/// All that the passes gave.
pub struct Read {
    pub measured: Measured,
    /// What the last pass did.
    pub reading: Reading,
    pub early_audit: Option<EarlyAudit>,
}

/// An audit's first pass, made before the ranking was known.
pub struct EarlyAudit {
    key: Key,
    checkers: Vec<Checker>,
}

/// How a full pass covers the source.
struct FullPass {
    coverage: Coverage,
    share: f64,
}

pub fn read(source: &dyn Source, options: &Options) -> Result<Read> {
    let full_pass = FullPass::new(source, options.quick_bytes)?;
    let audit_plan = audit_plan(source, options);
    let mut passes = Passes::new();
    let mut early_audit = None;
    loop {
        let audited_key = if options.audit.is_some() && passes.is_first_full_pass() {
            likely_audited_key(source, passes.plan(), options)?
        } else {
            None
        };
        let coverage = match passes.stage() {
            Stage::Survey => Coverage::Survey,
            _ if audited_key.is_some() => Coverage::InOrder,
            _ => full_pass.coverage,
        };

        let activity = match passes.stage() {
            Stage::Survey => "Surveying",
            _ if passes.is_first_full_pass() => "Reading",
            _ => "Checking",
        };
        announce(activity, options);

        let new_sinks =
            || (Partial::new(passes.plan()), audited_key.as_ref().map(|key| Checker::new(key, &audit_plan)));
        let (sinks, reading) = source.read_into(coverage, new_sinks)?;
        let (partials, checkers): (Vec<Partial>, Vec<Option<Checker>>) = sinks.into_iter().unzip();
        if let Some(key) = audited_key {
            early_audit = Some(EarlyAudit { key, checkers: checkers.into_iter().flatten().collect() });
        }

        let share_read = match coverage {
            Coverage::Whole | Coverage::InOrder => Some(1.0),
            Coverage::Survey => reading.share,
            // To take an unknown share for the whole would pass a key on a part of its data.
            Coverage::Spread(_) => Some(reading.share.ok_or_else(size_is_unknown)?),
        };
        let extent = Extent {
            share_read,
            share_of_full_pass: full_pass.share,
            is_from_heads: reading.is_from_heads(),
        };
        let accepted = passes.accept(Partial::merge_all(partials), extent, options);
        if let Some(measured) = accepted.map_err(|error| explained(error, source, &reading))? {
            return Ok(Read { measured, reading, early_audit });
        }
    }
}

/// Audits a key. If the early audit was of another one, this takes a pass of its own.
pub fn audit(source: &dyn Source, key: &Key, early: Option<EarlyAudit>, options: &Options) -> Result<Counts> {
    announce("Checking", options);
    let checkers = match early.filter(|early| early.key == *key) {
        Some(early) => early.checkers,
        None => {
            let plan = audit_plan(source, options);
            source.read_into(Coverage::InOrder, || Checker::new(key, &plan))?.0
        }
    };
    audit::finish(checkers, source)
}

fn audit_plan(source: &dyn Source, options: &Options) -> AuditPlan {
    AuditPlan {
        tests: rules::audit_tests().into(),
        keep_places: options.audit.as_ref().is_some_and(|audit| audit.keep_places),
        parts: source.parts().len(),
    }
}

impl FullPass {
    fn new(source: &dyn Source, quick_bytes: Option<u64>) -> Result<Self> {
        match (quick_bytes, source.bytes()) {
            (Some(_), None) => Err(size_is_unknown()),
            (Some(quick), Some(total)) if quick < total => {
                Ok(Self { coverage: Coverage::Spread(quick), share: quick as f64 / total as f64 })
            }
            _ => Ok(Self { coverage: Coverage::Whole, share: 1.0 }),
        }
    }
}

fn size_is_unknown() -> Error {
    Error::new(ErrorKind::InvalidOptions, "--quick needs to know the input's size, and a pipe has none")
        .help("name the files")
}

fn announce(activity: &str, options: &Options) {
    if let Some(progress) = &options.read.progress {
        progress.announce(activity);
    }
}

/// The key that was named, or else the best by a second survey. The first cannot say, because it measured no
/// key. A right guess saves a whole pass.
fn likely_audited_key(source: &dyn Source, plan: &Plan, options: &Options) -> Result<Option<Key>> {
    let named = options.scenario.only_key();
    // Only the data says what a synthetic key is computed from.
    if named.as_ref().is_some_and(|named| !named.is_synthetic()) {
        return Ok(named);
    }
    let plan = plan.with_whole_sample();
    let (partials, reading) = source.read_into(Coverage::Survey, || Partial::new(&plan))?;
    let partial = Partial::merge_all(partials);
    if partial.documents() == 0 {
        return Ok(None);
    }
    let extent = Extent { share_read: reading.share, share_of_full_pass: 1.0, is_from_heads: false };
    let ranking = Measured::new(Profile::new(partial, &plan), extent.reach(), options).rank(options);
    let audited = ranking.keys.into_iter().find(|key| key.is_asked || named.is_none());
    Ok(audited.map(|audited| audited.evaluation.key))
}

/// The passes know nothing of files, so their errors are told here which one they are about.
fn explained(error: Error, source: &dyn Source, reading: &Reading) -> Error {
    for note in reading.notes.iter().filter(|_| error.kind() == ErrorKind::NoDocuments) {
        if let Note::Skipped { file, first, .. } = note {
            return error.help(format!("every record was malformed; the first was at {file}{first}"));
        }
    }
    match source.parts()[..] {
        [only] => error.at(only),
        _ => error,
    }
}

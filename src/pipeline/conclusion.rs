//! From what was measured to the report: rank the keys, check the input, plan the load, audit one key, and
//! word it all.

use super::measured::Measured;
use super::reading::{self, Read};
use super::{Options, record};
use crate::audit::Counts;
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::{Note, Source};
use crate::rank::{JudgedKey, Ranking};
use crate::report::{AuditOutcome, Masking, Outcome, Report};
use crate::rules::{self, Finding, Rule, Subject};

/// The whole of a run over a source. It works on the current rayon pool.
pub fn advise(source: &dyn Source, options: &Options) -> Result<Report> {
    let Read { measured, reading, early_audit } = reading::read(source, options)?;
    let ranking = measured.rank(options);
    let mut outcome =
        outcome(&measured, &ranking, reading.notes.clone(), source.names(), &source.parts(), options);
    outcome.skipped_records = reading.skipped_records();
    if let (Some(audit_options), Some(planned)) = (&options.audit, outcome.planned) {
        let counts = reading::audit(source, &planned.evaluation.key, early_audit, options)?;
        outcome.audit = Some(AuditOutcome {
            findings: audit_findings(planned, &counts, &measured),
            counts,
            files: source.parts().into_iter().map(String::from).collect(),
            accept: audit_options.accept.clone(),
        });
    }
    Ok(outcome.into_report())
}

/// The end of a run whose passes another program made. There is no source to audit, or to have notes on.
pub fn conclude(measured: &Measured, options: &Options) -> Report {
    let ranking = measured.rank(options);
    outcome(measured, &ranking, Vec::new(), Vec::new(), &[], options).into_report()
}

fn outcome<'a>(
    measured: &'a Measured,
    ranking: &'a Ranking,
    notes: Vec<Note>,
    inputs: Vec<String>,
    parts: &[&str],
    options: &Options,
) -> Outcome<'a> {
    let Measured { inferences, conditions, .. } = measured;
    let input = rules::Input {
        best: ranking.keys.first().map(|best| &best.evaluation),
        rival: ranking.rival().map(|rival| &rival.evaluation),
        toss_up: ranking.toss_up().map(|other| &other.evaluation),
        parts,
        ..unranked_input(measured, options)
    };
    let planned = match options.scenario.only_key() {
        Some(_) => ranking.keys.iter().find(|key| key.is_asked),
        None => ranking.keys.first(),
    };
    Outcome {
        run: record::run(inputs, options),
        inferences,
        conditions,
        ranking,
        findings: rules::check_input(&notes, &input),
        planned,
        remedies: ranking.remedies(inferences, conditions),
        skipped_records: 0,
        audit: None,
    }
}

/// For an output that has no room for findings, a stated role, id or time path that cannot be used is an error.
pub fn check_statements(measured: &Measured, options: &Options) -> Result<()> {
    let stated = options.stated();
    let is_about_statement = |finding: &&Finding| {
        finding.rule() == Rule::UnknownPath
            && matches!(&finding.subject, Subject::Path(path) if stated.paths().any(|named| named == path))
    };
    let findings = rules::check_input(&[], &unranked_input(measured, options));
    let Some(unused) = findings.iter().find(is_about_statement) else { return Ok(()) };
    let masking = Masking::new(&measured.inferences, options.scenario.disclosure, &[]);
    Err(Error::new(ErrorKind::InvalidOptions, unused.facts.message(&masking)).help(unused.facts.remedy()))
}

fn unranked_input<'a>(measured: &'a Measured, options: &'a Options) -> rules::Input<'a> {
    rules::Input {
        is_crowded: measured.profile.is_crowded,
        is_audited: options.audit.is_some(),
        has_named_keys: !options.scenario.asked_keys().is_empty(),
        stated: options.stated(),
        inferences: &measured.inferences,
        conditions: &measured.conditions,
        parts: &[],
        best: None,
        rival: None,
        toss_up: None,
    }
}

fn audit_findings(audited: &JudgedKey, counts: &Counts, measured: &Measured) -> Vec<Finding> {
    rules::check_audit(
        &audited.evaluation.key,
        &audited.findings,
        counts,
        &measured.inferences,
        &measured.profile.totals,
    )
}

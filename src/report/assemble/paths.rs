//! Each path's counts, and what it was taken to be.

use rayon::prelude::*;

use super::texts;
use crate::data::ValueKind;
use crate::infer::Inferences;
use crate::report::PathAdvice;
use crate::report::wording::evidence;

pub fn assemble(inferences: &Inferences) -> Vec<PathAdvice> {
    let paths = inferences.paths.par_iter().map(|path| PathAdvice {
        path: path.path().to_string(),
        role: path.role,
        evidence: Some(evidence::of_role(path)),
        missing: path.facts.missing,
        null: path.facts.count(ValueKind::Null),
        non_scalar: path.facts.count(ValueKind::NonScalar),
        distinct: path.facts.distinct,
        determines: texts(inferences.effects_of(path)),
    });
    let mut paths: Vec<PathAdvice> = paths.collect();
    paths.sort_by(|a, b| a.path.cmp(&b.path));
    paths
}

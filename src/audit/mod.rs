//! Exact counts over every document. The rules say what to count, as [`Test`]s, and say what the counts mean.

mod checker;
mod document_test;
mod duplicates;
mod file_order;
mod level_notes;
mod offences;
mod rounding;
mod second_look;
mod sorter;
mod spellings;

use std::sync::Arc;

pub use checker::Checker;
pub use document_test::{AuditedBatch, Comparison, Id, Test};
pub use offences::{EveryOffence, Offenders};
pub use rounding::Merging;

use crate::error::Result;
use crate::ingest::{Coverage, Source};
use second_look::{SecondLook, Suspect};

#[derive(Clone)]
pub struct AuditPlan {
    pub tests: Arc<[Test]>,
    /// Keep the place of every offence, and not only of the first few.
    pub keep_places: bool,
    /// How many parts the source has names for.
    pub parts: usize,
}

pub struct Counts {
    /// These are in the order of the plan's tests.
    pub by_test: Vec<Offenders>,
    pub merging: Option<Merging>,
    /// The chance that two documents close together in the input go to one partition, beyond that of any two.
    pub clustering: f64,
    pub every_offence: Option<EveryOffence>,
}

/// Makes the comparisons between documents. Together, the `checkers` must have read all of `source` in order.
pub fn finish(checkers: Vec<Checker>, source: &dyn Source) -> Result<Counts> {
    let checked = checkers.into_iter().reduce(Checker::merge).expect("there is one for each thread");
    let plan = &checked.plan;
    let mut offences = checked.offences;
    offences.merge(duplicates::find(checked.ids, plan)?);

    let levels = checked.paths.iter().zip(&checked.levels);
    let suspects: Vec<Suspect> = levels.filter_map(|(path, notes)| Suspect::of(path, notes)).collect();
    let mut merging = None;
    if !suspects.is_empty() {
        let (looks, _) = source.read_into(Coverage::InOrder, || SecondLook::new(&suspects, plan))?;
        let look = looks.into_iter().reduce(SecondLook::merge).expect("there is one for each thread");
        let (odd_values, merged_integers) = look.finish(plan)?;
        offences.merge(odd_values);
        merging = merged_integers;
    }

    let (by_test, every_offence) = offences.finish();
    Ok(Counts { by_test, merging, clustering: checked.order.clustering(), every_offence })
}

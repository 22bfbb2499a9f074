//! Key values that are at odds with other values: of another type, another spelling, or the same double.
//!
//! Which documents are the odd ones is known only at the end of the first pass. So a second is made, but
//! only if the first one's notes show that there may be something to find.

use std::io;

use super::level_notes::LevelNotes;
use super::offences::Offences;
use super::rounding::{self, Merging};
use super::sorter::Sorter;
use super::{AuditPlan, Comparison, spellings};
use crate::data::{Batch, Path, ScalarType, Sink, Value, ValueKind, mix};
use crate::error::Result;

/// A level of the key that needs a second look.
pub struct Suspect {
    path: Path,
    commonest_type: ScalarType,
    may_have_variants: bool,
}

impl Suspect {
    pub fn of(path: &Path, notes: &LevelNotes) -> Option<Self> {
        let may_have_variants = notes.may_have_variants();
        let is_suspect = may_have_variants
            || notes.kinds.of_uncommon_types() > 0
            || notes.kinds.of(ValueKind::UnsafeInteger) > 0;
        is_suspect.then(|| Self {
            path: path.clone(),
            commonest_type: notes.kinds.commonest_type(),
            may_have_variants,
        })
    }

    /// All levels share one sorter, and this keeps their values apart in it.
    fn tagged(&self, hash: u64) -> u64 {
        mix(hash ^ self.path.id())
    }
}

pub struct SecondLook<'a> {
    suspects: &'a [Suspect],
    offences: Offences,
    spellings: Sorter,
    integers: Sorter,
}

impl<'a> SecondLook<'a> {
    pub fn new(suspects: &'a [Suspect], plan: &AuditPlan) -> Self {
        Self {
            suspects,
            offences: Offences::new(plan),
            spellings: Sorter::default(),
            integers: Sorter::default(),
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.offences.merge(other.offences);
        self.spellings.merge(other.spellings);
        self.integers.merge(other.integers);
        self
    }

    pub fn finish(mut self, plan: &AuditPlan) -> io::Result<(Offences, Option<Merging>)> {
        let merging = rounding::find(self.integers)?;
        self.offences.merge(spellings::find(self.spellings, plan)?);
        Ok((self.offences, merging))
    }
}

impl Sink for SecondLook<'_> {
    fn take(&mut self, batch: &Batch) -> Result<()> {
        let suspects = self.suspects;
        batch.with_filled(suspects.iter().map(|suspect| &suspect.path), |batch| self.check(batch))
    }
}

impl SecondLook<'_> {
    fn check(&mut self, batch: &Batch) -> Result<()> {
        let places = batch.lines();
        let mut has_odd_type = vec![false; places.len()];
        for suspect in self.suspects {
            let Some(column) = batch.column(&suspect.path) else { continue };
            for cell in column.cells {
                let row = cell.row as usize;
                has_odd_type[row] |=
                    cell.hash.kind().scalar_type().is_some_and(|own| own != suspect.commonest_type);
                let value = column.value(cell);
                if let Some(integer) = rounding::large_integer(&value) {
                    self.integers.push(rounding::record(suspect.tagged(column.key_hash(cell).0), integer))?;
                } else if suspect.may_have_variants
                    && let Value::String(text) = value
                {
                    self.spellings.push([
                        suspect.tagged(spellings::folded(&text)),
                        cell.hash.0,
                        places[row].0,
                    ])?;
                }
            }
        }
        for (place, _) in places.into_iter().zip(has_odd_type).filter(|&(_, is_odd)| is_odd) {
            self.offences.add_compared(Comparison::OddType, place)?;
        }
        Ok(())
    }
}

//! The audit's first pass: the tests that need one document at a time, and notes for those that need all.

use super::file_order::FileOrder;
use super::level_notes::LevelNotes;
use super::offences::Offences;
use super::sorter::Sorter;
use super::{AuditPlan, AuditedBatch, Id, Test};
use crate::data::{Batch, Key, Path, Place, Sink, ValueKind, mix};
use crate::error::{Error, ErrorKind, Result};

/// What one thread has checked so far.
pub struct Checker {
    pub(super) plan: AuditPlan,
    pub(super) paths: Vec<Path>,
    key: Key,
    id_path: Path,
    pub(super) offences: Offences,
    /// For each document that can be written, a hash of its id, a hash of its key and id, and its place.
    pub(super) ids: Sorter,
    pub(super) levels: Vec<LevelNotes>,
    pub(super) order: FileOrder,
}

impl Checker {
    pub fn new(key: &Key, plan: &AuditPlan) -> Self {
        Self {
            plan: plan.clone(),
            paths: key.paths().into_iter().cloned().collect(),
            key: key.clone(),
            id_path: Path::top("id"),
            offences: Offences::new(plan),
            ids: Sorter::default(),
            levels: key.levels().iter().map(|_| LevelNotes::default()).collect(),
            order: FileOrder::default(),
        }
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        self.offences.merge(other.offences);
        self.ids.merge(other.ids);
        for (mine, theirs) in self.levels.iter_mut().zip(other.levels) {
            mine.merge(theirs);
        }
        self.order.merge(&other.order);
        self
    }

    /// Takes notes on each level, and returns a hash of each document's key as the service would hold it.
    fn note_keys(&mut self, audited: &AuditedBatch) -> Vec<u64> {
        let mut keys = vec![0; audited.batch.documents.len()];
        let mut values = Vec::new();
        for (depth, (level, notes)) in self.key.levels().iter().zip(&mut self.levels).enumerate() {
            let column = audited.key_columns[depth];
            if let Some(column) = column {
                notes.add(column);
            }
            level.hashes(column, keys.len(), &mut values);
            for (key, value) in keys.iter_mut().zip(&values) {
                *key = mix(*key ^ value);
            }
            // These levels decide a document's physical partition in a new container.
            if depth + 1 == self.key.first_prefix().len() {
                self.order.add(&keys);
            }
        }
        keys
    }

    /// The two hashes of an id are independent, so 128 bits have to collide before two are taken for one.
    fn note_ids(&mut self, audited: &AuditedBatch, keys: &[u64], places: &[Place]) -> Result<()> {
        let Some(ids) = audited.batch.column(&self.id_path) else { return Ok(()) };
        for cell in ids.cells {
            let row = cell.row as usize;
            if let Id::Valid(id_hash) = audited.id(row)
                && audited.key_values(row).all(|value| value.kind() != ValueKind::NonScalar)
            {
                self.ids.push([id_hash, keys[row] ^ cell.hash.0, places[row].0])?;
            }
        }
        Ok(())
    }
}

impl Sink for Checker {
    fn take(&mut self, batch: &Batch) -> Result<()> {
        if batch.file as usize >= self.plan.parts {
            return Err(Error::new(
                ErrorKind::UnsupportedInput,
                "this input does not name its parts, so it cannot be audited",
            ));
        }
        batch.with_filled(&self.paths.clone(), |batch| self.check(batch))
    }
}

impl Checker {
    fn check(&mut self, batch: &Batch) -> Result<()> {
        let places = batch.lines();
        let audited = AuditedBatch::new(batch, &self.key, &self.id_path);
        for (index, test) in self.plan.tests.iter().enumerate() {
            if let Test::EachDocument(broken_rows) = test {
                for row in broken_rows(&audited) {
                    self.offences.add(index, places[row])?;
                }
            }
        }
        let keys = self.note_keys(&audited);
        self.note_ids(&audited, &keys, &places)
    }
}

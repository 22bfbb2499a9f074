//! The checks that need only one document at a time, and the notes that the others need.

use rapidhash::v3::{RapidSecrets, rapidhash_v3_seeded};

use super::offences::Offences;
use super::sorter::Sorter;
use super::spellings::LevelSurvey;
use crate::cosmos::limits::{ID_BYTES, ITEM_BYTES, NESTING};
use crate::data::{Batch, Key, Path, Place, Sink, Value, ValueHash, ValueKind, mix};
use crate::error::Result;
use crate::finding::Rule;

/// Makes an id's second hash independent of its first.
const ID_SECRETS: RapidSecrets = RapidSecrets::seed(1);
/// About as many documents as a bulk loader has in flight.
const ORDER_WINDOW: usize = 1000;
const ORDER_BINS: usize = 256;

pub struct Checker {
    paths: Vec<Path>,
    /// How many of the paths decide a document's physical partition in a new container.
    placing_levels: usize,
    id: Path,
    pub(super) offences: Offences,
    /// For each document with a usable id: its id, its key and its place.
    pub(super) identities: Sorter,
    pub(super) levels: Vec<LevelSurvey>,
    pub(super) order: FileOrder,
}

impl Checker {
    pub fn new(key: &Key, keep_places: bool) -> Self {
        Self {
            paths: key.paths().into_iter().cloned().collect(),
            placing_levels: key.prefixes().next().map_or(1, <[_]>::len),
            id: Path::top("id"),
            offences: Offences::new(keep_places),
            identities: Sorter::default(),
            levels: key.levels().iter().map(|_| LevelSurvey::default()).collect(),
            order: FileOrder { bins: [0; ORDER_BINS], pairs: 0, colliding: 0 },
        }
    }

    pub(super) fn merge(checkers: Vec<Self>) -> Self {
        let merge = |mut all: Self, other: Self| {
            all.offences.merge(other.offences);
            all.identities.merge(other.identities);
            all.levels.iter_mut().zip(other.levels).for_each(|(mine, theirs)| mine.merge(theirs));
            all.order.merge(&other.order);
            all
        };
        checkers.into_iter().reduce(merge).expect("one for each thread")
    }

    /// Returns each document's key hash, or `None` if it cannot be written.
    fn check_keys(&mut self, batch: &Batch, places: &[Place]) -> Result<Vec<Option<u64>>> {
        const RULES: [Rule; 6] = [
            Rule::MissingKey,
            Rule::NullKey,
            Rule::NonScalarKey,
            Rule::UnsafeIntegerKey,
            Rule::KeyTooLong,
            Rule::EmptyKey,
        ];
        let empty = ValueHash::of_string(b"");
        // A bit for each rule, so that a document counts once however many levels break it.
        let (mut broken, mut hashes) = (vec![0u8; places.len()], vec![0u64; places.len()]);
        for (depth, (path, survey)) in self.paths.iter().zip(&mut self.levels).enumerate() {
            let column = batch.column(path);
            for (row, (broken, key)) in broken.iter_mut().zip(&mut hashes).enumerate() {
                let found = column.and_then(|column| Some((column, column.cell(row)?)));
                let hash = found.map_or(ValueHash::ABSENT, |(_, cell)| cell.hash);
                *broken |= match hash.kind() {
                    ValueKind::Absent => 1,
                    ValueKind::Null => 2,
                    ValueKind::NonScalar => 4,
                    ValueKind::UnsafeInteger => 8,
                    ValueKind::LongString => 16,
                    _ => u8::from(hash == empty) << 5,
                };
                *key = mix(*key ^ found.map_or(hash, |(column, cell)| column.key_hash(cell)).0);
            }
            column.into_iter().for_each(|column| survey.add(column));
            if depth + 1 == self.placing_levels {
                self.order.add(&hashes);
            }
        }
        for (&broken, &place) in broken.iter().zip(places).filter(|(broken, _)| **broken != 0) {
            (0..RULES.len())
                .filter(|bit| broken >> bit & 1 == 1)
                .try_for_each(|bit| self.offences.add(RULES[bit], place))?;
        }
        Ok(hashes.into_iter().zip(broken).map(|(hash, broken)| (broken & 4 == 0).then_some(hash)).collect())
    }
}

fn is_usable_id(id: &str) -> bool {
    (1..=ID_BYTES).contains(&id.len())
        && !id.bytes().fold(false, |found, byte| found | matches!(byte, b'/' | b'\\' | b'?' | b'#'))
}

impl Sink for Checker {
    fn take(&mut self, batch: &Batch) -> Result<()> {
        let places = batch.lines();
        let keys = self.check_keys(batch, &places)?;
        let ids = batch.column(&self.id);
        for (row, ((document, &place), key)) in batch.documents.iter().zip(&places).zip(keys).enumerate() {
            if document.bytes > ITEM_BYTES {
                self.offences.add(Rule::ItemTooLarge, place)?;
            }
            if document.depth > NESTING {
                self.offences.add(Rule::NestingTooDeep, place)?;
            }
            match ids.and_then(|ids| ids.cell(row).map(|cell| (cell.hash, ids.value(cell)))) {
                None => self.offences.add(Rule::MissingId, place)?,
                Some((hash, Value::String(id))) if is_usable_id(&id) => {
                    let record =
                        |key| [rapidhash_v3_seeded(id.as_bytes(), &ID_SECRETS), key ^ hash.0, place.0];
                    key.into_iter().try_for_each(|key| self.identities.push(record(key)))?;
                }
                Some(_) => self.offences.add(Rule::InvalidId, place)?,
            }
        }
        Ok(())
    }
}

/// How much the input's order bunches documents that go to the same place.
pub struct FileOrder {
    bins: [u64; ORDER_BINS],
    /// Of documents in the same window.
    pairs: u64,
    colliding: u64,
}

impl FileOrder {
    fn add(&mut self, hashes: &[u64]) {
        for window in hashes.chunks(ORDER_WINDOW) {
            let mut bins = [0u64; ORDER_BINS];
            window.iter().for_each(|&hash| bins[hash as usize % ORDER_BINS] += 1);
            self.merge(&Self {
                bins,
                pairs: pairs(window.len() as u64),
                colliding: bins.into_iter().map(pairs).sum(),
            });
        }
    }

    fn merge(&mut self, other: &Self) {
        self.bins.iter_mut().zip(other.bins).for_each(|(mine, theirs)| *mine += theirs);
        (self.pairs, self.colliding) = (self.pairs + other.pairs, self.colliding + other.colliding);
    }

    pub fn clustering(&self) -> f64 {
        let total = self.bins.iter().sum::<u64>() as f64;
        let anywhere: f64 = self.bins.iter().map(|&count| (count as f64 / total).powi(2)).sum();
        self.colliding as f64 / self.pairs.max(1) as f64 - anywhere
    }
}

fn pairs(count: u64) -> u64 {
    count * count.saturating_sub(1)
}

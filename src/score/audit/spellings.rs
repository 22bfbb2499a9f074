//! Key values that are at odds with other values: another type, another spelling, or the same double.
//!
//! Which documents are the odd ones is known only at the end. So the first pass takes cheap notes, and a
//! second is made only if those show that there may be something to find.

use std::io;
use std::sync::Mutex;

use super::duplicates::scan_bins;
use super::offences::Offences;
use super::sorter::Sorter;
use crate::data::{Batch, Column, Key, Path, Place, Sink, Value, ValueHash, ValueKind, mix};
use crate::error::Result;
use crate::finding::Rule;
use crate::sketch::ByHash;

const REMEMBERED_VALUES: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    String,
    Number,
    Bool,
}

fn type_of(kind: ValueKind) -> Option<Type> {
    match kind {
        ValueKind::String | ValueKind::LongString => Some(Type::String),
        ValueKind::Number | ValueKind::UnsafeInteger => Some(Type::Number),
        ValueKind::Bool => Some(Type::Bool),
        _ => None,
    }
}

fn folded(text: &str) -> u64 {
    ValueHash::of_string(text.trim().to_lowercase().as_bytes()).0
}

/// The first pass's notes on one level.
#[derive(Default)]
pub struct LevelSurvey {
    kinds: [u64; 8],
    /// Each string's folded form, while there are few.
    strings: ByHash<u64>,
    has_forgotten: bool,
    has_lower: bool,
    has_upper: bool,
    /// Space at an end, or letters whose case is not cheap to tell.
    has_other: bool,
}

impl LevelSurvey {
    pub fn add(&mut self, column: Column) {
        for cell in column.cells {
            self.kinds[cell.hash.kind() as usize] += 1;
            if type_of(cell.hash.kind()) != Some(Type::String)
                || (!self.has_forgotten && self.strings.contains_key(&cell.hash.0))
            {
                continue;
            }
            let Value::String(text) = column.value(cell) else { continue };
            for byte in text.bytes() {
                self.has_lower |= byte.is_ascii_lowercase();
                self.has_upper |= byte.is_ascii_uppercase();
            }
            self.has_other |= !text.is_ascii() || text.trim_ascii().len() < text.len();
            self.has_forgotten |= self.strings.len() == REMEMBERED_VALUES;
            if !self.has_forgotten {
                self.strings.insert(cell.hash.0, folded(&text));
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.kinds.iter_mut().zip(other.kinds).for_each(|(mine, theirs)| *mine += theirs);
        self.has_forgotten |= other.has_forgotten;
        self.has_lower |= other.has_lower;
        self.has_upper |= other.has_upper;
        self.has_other |= other.has_other;
        self.strings.extend(other.strings.into_iter().filter(|_| !self.has_forgotten));
    }

    fn count(&self, wanted: Type) -> u64 {
        ValueKind::ALL
            .into_iter()
            .filter(|&kind| type_of(kind) == Some(wanted))
            .map(|kind| self.kinds[kind as usize])
            .sum()
    }

    /// The commonest type, if there is more than one.
    fn usual_type(&self) -> Option<Type> {
        let present =
            [Type::Bool, Type::Number, Type::String].into_iter().filter(|&kind| self.count(kind) > 0);
        present.clone().max_by_key(|&kind| self.count(kind)).filter(|_| present.count() > 1)
    }

    fn may_have_variants(&self) -> bool {
        let has_collision =
            || self.strings.values().collect::<std::collections::HashSet<_>>().len() < self.strings.len();
        (self.has_other || (self.has_lower && self.has_upper)) && (self.has_forgotten || has_collision())
    }
}

#[derive(Clone)]
struct Suspicion {
    path: Path,
    usual_type: Option<Type>,
    has_variants: bool,
}

pub struct SecondLook {
    levels: Vec<Suspicion>,
    keep_places: bool,
    offences: Offences,
    /// A folded string, its spelling and its place.
    spellings: Sorter,
    /// A double, and the two halves of an integer that rounds to it.
    integers: Sorter,
}

/// Integers beyond 2^53 that become one key value.
#[derive(Default)]
pub struct Merging {
    pub integers: u64,
    /// The least two that merge.
    pub example: Option<(i128, i128)>,
}

impl SecondLook {
    pub fn if_needed(key: &Key, surveys: &[LevelSurvey], keep_places: bool) -> Option<Self> {
        let suspect = |(path, survey): (&Path, &LevelSurvey)| {
            let level = Suspicion {
                path: path.clone(),
                usual_type: survey.usual_type(),
                has_variants: survey.may_have_variants(),
            };
            (level.usual_type.is_some()
                || level.has_variants
                || survey.kinds[ValueKind::UnsafeInteger as usize] > 0)
                .then_some(level)
        };
        let levels: Vec<Suspicion> = key.paths().into_iter().zip(surveys).filter_map(suspect).collect();
        (!levels.is_empty()).then(|| Self::new(levels, keep_places))
    }

    fn new(levels: Vec<Suspicion>, keep_places: bool) -> Self {
        Self {
            levels,
            keep_places,
            offences: Offences::new(keep_places),
            spellings: Sorter::default(),
            integers: Sorter::default(),
        }
    }

    pub fn fresh(&self) -> Self {
        Self::new(self.levels.clone(), self.keep_places)
    }

    pub fn finish(looks: Vec<Self>) -> io::Result<(Offences, Option<Merging>)> {
        let merge = |mut all: Self, other: Self| {
            all.offences.merge(other.offences);
            all.spellings.merge(other.spellings);
            all.integers.merge(other.integers);
            all
        };
        let mut all = looks.into_iter().reduce(merge).expect("one for each thread");
        let merging = merging(all.integers)?;
        all.offences.merge(variants(all.spellings, all.keep_places)?);
        Ok((all.offences, Some(merging).filter(|merging| merging.integers > 0)))
    }
}

impl Sink for SecondLook {
    fn take(&mut self, batch: &Batch) -> Result<()> {
        let places = batch.lines();
        let mut is_odd = vec![false; places.len()];
        for level in &self.levels {
            let Some(column) = batch.column(&level.path) else { continue };
            let tagged = |hash: u64| mix(hash ^ level.path.id());
            for cell in column.cells {
                let row = cell.row as usize;
                is_odd[row] |=
                    level.usual_type.zip(type_of(cell.hash.kind())).is_some_and(|(usual, own)| usual != own);
                let integer = match column.value(cell) {
                    Value::String(text) if level.has_variants => {
                        self.spellings.push([tagged(folded(&text)), cell.hash.0, places[row].0])?;
                        continue;
                    }
                    Value::UnsafeInteger(integer) => integer,
                    // 2^53 is safe itself, and its neighbour rounds to it.
                    Value::Number(number) if number.abs() == crate::cosmos::limits::SAFE_INTEGER as f64 => {
                        number as i128
                    }
                    _ => continue,
                };
                self.integers.push([
                    tagged(column.key_hash(cell).0),
                    (integer >> 64) as u64,
                    integer as u64,
                ])?;
            }
        }
        let mut odd = places.into_iter().zip(is_odd).filter(|(_, is_odd)| *is_odd);
        Ok(odd.try_for_each(|(place, _)| self.offences.add(Rule::MixedTypeKey, place))?)
    }
}

fn merging(integers: Sorter) -> io::Result<Merging> {
    let (mut merging, mut previous, mut alike) = (Merging::default(), None, 0);
    for bin in integers.into_bins() {
        bin.for_each(|[double, high, low]| {
            let integer = i128::from(high as i64) << 64 | i128::from(low);
            match previous.replace((double, integer)) {
                Some((same, before)) if same == double && before != integer => {
                    merging.integers += if alike == 0 { 2 } else { 1 };
                    merging.example = merging.example.into_iter().chain([(before, integer)]).min();
                    alike += 1;
                }
                Some((same, _)) if same == double => {}
                _ => alike = 0,
            }
            Ok(())
        })?;
    }
    Ok(merging)
}

/// Blames the documents that do not have their value's commonest spelling.
fn variants(spellings: Sorter, keep_places: bool) -> io::Result<Offences> {
    // Sorted by place, so that a document with two odd levels counts once.
    let odd = Mutex::new(Sorter::default());
    scan_bins(spellings, false, |bin, _| {
        // The folded value in hand with its commonest spelling so far, and the spelling in hand.
        let mut commonest: (u64, u64, Option<u64>) = (0, 0, None);
        let mut run = (0, 0, 0);
        let mut winners = ByHash::default();
        bin.for_each(|[value, spelling, _]| {
            run = if (run.0, run.1) == (value, spelling) {
                (value, spelling, run.2 + 1)
            } else {
                (value, spelling, 1)
            };
            if commonest.0 != value {
                commonest = (value, 0, None);
            }
            let is_rival = commonest.2.is_some_and(|known| known != spelling);
            if run.2 > commonest.1 {
                commonest = (value, run.2, Some(spelling));
            }
            if is_rival {
                winners.insert(value, commonest.2);
            }
            Ok(())
        })?;
        bin.for_each(|[value, spelling, place]| match winners.get(&value) {
            Some(winner) if *winner != Some(spelling) => {
                odd.lock().expect("not poisoned").push([place, 0, 0])
            }
            _ => Ok(()),
        })
    })?;
    scan_bins(odd.into_inner().expect("not poisoned"), keep_places, |bin, offences| {
        let mut previous = None;
        bin.for_each(|[place, ..]| {
            if previous.replace(place) == Some(place) {
                Ok(())
            } else {
                offences.add(Rule::KeyVariants, Place(place))
            }
        })
    })
}

//! Key values that differ from a commoner one only in case or surrounding space.

use std::io;
use std::sync::Mutex;

use rayon::prelude::*;

use super::offences::Offences;
use super::sorter::{Bin, Sorter};
use super::{AuditPlan, Comparison};
use crate::data::{Place, ValueHash};
use crate::sketch::ByHash;

/// One spelling of a folded value, and how many documents have it.
#[derive(Clone, Copy, Default)]
struct Spelling {
    value: u64,
    hash: u64,
    documents: u64,
}

/// A hash that is equal for all the spellings of a value.
pub fn folded(text: &str) -> u64 {
    ValueHash::of_string(text.trim().to_lowercase().as_bytes()).0
}

/// Blames the documents that do not have their value's commonest spelling. Each record is a folded value, a
/// hash of its spelling and a place.
pub fn find(records: Sorter, plan: &AuditPlan) -> io::Result<Offences> {
    let odd_places = Mutex::new(Sorter::default());
    records.into_bins().into_par_iter().try_for_each(|bin| {
        let commonest = commonest_spellings(&bin)?;
        bin.for_each(|[value, spelling, place]| {
            let is_odd = commonest.get(&value).is_some_and(|&commonest| commonest != spelling);
            if is_odd { odd_places.lock().expect("not poisoned").push([place, 0, 0]) } else { Ok(()) }
        })
    })?;

    // Sorted by place, a document with two odd levels comes twice in a row, and counts once.
    Offences::in_bins(odd_places.into_inner().expect("not poisoned"), plan, |bin, offences| {
        let mut previous = None;
        bin.for_each(|[place, ..]| {
            let is_new = previous.replace(place) != Some(place);
            if is_new { offences.add_compared(Comparison::OddSpelling, Place(place)) } else { Ok(()) }
        })
    })
}

/// For each folded value that has more than one spelling, the commonest.
fn commonest_spellings(bin: &Bin) -> io::Result<ByHash<u64>> {
    let mut commonest = ByHash::default();
    let mut current = Spelling::default();
    let mut leader = Spelling::default();
    bin.for_each(|[value, hash, _]| {
        if current.value != value || current.hash != hash {
            current = Spelling { value, hash, documents: 0 };
        }
        current.documents += 1;
        let has_rival = leader.value == value && leader.hash != hash;
        if leader.value != value || current.documents > leader.documents {
            leader = current;
        }
        if has_rival {
            commonest.insert(value, leader.hash);
        }
        Ok(())
    })?;
    Ok(commonest)
}

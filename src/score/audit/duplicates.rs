//! Ids that repeat, under one key value or under several.

use std::io;

use rayon::prelude::*;

use super::offences::Offences;
use super::sorter::{Bin, Sorter};
use crate::data::Place;
use crate::finding::Rule;

/// `identities` holds each document's id hash, key hash and place.
pub fn find(identities: Sorter, keep_places: bool) -> io::Result<Offences> {
    scan_bins(identities, keep_places, |bin, offences| {
        // The id and key in hand, and the earliest place of that id.
        let mut current: Option<(u64, u64, u64)> = None;
        bin.for_each(|[id, key, place]| {
            let mut earliest = place;
            match current {
                Some((same_id, same_key, _)) if (same_id, same_key) == (id, key) => {
                    return offences.add(Rule::DuplicateId, Place(place));
                }
                Some((same_id, _, before)) if same_id == id => {
                    offences.add(Rule::IdInSeveralPartitions, Place(place.max(before)))?;
                    earliest = place.min(before);
                }
                _ => {}
            }
            current = Some((id, key, earliest));
            Ok(())
        })
    })
}

/// Gives each thread a share of the bins, and one set of offences, because each may hold a sorter's memory.
pub fn scan_bins(
    sorter: Sorter,
    keep_places: bool,
    scan: impl Fn(Bin, &mut Offences) -> io::Result<()> + Sync,
) -> io::Result<Offences> {
    let bins = sorter.into_bins();
    let share = bins.len().div_ceil(rayon::current_num_threads());
    let scan_share = |bins: Vec<Bin>| {
        let mut offences = Offences::new(keep_places);
        bins.into_iter().try_for_each(|bin| scan(bin, &mut offences)).map(|()| offences)
    };
    let mut all = Offences::new(keep_places);
    for offences in bins.into_par_iter().chunks(share).map(scan_share).collect::<Vec<_>>() {
        all.merge(offences?);
    }
    Ok(all)
}

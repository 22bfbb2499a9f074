//! Ids that repeat, under one key value or under several.

use std::io;

use super::offences::Offences;
use super::sorter::Sorter;
use super::{AuditPlan, Comparison};
use crate::data::Place;

/// The id and the key value that the sorted records have reached.
#[derive(Clone, Copy)]
struct Current {
    id: u64,
    key: u64,
    /// The first place of that id, under any key value so far.
    earliest: Place,
}

/// `ids` holds each document's id hash, key hash and place. Sorted, the documents of one id lie together,
/// and within them those of one key value, earliest first.
pub fn find(ids: Sorter, plan: &AuditPlan) -> io::Result<Offences> {
    Offences::in_bins(ids, plan, |bin, offences| {
        let mut current: Option<Current> = None;
        bin.for_each(|[id, key, place]| {
            let place = Place(place);
            let Some(same_id) = current.filter(|current| current.id == id) else {
                current = Some(Current { id, key, earliest: place });
                return Ok(());
            };
            if same_id.key == key {
                return offences.add_compared(Comparison::RepeatedKeyAndId, place);
            }
            // Key values come in the order of their hashes, so the later of the two documents is blamed.
            current = Some(Current { id, key, earliest: place.min(same_id.earliest) });
            offences.add_compared(Comparison::IdUnderAnotherKey, place.max(same_id.earliest))
        })
    })
}

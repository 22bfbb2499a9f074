//! Splits one range of the hash space into physical partitions, by storage.
//!
//! Only such a split cuts through a first-level value, and nothing cuts a logical partition. Microsoft does
//! not publish where it cuts, so we cut into parts of about equal bytes.

use super::pieces::Piece;
use super::{PhysicalPartition, ValueTree};
use crate::cosmos::limits::{PHYSICAL_PARTITION_BYTES, PLANNED_PARTITION_BYTES};

/// No cut leaves a partition with less than this share of the target. It is our own choice.
const LEAST_SHARE_OF_TARGET: f64 = 0.25;
/// Anything less is rounding, not room.
const NEGLIGIBLE_BYTES: f64 = 1.0;

/// Appends the partitions that a range ends up as, given its pieces in hash order.
pub fn fill(tree: &ValueTree, pieces: &[Piece], partitions: &mut Vec<PhysicalPartition>) {
    let stored_bytes: f64 = pieces.iter().map(|piece| piece.contents.stored_bytes).sum();
    let target_bytes = if stored_bytes > PHYSICAL_PARTITION_BYTES {
        stored_bytes / (stored_bytes / PLANNED_PARTITION_BYTES).ceil()
    } else {
        f64::MAX
    };
    let mut filler = Filler {
        tree,
        target_bytes,
        unplaced_bytes: stored_bytes,
        current: PhysicalPartition { start: pieces[0].start, ..Default::default() },
        finished: partitions,
    };
    for piece in pieces {
        if piece.ancestry.len() == tree.depth {
            filler.place_logical_partition(piece);
        } else {
            filler.place_light_values(piece);
        }
    }
    filler.finished.push(filler.current);
}

struct Filler<'a> {
    tree: &'a ValueTree,
    target_bytes: f64,
    unplaced_bytes: f64,
    current: PhysicalPartition,
    finished: &'a mut Vec<PhysicalPartition>,
}

impl Filler<'_> {
    /// A logical partition goes whole to whichever side of the cut would hold most of it.
    fn place_logical_partition(&mut self, piece: &Piece) {
        let mostly_overflows = piece.contents.stored_bytes / 2.0 > self.room_bytes();
        let has_enough = self.current.contents.stored_bytes > self.target_bytes * LEAST_SHARE_OF_TARGET;
        if mostly_overflows && has_enough && self.is_worth_cutting() {
            self.cut(piece, 0.0);
        }
        self.add(piece, 1.0);
    }

    /// Light values pour into one partition after another.
    fn place_light_values(&mut self, piece: &Piece) {
        let mut placed_share = 0.0;
        while placed_share < 1.0 {
            let left_bytes = piece.contents.stored_bytes * (1.0 - placed_share);
            let room_bytes = self.room_bytes();
            let is_full = room_bytes <= NEGLIGIBLE_BYTES && left_bytes > NEGLIGIBLE_BYTES;
            if is_full && self.is_worth_cutting() {
                self.cut(piece, placed_share);
            } else if is_full || self.can_hold_the_rest() || left_bytes <= room_bytes.max(NEGLIGIBLE_BYTES) {
                return self.add(piece, 1.0 - placed_share);
            } else {
                let share = room_bytes / piece.contents.stored_bytes;
                self.add(piece, share);
                placed_share += share;
            }
        }
    }

    fn room_bytes(&self) -> f64 {
        self.target_bytes - self.current.contents.stored_bytes
    }

    fn can_hold_the_rest(&self) -> bool {
        self.current.contents.stored_bytes + self.unplaced_bytes <= PHYSICAL_PARTITION_BYTES
    }

    /// What is left at the very end is not worth a partition of its own.
    fn is_worth_cutting(&self) -> bool {
        !self.can_hold_the_rest() && self.unplaced_bytes > self.target_bytes * LEAST_SHARE_OF_TARGET
    }

    /// Starts a new partition this far through a piece.
    fn cut(&mut self, piece: &Piece, placed_share: f64) {
        let mut start = piece.start;
        if let Some(at_next_level) = start.get_mut(piece.ancestry.len()) {
            *at_next_level += piece.width * placed_share;
        }
        let full = std::mem::replace(&mut self.current, PhysicalPartition { start, ..Default::default() });
        self.finished.push(full);
    }

    fn add(&mut self, piece: &Piece, share: f64) {
        let nodes = &self.tree.nodes;
        let partition = &mut self.current;
        partition.contents = partition.contents.plus(piece.contents, share);
        self.unplaced_bytes -= piece.contents.stored_bytes * share;

        partition.visited_share[0] = 1.0;
        // Every request for a prefix visits each partition that holds any of it.
        for &node in &piece.ancestry {
            let depth = nodes[node].depth;
            // A node's pieces lie together, so if it is here already, it is the last of its depth.
            let last_of_depth = partition.nodes.iter().rfind(|&&known| nodes[known].depth <= depth);
            if last_of_depth != Some(&node) {
                partition.nodes.push(node);
                partition.visited_share[depth] += nodes[node].contents.request_share;
            }
        }
        // A request that fixes more levels than that comes here only for the light values that are here.
        for levels in piece.ancestry.len() + 1..partition.visited_share.len() {
            let span = if levels == 1 { self.tree.unplaced_span } else { 1.0 };
            partition.visited_share[levels] += piece.contents.request_share * share * span;
        }
    }
}

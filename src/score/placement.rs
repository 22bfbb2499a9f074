//! Logical partitions onto physical ones.
//!
//! Heavy values go where their real hash puts them. The rest is spread evenly, because hashing a few sampled
//! ids onto many partitions would show a skew that the full data does not have.

use std::collections::HashMap;

use super::Context;
use super::projection::Projection;
use crate::cosmos::charge::Charges;
use crate::cosmos::epk;
use crate::cosmos::limits::{KEY_LEVELS, PHYSICAL_PARTITION_BYTES, PLANNED_PARTITION_BYTES};
use crate::data::{Key, Value};

/// With fewer sampled documents, a value's size is too uncertain to place.
const PLACED_DOCUMENTS: u64 = 10;

/// A place in the hash space: one fraction for each level.
pub type Position = [f64; KEY_LEVELS];

#[derive(Clone, Copy, Debug, Default)]
pub struct Mass {
    pub stored: f64,
    /// Its share of the documents, and so of the requests.
    pub requests: f64,
    /// Its share of the charge for reads and writes, which is more where documents are larger.
    pub charge: f64,
}

impl Mass {
    fn plus(self, other: Self, times: f64) -> Self {
        let sum = |mine: f64, theirs: f64| (mine + theirs * times).max(0.0);
        Self {
            stored: sum(self.stored, other.stored),
            requests: sum(self.requests, other.requests),
            charge: sum(self.charge, other.charge),
        }
    }
}

/// A heavy value or prefix.
pub struct Node<'a> {
    pub values: Vec<Value<'a>>,
    pub mass: Mass,
    pub depth: usize,
    position: f64,
    /// In hash order.
    pub children: Vec<usize>,
}

/// A key's heavy values, as a tree of prefixes.
pub struct Tree<'a> {
    /// The root comes first, and stands for the whole container.
    pub nodes: Vec<Node<'a>>,
    depth: usize,
    /// The chance that two documents share a first-level value that is too light to place.
    tail_collisions: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Partition {
    pub start: Position,
    pub mass: Mass,
    /// Of the requests that fix this many levels, the share that visits this partition.
    pub visited: [f64; KEY_LEVELS + 1],
    /// The heavy values and prefixes that it holds, in whole or in part.
    pub nodes: Vec<usize>,
}

/// A stretch of the hash space: one heavy value, or light values that can be cut anywhere.
struct Piece {
    start: Position,
    mass: Mass,
    /// The nodes above it, and its own if it is a value.
    chain: Vec<usize>,
    /// How far it reaches at the level after those of `chain`.
    width: f64,
}

impl<'a> Tree<'a> {
    pub fn new(context: &Context, key: &Key, projections: &[&Projection<'a>]) -> Self {
        let (scale, totals) = (context.scale, &context.profile.totals);
        let whole = Mass { stored: scale.stored_bytes(), requests: 1.0, charge: 1.0 };
        let mut nodes =
            vec![Node { values: Vec::new(), mass: whole, depth: 0, position: 0.0, children: Vec::new() }];
        let mut parents = HashMap::from([(Vec::new(), 0)]);
        let mut least_placed = u64::MAX;
        for ((depth, levels), projection) in (1..).zip(key.prefixes()).zip(projections) {
            for (listed, full) in projection.partitions.listed.iter().zip(&projection.listed) {
                if !listed.is_exact || (listed.weight.documents < PLACED_DOCUMENTS && scale.factor > 2.0) {
                    continue;
                }
                let values = projection.partitions.values(listed, levels);
                let hashed = key.hashed(&values);
                let hashes: Vec<u64> = hashed.iter().map(|value| value.hash().0).collect();
                let Some(&parent) = parents.get(&hashes[..depth - 1]) else { continue };
                let (requests, mean) = (full.documents / scale.documents, full.bytes / full.documents);
                let is_unusual = !(0.5..2.0).contains(&(mean / totals.mean_bytes()));
                let dearness = if is_unusual {
                    Charges::of_size(mean, totals.mean_leaves()).create() / context.charges.create()
                } else {
                    1.0
                };
                let mass = Mass { stored: full.stored, requests, charge: (requests * dearness).min(1.0) };
                let index = nodes.len();
                parents.insert(hashes, index);
                nodes[parent].children.push(index);
                nodes.push(Node {
                    values,
                    mass,
                    depth,
                    position: epk::position(hashed[depth - 1].key_component()),
                    children: Vec::new(),
                });
                if depth == 1 {
                    least_placed = listed.weight.bytes;
                }
            }
        }
        let positions: Vec<f64> = nodes.iter().map(|node| node.position).collect();
        nodes
            .iter_mut()
            .for_each(|node| node.children.sort_by(|&a, &b| positions[a].total_cmp(&positions[b])));

        let first = projections[0];
        let tail = first.partitions.sample.iter().filter(|weight| weight.bytes < least_placed);
        let pairs = tail.map(|weight| (weight.documents * (weight.documents - 1)) as f64).sum::<f64>()
            / first.partitions.sampling_rate;
        let thinning = if first.scales { 1.0 } else { scale.factor.max(1.0) };
        Self {
            nodes,
            depth: projections.len(),
            tail_collisions: pairs / (totals.weight.documents as f64).powi(2) / thinning,
        }
    }

    fn light_mass(&self, node: usize) -> Mass {
        self.nodes[node]
            .children
            .iter()
            .fold(self.nodes[node].mass, |rest, &child| rest.plus(self.nodes[child].mass, -1.0))
    }

    /// The share of the requests on the unluckiest of these ranges, from light values alone.
    pub fn unluckiest_tail(&self, ranges: usize) -> f64 {
        let ranges = ranges as f64;
        let tail = self.light_mass(0).requests;
        (tail / ranges + (self.tail_collisions / ranges * 2.0 * ranges.ln()).sqrt()).min(tail)
    }

    /// Cuts the first level into equal ranges, as a new container does, and splits those that overfill.
    pub fn layout(&self, ranges: usize) -> Vec<Partition> {
        let (mut partitions, mut rest, light) =
            (Vec::with_capacity(ranges), &self.nodes[0].children[..], self.light_mass(0));
        let mut pieces = Vec::new();
        for range in 0..ranges {
            let inside;
            (inside, rest) = rest.split_at(
                rest.partition_point(|&node| epk::range_of(self.nodes[node].position, ranges) <= range),
            );
            let span = range as f64 / ranges as f64..(range + 1) as f64 / ranges as f64;
            pieces.clear();
            self.pieces(&[], inside, span, light, &mut pieces);
            self.split(&pieces, &mut partitions);
        }
        partitions
    }

    /// Lists, in hash order, what lies in a span of the level under `chain`.
    fn pieces(
        &self,
        chain: &[usize],
        children: &[usize],
        span: std::ops::Range<f64>,
        light: Mass,
        out: &mut Vec<Piece>,
    ) {
        let mut start = Position::default();
        start.iter_mut().zip(chain).for_each(|(start, &node)| *start = self.nodes[node].position);
        start[chain.len()] = span.start;
        for child in children.iter().map(Some).chain([None]) {
            let end = child.map_or(span.end, |&child| self.nodes[child].position);
            let width = (end - start[chain.len()]).max(0.0);
            out.push(Piece { start, mass: Mass::default().plus(light, width), chain: chain.into(), width });
            start[chain.len()] = end;
            let Some(&child) = child else { break };
            let inner = [chain, &[child]].concat();
            if inner.len() == self.depth {
                out.push(Piece { start, mass: self.nodes[child].mass, chain: inner, width: 0.0 });
            } else {
                self.pieces(&inner, &self.nodes[child].children, 0.0..1.0, self.light_mass(child), out);
            }
            start[chain.len()] = end.next_up();
        }
    }

    /// Only a storage split cuts through a first-level value, and nothing cuts a logical partition.
    fn split(&self, pieces: &[Piece], out: &mut Vec<Partition>) {
        let stored: f64 = pieces.iter().map(|piece| piece.mass.stored).sum();
        let target = if stored > PHYSICAL_PARTITION_BYTES {
            stored / (stored / PLANNED_PARTITION_BYTES).ceil()
        } else {
            f64::MAX
        };
        let mut current = Partition { start: pieces[0].start, ..Default::default() };
        let mut remaining = stored;
        for piece in pieces {
            let (is_value, mut done) = (piece.chain.len() == self.depth, 0.0);
            while done < 1.0 {
                let (left, room) = (piece.mass.stored * (1.0 - done), target - current.mass.stored);
                // What is left at the very end is not worth a partition of its own.
                let is_last = current.mass.stored + remaining <= PHYSICAL_PARTITION_BYTES;
                let is_full = if is_value {
                    left / 2.0 > room && current.mass.stored > target / 4.0
                } else {
                    room <= 1.0 && left > 1.0
                };
                if is_full && !is_last && remaining > target / 4.0 {
                    let mut start = piece.start;
                    start
                        .iter_mut()
                        .skip(piece.chain.len())
                        .take(1)
                        .for_each(|start| *start += piece.width * done);
                    out.push(std::mem::replace(&mut current, Partition { start, ..Default::default() }));
                    continue;
                }
                let fits = is_value || is_last || is_full || left <= room.max(1.0);
                let part = if fits { 1.0 - done } else { room / piece.mass.stored };
                self.add(&mut current, piece, part);
                remaining -= piece.mass.stored * part;
                done = if fits { 1.0 } else { done + part };
            }
        }
        out.push(current);
    }

    fn add(&self, partition: &mut Partition, piece: &Piece, part: f64) {
        partition.mass = partition.mass.plus(piece.mass, part);
        partition.visited[0] = 1.0;
        for &node in &piece.chain {
            // A node's pieces are together, so a repeat is among the last of its depth.
            let depth = self.nodes[node].depth;
            if partition.nodes.iter().rfind(|&&known| self.nodes[known].depth <= depth) != Some(&node) {
                partition.nodes.push(node);
                partition.visited[depth] += self.nodes[node].mass.requests;
            }
        }
        partition.visited[piece.chain.len() + 1..]
            .iter_mut()
            .for_each(|share| *share += piece.mass.requests * part);
    }
}

/// The partitions that hold a value or prefix, given its position at each level.
pub fn holding(partitions: &[Partition], prefix: &[f64]) -> std::ops::Range<usize> {
    let bound = |filler: f64| -> Position {
        std::array::from_fn(|level| prefix.get(level).copied().unwrap_or(filler))
    };
    let after =
        |position: Position| partitions.partition_point(|partition| partition.start <= position).max(1);
    after(bound(0.0)) - 1..after(bound(1.0))
}

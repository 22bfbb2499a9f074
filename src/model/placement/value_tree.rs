//! A key's placed values, as a tree of prefixes.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Contents, PhysicalPartition, pieces, splits};
use crate::cosmos::charge::Charges;
use crate::cosmos::epk;
use crate::cosmos::limits::PLANNED_PARTITION_BYTES;
use crate::data::{Key, Value};
use crate::model::projection::FullSize;
use crate::model::{Projection, Scale};
use crate::profile::{ListedPartition, Totals};

/// A count of ten is known to about a third of itself. A value with fewer sampled documents is too uncertain
/// to place, unless the input is at least half of the container.
const LEAST_PLACED_DOCUMENTS: u64 = 10;
const NEARLY_COMPLETE_FACTOR: f64 = 2.0;
/// Charges go by powers of two of the size, so documents within this ratio of the mean cost about the same.
const ORDINARY_SIZE_RATIOS: Range<f64> = 0.5..2.0;

/// A placed value, or a placed prefix of a hierarchical key.
#[derive(Clone)]
pub struct Node {
    pub values: Arc<[Value<'static>]>,
    /// It keeps its share as the container grows. Any other keeps its size.
    lasts: bool,
    pub contents: Contents,
    /// How many hashed levels it fixes.
    pub depth: usize,
    /// Where the last of those levels hashes to.
    pub(super) position: f64,
    /// These are in hash order.
    pub children: Vec<usize>,
}

#[derive(Clone)]
pub struct ValueTree {
    /// [`Self::ROOT`] comes first, and stands for the whole container.
    pub nodes: Vec<Node>,
    /// The depth of a logical partition.
    pub(super) depth: usize,
    /// The chance that two documents share a first-level value that is too light to place.
    light_collisions: f64,
    /// How many partitions a first-level value that is not placed lies on, for the average request.
    pub(super) unplaced_span: f64,
}

impl ValueTree {
    pub const ROOT: usize = 0;

    /// `projections` has one for each prefix of the key.
    pub fn new(
        key: &Key,
        projections: &[Arc<Projection>],
        input: &Totals,
        scale: Scale,
        charges: &Charges,
    ) -> Self {
        let everything =
            Contents { stored_bytes: scale.stored_bytes(), request_share: 1.0, charge_share: 1.0 };
        let mut nodes = vec![Node {
            values: Arc::default(),
            lasts: true,
            contents: everything,
            depth: 0,
            position: 0.0,
            children: Vec::new(),
        }];
        let mut node_by_hashes = HashMap::from([(Vec::new(), Self::ROOT)]);

        for ((depth, levels), projection) in (1..).zip(key.prefixes()).zip(projections) {
            let partitions = projection.in_input();
            for (place, (listed, full_size)) in partitions.listed.iter().zip(&projection.listed).enumerate() {
                if !can_be_placed(listed, scale) {
                    continue;
                }
                let values = partitions.values(listed, levels);
                let hashed = key.hashed(&values);
                let hashes: Vec<u64> = hashed.iter().map(|value| value.hash().0).collect();
                // A value under a light prefix is spread with the rest of that prefix.
                let Some(&parent) = node_by_hashes.get(&hashes[..depth - 1]) else { continue };
                let index = nodes.len();
                node_by_hashes.insert(hashes, index);
                nodes[parent].children.push(index);
                nodes.push(Node {
                    position: epk::position(hashed[depth - 1].key_component()),
                    contents: contents_of(full_size, input, scale, charges),
                    values: values.into(),
                    lasts: projection.lasts(place) && nodes[parent].lasts,
                    depth,
                    children: Vec::new(),
                });
            }
        }

        let positions: Vec<f64> = nodes.iter().map(|node| node.position).collect();
        for node in &mut nodes {
            node.children.sort_by(|&a, &b| positions[a].total_cmp(&positions[b]));
        }
        Self {
            nodes,
            depth: projections.len(),
            light_collisions: light_collisions(&projections[0], input, scale),
            unplaced_span: if projections.len() > 1 { unplaced_span(&projections[0], input) } else { 1.0 },
        }
    }

    /// The same values in a container of another size. One that is only partly loaded has a part of each.
    pub fn resized(&self, multiple: f64) -> Self {
        let mut resized = self.clone();
        for Node { contents, lasts, .. } in &mut resized.nodes {
            contents.stored_bytes *= multiple;
            if !*lasts && multiple > 1.0 {
                *contents = Contents::default().plus(*contents, 1.0 / multiple);
            }
        }
        resized
    }

    pub fn stored_bytes(&self) -> f64 {
        self.nodes[Self::ROOT].contents.stored_bytes
    }

    /// The placed values of the full key.
    pub fn logical_partitions(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.depth == self.depth)
    }

    /// The placed first-level value whose documents cost the most to write.
    pub fn busiest_first_level_value(&self) -> Option<&Node> {
        let first_level = self.nodes[Self::ROOT].children.iter().map(|&node| &self.nodes[node]);
        first_level.max_by(|a, b| a.contents.charge_share.total_cmp(&b.contents.charge_share))
    }

    /// The placed first-level values that a partition holds, in whole or in part.
    pub fn first_level_values_on(&self, partition: &PhysicalPartition) -> impl Iterator<Item = &Node> {
        partition.nodes.iter().map(|&node| &self.nodes[node]).filter(|node| node.depth == 1)
    }

    /// What a node holds apart from its placed children.
    pub(super) fn light_contents(&self, node: usize) -> Contents {
        let Node { contents, children, .. } = &self.nodes[node];
        children.iter().fold(*contents, |rest, &child| rest.plus(self.nodes[child].contents, -1.0))
    }

    /// The share of the requests that light values bring to the unluckiest of some equal ranges.
    ///
    /// Each light value lands in one of the `n` ranges at random. A range's share then has a mean of
    /// `light / n` and a variance of about `c / n`, where `c` is the chance that two documents share a light
    /// value. The largest of `n` normal draws is about `sqrt(2 ln n)` deviations above their mean.
    pub fn unluckiest_light_share(&self, ranges: usize) -> f64 {
        let ranges = ranges as f64;
        let light_share = self.light_contents(Self::ROOT).request_share;
        let bad_luck = (self.light_collisions / ranges * 2.0 * ranges.ln()).sqrt();
        (light_share / ranges + bad_luck).min(light_share)
    }

    /// Cuts the first level into equal ranges, as a new container does, and splits those that overfill.
    pub fn physical_partitions(&self, ranges: usize) -> Vec<PhysicalPartition> {
        let light = self.light_contents(Self::ROOT);
        let mut partitions = Vec::with_capacity(ranges);
        let mut later_values = &self.nodes[Self::ROOT].children[..];
        let mut pieces = Vec::new();
        for range in 0..ranges {
            let inside = later_values
                .partition_point(|&node| epk::range_of(self.nodes[node].position, ranges) <= range);
            let span = range as f64 / ranges as f64..(range + 1) as f64 / ranges as f64;
            pieces.clear();
            pieces::list(self, &[], &later_values[..inside], span, light, &mut pieces);
            splits::fill(self, &pieces, &mut partitions);
            later_values = &later_values[inside..];
        }
        partitions
    }
}

fn can_be_placed(listed: &ListedPartition, scale: Scale) -> bool {
    listed.is_exact
        && (listed.weight.documents >= LEAST_PLACED_DOCUMENTS || scale.factor <= NEARLY_COMPLETE_FACTOR)
}

fn contents_of(value: &FullSize, input: &Totals, scale: Scale, charges: &Charges) -> Contents {
    let request_share = value.documents / scale.documents;
    let mean_bytes = value.bytes / value.documents;
    let relative_charge = if ORDINARY_SIZE_RATIOS.contains(&(mean_bytes / input.mean_bytes())) {
        1.0
    } else {
        Charges::of_size(mean_bytes, input.mean_leaves()).create() / charges.create()
    };
    Contents {
        stored_bytes: value.stored_bytes,
        request_share,
        charge_share: (request_share * relative_charge).min(1.0),
    }
}

/// Where values end, as months do, those that the input does not show are as large as those that it shows.
fn unplaced_span(first_level: &Projection, input: &Totals) -> f64 {
    let seen = first_level.in_input().listed.iter().zip(&first_level.listed).enumerate();
    let more_partitions =
        seen.filter(|&(place, _)| !first_level.lasts(place)).map(|(_, (listed, full_size))| {
            let share = listed.weight.documents as f64 / input.weight.documents as f64;
            share * (full_size.stored_bytes / PLANNED_PARTITION_BYTES - 1.0).max(0.0)
        });
    1.0 + more_partitions.sum::<f64>()
}

/// The chance that two documents share a light value is the number of such pairs, over all pairs. Where more
/// data brings more values rather than larger ones, it falls as the container grows.
fn light_collisions(first_level: &Projection, input: &Totals, scale: Scale) -> f64 {
    let partitions = first_level.in_input();
    let lightest_placed = partitions.listed.iter().rfind(|listed| can_be_placed(listed, scale));
    let light_below_bytes = lightest_placed.map_or(u64::MAX, |listed| listed.weight.bytes);
    let light = partitions.sample.iter().filter(|weight| weight.bytes < light_below_bytes);
    let sampled_pairs: f64 =
        light.map(|weight| weight.documents as f64 * (weight.documents - 1) as f64).sum();
    let dilution = if first_level.grows_with_container { 1.0 } else { scale.factor.max(1.0) };
    sampled_pairs / partitions.sampling_rate / (input.weight.documents as f64).powi(2) / dilution
}

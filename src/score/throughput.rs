//! The RU/s that a key needs. It is divided evenly among physical partitions, so the container needs their
//! number times the busiest one's demand: storage skew, hot spots and fan-out all land in that one figure.

use super::Context;
use super::demand::Demand;
use super::placement::{Partition, Tree, holding};
use super::projection::Projection;
use crate::cosmos::account::Capacity;
use crate::cosmos::limits::{PARTITION_RU, PLANNED_PARTITION_BYTES};
use crate::data::Value;

const MOST_PARTITIONS: usize = 300_000;

/// What loads a partition most.
#[derive(Clone)]
pub enum Cause<'a> {
    /// One logical partition.
    Value(Vec<Value<'a>>),
    /// Whichever first-level value is current, with its share of the new documents.
    Moment(f64),
    FanOut,
}

pub struct Layout {
    pub partitions: Vec<Partition>,
    /// RU/s, for each partition.
    pub loads: Vec<f64>,
    /// At least the largest of `loads`: light values and passing heat have no fixed place.
    pub busiest: f64,
}

pub struct Throughput<'a> {
    pub layout: Layout,
    /// Whether some number of partitions keeps each within its limit.
    pub fits: bool,
    /// The load that no number of partitions can divide, and its source.
    pub indivisible: (f64, Cause<'a>),
    /// The same in a new container, where a first-level value has not yet split.
    pub undivided: f64,
}

pub struct Load<'a, 'b> {
    pub context: &'b Context<'a>,
    pub tree: &'b Tree<'a>,
    pub demand: &'b Demand,
    pub moment_share: Option<f64>,
}

impl Layout {
    pub fn needed_ru(&self) -> f64 {
        self.busiest * self.partitions.len() as f64
    }

    pub fn busiest_index(&self) -> usize {
        (0..self.loads.len())
            .rev()
            .max_by(|&a, &b| self.loads[a].total_cmp(&self.loads[b]))
            .expect("one or more")
    }
}

impl<'a> Load<'a, '_> {
    /// `projections` has one for each prefix of the key, and `top` is the value of its largest partition.
    pub fn throughput(&self, projections: &[&Projection], top: Vec<Value<'a>>) -> Throughput<'a> {
        let limit = self.context.workload.account.capacity.partition_ru();
        let indivisible = self.indivisible(projections.len(), projections[projections.len() - 1], top);
        let first = self.fewest_ranges((self.demand.total() - self.demand.fan_out_ru()) / limit);
        let mut layout = self.layout(first, indivisible.0);
        let mut ranges = first;
        while layout.busiest > limit
            && indivisible.0 <= limit
            && ranges < (8 * first + 200).min(MOST_PARTITIONS)
        {
            ranges += 1 + ranges / 12;
            let finer = self.layout(ranges, indivisible.0);
            if finer.busiest <= limit {
                layout = finer;
            }
        }
        let first_share = projections[0].top_share;
        let named =
            self.demand.focused.iter().map(|focus| focus.each_ru + focus.shared_ru).fold(0.0, f64::max);
        let undivided = self
            .demand
            .on_share(first_share, first_share)
            .max(self.demand.fan_out_ru() + named)
            .max(indivisible.0);
        Throughput { fits: layout.busiest <= limit, layout, indivisible, undivided }
    }

    fn fewest_ranges(&self, for_load: f64) -> usize {
        let for_storage = self.context.scale.stored_bytes() / PLANNED_PARTITION_BYTES;
        (for_storage.max(for_load).ceil() as usize).clamp(1, MOST_PARTITIONS)
    }

    /// The container as it is with the RU/s that the user means to buy.
    pub fn layout_with(&self, ru: f64, indivisible: f64) -> Layout {
        self.layout(self.fewest_ranges(ru / PARTITION_RU), indivisible)
    }

    fn layout(&self, ranges: usize, indivisible: f64) -> Layout {
        let partitions = self.tree.layout(ranges);
        let mut loads: Vec<f64> = partitions.iter().map(|partition| self.demand.on(partition)).collect();
        for focus in &self.demand.focused {
            let holders = &mut loads[holding(&partitions, &focus.positions)];
            let each = focus.each_ru + focus.shared_ru / holders.len() as f64;
            holders.iter_mut().for_each(|load| *load += each);
        }
        let even = 1.0 / partitions.len() as f64;
        let tail = self.tree.unluckiest_tail(ranges) * (ranges as f64 * even);
        let passing = self.moment_share.map_or(0.0, |share| {
            self.demand.on_share(even, even) + self.demand.creates * share * (1.0 - even)
        });
        let busiest = loads
            .iter()
            .copied()
            .fold(self.demand.on_share(tail, tail).max(passing).max(indivisible), f64::max);
        Layout { partitions, loads, busiest }
    }

    fn indivisible(&self, depth: usize, whole: &Projection, top: Vec<Value<'a>>) -> (f64, Cause<'a>) {
        let (demand, fan_out) = (self.demand, self.demand.fan_out_ru());
        let placed = || self.tree.nodes.iter().filter(|node| node.depth == depth);
        let own = |node: &super::placement::Node| demand.on_share(node.mass.requests, node.mass.charge);
        let named = demand.focused.iter().filter(|focus| focus.positions.len() == depth).map(|focus| {
            let from_data = placed().find(|node| node.values == focus.values).map_or(fan_out, own);
            (from_data + focus.each_ru + focus.shared_ru, Cause::Value(focus.values.clone()))
        });
        let heaviest = placed()
            .max_by(|a, b| own(a).total_cmp(&own(b)))
            .map(|node| (own(node), Cause::Value(node.values.clone())));
        let commonest = (demand.on_share(whole.top_share, whole.top_share) * (1.0 - 1e-9), Cause::Value(top));
        let passing = self.moment_share.map(|share| (fan_out + demand.creates * share, Cause::Moment(share)));
        let (ru, cause) = [commonest]
            .into_iter()
            .chain(heaviest)
            .chain(named)
            .chain(passing)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("one or more");
        (ru, if fan_out > ru / 2.0 { Cause::FanOut } else { cause })
    }
}

impl Throughput<'_> {
    /// What to provision, with the service's minimum and steps applied.
    pub fn required_ru(&self, context: &Context) -> Option<f64> {
        let capacity = context.workload.account.capacity;
        let needed = if capacity == Capacity::Serverless {
            self.layout.loads.iter().sum()
        } else {
            self.layout.needed_ru()
        };
        self.fits.then(|| capacity.setting(needed, context.scale.stored_bytes(), 0.0))
    }

    pub fn monthly_dollars(&self, context: &Context) -> Option<f64> {
        let (account, required) = (context.workload.account, self.required_ru(context)?);
        let billed = match account.capacity {
            Capacity::Manual | Capacity::Serverless => required,
            // Dynamic scaling bills each partition's own peak, and never under a tenth of its maximum.
            Capacity::Autoscale => {
                let least = 0.1 * required / self.layout.loads.len() as f64;
                self.layout.loads.iter().map(|load| load.max(least)).sum()
            }
        };
        Some(
            context.workload.prices.month(account.capacity, billed, context.scale.stored_bytes())
                * f64::from(account.regions),
        )
    }
}

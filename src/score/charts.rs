//! The series that the HTML report draws for a key.

use super::growth::Pace;
use super::{Context, Scored};
use crate::cosmos::epk;
use crate::data::{Grouping, KeyKind};
use crate::infer::*;
use crate::profile::*;
use crate::sketch::ByHash;

const MOST_BARS: usize = 60;
const HEAT_ROWS: usize = 12;
const HEAT_COLUMNS: usize = 24;
const HEAT_DOCUMENTS_A_COLUMN: usize = 150;
const GROWTH_STEPS: usize = 36;
const MOST_BRANCHES: usize = 14;

/// What the HTML report draws for a key.
#[derive(Debug, Default)]
pub struct Charts {
    /// In hash order. Where there are many, each stands for the worst of a run of neighbours.
    pub partitions: Vec<PhysicalPartition>,
    /// Null without a time path.
    pub heat: Option<Heat>,
    /// The largest value's stored bytes, at even steps from today to the horizon.
    pub growth: Vec<f64>,
    /// The largest first-level values, and the rest.
    pub tree: Vec<Branch>,
}

/// One bar.
#[derive(Debug)]
pub struct PhysicalPartition {
    /// At full size.
    pub stored_bytes: f64,
    /// What it is asked for.
    pub ru: f64,
}

/// Where writes land as time passes.
#[derive(Debug)]
pub struct Heat {
    /// For each window of time, the share of its writes in each equal range of the hash space.
    pub windows: Vec<Vec<f64>>,
    /// The date of the first window.
    pub from: String,
    /// The date of the last.
    pub to: String,
}

/// A value and its share of the container.
#[derive(Debug)]
pub struct Branch {
    /// `None` stands for all the smaller values.
    pub label: Option<String>,
    /// At full size.
    pub stored_bytes: f64,
    /// Its values at the next level.
    pub children: Vec<Branch>,
}

impl Charts {
    pub(super) fn new(context: &Context, scored: &Scored, pace: Option<&Pace>) -> Self {
        let layout = &scored.throughput.layout;
        // Heat that moves with time has no partition of its own, so it is drawn on the busiest.
        let mut loads = layout.loads.clone();
        loads[layout.busiest_index()] = layout.busiest;
        let run = layout.partitions.len().div_ceil(MOST_BARS);
        let bars = layout.partitions.chunks(run).zip(loads.chunks(run)).map(|(partitions, loads)| {
            PhysicalPartition {
                stored_bytes: partitions.iter().map(|partition| partition.mass.stored).fold(0.0, f64::max),
                ru: loads.iter().copied().fold(0.0, f64::max),
            }
        });
        let steps = pace.filter(|_| scored.filling.is_some()).into_iter().flat_map(|pace| {
            (0..=GROWTH_STEPS)
                .map(|step| pace.multiple_after(pace.horizon_days * step as f64 / GROWTH_STEPS as f64))
        });
        Self {
            partitions: bars.collect(),
            heat: context.profile.timeline.as_ref().and_then(|timeline| heat(context, scored, timeline)),
            growth: steps.map(|multiple| multiple * scored.whole().stored.value as f64).collect(),
            tree: branches(context, scored, 0),
        }
    }
}

fn heat(context: &Context, scored: &Scored, timeline: &Timeline) -> Option<Heat> {
    let (sample, levels) = (&context.profile.sample, scored.key.prefixes().next()?);
    let hashes = sample.hashes(&Grouping::new(levels));
    let ranges = scored.throughput.layout.partitions.len().min(HEAT_ROWS);
    let mut known = ByHash::default();
    let mut shares = |window: &[TimedRow]| {
        let rows = window.iter().step_by(window.len().div_ceil(HEAT_DOCUMENTS_A_COLUMN));
        let (mut shares, each) = (vec![0.0; ranges], 1.0 / rows.len() as f64);
        for &TimedRow { row, .. } in rows {
            let range = || epk::range_of(scored.key.positions(&sample.values(levels, row))[0], ranges);
            shares[*known.entry(hashes[row]).or_insert_with(range)] += each;
        }
        shares
    };
    let windows: Vec<Vec<f64>> = timeline.windows(HEAT_COLUMNS).map(&mut shares).collect();
    (windows.len() > 1).then_some(Heat {
        windows,
        from: crate::data::time::date(timeline.first_seconds())?,
        to: crate::data::time::date(timeline.last_seconds())?,
    })
}

fn branches(context: &Context, scored: &Scored, parent: usize) -> Vec<Branch> {
    let nodes = &scored.tree.nodes;
    let mut children = nodes[parent].children.clone();
    children.sort_by(|&a, &b| nodes[b].mass.stored.total_cmp(&nodes[a].mass.stored));
    let is_hierarchy = scored.key.kind() == KeyKind::Hierarchical;
    let branch = |&child: &usize| {
        let (node, from) = (&nodes[child], if is_hierarchy { nodes[child].depth - 1 } else { 0 });
        Branch {
            label: Some(context.namer.label(&scored.key.levels()[from..], &node.values[from..])),
            stored_bytes: node.mass.stored,
            children: if is_hierarchy && parent == 0 { branches(context, scored, child) } else { Vec::new() },
        }
    };
    let mut branches: Vec<Branch> = children.iter().take(MOST_BRANCHES).map(branch).collect();
    let rest = nodes[parent].mass.stored - branches.iter().map(|branch| branch.stored_bytes).sum::<f64>();
    branches.extend((rest > 0.005 * nodes[parent].mass.stored).then(|| Branch {
        label: None,
        stored_bytes: rest,
        children: Vec::new(),
    }));
    branches
}

//! The series that the HTML report draws for a key, cut down to what a chart can show.

use crate::model::{Conditions, Evaluation, Pace, ValueTree};
use crate::report::wording::Masking;
use crate::report::{Branch, Charts, Heat, PhysicalPartition};
use crate::rules::ValueNames;
use crate::sketch::Point;

const MOST_BARS: usize = 60;
const HEAT_ROWS: usize = 12;
const HEAT_COLUMNS: usize = 24;
const GROWTH_STEPS: usize = 36;
const MOST_BRANCHES: usize = 14;
/// The smaller values get no tile of their own if together they are less than this share.
const LEAST_TILE_SHARE: f64 = 0.005;

pub fn assemble(evaluation: &Evaluation, conditions: &Conditions, masking: &Masking) -> Charts {
    Charts {
        partitions: bars(evaluation),
        heat: heat(evaluation, masking),
        growth: growth(evaluation, conditions),
        tree: branches(evaluation, ValueTree::ROOT, masking),
    }
}

fn bars(evaluation: &Evaluation) -> Vec<PhysicalPartition> {
    let layout = &evaluation.simulation.layout;
    // Heat that moves with time has no partition of its own, so it is drawn on the busiest.
    let mut loads_ru = layout.loads_ru.clone();
    loads_ru[layout.busiest_index()] = layout.busiest_ru;
    let run = layout.partitions.len().div_ceil(MOST_BARS);
    let bars = layout.partitions.chunks(run).zip(loads_ru.chunks(run)).map(|(partitions, loads_ru)| {
        PhysicalPartition {
            stored_bytes: partitions
                .iter()
                .map(|partition| partition.contents.stored_bytes)
                .fold(0.0, f64::max),
            ru: loads_ru.iter().copied().fold(0.0, f64::max),
        }
    });
    bars.collect()
}

fn growth(evaluation: &Evaluation, conditions: &Conditions) -> Vec<f64> {
    let Some((filling, life)) = evaluation.filling.as_ref().zip(conditions.life) else { return Vec::new() };
    let days = (0..=GROWTH_STEPS).map(|step| life.horizon_days * step as f64 / GROWTH_STEPS as f64);
    // The step nearest the peak is put on it, so that the chart reaches the figure that the tables give.
    let peak_step = (life.peak_day() / life.horizon_days * GROWTH_STEPS as f64).round().max(1.0) as usize;
    let days = days.enumerate().map(|(step, day)| if step == peak_step { life.peak_day() } else { day });
    days.map(|day| filling.first.course.stored_bytes(Point::Value, Pace::Likely, day, &life)).collect()
}

fn heat(evaluation: &Evaluation, masking: &Masking) -> Option<Heat> {
    let timeline = masking.inferences.timeline.as_ref()?;
    let ranges = evaluation.physical_partitions().min(HEAT_ROWS);
    let windows = masking.inferences.writes_by_range(&evaluation.key, ranges, HEAT_COLUMNS);
    let from = masking.date(&timeline.path, timeline.first_seconds())?;
    let to = masking.date(&timeline.path, timeline.last_seconds())?;
    (windows.len() > 1).then_some(Heat { windows, from, to })
}

/// The largest values under a node, and one branch for all the rest. A hierarchy shows its first two levels.
fn branches(evaluation: &Evaluation, parent: usize, masking: &Masking) -> Vec<Branch> {
    let nodes = &evaluation.values.nodes;
    let is_hierarchical = evaluation.key.is_hierarchical();
    let mut children = nodes[parent].children.clone();
    children.sort_by(|&a, &b| nodes[b].contents.stored_bytes.total_cmp(&nodes[a].contents.stored_bytes));

    let mut tiles = Vec::new();
    for &child in children.iter().take(MOST_BRANCHES) {
        let value = evaluation.key.value(nodes[child].values.to_vec());
        let label = match value.parts().last() {
            Some((path, own_level)) if is_hierarchical => masking.label(path, own_level),
            _ => masking.name(&value),
        };
        let has_inner_tiles = is_hierarchical && parent == ValueTree::ROOT;
        tiles.push(Branch {
            label: Some(label),
            stored_bytes: nodes[child].contents.stored_bytes,
            children: if has_inner_tiles { branches(evaluation, child, masking) } else { Vec::new() },
        });
    }
    let parent_bytes = nodes[parent].contents.stored_bytes;
    let rest_bytes = parent_bytes - tiles.iter().map(|tile| tile.stored_bytes).sum::<f64>();
    if rest_bytes > LEAST_TILE_SHARE * parent_bytes {
        tiles.push(Branch { label: None, stored_bytes: rest_bytes, children: Vec::new() });
    }
    tiles
}

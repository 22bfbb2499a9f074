//! How to create and fill the container, after Microsoft's `scaling-provisioned-throughput-best-practices`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::cosmos::account::Capacity;
use crate::cosmos::limits::{
    CONTAINER_RU, MANUAL_RU_PER_NEW_PARTITION, PARTITION_RU, PLANNED_PARTITION_BYTES,
};
use crate::cosmos::price::Prices;
use crate::data::{KeyKind, SYNTHETIC_PROPERTY};
use crate::score::Context;
use crate::score::advice::KeyAdvice;
use crate::units::{bytes, count, dollars, period, plural};

/// A load that is over this soon is not worth more throughput.
const SHORT_LOAD_SECONDS: f64 = 600.0;

/// How to create and fill the container. Every figure is modelled.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LoadPlan {
    /// The name of the key that it is for.
    pub key: String,
    /// The paths of the container definition.
    pub key_paths: Vec<String>,
    /// How to compute a synthetic key.
    pub expression: Option<String>,
    /// How throughput is bought.
    pub capacity: Capacity,
    /// The time to live, if one was given.
    pub ttl_seconds: Option<u64>,
    /// What is loaded: the full size if one was given, and otherwise the input.
    pub stored_bytes: u64,
    /// Physical partitions to start with.
    pub physical_partitions: u64,
    /// The RU/s that creates that many. Null in a serverless account.
    pub create_ru: Option<u64>,
    /// The RU/s to load at.
    pub load_ru: Option<u64>,
    /// The RU/s to settle to.
    pub settle_ru: Option<u64>,
    /// How long the load takes.
    pub hours: f64,
    /// What its throughput costs.
    pub usd: f64,
    /// Whether the input's order would pile writes on one partition. Null without an audit.
    pub shuffle: Option<bool>,
    /// The plan in words.
    pub steps: Vec<String>,
    /// What else applies to this key.
    pub notes: Vec<String>,
}

struct Load {
    stored_bytes: f64,
    total_ru: f64,
    /// What the workload needs afterwards.
    steady_ru: f64,
    /// The largest share of the documents that starts on one partition.
    top_share: f64,
    capacity: Capacity,
    prices: Prices,
}

#[derive(Debug, PartialEq)]
struct Figures {
    partitions: f64,
    create_ru: f64,
    load_ru: f64,
    settle_ru: f64,
    hours: f64,
    usd: f64,
}

impl Load {
    fn figures(&self) -> Figures {
        let partitions =
            (self.stored_bytes / PLANNED_PARTITION_BYTES).max(self.steady_ru / PARTITION_RU).ceil().max(1.0);
        let setting = |ru: f64, highest_ever| self.capacity.setting(ru, self.stored_bytes, highest_ever);
        let each = if self.capacity == Capacity::Manual { MANUAL_RU_PER_NEW_PARTITION } else { PARTITION_RU };
        let (create_ru, load_ru) = match partitions {
            1.0 => (
                setting(self.steady_ru.min(each), 0.0),
                setting((self.total_ru / SHORT_LOAD_SECONDS).max(self.steady_ru).min(PARTITION_RU), 0.0),
            ),
            _ => ((partitions * each).min(CONTAINER_RU), (partitions * PARTITION_RU).min(CONTAINER_RU)),
        };
        // A serverless container starts on one partition, and gains them only by filling.
        let usable = match self.capacity {
            Capacity::Serverless => self.capacity.partition_ru() * partitions / (1.0 + partitions.ln()),
            _ => load_ru,
        };
        let hours = self.total_ru / usable.min(self.capacity.partition_ru() / self.top_share) / 3600.0;
        let usd = match self.capacity {
            Capacity::Serverless => self.prices.hour(self.capacity, self.total_ru / 3600.0),
            _ => self.prices.hour(self.capacity, load_ru) * hours.ceil(),
        };
        Figures { partitions, create_ru, load_ru, settle_ru: setting(self.steady_ru, load_ru), hours, usd }
    }
}

impl LoadPlan {
    /// `clustering` is the audit's measure of the input's order.
    pub(crate) fn new(context: &Context, key: &KeyAdvice, clustering: Option<f64>) -> Self {
        let (scale, account) = (context.scale, context.workload.account);
        let part = if scale.is_assumed { 1.0 / scale.factor } else { 1.0 };
        let needed = key.required_ru.filter(|_| !context.is_workload_assumed).map(|_| key.needed_ru);
        let load = Load {
            stored_bytes: scale.stored_bytes() * part,
            total_ru: scale.documents * part * context.charges.create(),
            steady_ru: account.ru.or(needed).unwrap_or(0) as f64,
            top_share: key.first_level_share,
            capacity: account.capacity,
            prices: context.workload.prices,
        };
        let figures = load.figures();
        let provisioned = |ru: f64| (account.capacity != Capacity::Serverless).then_some(ru as u64);
        let shuffle = clustering.map(|clustering| clustering > (0.5 / figures.partitions).clamp(0.02, 0.1));
        Self {
            key: key.name.clone(),
            key_paths: if key.kind == KeyKind::Synthetic {
                vec![format!("/{SYNTHETIC_PROPERTY}")]
            } else {
                key.paths.clone()
            },
            expression: key.expression.clone(),
            capacity: account.capacity,
            ttl_seconds: context
                .scenario
                .ttl_days
                .map(|days| (days * crate::units::DAY_SECONDS).clamp(1.0, i32::MAX.into()) as u64),
            stored_bytes: load.stored_bytes as u64,
            physical_partitions: figures.partitions as u64,
            create_ru: provisioned(figures.create_ru),
            load_ru: provisioned(figures.load_ru),
            settle_ru: provisioned(figures.settle_ru),
            hours: (figures.hours * 1000.0).round() / 1000.0,
            usd: (figures.usd * f64::from(account.regions) * 100.0).round() / 100.0,
            shuffle,
            steps: steps(context, &load, &figures, shuffle),
            notes: notes(key, &figures),
        }
    }
}

fn steps(context: &Context, load: &Load, figures: &Figures, shuffle: Option<bool>) -> Vec<String> {
    let partitions = plural(figures.partitions, "physical partition");
    let what = if context.scale.is_assumed { "the input's " } else { "" };
    let cost = format!(
        "{}, for about {}",
        period(figures.hours / 24.0),
        dollars(figures.usd * f64::from(context.workload.account.regions))
    );
    let mut steps = vec![match load.capacity {
        Capacity::Serverless => "Create the container. It starts on one physical partition.".into(),
        _ => format!(
            "Create the container with {} RU/s, which gives {partitions} for {what}{}.",
            count(figures.create_ru),
            bytes(load.stored_bytes)
        ),
    }];
    steps.extend(match shuffle {
        Some(true) if figures.partitions > 1.0 => Some(
            "Shuffle the input: in its present order, writes would pile on one partition at a time.".into(),
        ),
        Some(true) => Some(
            "The input is ordered by the key. That is harmless on one partition; shuffle a larger export."
                .into(),
        ),
        Some(false) => Some("The input's order already spreads the writes, so it needs no shuffle.".into()),
        None => None,
    });
    match load.capacity {
        Capacity::Serverless => steps.push(format!("Load: {cost}.")),
        _ => {
            let raise = if figures.load_ru > figures.create_ru {
                format!("Raise it to {} RU/s and load", count(figures.load_ru))
            } else {
                "Load".into()
            };
            let basis =
                if load.steady_ru > 0.0 { "" } else { ", the least allowed, or to what your workload needs" };
            steps.extend([
                format!("{raise}: {cost}."),
                format!("Settle to {} RU/s{basis}.", count(figures.settle_ru)),
            ]);
        }
    }
    steps
}

fn notes(key: &KeyAdvice, figures: &Figures) -> Vec<String> {
    let mut notes = vec!["A container's key cannot be changed: data that is already in one needs a copy job to a new container.".to_string()];
    notes.extend(
        key.expression
            .iter()
            .map(|expression| format!("The loader and the application must both write {expression}.")),
    );
    if key.kind == KeyKind::Hierarchical {
        notes.push(
            "Hierarchical keys are for the NoSQL API only, and need SDK versions .NET 3.33, Java 4.42, JavaScript 4.0 or \
             Python 4.6. Data Factory has gaps in its support for them, and a permission cannot cover a prefix."
                .into(),
        );
    }
    if figures.partitions * PARTITION_RU > CONTAINER_RU {
        notes.push(format!(
            "A container stops at {} RU/s unless support raises it. Ask first, or partitions will split during the load.",
            count(CONTAINER_RU)
        ));
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::GB;

    #[test]
    fn a_terabyte_follows_microsofts_worked_example() {
        let load = Load {
            stored_bytes: 1000.0 * GB,
            total_ru: 1e9 * 10.0,
            steady_ru: 0.0,
            top_share: 1e-9,
            capacity: Capacity::Manual,
            prices: Prices::default(),
        };
        let Figures { partitions, create_ru, load_ru, settle_ru, hours, .. } = load.figures();
        assert_eq!((partitions, create_ru, load_ru, settle_ru), (25.0, 150_000.0, 250_000.0, 2500.0));
        assert!((hours - 11.1).abs() < 0.05, "{hours}");
        assert_eq!(Load { capacity: Capacity::Autoscale, ..load }.figures().create_ru, 250_000.0);
    }
}

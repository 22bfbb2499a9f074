//! What must hold of the model for any data, checked on made-up populations. None needs a file.

use std::sync::Arc;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::throughput::ContainerLoad;
use super::*;
use crate::cosmos::account::Capacity;
use crate::cosmos::limits::{LOGICAL_PARTITION_BYTES, PHYSICAL_PARTITION_BYTES};
use crate::data::{Document, Grouping, Key, Level, Value};
use crate::infer::{BusyKeyValue, Lifetimes, Sampling};
use crate::profile::{LogicalPartitions, Totals};
use crate::sketch::Tally;
use crate::units::GB;
use crate::workload::Workload;

const SEEDS: u64 = 40;
const KEYS: [&str; 5] = ["/tenant", "/user", "/id", "/tenant,/user", "/tenant,/user,/id"];

/// A sample of the documents of some tenants' users, and the size of the container that it is from.
struct Population {
    rows: Vec<Row>,
    full_bytes: f64,
}

struct Row {
    id: u32,
    tenant: u32,
    user: u32,
    bytes: u32,
}

impl Row {
    /// `/alias` names the same tenants as `/tenant`, in other words.
    fn value(&self, level: &Level) -> Value<'static> {
        let text = match level.source().name() {
            "id" => format!("document-{}", self.id),
            "tenant" => format!("tenant-{}", self.tenant),
            "alias" => format!("{}@alias", self.tenant),
            "user" => format!("user-{}-{}", self.tenant, self.user),
            other => panic!("there is no {other}"),
        };
        Value::String(text.into())
    }
}

impl Population {
    /// The number of tenants, their skew and the full size all vary with the seed.
    fn new(seed: u64) -> Self {
        let mut rng = StdRng::seed_from_u64(seed);
        let tenants = f64::from(rng.random_range(2..400));
        let is_skewed = rng.random();
        let full_bytes = GB * 4000f64.powf(rng.random());
        let rows = (0..2000).map(|id| {
            let draw: f64 = rng.random();
            let tenant = if is_skewed { tenants.powf(draw) } else { tenants * draw } as u32;
            Row { id, tenant, user: rng.random_range(0..12), bytes: rng.random_range(200..1500) }
        });
        Self { rows: rows.collect(), full_bytes }
    }

    fn conditions(&self, workload: Workload, outlook: Outlook) -> Conditions {
        let documents: Vec<Document> = self
            .rows
            .iter()
            .map(|row| Document { bytes: row.bytes, leaves: 8, ..Document::default() })
            .collect();
        let totals = Totals::of(&documents);
        let scale = Scale::new(totals.weight, Reach::WHOLE, Some(Size::Bytes(self.full_bytes)), false);
        Conditions::new(totals, scale, Sampling::Random, workload, outlook)
    }

    /// Writes and queries by tenant, each at this rate, and a few queries that fan out.
    fn under_load(&self, per_second: f64) -> Conditions {
        let mut workload = Workload::default();
        workload.add_writes(per_second).unwrap();
        workload.add_query("SELECT * FROM c WHERE c.tenant = @t AND c.alias = @a", per_second).unwrap();
        workload.add_query("SELECT * FROM c WHERE c.other = 1", per_second / 100.0).unwrap();
        self.conditions(workload, Outlook::default())
    }

    fn project(&self, levels: &[Level], conditions: &Conditions) -> Arc<Projection> {
        let grouping = Grouping::new(levels);
        let mut labels = vec![Vec::new(); self.rows.len()];
        for (row, label) in self.rows.iter().zip(&mut labels) {
            for level in grouping.levels() {
                row.value(level).pack(u16::MAX, label);
            }
        }
        let hashes: Vec<u64> = labels.iter().map(|label| rapidhash::v3::rapidhash_v3(label)).collect();
        let sizes: Vec<u32> = self.rows.iter().map(|row| row.bytes).collect();
        let mut tally = Tally::new(self.rows.len(), Vec::new());
        tally.add(&hashes, &sizes, &|row, label| label.extend(&labels[row]));

        let partitions =
            LogicalPartitions::from_summary(grouping, tally.summarise(conditions.input.weight, &[]), 1.0);
        let observed = Observed {
            lifetimes: Lifetimes::unknown(&partitions),
            leaders: Vec::new(),
            partitions: Arc::new(partitions),
            includes_id: levels.iter().any(|level| level.source().is_id()),
            is_whole_table: false,
            has_whole_values: false,
            sampled_groups: None,
            clump_documents: 1.0,
            most_share_with_suffix: None,
        };
        Arc::new(Projection::new(observed, &conditions.input, conditions.scale, &conditions.sampling))
    }

    fn evaluate(&self, key: &str, conditions: &Conditions) -> Evaluation {
        self.evaluate_with_busy(key, conditions, Vec::new())
    }

    fn evaluate_with_busy(&self, key: &str, conditions: &Conditions, busy: Vec<BusyKeyValue>) -> Evaluation {
        let key: Key = key.parse().unwrap();
        let projections = key.prefixes().map(|levels| self.project(levels, conditions)).collect();
        Evaluation::new(
            key,
            KeyMeasurements { projections, moment_share: None, undivided_moment_share: None, busy },
            conditions,
        )
    }
}

fn for_each_key(law: impl Fn(&Population, &str, &str)) {
    for seed in 0..SEEDS {
        let population = Population::new(seed);
        for key in KEYS {
            law(&population, key, &format!("{key} with seed {seed}"));
        }
    }
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64, case: &str) {
    assert!((found - expected).abs() <= tolerance * expected, "{found} is not {expected} for {case}");
}

/// What all the physical partitions hold, as multiples of the container's bytes and of its requests.
fn placed_shares(population: &Population, key: &str) -> Vec<f64> {
    let conditions = population.under_load(100.0);
    let evaluation = population.evaluate(key, &conditions);
    let mut shares = Vec::new();
    for ranges in [1, 7, 100] {
        let partitions = evaluation.values.physical_partitions(ranges);
        let stored_bytes: f64 = partitions.iter().map(|partition| partition.contents.stored_bytes).sum();
        shares.push(stored_bytes / conditions.scale.stored_bytes());
        shares.push(partitions.iter().map(|partition| partition.contents.request_share).sum());
    }
    shares
}

#[test]
fn bytes_and_requests_are_conserved_when_the_input_is_complete() {
    for seed in 0..SEEDS {
        // Each row stands for up to 2 GB, so that ranges split.
        let mut population = Population::new(seed);
        population.rows.iter_mut().for_each(|row| row.bytes *= 1_400_000);
        population.full_bytes = population.rows.iter().map(|row| f64::from(row.bytes)).sum();
        for key in KEYS {
            for share in placed_shares(&population, key) {
                assert_close(share, 1.0, 1e-9, &format!("{key} with seed {seed}"));
            }
        }
    }
}

/// From a sample, each value is projected by itself, and together they can come to more than the container.
#[test]
fn a_projection_loses_no_bytes_or_requests_and_gains_few() {
    for_each_key(|population, key, case| {
        for share in placed_shares(population, key) {
            assert!((1.0 - 1e-9..1.05).contains(&share), "{share} of {case}");
        }
    });
}

#[test]
fn a_physical_partition_overfills_only_for_want_of_a_place_to_cut() {
    for_each_key(|population, key, case| {
        let evaluation = population.evaluate(key, &population.under_load(100.0));
        let largest_value =
            evaluation.values.logical_partitions().map(|node| node.contents.stored_bytes).fold(0.0, f64::max);
        for partition in &evaluation.simulation.layout.partitions {
            assert!(partition.contents.stored_bytes <= PHYSICAL_PARTITION_BYTES + largest_value, "{case}");
        }
    });
}

/// Across different numbers of ranges it can need fewer, because heavy values that shared a range may part.
#[test]
fn more_load_never_needs_fewer_ru_of_the_same_ranges() {
    for_each_key(|population, key, case| {
        let by_load = [100.0, 110.0, 2000.0, 50_000.0].map(|per_second| {
            let conditions = population.under_load(per_second);
            let evaluation = population.evaluate(key, &conditions);
            let hot_spot = evaluation.simulation.hot_spot.clone();
            let load = ContainerLoad::new(&evaluation.demand, None, hot_spot, &conditions);
            [1, 7, 100].map(|ranges| load.layout(&evaluation.values, ranges).needed_ru(Capacity::Manual))
        });
        for pair in by_load.windows(2) {
            assert!(pair[0].iter().zip(&pair[1]).all(|(lighter, heavier)| lighter < heavier), "{case}");
        }
    });
}

#[test]
fn three_times_the_load_never_needs_fewer_ru_however_it_is_laid_out() {
    for_each_key(|population, key, case| {
        let needed_ru = [100.0, 300.0, 900.0, 2700.0, 8100.0, 24_300.0]
            .map(|per_second| population.evaluate(key, &population.under_load(per_second)).needed_ru());
        assert!(needed_ru.is_sorted(), "{needed_ru:?} for {case}");
    });
}

#[test]
fn equal_groupings_have_equal_hot_values() {
    for seed in 0..SEEDS {
        let population = Population::new(seed);
        let conditions = population.under_load(1000.0);
        // Each pair divides the documents in the same way, and routes the same requests.
        for keys in
            [["/tenant", "/alias"], ["/tenant", "/tenant,/alias"], ["/tenant,/alias", "/alias,/tenant"]]
        {
            let case = format!("{keys:?} with seed {seed}");
            let [first, second] = keys.map(|key| population.evaluate(key, &conditions));
            assert_eq!(
                first.logical_partitions().largest_stored_bytes,
                second.logical_partitions().largest_stored_bytes,
                "{case}"
            );
            assert_close(first.simulation.hot_spot.ru, second.simulation.hot_spot.ru, 1e-6, &case);
            assert_eq!(first.ceilings.container_ru, second.ceilings.container_ru, "{case}");
        }
    }
}

#[test]
fn a_busy_value_moves_load_and_adds_none() {
    for_each_key(|population, key, case| {
        let conditions = population.under_load(1000.0);
        let first_level = key.parse::<Key>().unwrap().levels()[0].clone();
        let busy = BusyKeyValue { values: vec![population.rows[0].value(&first_level)], share: 0.4 };
        let even = population.evaluate(key, &conditions);
        let skewed = population.evaluate_with_busy(key, &conditions, vec![busy]);
        assert_close(skewed.demand.total_ru(), even.demand.total_ru(), 1e-9, case);
        assert!(skewed.simulation.busiest_when_new_ru >= 0.4 * even.demand.routed_ru(), "{case}");
    });
}

#[test]
fn a_container_needs_at_least_what_its_requests_are_charged() {
    for_each_key(|population, key, case| {
        let evaluation = population.evaluate(key, &population.under_load(1000.0));
        let charged_ru: f64 = evaluation.operations.iter().map(|cost| cost.per_second * cost.charge).sum();
        assert!(evaluation.needed_ru() >= charged_ru * (1.0 - 1e-9), "{case}");
    });
}

#[test]
fn a_partition_is_full_on_the_day_that_it_is_said_to_fill() {
    let population = Population { full_bytes: 10.0 * GB, ..Population::new(0) };
    let futures = [
        (Growth::Steady(GB), None),
        (Growth::Steady(100.0 * GB), Some(90.0)),
        (Growth::Compound(1.01), None),
    ];
    for (rate, ttl_days) in futures {
        let outlook = Outlook { stated_growth: Some(rate), ttl_days, ..Outlook::default() };
        let conditions = population.conditions(Workload::default(), outlook);
        let filling = population.evaluate("/tenant", &conditions).filling.unwrap();
        let days = filling.first.days.unwrap();
        let until_then = Outlook { horizon_days: Some(days), ..outlook };
        let worst = population
            .evaluate("/tenant", &population.conditions(Workload::default(), until_then))
            .worst_stored_bytes;
        assert_close(worst.value as f64, LOGICAL_PARTITION_BYTES, 1e-6, &format!("{outlook:?}"));
    }
}

//! Whatever the options, every part of a report tells of the same container.

use pkadvise::report::{Format, Gate, Gated, KeyAdvice, Severity, Style, Verdict};
use pkadvise::{AuditOptions, Capacity, Growth, Options, Report, Rule, Sampling, Size, Workload};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::stories::*;
use crate::support::{Folder, rng};

const CASES: u64 = 120;
const LIMIT_BYTES: u64 = 20 << 30;

struct Case {
    folder: Folder,
    options: Options,
    report: Report,
}

/// Some data sets have a document with no tenant, or two with one id.
fn documents(seed: u64, rng: &mut StdRng) -> Vec<Value> {
    let tenants = log_uniform(rng, 3.0, 500.0) as u32;
    let days = rng.random_range(10..700);
    let mut documents = generate(seed, 1500, |rng, number| {
        let (tenant, at) = (skewed(rng, tenants), time(rng.random_range(0..days * DAY)));
        json!({
            "id": format!("e{number}"),
            "tenantId": format!("t{tenant}"),
            "userId": format!("u{tenant}-{}", rng.random_range(0..20)),
            "day": at[..10],
            "createdAt": at,
        })
    });
    match rng.random_range(0..8) {
        0 => documents[0]["tenantId"] = Value::Null,
        1 => documents[0]["id"] = "e1".into(),
        _ => {}
    }
    documents
}

fn workload(rng: &mut StdRng) -> String {
    let mut toml = String::new();
    for filter in ["c.tenantId = @t", "c.tenantId = @t AND c.userId = @u", "c.userId = @u", "c.day = @d"] {
        if rng.random_bool(0.4) {
            toml += &query(filter, log_uniform(rng, 1.0, 3000.0) as u32, filter);
        }
    }
    if rng.random_bool(0.6) {
        toml += &creates(log_uniform(rng, 1.0, 8000.0) as u32);
    }
    if rng.random_bool(0.25) {
        toml +=
            &format!("[[busy]]\npath = '/tenantId'\nvalue = 't2'\nshare = {}\n", rng.random_range(0.1..0.7));
    }
    toml
}

impl Case {
    fn new(seed: u64) -> Self {
        let rng = &mut rng(seed);
        let folder = Folder::of(&documents(seed, rng)).with("workload.toml", workload(rng));
        let mut options = Options {
            workload: Workload::from_file(&folder.path("workload.toml")).unwrap(),
            ..Options::default()
        };
        let scenario = &mut options.scenario;
        scenario.size = rng.random_bool(0.8).then(|| Size::Bytes(GB * log_uniform(rng, 0.1, 30_000.0)));
        scenario.sampling = if rng.random_bool(0.3) { Sampling::Window } else { Sampling::Random };
        scenario.ttl_days = rng.random_bool(0.3).then(|| log_uniform(rng, 1.0, 2000.0));
        scenario.horizon_days = rng.random_bool(0.3).then(|| log_uniform(rng, 30.0, 3000.0));
        scenario.growth = match rng.random_range(0..6) {
            0 => Some(Growth::Steady(GB * log_uniform(rng, 0.01, 100.0))),
            1 => Some(Growth::Compound(1.0 + log_uniform(rng, 1e-4, 3e-3))),
            _ => None,
        };
        let account = &mut options.workload.account;
        account.capacity = *[Capacity::Manual, Capacity::Manual, Capacity::Autoscale, Capacity::Serverless]
            .choose(rng)
            .unwrap();
        if account.capacity != Capacity::Serverless && rng.random_bool(0.2) {
            account.ru = Some(log_uniform(rng, 400.0, 200_000.0) as u64);
        }
        let report = pkadvise::advise(&[folder.path("data").to_string_lossy()], &options).unwrap();
        Self { folder, options, report }
    }

    /// An audit of one of the keys, named as the ranking printed it.
    fn audit(&self, key: &KeyAdvice) -> Report {
        let mut options = Options { audit: Some(AuditOptions::default()), ..self.options.clone() };
        options.scenario.add_key(key.name.parse().unwrap());
        pkadvise::advise(&[self.folder.path("data").to_string_lossy()], &options).unwrap()
    }
}

fn fills(key: &KeyAdvice) -> bool {
    key.at_horizon.as_ref().unwrap().largest_stored_bytes.value > LIMIT_BYTES
}

fn a_key_that_fills_never_passes_nor_outranks_a_usable_one_that_does_not(report: &Report) {
    let mut usable = report.keys.iter().filter(|key| key.verdict != Verdict::Fail);
    // With no rate, an assumed size is all that could fill it.
    if report.assumptions.horizon_days.is_some() && usable.any(fills) {
        for later in usable {
            let limits = [
                Rule::PartitionFills,
                Rule::LogicalPartitionLimit,
                Rule::HotPartition,
                Rule::LowCardinalityFirstLevel,
            ];
            assert!(
                later.findings.iter().any(|found| limits.contains(&found.rule)),
                "{} is behind a key that fills",
                later.name
            );
        }
    }
    for key in &report.keys {
        let may_fill = key.at_horizon.as_ref().unwrap().largest_stored_bytes.high > LIMIT_BYTES;
        assert!(key.verdict != Verdict::Pass || (!may_fill && key.required_ru.is_some()), "{}", key.name);
    }
}

fn ratios_and_ceilings_match_the_table(report: &Report) {
    let best = &report.keys[0];
    for key in &report.keys {
        if let Some((ratio, _)) =
            key.why.strip_prefix("It needs ").and_then(|rest| rest.split_once("x the RU/s"))
        {
            let shown = key.required_ru.unwrap() as f64 / best.required_ru.unwrap() as f64;
            assert!(
                (ratio.replace(',', "").parse::<f64>().unwrap() / shown - 1.0).abs() < 0.01,
                "{}",
                key.why
            );
        }
        assert!(
            key.required_ru.is_some() || key.ceilings.ru.is_some(),
            "{} is never hot, and has no fit",
            key.name
        );
        assert!(!key.why.contains("carries 1x") && !key.why.contains("NaN"), "{}: {}", key.name, key.why);
    }
}

fn the_plan_creates_the_container_that_was_scored(report: &Report, key: &KeyAdvice) {
    let plan = report.load_plan.as_ref().unwrap();
    let load = key.load.as_ref().unwrap();
    assert_eq!((&plan.key, plan.hours, plan.usd), (&key.name, load.hours, load.usd));
    assert!(plan.physical_partitions <= key.physical_partitions);
    let Some((create_ru, load_ru)) = plan.create_ru.zip(plan.load_ru) else {
        return assert_eq!(plan.physical_partitions, 1);
    };
    assert_eq!(plan.settle_ru, key.required_ru);
    let settle_ru = plan.settle_ru.or(plan.least_ru).unwrap();
    let (each_ru, share_kept) = if plan.capacity == Capacity::Manual { (6000, 100) } else { (10_000, 10) };
    assert_eq!(plan.physical_partitions, create_ru.div_ceil(each_ru));
    assert!(create_ru <= load_ru && create_ru <= 1_000_000 && settle_ru >= load_ru / share_kept);
    assert!(settle_ru <= key.physical_partitions * 10_000 || fills(key), "{plan:?}");
}

fn a_deadline_opens_every_view(report: &Report, key: &KeyAdvice) {
    let Some(deadline) = &report.load_plan.as_ref().unwrap().deadline else {
        return assert!(
            !fills(key) || report.assumptions.size_assumed || report.assumptions.size_implied,
            "{}",
            key.name
        );
    };
    assert!(report.recommendation.deadlines.contains(deadline) && key.verdict != Verdict::Pass);
    for format in [Format::Table, Format::Markdown] {
        let text = report.render(format, &Style::default());
        assert!(text.lines().take(8).any(|line| line.contains("a logical partition")), "{text}");
    }
    let page = report.render(Format::Html, &Style::default());
    assert!(page.split("</header>").next().unwrap().contains(deadline.as_str()));
}

#[test]
fn every_part_of_a_report_tells_one_story() {
    for seed in 0..CASES {
        println!("seed {seed}");
        let case = Case::new(seed);
        a_key_that_fills_never_passes_nor_outranks_a_usable_one_that_does_not(&case.report);
        ratios_and_ceilings_match_the_table(&case.report);

        let rng = &mut rng(seed);
        for ranked in case.report.keys.sample(rng, 3) {
            let report = case.audit(ranked);
            let named = report.keys.iter().find(|key| key.asked).unwrap();
            let mut as_if_unnamed = named.clone();
            as_if_unnamed.asked = false;
            assert_eq!(json!(as_if_unnamed), json!(ranked), "naming {} changed it", ranked.name);
            assert_eq!(report.recommendation.key, case.report.recommendation.key);

            let go = report.audit.as_ref().unwrap().go;
            assert!(go || ranked.verdict != Verdict::Pass, "{} passes, and its audit is No go", ranked.name);
            assert!(!go || ranked.verdict != Verdict::Fail, "{} fails, and its audit is Go", ranked.name);
            let is_growth_guessed =
                report.recommendation.assumptions.iter().any(|line| line.contains("as a guess"));
            let has_given_everything = !report.assumptions.size_assumed
                && !report.assumptions.workload_assumed
                && !is_growth_guessed;
            if has_given_everything && ranked.verdict != Verdict::Pass {
                let gate = Gate {
                    fail_on: Severity::Warning,
                    accept: Vec::new(),
                    gated: Gated::Keys(vec![ranked.name.parse().unwrap()]),
                };
                assert!(
                    gate.failures(&report).iter().any(|failure| failure.key.is_some()),
                    "{}",
                    ranked.name
                );
            }
            the_plan_creates_the_container_that_was_scored(&report, named);
            a_deadline_opens_every_view(&report, named);
        }
    }
}

#[test]
fn no_hierarchy_that_the_search_left_out_is_clearly_cheaper_than_its_choice() {
    const PATHS: [&str; 4] = ["/tenantId", "/userId", "/day", "/id"];
    let mut names = Vec::new();
    for first in &PATHS[..3] {
        for second in PATHS.iter().filter(|&second| second != first) {
            names.push(format!("{first},{second}"));
            let thirds = PATHS.iter().filter(|third| ![first, second].contains(third) && *second != "/id");
            names.extend(thirds.map(|third| format!("{first},{second},{third}")));
        }
    }
    for seed in 0..CASES / 2 {
        let Case { folder, mut options, report } = Case::new(seed);
        options.scenario.also_list = names.iter().map(|name| name.parse().unwrap()).collect();
        let with_all = pkadvise::advise(&[folder.path("data").to_string_lossy()], &options).unwrap();
        let (found, best) = (&report.keys[0], &with_all.keys[0]);
        let ru = |key: &KeyAdvice| key.required_ru.map_or(f64::INFINITY, |ru| ru as f64);
        let is_as_good = best.verdict == Verdict::Fail
            || report.assumptions.workload_assumed
            || (found.verdict != Verdict::Fail && ru(found) <= 1.1 * ru(best));
        assert!(is_as_good, "seed {seed}: {} beats {}", best.name, found.name);
    }
}

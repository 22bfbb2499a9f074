//! The Rust library: its errors, its options, and the pipeline for a cluster.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use pkadvise::cluster::{self, Driver, Task};
use pkadvise::report::{Format, Role, Style};
use pkadvise::{AuditOptions, Capacity, ErrorKind, Growth, Options, Path, Sampling, Size, Unwrap, Workload};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::support::*;

fn kind_of_error(text: &str, options: &Options) -> ErrorKind {
    let folder = Folder::new().with("data", text);
    pkadvise::advise(&[folder.path("data").to_string_lossy()], options).unwrap_err().kind()
}

#[test]
fn errors_are_told_apart_by_their_kind() {
    let options = Options::default();
    assert_eq!(kind_of_error("", &options), ErrorKind::NoDocuments);
    assert_eq!(kind_of_error("{\"a\":1}\n{\"a\":}\n", &options), ErrorKind::MalformedInput);
    assert_eq!(kind_of_error("<html></html>", &options), ErrorKind::UnsupportedInput);
    assert_eq!(pkadvise::advise(&["no such file"], &options).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(Workload::from_sql("SELECT * FORM c").unwrap_err().kind(), ErrorKind::InvalidWorkload);
    assert_eq!(
        Workload::from_toml("prices.storage_gb_month = nan").unwrap_err().kind(),
        ErrorKind::InvalidWorkload
    );
}

#[test]
fn a_key_that_the_service_would_refuse_is_refused() {
    let [a, b, c, d] = ["a", "b", "c", "d"].map(Path::top);
    for paths in [vec![], vec![Path::default()], vec![a.clone(), a.clone()], vec![a, b, c, d]] {
        assert!(pkadvise::Key::new(&paths).is_err());
        let mut options = Options::default();
        options.scenario.keys.push(paths);
        assert_eq!(kind_of_error("{\"a\":1}", &options), ErrorKind::InvalidOptions);
    }
}

/// Mostly a number that makes some sense, however odd, and now and then one that makes none.
fn odd_number(rng: &mut StdRng) -> f64 {
    let sensible = [f64::MIN_POSITIVE, 1e-9, 0.4, 1.0, 1.0 + f64::EPSILON, 7.0, 1e6, 1e12, 1e300, f64::MAX];
    let senseless = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1.0, 0.0];
    *if rng.random_bool(0.9) { &sensible[..] } else { &senseless[..] }.choose(rng).unwrap()
}

fn odd_path(rng: &mut StdRng) -> Path {
    let name = ["id", "shopId", "day", "tags", "absent", ""].choose(rng).unwrap();
    if rng.random_bool(0.02) { Path::default() } else { Path::top(name) }
}

fn sometimes<T>(rng: &mut StdRng, make: impl FnOnce(&mut StdRng) -> T) -> Option<T> {
    rng.random_bool(0.35).then(|| make(rng))
}

fn odd_options(rng: &mut StdRng) -> Options {
    let mut options =
        Options { threads: Some(*[0, 1, 2, 2, 2, 3, usize::MAX].choose(rng).unwrap()), ..Options::default() };
    options.audit = sometimes(rng, |rng| AuditOptions { keep_places: rng.random(), accept: Vec::new() });
    options.quick_bytes = sometimes(rng, |rng| odd_number(rng) as u64).filter(|_| options.audit.is_none());
    if rng.random_bool(0.05) {
        options.read.unwrap = Unwrap::At(odd_path(rng));
    }

    let scenario = &mut options.scenario;
    scenario.keys.extend(sometimes(rng, |rng| (0..rng.random_range(0..4)).map(|_| odd_path(rng)).collect()));
    scenario.size =
        sometimes(rng, |rng| [Size::Bytes, Size::Documents].choose(rng).unwrap()(odd_number(rng).min(1e12)));
    scenario.growth =
        sometimes(rng, |rng| [Growth::Steady, Growth::Compound].choose(rng).unwrap()(odd_number(rng)));
    scenario.ttl_days = sometimes(rng, odd_number);
    scenario.horizon_days = sometimes(rng, odd_number);
    scenario.time_path = sometimes(rng, odd_path);
    scenario.id_path = sometimes(rng, odd_path);
    scenario
        .roles
        .extend(sometimes(rng, |rng| (odd_path(rng), *[Role::Identifier, Role::Time].choose(rng).unwrap())));
    scenario.sampling =
        [Sampling::Random, Sampling::Window, Sampling::Groups(odd_path(rng))].choose(rng).unwrap().clone();

    let workload = &mut options.workload;
    // A rate that is refused leaves the workload as it was.
    _ = workload.add_writes(odd_number(rng));
    _ = workload.add_query("SELECT * FROM c WHERE c.shopId = @shop", odd_number(rng));
    workload.account.capacity =
        *[Capacity::Manual, Capacity::Autoscale, Capacity::Serverless].choose(rng).unwrap();
    workload.account.regions = sometimes(rng, |rng| odd_number(rng) as u32).unwrap_or(1);
    workload.account.ru = sometimes(rng, |rng| odd_number(rng).min(1e7) as u64);
    options
}

#[test]
fn any_options_give_a_report_that_shows_and_loads_or_else_an_error() {
    let day = |number| format!("2026-01-{:02}", 1 + number / 20);
    let document = |n: u32| json!({"id": format!("e{n}"), "shopId": n % 7, "day": day(n), "tags": [n]});
    let folder = Folder::of(&(0..300).map(document).collect::<Vec<_>>());
    let mut reports = 0;
    for seed in 0..400 {
        let mut rng = rng(seed);
        let options = odd_options(&mut rng);
        let report = match pkadvise::advise(&[folder.path("data").to_string_lossy()], &options) {
            Ok(report) => report,
            Err(error) if options.read.unwrap == Unwrap::Auto => {
                assert_eq!(error.kind(), ErrorKind::InvalidOptions, "{error} for {options:?}");
                continue;
            }
            // A path to unwrap can also leave no documents.
            Err(_) => continue,
        };
        let account_of = sometimes(&mut rng, |rng| odd_path(rng).to_string());
        let style = Style { width: *[0, 1, 80, u16::MAX].choose(&mut rng).unwrap(), color: true, account_of };
        let loaded = pkadvise::Report::from_json(&report.render(Format::Json, &style));
        let loaded = loaded.unwrap_or_else(|error| panic!("{error} for {options:?}"));
        for format in [Format::Table, Format::Markdown, Format::Html] {
            assert!(
                loaded.render(format, &style) == report.render(format, &style),
                "{format:?} for {options:?}"
            );
        }
        reports += 1;
    }
    assert!(reports > 100, "only {reports} runs got as far as a report");
}

/// These are slow to model, so the test of random options stops short of them.
#[test]
fn the_greatest_sizes_and_throughputs_give_a_report() {
    let folder =
        Folder::of(&(0..300).map(|n| json!({"id": format!("e{n}"), "shopId": n % 7})).collect::<Vec<_>>());
    let advise = |size, ru| {
        let mut options = Options::default();
        options.scenario.size = Some(size);
        options.workload.account.ru = Some(ru);
        pkadvise::advise(&[folder.path("data").to_string_lossy()], &options)
    };
    for (size, ru) in
        [(Size::Bytes(1e16), 1), (Size::Documents(1e14), u64::MAX), (Size::Documents(300.0), u64::MAX)]
    {
        let saved = advise(size, ru).unwrap().render(Format::Json, &Style::default());
        assert!(!pkadvise::Report::from_json(&saved).unwrap().keys.is_empty());
    }
    for size in [Size::Bytes(f64::MAX), Size::Documents(f64::MAX), Size::Bytes(1.0)] {
        assert_eq!(advise(size, 1).unwrap_err().kind(), ErrorKind::InvalidOptions);
    }
}

/// This is the first release's API, used as its manual showed.
#[test]
fn a_program_for_the_first_release_still_works() {
    #[expect(unused_imports, reason = "the test is that these names resolve")]
    use pkadvise::{
        Account, Advisor, Consistency, Disclosure, Error, Header, Progress, ReadOptions, Result, Rule,
        Scenario,
        report::{
            Assumptions, Audit, AuditFinding, Branch, Ceilings, Charts, Estimate, Example, Explanation,
            Filling, Finding, Heat, InputTotals, KeyAdvice, KeyKind, Language, LoadPlan, LogicalPartition,
            OperationSummary, PathAdvice, PhysicalPartition, Projected, Recommendation, Remedy, RemedyKind,
            Route, Severity, Sizes, Throttling, Verdict, rules_manual,
        },
    };

    let folder = Folder::with_samples();
    let scenario = Scenario { keys: vec![vec!["/status".parse().unwrap()]], ..Scenario::default() };
    let options = Options { scenario, audit: Some(AuditOptions::default()), ..Options::default() };
    let inputs = [folder.path("samples/orders.jsonl").to_string_lossy().into_owned()];
    let report = Advisor::open(&inputs, &options).unwrap().advise().unwrap();
    assert_eq!((report.keys[0].kind, report.keys[0].verdict), (KeyKind::Single, Verdict::Pass));
    assert_eq!(report.audit.unwrap().key, "/status");
}

fn batch(rows: std::ops::Range<u32>) -> RecordBatch {
    let column = |value: fn(u32) -> String| {
        Arc::new(StringArray::from_iter_values(rows.clone().map(value))) as ArrayRef
    };
    let ids = column(|row| format!("order-{row}"));
    RecordBatch::try_from_iter([("id", ids), ("shopId", column(|row| format!("shop-{}", row % 70)))]).unwrap()
}

/// One pass, with a task for each batch.
fn pass(driver: &Driver, batches: &[RecordBatch]) -> Vec<u8> {
    let mut merged = Task::new(&driver.plan(), 0).unwrap();
    for (part, batch) in (0..).zip(batches) {
        let mut task = Task::new(&driver.plan(), part).unwrap();
        task.add(&if driver.is_surveying() { batch.slice(0, 10) } else { batch.clone() }).unwrap();
        merged.merge(&task.partial()).unwrap();
    }
    merged.partial()
}

#[test]
fn a_driver_and_its_tasks_give_the_report_of_one_process_and_of_a_file() {
    let batches = [batch(0..100), batch(100..5000), batch(5000..6000)];
    let mut driver = Driver::new(Options::default(), 6000).unwrap();
    let distributed = loop {
        if let Some(report) = driver.accept(&pass(&driver, &batches)).unwrap() {
            break report;
        }
    };
    assert_eq!(driver.accept(&pass(&driver, &batches)).unwrap_err().kind(), ErrorKind::InvalidPartial);

    let substance = |report: pkadvise::Report| Report(serde_json::to_value(report).unwrap()).substance();
    let documents: Vec<Value> = (0..6000)
        .map(|row| json!({"id": format!("order-{row}"), "shopId": format!("shop-{}", row % 70)}))
        .collect();
    let of_file = advise(&documents, &[]).substance();
    assert!(substance(distributed) == of_file);
    assert!(substance(cluster::advise(&batches, Options::default()).unwrap()) == of_file);
}

#[test]
fn a_driver_refuses_a_stale_pass_and_rows_that_changed() {
    let batches = [batch(0..100)];
    let mut driver = Driver::new(Options::default(), 101).unwrap();
    let survey = pass(&driver, &batches);
    assert!(driver.accept(&survey).unwrap().is_none());
    assert_eq!(driver.accept(&survey).unwrap_err().kind(), ErrorKind::InvalidPartial);
    assert_eq!(driver.accept(&pass(&driver, &batches)).unwrap_err().kind(), ErrorKind::InputChanged);
}

//! The load plan is one that we would pay for, and the reasons name the true cause.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::stories::*;
use crate::support::*;

fn evenly_over(tenants: u32) -> Vec<Value> {
    generate(
        1,
        6000,
        |_, number| json!({"id": format!("e{number}"), "tenantId": format!("t{}", number % tenants), "userId": format!("u{}", number % 3000)}),
    )
}

fn plan(documents: &[Value], flags: &str) -> Value {
    advise(documents, &words(flags)).0["load_plan"].clone()
}

fn settings(plan: &Value) -> [f64; 3] {
    ["physical_partitions", "create_ru", "load_ru"].map(|field| number(&plan[field]))
}

/// The guide's items are 1 KB and cost 10 RU, and it takes a terabyte to be a billion of them.
#[test]
fn a_terabyte_follows_microsofts_worked_example() {
    let documents = evenly_over(5);
    let stored = number(&advise(&documents, &["--size", "1000GB"]).0["assumptions"]["stored_bytes"]);
    let size = format!("--size {}GB -k /id --writes 1", 999e3 * GB / stored);
    let report = advise(&documents, &words(&size));
    let manual = &report.0["load_plan"];
    assert_eq!((settings(manual), &manual["settle_ru"]), ([25.0, 150_000.0, 250_000.0], &json!(2500)));
    let total_charge =
        number(&report.0["assumptions"]["documents"]) * number(&report.key("/id")["charges"]["writes"]);
    assert_near(&manual["hours"], 11.1 * total_charge / 1e10, 0.01);
    assert_eq!(
        settings(&plan(&documents, &format!("{size} --capacity autoscale"))),
        [25.0, 250_000.0, 250_000.0]
    );
}

#[test]
fn the_quota_caps_the_partitions_that_a_container_starts_with() {
    for (capacity, partitions) in [("manual", 167.0), ("autoscale", 100.0)] {
        let plan = plan(&evenly_over(5), &format!("--size 10TB -k /id --capacity {capacity}"));
        assert_eq!(settings(&plan), [partitions, 1e6, 1e6]);
        assert_says(&plan["steps"], "The bottleneck is the container's quota");
    }
}

#[test]
fn a_giant_tenant_is_named_and_costs_little_more_to_load_than_an_even_key() {
    let events = events(PLAIN, 12_000);
    let [skewed, even] =
        ["/tenantId,/userId", "/id"].map(|key| plan(&events, &format!("--size 1TB -k {key}")));
    assert!(number(&skewed["usd"]) < 1.5 * number(&even["usd"]), "{skewed}");
    assert!(number(&skewed["load_ru"]) <= 40_000.0);
    assert_says(skewed["steps"][1].as_str().unwrap(), "\"tenant-1\"");
}

#[test]
fn five_tenants_start_on_one_partition_and_leave_none_empty() {
    let report = advise(&evenly_over(5), &words("--size 2TB -k /tenantId,/userId"));
    let key = report.key("/tenantId,/userId");
    assert_eq!(finding(key, "low-cardinality-first-level")["severity"], "warning");
    assert_eq!(report.0["load_plan"]["physical_partitions"], 1);
    assert_says(&report.0["load_plan"]["steps"], "as they split");
    assert_near(&key["physical_partitions"], number(&report.key("/id")["physical_partitions"]), 0.35);
}

#[test]
fn the_definition_has_the_partitions_that_the_key_was_scored_on() {
    let report = advise(&evenly_over(12), &words("--size 1GB --writes 4000 --ttl 1h -k /tenantId"));
    let scored = &report.key("/tenantId")["physical_partitions"];
    assert!(number(scored) > number(&report.key("/id")["physical_partitions"]));
    assert_eq!(&report.0["load_plan"]["physical_partitions"], scored);
}

#[test]
fn a_serverless_account_refuses_regions_and_throughput() {
    for flags in ["--regions 3", "--ru 5000"] {
        let refusal =
            Folder::of(&evenly_over(5)).refusal(&words(&format!("data --capacity serverless {flags}")));
        assert_says(refusal, "one region and no RU/s");
    }
}

#[test]
fn a_dearer_read_is_not_put_down_to_skew() {
    let workload = query("list", 100, "c.tenantId = @t")
        + "[[operation]]\nname = 'open'\nkind = 'read'\nper_second = 2000\nknows = ['/id', '/tenantId']\n";
    let report = advise_for(&evenly_over(300), &workload, &words("--size 1GB -k /tenantId,/userId"));
    assert_says(
        report.key("/tenantId,/userId")["why"].as_str().unwrap(),
        "because \"open\" costs 2.93 RU and not 1.",
    );
}

#[test]
fn a_busy_value_counts_under_every_key_that_holds_it_however_few_its_rows() {
    for user in ["u7", "nobody"] {
        let workload =
            creates(4000) + &format!("[[busy]]\npath = '/userId'\nvalue = '{user}'\nshare = 0.5\n");
        let keys = ["/userId", "/tenantId,/userId", "/tenantId + /userId"];
        let args: Vec<&str> = keys.iter().flat_map(|key| ["-k", key]).chain(["--size", "1GB"]).collect();
        let report = advise_for(&evenly_over(300), &workload, &args);
        for key in keys.map(|key| report.key(key)) {
            assert_eq!(finding(key, "hot-partition")["severity"], "error", "{user} under {}", key["name"]);
            assert_near(&key["ceilings"]["ru"], 20_000.0, 0.03);
        }
    }
}

#[test]
fn a_suffix_divides_a_busy_value_by_its_count_and_no_further() {
    let workload = creates(4000) + "[[busy]]\npath = '/userId'\nvalue = 'u7'\nshare = 0.5\n";
    let report = advise_for(&evenly_over(300), &workload, &["-k", "/userId + 1..10", "--size", "1GB"]);
    assert_near(&report.key("/userId + 1..10")["ceilings"]["ru"], 200_000.0, 0.03);
}

#[test]
fn when_no_key_would_help_the_documents_and_the_index_are_named() {
    let large =
        generate(1, 100, |_, number| json!({"id": number.to_string(), "lines": vec!["x".repeat(100); 800]}));
    let report = advise(&large, &words("--size 500GB --writes 200 --ru 20000"));
    assert_says(finding(&report.keys()[0], "under-provisioned"), "no key would help");
    assert_eq!(report.0["remedies"][0]["kind"], "cheaper-writes");
    assert_says(&report.0["remedies"][0]["message"], "320 for indexing its 801 values");
}

#[test]
fn rates_under_one_a_second_shortlist_as_larger_ones_do() {
    let documents = generate(1, 3000, |_, n| {
        Value::Object(
            (0..9).map(|path| (format!("p{path}Id"), json!(format!("v{}", n % (101 + path))))).collect(),
        )
    });
    let tried = |scale: f64| {
        let operation = |path: u32| {
            let rate = scale * f64::from(1 + path);
            format!(
                "[[operation]]\nkind = 'read'\nper_second = {rate}\nknows = ['/p{path}Id', '/p{}Id']\n",
                (path + 1) % 9
            )
        };
        let report = advise_for(&documents, &(0..9).map(operation).collect::<String>(), &["--size", "1TB"]);
        report.keys().iter().map(|key| key["name"].to_string()).collect::<BTreeSet<_>>()
    };
    assert_eq!(tried(1.0 / 1024.0), tried(1.0));
}

#[test]
fn the_bottleneck_is_named_with_its_own_share() {
    let documents = generate(1, 5000, |_, number| {
        let (tenant, bytes) = match number % 50 {
            0 => ("large".to_string(), 8000),
            1..26 => ("many".into(), 0),
            _ => (format!("t{}", number % 900), 0),
        };
        json!({"id": format!("e{number}"), "tenantId": tenant, "body": ["x".repeat(bytes)]})
    });
    let plan = plan(&documents, "--size 2TB -k /tenantId,/id");
    assert_says(plan["steps"][1].as_str().unwrap(), "\"many\", which takes 50% of the load");
}

#[test]
fn a_staged_load_buys_more_rather_than_take_months_and_keeps_to_the_quota() {
    let events = events(PLAIN, 12_000);
    assert!(number(&plan(&events, "--size 10TB -k /tenantId,/id")["hours"]) <= 30.0 * 24.0);
    assert_eq!(plan(&events, "--size 200TB -k /id --capacity autoscale")["load_ru"], 1_000_000);
}

#[test]
fn a_load_that_no_size_would_serve_fails_even_with_no_size() {
    let workload = query("tenant", 50_000, "c.tenantId = @t");
    let report = advise_for(&evenly_over(5), &workload, &["-k", "/tenantId,/id"]);
    assert_eq!((&report.key("/tenantId,/id")["verdict"], report.best()), (&json!("fail"), "none"));
    assert!(report.0["remedies"].as_array().unwrap().iter().any(|remedy| remedy["kind"] == "lighter-load"));
}

#[test]
fn keys_under_the_minimum_tie_and_the_one_that_routes_wins() {
    let workload = query("tenant", 1, "c.tenantId = @t")
        + &creates(3)
        + "[[busy]]\npath = '/tenantId'\nvalue = 't1'\nshare = 0.9\n";
    let report = advise_for(&evenly_over(300), &workload, &words("--size 100GB --growth 0"));
    assert_eq!(report.best(), "/tenantId");
}

//! From a sample to the full container, and from today to the day that a partition fills.

use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::stories::*;
use crate::support::*;

fn largest<'a>(report: &'a Report, key: &str) -> &'a Value {
    &report.key(key)["projected"]["largest_bytes"]
}

/// Each of 20 devices sends 1 KB a second, and starts a new visit every 20 seconds.
fn window() -> Vec<Value> {
    generate(1, 6000, |_, number| {
        let (device, second) = (number % 20, number / 20);
        let mut reading = json!({
            "id": format!("r{number:05}"),
            "deviceId": format!("d{device:02}"),
            "visitId": format!("v{device:02}-{:02}", second / 20),
            "at": time(second.into()),
            "pad": [""],
        });
        reading["pad"][0] = "x".repeat(1024 - reading.to_string().len()).into();
        reading
    })
}

#[test]
fn a_unique_id_stays_one_document_from_300_rows_to_50_terabytes() {
    let report = advise(&orders(PLAIN)[..300], &["--size", "50TB"]);
    assert!(number(&largest(&report, "/id")["high"]) < 1000.0);
    assert_eq!(report.key("/id")["verdict"], "pass");
    assert_near(
        &report.key("/id")["projected"]["distinct"]["value"],
        number(&report.0["assumptions"]["documents"]),
        0.001,
    );
}

#[test]
fn a_sample_too_small_to_tell_says_so_and_says_how_many_rows_would() {
    let documents = generate(
        1,
        300,
        |rng, number| json!({"id": format!("e{number}"), "ownerId": format!("o{}", rng.random::<u32>())}),
    );
    let report = advise(&documents, &["--size", "50TB", "--key", "/ownerId"]);
    let doubt = finding(report.key("/ownerId"), "logical-partition-limit");
    assert_eq!(doubt["severity"], "warning");
    assert_says(doubt, "cannot tell");
    assert!(number(&report.key("/ownerId")["projected"]["rows_needed"]) > 10_000.0);
}

#[test]
fn heavy_values_scale_and_their_number_does_not() {
    let events = events(PLAIN, 12_000);
    let report = advise(&events, &["--documents", "1200000"]);
    assert_near(
        &largest(&report, "/tenantId")["value"],
        100.0 * number(&report.key("/tenantId")["largest"]["bytes"]["value"]),
        0.001,
    );
    assert_eq!(report.key("/tenantId")["projected"]["distinct"]["value"], 79);
}

#[test]
fn in_a_window_visits_end_and_devices_keep_growing() {
    let report = advise(&window(), &["--sampling", "window", "--size", "1TB", "--key", "/visitId"]);
    assert_eq!(largest(&report, "/visitId")["value"], 20 * 1024);
    assert_eq!(
        (&report.key("/visitId")["growth"], &report.key("/visitId")["verdict"]),
        (&Value::Null, &json!("pass"))
    );
    assert_near(&largest(&report, "/deviceId")["value"], 1024.0 * GB / 20.0, 0.01);
}

#[test]
fn whole_tenants_are_not_scaled_and_the_largest_is_probably_missing() {
    let report = advise(&events(PLAIN, 12_000), &["--sampled-by", "/tenantId", "--documents", "1200000"]);
    let (seen, projected) =
        (&report.key("/tenantId")["largest"]["bytes"]["value"], largest(&report, "/tenantId"));
    assert_eq!(projected["value"], *seen);
    assert!(number(&projected["high"]) > 1.4 * number(seen));
    assert_eq!(report.key("/tenantId")["projected"]["distinct"]["value"], 7900);
}

#[test]
fn a_device_that_sends_a_kilobyte_a_second_fills_in_about_230_days() {
    for rate in [&["--sampling", "window"][..], &["--writes", "20"], &["--growth", "1.648GB/day"]] {
        let report = advise(&window(), &[rate, &["--key", "/deviceId"]].concat());
        let growth = &report.key("/deviceId")["growth"];
        assert_near(&growth["days_before_overhead"], 230.0, 0.06);
        assert_near(&growth["days"], 176.0, 0.01);
        assert_eq!(
            (&growth["date"], &growth["values_within_horizon"]),
            (&json!("2025-06-25"), &json!(20)),
            "{rate:?}"
        );
        assert_says(finding(report.key("/deviceId"), "partition-fills"), "19 other values");
    }
}

#[test]
fn minutes_of_data_are_not_taken_for_a_containers_whole_history() {
    let report = advise(&window(), &["--size", "100GB", "--key", "/deviceId"]);
    assert_eq!(report.key("/deviceId")["growth"], Value::Null);
}

#[test]
fn retention_stops_the_filling_and_a_horizon_makes_it_an_error() {
    let device = |args: &[&str]| {
        advise(&window(), &[&["--sampling", "window", "--key", "/deviceId"], args].concat())
            .key("/deviceId")
            .clone()
    };
    assert_eq!(device(&["--ttl", "90d"])["growth"]["days"], Value::Null);
    assert_eq!(finding(&device(&["--horizon", "1y"]), "partition-fills")["severity"], "error");
    assert!(finding(&device(&["--horizon", "3mo"]), "partition-fills").is_null());
    assert_near(&device(&["--size", "145GB", "--growth", "100%/year"])["growth"]["days"], 365.0, 0.02);
}

#[test]
fn the_head_of_a_sorted_export_is_suspected_and_a_fair_sample_is_not() {
    let is_suspected =
        |documents: &[Value]| !finding(&advise(documents, &["--size", "1TB"]).0, "sample-bias").is_null();
    let mut population = events(PLAIN, 100_000);
    for order in ["tenantId", "userId", "createdAt"] {
        population.sort_by_cached_key(|document| std::cmp::Reverse(document[order].to_string()));
        population.reverse();
        population
            .iter_mut()
            .zip(1..)
            .for_each(|(document, serial)| document["id"] = format!("event-{serial}").into());
        assert!(is_suspected(&population[40_000..43_000]), "a run of rows sorted by {order}");
        let rng = &mut rng(1);
        let mut fair: Vec<Value> = population.iter().filter(|_| rng.random_bool(0.03)).cloned().collect();
        assert!(!is_suspected(&fair), "a fair sample, still sorted by {order}");
        fair.shuffle(rng);
        assert!(!is_suspected(&fair), "a fair sample, shuffled");
    }
    assert!(!is_suspected(&events(PLAIN, 3000)));
}

#[test]
fn a_winner_that_noise_could_unseat_is_flagged() {
    let args = ["--size", "100GB", "-q", "SELECT * FROM c WHERE c.shopId = @s"];
    let shops = |count| {
        generate(
            1,
            count,
            |_, number| json!({"id": format!("e{number}"), "shopId": number % 12, "pad": ["x".repeat(900)]}),
        )
    };
    assert_says(finding(&advise(&shops(240), &args).0, "unstable-ranking"), "/shopId,/id");
    assert!(finding(&advise(&shops(12_000), &args).0, "unstable-ranking").is_null());
}

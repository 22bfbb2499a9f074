//! Counts are right, and depend only on which documents there are.

use std::collections::HashMap;

use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::stories::*;
use crate::support::*;

/// More values than are counted exactly, and more text than one block.
fn large() -> Vec<Value> {
    generate(1, 150_000, |rng, number| {
        let tenant = skewed(rng, 300);
        let user = skewed(rng, 400_000);
        json!({"id": format!("e{number}"), "tenantId": tenant, "userId": format!("u{tenant}-{user}"), "pad": ["x".repeat(rng.random_range(0..60))]})
    })
}

#[test]
fn values_compare_as_cosmos_db_compares_them() {
    let text = r#"{"k":1} {"k":1.0} {"k":1e0} {"k":10E-1} {"k":"1"} {"k":"\u0031"} {"k":true} {"k":null} {} {"k":""} {"k":-0} {"k":0}"#;
    let report = Folder::new().with("data", text).report(&["data", "--key", "k"]);
    assert_eq!(report.path("/k")["distinct"]["value"], 5);
    assert_eq!((&report.path("/k")["null"], &report.path("/k")["missing"]), (&json!(1), &json!(1)));
    assert_eq!(report.key("/k")["distinct"]["value"], 7);
    assert_eq!(report.key("/k")["largest"]["documents"]["value"], 4);
}

#[test]
fn integers_past_two_to_the_53rd_are_two_values_and_one_partition() {
    let report = Folder::new()
        .with("data", "{\"k\":9007199254740992}\n{\"k\":9007199254740993}")
        .report(&["data", "--key", "k"]);
    assert_eq!(
        (&report.path("/k")["distinct"]["value"], &report.key("/k")["distinct"]["value"]),
        (&json!(2), &json!(1))
    );
}

#[test]
fn nested_and_late_paths_are_found_and_those_in_arrays_are_not() {
    let mut documents = generate(
        1,
        60_000,
        |_, number| json!({"id": number, "a": {"b": {"c d": 1}}, "list": [{"inner": 1}]}),
    );
    documents.push(json!({"id": "last", "late": true, "a": 5}));
    let report = advise(&documents, &[]);
    let paths: Vec<&Value> = report.0["paths"].as_array().unwrap().iter().map(|path| &path["path"]).collect();
    assert_eq!(paths, ["/a", "/a/b/\"c d\"", "/id", "/late"]);
    assert_eq!(
        (&report.path("/a")["non_scalar"], &report.path("/late")["missing"]),
        (&json!(60_000), &json!(60_000))
    );
}

#[test]
fn sketched_counts_are_close_and_heavy_partitions_exact() {
    let documents = large();
    let report = advise(&documents, &["--key", "/userId", "--key", "/tenantId,/userId"]);
    let mut bytes = HashMap::<&Value, u64>::new();
    documents.iter().for_each(|document| {
        *bytes.entry(&document["userId"]).or_default() += document.to_string().len() as u64
    });
    assert_eq!(report.0["input"]["bytes"], bytes.values().sum::<u64>());

    for distinct in [
        &report.path("/userId")["distinct"],
        &report.key("/userId")["distinct"],
        &report.key("/tenantId,/userId")["distinct"],
    ] {
        assert_near(&distinct["value"], bytes.len() as f64, 0.025);
        assert!(holds(distinct, bytes.len() as f64) && distinct["low"] != distinct["high"], "{distinct}");
    }
    assert_eq!(report.key("/userId")["largest"]["bytes"]["value"], *bytes.values().max().unwrap());
    for partition in report.key("/userId")["top"].as_array().unwrap() {
        assert_eq!(partition["bytes"]["value"], bytes[&partition["values"][0]]);
    }
    assert_eq!(report.path("/userId")["determines"], json!(["/tenantId"]));
}

#[test]
fn order_threads_compression_and_pipes_do_not_change_the_report() {
    let mut documents = large();
    documents.sort_by_key(|document| document["userId"].to_string());
    let sorted = lines(&documents);
    documents.shuffle(&mut rng(2));
    let folder = Folder::of(&documents).with("sorted", &sorted).with("packed", gzip(sorted.as_bytes()));
    let expected = folder.report(&["data", "--threads", "1"]);
    for args in [["data", "--threads", "7"], ["sorted", "--threads", "2"], ["packed", "--threads", "3"]] {
        assert!(folder.report(&args) == expected, "{args:?}");
    }
    assert!(
        Outcome::of(folder.command(&["-", "-f", "json"]).write_stdin(sorted)).report() == expected,
        "stdin"
    );
}

#[test]
fn ids_as_property_names_leave_the_real_candidates_intact() {
    let documents = generate(1, 60_000, |rng, number| {
        let mut document =
            json!({format!("k{number}"): 1, "id": number.to_string(), "seen": {format!("u{number}"): true}});
        if number > 30_000 {
            document["shopId"] = format!("shop-{}", rng.random_range(0..500)).into();
        }
        document
    });
    let report = advise(&documents, &[]);
    assert_eq!(finding(&report.0, "too-many-paths")["severity"], "warning");
    assert_eq!(report.0["paths"].as_array().unwrap().len(), 2);
    assert_eq!(
        (&report.path("/shopId")["missing"], &report.path("/shopId")["distinct"]["value"]),
        (&json!(30_001), &json!(500))
    );
}

#[test]
fn a_quick_look_works_out_the_full_size_and_widens_its_ranges() {
    let mut documents = large();
    documents.sort_by_key(|document| document["tenantId"].as_u64());
    let folder = Folder::of(&documents);
    let (whole, quick) = (
        folder.report(&["data", "--size", "1TB"]),
        folder.report(&["data", "--size", "1TB", "--quick", "2MB"]),
    );
    assert!(
        number(&quick.0["input"]["documents"]) < 30_000.0 && !finding(&quick.0, "partial-read").is_null()
    );
    let [whole, quick] =
        [&whole, &quick].map(|report| &report.key("/tenantId")["projected"]["largest_bytes"]);
    assert!(holds(quick, number(&whole["value"])), "{quick} {whole}");
    assert!(number(&quick["high"]) / number(&quick["low"]) > 1.5);
}

#[test]
fn a_quick_look_reaches_all_of_a_sorted_array_or_table() {
    let documents = generate(
        1,
        200_000,
        |_, number| json!({"id": format!("e{number}"), "shop": format!("s{}", number / 20_000), "l": [{"a": 1}, {"a": 2}]}),
    );
    let table: String = documents
        .iter()
        .map(|document| format!("{},{},\"two\nlines\"\n", document["id"], document["shop"]))
        .collect();
    let folder = Folder::new()
        .with("array", json!({"data": documents}).to_string())
        .with("table", format!("id,shop,l\n{table}"));
    for file in ["array", "table"] {
        let report = folder.report(&[file, "--quick", "1MB"]);
        assert_eq!(
            (&report.path("/shop")["distinct"]["value"], &report.path("/shop")["missing"]),
            (&json!(10), &json!(0)),
            "{file}"
        );
        assert_eq!(report.0["input"]["skipped"], 0);
    }
}

#[test]
fn documents_with_no_scalar_get_no_key_and_a_finding() {
    let report = advise(&[json!({"a": [1]}), json!({})], &[]);
    assert!(report.keys().is_empty());
    assert_eq!(finding(&report.0, "no-scalar-path")["severity"], "error");
}

//! Planted faults are found, with the right counts and lines.

use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::stories::*;
use crate::support::*;

fn sound(count: u32) -> Vec<Value> {
    generate(
        1,
        count,
        |_, number| json!({"id": format!("e{number}"), "shopId": format!("shop-{}", number % 900), "pad": ["x".repeat(40)]}),
    )
}

fn audit(folder: &Folder, args: &[&str]) -> (i32, Value) {
    let outcome = folder.run(&[&["audit", "data", "-f", "json"], args].concat());
    (outcome.status, outcome.report().0)
}

fn nested(depth: usize) -> String {
    format!("{}1{}", "[".repeat(depth), "]".repeat(depth))
}

#[test]
fn a_sound_file_is_a_go_with_the_recommended_key() {
    let (status, report) = audit(&Folder::of(&sound(3000)), &["--fail-on", "warning"]);
    assert_eq!((status, &report["audit"]), (0, &json!({"key": "/shopId", "go": true, "findings": []})));
}

#[test]
fn every_planted_fault_is_counted_and_placed() {
    let planted = [
        ("missing-key", json!({"id": "p0", "shopid": "shop-1"}).to_string()),
        ("missing-key", json!({"id": "p1"}).to_string()),
        ("null-key", json!({"id": "p2", "shopId": null}).to_string()),
        ("empty-key", json!({"id": "p3", "shopId": ""}).to_string()),
        ("non-scalar-key", json!({"id": "p4", "shopId": ["shop-1"]}).to_string()),
        ("mixed-type-key", json!({"id": "p5", "shopId": 7}).to_string()),
        ("key-too-long", json!({"id": "p6", "shopId": "é".repeat(1025)}).to_string()),
        ("", json!({"id": "p7", "shopId": "é".repeat(1024)}).to_string()),
        ("key-variants", json!({"id": "p8", "shopId": "Shop-1"}).to_string()),
        ("key-variants", json!({"id": "p9", "shopId": "shop-2 "}).to_string()),
        ("missing-id", json!({"Id": "p10", "shopId": "shop-1"}).to_string()),
        ("invalid-id", json!({"id": 11, "shopId": "shop-1"}).to_string()),
        ("invalid-id", json!({"id": "a/b", "shopId": "shop-1"}).to_string()),
        ("invalid-id", json!({"id": "x".repeat(1024), "shopId": "shop-1"}).to_string()),
        ("duplicate-id", json!({"id": "e5", "shopId": "shop-5"}).to_string()),
        ("duplicate-id", r#"{"id": "\u00655", "shopId": "shop-5"}"#.into()),
        ("id-in-several-partitions", json!({"id": "e6", "shopId": "shop-7"}).to_string()),
        ("item-too-large", json!({"id": "p17", "shopId": "shop-1", "pad": "x".repeat(10 << 20)}).to_string()),
        ("nesting-too-deep", format!(r#"{{"id": "p18", "shopId": "shop-1", "pad": {}}}"#, nested(200))),
        ("", format!(r#"{{"id": "p19", "shopId": "shop-1", "pad": {}}}"#, nested(100))),
    ];
    let mut text: Vec<String> = sound(30_000).iter().map(Value::to_string).collect();
    let line = |index: usize| 1000 + 1400 * index;
    planted
        .iter()
        .enumerate()
        .for_each(|(index, (_, document))| text.insert(line(index) - 1, document.clone()));
    let folder = Folder::new().with("data", text.join("\n"));

    let (status, report) = audit(&folder, &["--key", "/shopId", "--places", "places.jsonl"]);
    assert_eq!((status, &report["audit"]["go"]), (1, &json!(false)));
    let faults = || planted.iter().enumerate().filter(|(_, (rule, _))| !rule.is_empty());
    for (_, (rule, _)) in faults() {
        let examples: Vec<Value> = faults()
            .filter(|(_, (own, _))| own == rule)
            .map(|(index, _)| json!({"file": "data", "line": line(index)}))
            .collect();
        let found = finding(&report["audit"], rule);
        assert_eq!(
            (&found["count"], &found["examples"]),
            (&json!(examples.len()), &json!(examples)),
            "{rule}"
        );
    }
    assert_says(finding(&report["audit"], "missing-id"), "/Id is the evident source");
    assert_says(finding(&report["audit"], "missing-key"), "/shopid");
    let places: Vec<Value> = faults()
        .map(|(index, (rule, _))| json!({"file": "data", "line": line(index), "rule": rule}))
        .collect();
    assert_eq!(folder.read("places.jsonl"), lines(&places));
}

#[test]
fn integers_that_merge_are_named_and_make_duplicates() {
    let keys = [9_007_199_254_740_992u64, 9_007_199_254_740_993, 9_007_199_254_741_000, 5];
    let (_, report) =
        audit(&Folder::of(&keys.map(|key| json!({"id": "same", "postId": key}))), &["--key", "postId"]);
    let found = finding(&report["audit"], "unsafe-integer-key");
    assert_eq!(
        (&found["count"], &finding(&report["audit"], "duplicate-id")["count"]),
        (&json!(2), &json!(1))
    );
    assert_says(
        found,
        "2 different values merge with another, such as 9007199254740992 and 9007199254740993",
    );
}

#[test]
fn a_document_counts_once_however_many_levels_are_at_fault_and_lines_follow_the_layout() {
    let documents = json!([{"id": "1", "a": 1, "b": 1}, {"id": "2"}, {"id": "3", "a": 1}]);
    let (_, report) = audit(&Folder::new().with("data", format!("{documents:#}")), &["--key", "a,b"]);
    assert_eq!(
        finding(&report["audit"], "missing-key")["examples"],
        json!([{"file": "data", "line": 7}, {"file": "data", "line": 10}])
    );
    let (_, report) = audit(&Folder::new().with("data", "Shops\nid,a\n1,\"x\ny\"\n\n2,\n"), &["--key", "a"]);
    assert_eq!(finding(&report["audit"], "null-key")["examples"][0]["line"], 6);
}

#[test]
fn gates_can_be_tightened_or_relaxed_and_an_assumed_size_never_fails_one() {
    let mut documents = generate(
        1,
        1000,
        |_, number| json!({"id": format!("e{number}"), "shopId": format!("shop-{}", number % 2)}),
    );
    let status = |documents: &[Value], args: &[&str]| {
        audit(&Folder::of(documents), &[&["--key", "shopId"], args].concat()).0
    };
    assert_eq!(status(&documents, &["--fail-on", "warning"]), 0);
    assert_eq!(status(&documents, &["--size", "1TB"]), 1);
    assert_eq!(status(&documents, &["--size", "1TB", "--accept", "logical-partition-limit"]), 0);
    documents.push(json!({"id": "x", "shopId": ""}));
    assert_eq!((status(&documents, &[]), status(&documents, &["--fail-on", "warning"])), (0, 1));
    let rank = |args: &[&str]| {
        Folder::of(&documents).run(&[&["data", "--key", "shopId", "--size", "1TB"], args].concat()).status
    };
    assert_eq!((rank(&[]), rank(&["--fail-on", "error"])), (0, 1));
}

#[test]
fn the_load_plan_sizes_the_container_and_knows_when_to_shuffle() {
    let mut documents = generate(
        1,
        30_000,
        |_, number| json!({"id": format!("e{number}"), "shopId": number / 200, "pad": ["x".repeat(900)]}),
    );
    let plan = |documents: &[Value]| {
        audit(&Folder::of(documents), &["--key", "shopId,id", "--size", "710GB"]).1["load_plan"].clone()
    };
    let sorted = plan(&documents);
    assert_eq!(
        [&sorted["physical_partitions"], &sorted["create_ru"], &sorted["load_ru"]],
        [25, 150_000, 250_000]
    );
    assert_says(&sorted["notes"], "NoSQL API only");
    documents.shuffle(&mut rng(1));
    assert_eq!((&sorted["shuffle"], &plan(&documents)["shuffle"]), (&json!(true), &json!(false)));
}

//! The JSON reader answers to serde_json, on generated and on damaged text.

#[path = "../../fuzz/oracle.rs"]
mod oracle;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

fn text() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec![
        "a",
        "é",
        "😀",
        "\"",
        "\\",
        "/",
        "\n",
        "\u{1}",
        "}",
        "{",
        "]",
        ",",
        " ",
        "0123456789abcdef0123456789",
    ]);
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

fn object(values: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let name = prop_oneof![4 => "[a-c]", 1 => text()];
    prop::collection::vec((name, values), 0..5)
        .prop_map(|members| Value::Object(members.into_iter().collect()))
}

fn document() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (any::<i64>(), 0..64u32).prop_map(|(number, shift)| json!(number >> shift)),
        (any::<i32>(), 0..9).prop_map(|(number, places)| json!(f64::from(number) / 10f64.powi(places))),
        any::<f64>().prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    object(leaf.prop_recursive(3, 20, 4, |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from), object(inner)]
    }))
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn values_and_sizes_match(documents in prop::collection::vec(document(), 1..4), is_pretty: bool) {
        let spell = |document: &Value| if is_pretty { format!("{document:#}\n") } else { document.to_string().replace('/', "\\/").replace('é', "\\u00E9") };
        let sizes = oracle::compare(documents.iter().map(spell).collect::<String>().as_bytes());
        prop_assert_eq!(sizes, Some(documents.iter().map(|document| document.to_string().len() as u32).collect()));
    }

    #[test]
    fn damaged_text_is_accepted_only_if_serde_accepts_it(document in document(), at: prop::sample::Index, byte in prop::sample::select(&b"\"\\{}[],:.-e01 u\xff\0"[..])) {
        let mut text = lines(&[document.clone(), document]).into_bytes();
        *at.get_mut(&mut text) = byte;
        oracle::compare(&text);
    }
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn blocks_end_between_records_whatever_the_records_hold(some in prop::collection::vec(document(), 40), shift in 0..200usize) {
        let mut documents = vec![json!({"id": "x".repeat(shift)})];
        documents.extend(some.iter().cycle().take(1_500_000 / lines(&some).len() * 40).cloned());
        let bytes: usize = documents.iter().map(|document| document.to_string().len()).sum();
        let pretty: String = documents.iter().map(|document| format!("{document:#}\n")).collect();
        for text in [lines(&documents), json!(documents).to_string(), pretty, format!("{:#}", json!({"data": documents}))] {
            let report = Folder::new().with("data", text).report(&["data"]);
            prop_assert_eq!(&report.0["input"], &json!({"documents": documents.len(), "bytes": bytes, "skipped": 0}));
        }
    }
}

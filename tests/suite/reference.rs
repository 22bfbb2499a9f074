//! Checks against published vectors and real exports, which are not part of this repository.
//! `.ci/run` runs them when `PKADVISE_REFERENCE` or `../shared` names a folder that has them.

use std::io::Read;

use pkadvise::internals::{Charges, Value, epk, scan_text};
use serde_json::Value as Json;

use crate::support::*;

fn path(name: &str) -> String {
    let root =
        std::env::var("PKADVISE_REFERENCE").unwrap_or(format!("{}/../shared", env!("CARGO_MANIFEST_DIR")));
    format!("{root}/{name}")
}

fn load(name: &str) -> Json {
    serde_json::from_slice(&std::fs::read(path(name)).unwrap()).unwrap()
}

#[test]
#[ignore = "needs the reference folder"]
fn effective_partition_keys_match_the_sdks() {
    let value = |value: &Json| match value["type"].as_str().unwrap() {
        "string" => Value::String(value["value"].as_str().unwrap().to_string().into()),
        "number" => Value::Number(f64::from_bits(
            u64::from_str_radix(value["f64_bits"].as_str().unwrap(), 16).unwrap(),
        )),
        "bool" => Value::Bool(value["value"] == true),
        "null" => Value::Null,
        _ => Value::Absent,
    };
    let file = load("cosmos/epk-vectors.json");
    let vectors: Vec<&Json> =
        file["vectors"].as_array().unwrap().iter().filter(|vector| vector["version"] == 2).collect();
    assert!(vectors.len() > 50);
    for vector in vectors {
        let values: Vec<Value> = vector["values"].as_array().unwrap().iter().map(value).collect();
        assert_eq!(epk::hex(values.iter().map(Value::key_component)), vector["epk"], "{vector}");
    }
}

#[test]
#[ignore = "needs the reference folder"]
fn charges_are_within_a_tenth_of_the_current_official_points() {
    let file = load("cosmos/ru-points.json");
    let mut checked = 0;
    for point in file["points"].as_array().unwrap() {
        let figure = |name: &str| point[name].as_f64();
        let leaves = figure("leaves").or(figure("index_terms").map(|terms| terms / 2.0)).unwrap_or(0.0);
        let charges = Charges::of_size(figure("kb").unwrap_or(1.0) * 1024.0, leaves);
        let modelled = match (point["source"].as_str().unwrap(), point["op"].as_str().unwrap()) {
            ("ru" | "opt", "read") => charges.read(),
            ("ru" | "kv", "create" | "delete") => charges.create(),
            ("ru" | "plan", "replace") => charges.replace(figure("changed_terms").unwrap_or(0.0)),
            ("ru", "patch") => charges.patch(figure("changed_terms").unwrap()),
            ("opt", "query") if point["results"] == 1 => charges.query(1.0),
            _ => continue,
        };
        assert_near(&modelled.into(), number(&point["ru"]), 0.1);
        checked += 1;
    }
    assert!(checked >= 30);
}

#[test]
#[ignore = "needs the reference folder"]
fn counts_match_the_truth_for_every_export() {
    let (folder, truth) = (Folder::new(), load("data/truth.json"));
    for (name, truth) in truth["files"].as_object().unwrap() {
        let file = path(&format!("data/{name}"));
        if truth["documents"] == 0 {
            assert_says(folder.refusal(&[&file]), "no documents");
            continue;
        }
        let paths = truth["paths"].as_object().unwrap();
        let keys = paths.keys().flat_map(|path| ["--key", path]);
        let report = folder.report(&[&file, "--show-personal"].into_iter().chain(keys).collect::<Vec<_>>());
        assert_eq!(report.0["input"]["documents"], truth["documents"], "{name}");
        for (path, truth) in
            paths.iter().filter(|(path, truth)| truth["distinct"] != 0 || !report.path(path).is_null())
        {
            let found = report.path(path);
            for field in ["missing", "null", "non_scalar"] {
                assert_eq!(found[field], truth[field], "{name} {path} {field}");
            }
            assert!(holds(&found["distinct"], number(&truth["distinct"])), "{name} {path}: {found}");
            let key = report.key(path);
            if key["distinct"]["low"] == key["distinct"]["high"] && truth["distinct_as_f64"].is_null() {
                let commonest = ["top_count", "missing", "null", "non_scalar"]
                    .map(|field| truth[field].as_u64())
                    .into_iter()
                    .max()
                    .flatten();
                assert_eq!(key["most_documents"]["documents"]["value"].as_u64(), commonest, "{name} {path}");
            }
        }
    }
}

#[test]
#[ignore = "needs the reference folder"]
fn every_valid_json_text_is_accepted_as_a_value() {
    let archive =
        flate2::read::GzDecoder::new(std::fs::File::open(path("data/json-must-accept.tar.gz")).unwrap());
    let mut accepted = 0;
    for entry in tar::Archive::new(archive)
        .entries()
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path_bytes().ends_with(b".json"))
    {
        let mut document = Vec::new();
        b"{\"value\":".chain(entry).chain(&b"}"[..]).read_to_end(&mut document).unwrap();
        assert!(scan_text(&document, |_| accepted += 1).is_ok(), "{}", String::from_utf8_lossy(&document));
    }
    assert_eq!(accepted, 95);
}

#[test]
#[ignore = "needs the reference folder"]
fn cosmicworks_gets_its_published_keys() {
    let best = |file: &str, args: &[&str]| {
        Folder::new().report(&[&[&*path(&format!("data/cosmos/{file}"))], args].concat()).best().to_string()
    };
    for products in ["cosmicworks-v2/product", "cosmicworks-v4/product"] {
        let by_category = ["-q", "SELECT * FROM c WHERE c.categoryId = @id"];
        for workload in [&[][..], &by_category] {
            assert_eq!(best(products, &[workload, &["--size", "10GB"]].concat()), "/categoryId");
            // At the 100 GB that is assumed, the largest category would store 22 GB.
            assert_eq!(best(products, workload), "/categoryId,/id");
        }
    }
    assert_eq!(
        best(
            "cosmicworks-v4/productMeta",
            &["--documents", "237", "-q", "SELECT * FROM c WHERE c.type = 'tag'"]
        ),
        "/type"
    );
}

#[test]
#[ignore = "needs the reference folder"]
fn the_files_that_a_release_stored_open_whole() {
    for workload in ["workload.toml", "every-field.toml"] {
        pkadvise::Workload::from_file(path(&format!("released/566870c/{workload}")).as_ref()).unwrap();
    }
    let report = "released/566870c/report.json";
    assert_holds_all_of(&Folder::new().report(&["show", &path(report)]).0, &load(report));
}

#[test]
#[ignore = "needs the reference folder"]
fn the_corpus_gets_good_keys_and_its_identifiers_are_found() {
    let labels = load("corpus/labels.json");
    let has = |list: &Json, item: &Json| list.as_array().unwrap().contains(item);
    let (mut good, mut found, mut missed, mut false_finds) = (0, 0, 0, 0);
    for set in labels["sets"].as_array().unwrap() {
        let (file, rows) =
            (path(&format!("corpus/data/{}", set["file"].as_str().unwrap())), set["full_rows"].to_string());
        let is_sample = set["full_rows"] != set["rows"];
        let plain = Folder::new().report(&[&file, "--documents", &rows][..if is_sample { 3 } else { 1 }]);
        for report in [&plain, &Folder::new().report(&[&file, "--size", "500GB"])] {
            let first = &report.keys()[0]["paths"][0];
            let is_sound = has(&set["good"], first) || has(&set["defensible"], first);
            assert!(is_sound && report.0["recommendation"]["key"].is_string(), "{file}: {first}");
        }
        good += usize::from(has(&set["good"], &plain.keys()[0]["paths"][0]));
        let said = plain.0["paths"].as_array().unwrap().iter().filter(|path| path["role"] == "identifier");
        let said = Vec::from_iter(said.map(|path| &path["path"]).filter(|path| !has(&set["unsure"], path)));
        let right = said.iter().filter(|path| has(&set["identifiers"], path)).count();
        found += right;
        false_finds += said.len() - right;
        missed += set["identifiers"].as_array().unwrap().len() - right;
    }
    println!("{good} good keys; identifiers: {found} found, {missed} missed, {false_finds} false");
    assert!(good >= 47 && 20 * missed <= found + missed && 50 * false_finds <= found);
}

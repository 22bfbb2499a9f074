//! A Delta table counts as the rows and columns that its log says it has today.

use std::sync::Arc;

use arrow_array::{ArrayRef, StructArray};
use arrow_schema::Field;
use parquet::file::properties::WriterProperties;
use serde_json::{Value, json};

use crate::parquet::{file, ids, strings};
use crate::support::*;

fn column(name: &str, kind: Value, stored_as: &str, id: u32) -> Value {
    let metadata = json!({"delta.columnMapping.physicalName": stored_as, "delta.columnMapping.id": id});
    json!({"name": name, "type": kind, "nullable": true, "metadata": metadata})
}

/// The actions that make a table whose columns are mapped by name.
fn creation(columns: Vec<Value>, partitions: &[&str], more_features: &[&str]) -> Vec<Value> {
    let features = [&["columnMapping", "deletionVectors"], more_features].concat();
    let protocol = json!({"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": features, "writerFeatures": features});
    let metadata = json!({
        "id": "t",
        "format": {"provider": "parquet", "options": {}},
        "schemaString": json!({"type": "struct", "fields": columns}).to_string(),
        "partitionColumns": partitions,
        "configuration": {"delta.columnMapping.mode": "name"},
    });
    vec![json!({"protocol": protocol}), json!({"metaData": metadata})]
}

fn of_ids() -> Vec<Value> {
    creation(vec![column("id", json!("string"), "col-1", 1)], &[], &[])
}

fn add(path: &str, partition_values: Value) -> Value {
    let file = json!({"path": path, "partitionValues": partition_values, "size": 1, "modificationTime": 0, "dataChange": true});
    json!({"add": file})
}

fn commit(folder: Folder, version: u32, actions: &[Value]) -> Folder {
    folder.with(&format!("t/_delta_log/{version:020}.json"), lines(actions))
}

#[test]
fn only_live_files_and_rows_count() {
    let mut deleted = 1_681_511_377u32.to_le_bytes().to_vec();
    roaring::RoaringTreemap::from_iter([0, 3]).serialize_into(&mut deleted).unwrap();
    // The file holds a version byte, then each vector between its length and its checksum.
    let (length, checksum) = (deleted.len() as u32, crc32fast::hash(&deleted));
    let vectors = [&[1][..], &length.to_be_bytes(), &deleted, &checksum.to_be_bytes()].concat();
    let mut with_vector = add("new%20one.parquet", json!({}));
    // These twenty zeros are the UUID in the file's name.
    with_vector["add"]["deletionVector"] = json!({
        "storageType": "u", "pathOrInlineDv": "0".repeat(20), "offset": 1, "sizeInBytes": length, "cardinality": 2,
    });
    let remove = |path| json!({"remove": {"path": path, "dataChange": true}});
    let folder = Folder::new()
        .with("t/deletion_vector_00000000-0000-0000-0000-000000000000.bin", vectors)
        .with("t/old.parquet", ids("col-1", 0..100))
        .with("t/new one.parquet", ids("col-1", 0..10));
    let first = [of_ids(), vec![add("old.parquet", json!({})), add("new%20one.parquet", json!({}))]].concat();
    let folder = commit(folder, 0, &first);
    let folder = commit(folder, 1, &[with_vector, remove("new%20one.parquet"), remove("old.parquet")]);
    let live = [1, 2, 4, 5, 6, 7, 8, 9].map(|number| json!({"id": format!("e{number}")}));
    assert_eq!(folder.report(&["t"]).substance(), advise(&live, &[]).substance());

    assert_says(commit(folder, 3, &[remove("gone.parquet")]).refusal(&["t"]), "Delta table cannot be read");
}

#[test]
fn columns_are_those_of_today_and_partitions_have_their_types() {
    let inner = strings(["c1", "c2"]);
    let customer: ArrayRef = Arc::new(StructArray::from(vec![(
        Arc::new(Field::new("id", inner.data_type().clone(), true)),
        inner,
    )]));
    let stored = vec![
        ("id", strings(["a", "b"])),
        ("customer", customer),
        ("dropped", strings(["x", "y"])),
        ("_row-id-col-1", strings(["1", "2"])),
    ];
    let renamed = json!({"type": "struct", "fields": [column("number", json!("string"), "id", 3)]});
    let columns = vec![
        column("id", json!("string"), "id", 1),
        column("customer", renamed, "customer", 2),
        column("dropped", json!("string"), "col-added-again", 4),
        column("shop", json!("long"), "col-5", 5),
    ];
    let actions = [creation(columns, &["shop"], &[]), vec![add("col-5=7/a.parquet", json!({"col-5": "7"}))]];
    let folder = Folder::new().with("t/col-5=7/a.parquet", file(stored, WriterProperties::builder()));
    let documents = [("a", "c1"), ("b", "c2")]
        .map(|(id, number)| json!({"id": id, "customer": {"number": number}, "dropped": null, "shop": 7}));
    assert_eq!(
        commit(folder, 0, &actions.concat()).report(&["t"]).substance(),
        advise(&documents, &[]).substance()
    );
}

#[test]
fn a_file_may_be_named_by_its_whole_address_and_has_to_be_there() {
    let folder = Folder::new().with("elsewhere/a.parquet", ids("col-1", 0..5));
    let address = url::Url::from_file_path(folder.path("elsewhere/a.parquet")).unwrap();
    let folder = commit(folder, 0, &[of_ids(), vec![add(address.as_str(), json!({}))]].concat());
    assert_eq!(folder.report(&["t"]).0["input"]["documents"], 5);
    assert_says(
        commit(folder, 1, &[add("b.parquet", json!({}))]).refusal(&["t"]),
        "b.parquet, which is not there",
    );
}

#[test]
fn an_unknown_feature_is_refused() {
    let actions = creation(vec![column("id", json!("string"), "col-1", 1)], &[], &["rowsSpeltBackwards"]);
    assert_says(commit(Folder::new(), 0, &actions).refusal(&["t"]), "rowsSpeltBackwards");
}

#[test]
fn a_log_cannot_send_the_reader_to_another_server() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let path = format!("http://{}/sidecar.parquet?sp=r", server.local_addr().unwrap());
    let sidecar = json!({"sidecar": {"path": path, "sizeInBytes": 1, "modificationTime": 0}});
    let table = creation(vec![column("id", json!("string"), "col-1", 1)], &[], &["v2Checkpoint"]);
    let checkpoint = [table, vec![json!({"checkpointMetadata": {"version": 0}}), sidecar]].concat();
    let name = format!("t/_delta_log/{:020}.checkpoint.3a0d65cd-4056-49b8-937b-95f9e3ee90e5.json", 0);
    assert_says(Folder::new().with(&name, lines(&checkpoint)).refusal(&["t"]), "signed URL");
    assert!(server.accept().is_err());
}

#[test]
fn a_part_of_a_table_is_refused_and_one_file_is_only_a_file() {
    let folder =
        Folder::new().with("t/p=1/a.parquet", ids("id", 0..5)).with("t/p=1/b.parquet", ids("id", 0..5));
    let folder = commit(folder, 0, &of_ids());
    assert_says(folder.refusal(&["t/p=1"]), "a part of the Delta table");
    assert_eq!(folder.report(&["t/p=1/a.parquet"]).0["input"]["documents"], 5);
}

#[test]
fn a_hidden_table_is_passed_over_and_a_named_file_is_not_a_tables() {
    let actions = [of_ids(), vec![add("a.parquet", json!({}))]].concat();
    let folder =
        commit(Folder::new().with("t/a.parquet", ids("col-1", 0..5)), 0, &actions).with("t/more", "{}");
    assert_eq!(folder.report(&["t", "t/more"]).0["input"]["documents"], 6);
    let folder = folder.with("in/more", "{}");
    std::fs::rename(folder.path("t"), folder.path("in/_backup")).unwrap();
    assert_eq!(folder.report(&["in"]).0["input"]["documents"], 1);
}

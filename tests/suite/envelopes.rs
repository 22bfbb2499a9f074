//! Documents are found inside the envelopes and typed wrappers of other databases, and only inside those.

use serde_json::{Map, Value, json};

use crate::formats::{assert_same, documents, joined, pretty};
use crate::support::*;

/// Wraps a value, given what its items or members have become.
fn wrapped(value: &Value, wrap: &dyn Fn(&Value, Value) -> Value) -> Value {
    let inner = match value {
        Value::Array(items) => items.iter().map(|item| wrapped(item, wrap)).collect(),
        Value::Object(members) => {
            Value::Object(members.iter().map(|(name, value)| (name.clone(), wrapped(value, wrap))).collect())
        }
        scalar => scalar.clone(),
    };
    wrap(value, inner)
}

fn attribute(value: &Value) -> Value {
    wrapped(value, &|value, inner| match value {
        Value::Null => json!({"NULL": true}),
        Value::Bool(_) => json!({"BOOL": inner}),
        Value::Number(number) => json!({"N": number.to_string()}),
        Value::String(_) => json!({"S": inner}),
        Value::Array(_) => json!({"L": inner}),
        Value::Object(_) => json!({"M": inner}),
    })
}

fn firestore(value: &Value) -> Value {
    wrapped(value, &|value, inner| match value {
        Value::Null => json!({"nullValue": "NULL_VALUE", "valueType": "nullValue"}),
        Value::Bool(_) => json!({"booleanValue": inner}),
        Value::Number(number) if number.is_f64() => json!({"doubleValue": inner}),
        Value::Number(number) => json!({"integerValue": number.to_string()}),
        Value::String(_) => json!({"stringValue": inner}),
        Value::Array(_) => json!({"arrayValue": {"values": inner}}),
        Value::Object(_) => json!({"mapValue": {"fields": inner}}),
    })
}

fn mongo_api(value: &Value) -> Value {
    wrapped(value, &|_, inner| json!({"$t": 3, "$v": inner}))
}

fn full_fidelity(value: &Value) -> Value {
    wrapped(value, &|value, inner| match value {
        Value::Null => json!({"string": null}),
        Value::Bool(_) => json!({"bool": inner}),
        Value::Number(_) => json!({"int32": null, "float64": inner}),
        Value::String(_) => json!({"string": inner, "int32": null}),
        Value::Array(_) => json!({"array": inner}),
        Value::Object(_) => json!({"object": inner}),
    })
}

fn keyed(documents: &[Value]) -> Value {
    let members =
        documents.iter().enumerate().map(|(number, document)| (format!("-N{number:018x}"), document.clone()));
    Value::Object(Map::from_iter(members))
}

#[test]
fn envelopes_and_other_databases_exports() {
    for count in [3, 9000] {
        let documents = documents(count);
        let each = |wrap: &dyn Fn(&Value) -> Value| documents.iter().map(wrap).collect::<Vec<_>>();
        let pages: Vec<Value> = documents
            .chunks(100)
            .map(|page| json!({"_rid": "a=", "Documents": page, "_count": page.len()}))
            .collect();
        let hits = each(&|document| json!({"_index": "i", "_id": "1", "_source": document}));
        let items = each(&|document| attribute(document)["M"].clone());
        let requests: Vec<Value> = items.iter().map(|item| json!({"PutRequest": {"Item": item}})).collect();
        let delete = json!({"Keys": {"id": {"S": "gone"}}, "OldImage": items[0]});
        let puts = items.iter().map(|item| json!({"Keys": {"id": item["id"]}, "NewImage": item}));
        let changes: Vec<Value> = [delete.clone()].into_iter().chain(puts).chain([delete]).collect();
        let tombstone =
            json!({"id": "0", "changes": [], "deleted": true, "doc": {"_id": "0", "_deleted": true}});
        let mut couch_changes =
            each(&|document| json!({"seq": 1, "id": "1", "changes": [], "doc": document}));
        couch_changes.insert(1, tombstone);
        assert_same(&documents, vec![
            ("feed pages", lines(&pages).into()),
            ("a list with company", pretty(&json!({"meta": {"tags": [{"a": 1}]}, "count": 3, "orders": documents, "links": [{"next": 1}]})).into()),
            ("a list inside an object", json!({"status": "ok", "data": {"total": 3, "items": documents}}).to_string().into()),
            ("elasticdump", lines(&hits).into()),
            ("a search response", json!({"took": 1, "timed_out": false, "hits": {"total": 3, "hits": hits}}).to_string().into()),
            ("a bulk file", joined(&documents, |document| format!("{{\"index\":{{\"_id\":\"1\"}}}}\n{document}"), "\n{\"delete\":{\"_id\":\"2\"}}\n").into()),
            ("CouchDB", json!({"total_rows": 3, "rows": each(&|document| json!({"id": "1", "key": "1", "value": {}, "doc": document}))}).to_string().into()),
            ("CouchDB's changes", json!({"last_seq": 4, "results": couch_changes}).to_string().into()),
            ("Slack", lines(&documents.chunks(2).map(|page| json!({"ok": true, "messages": page, "has_more": true, "pin_count": 0})).collect::<Vec<_>>()).into()),
            ("phpMyAdmin", json!([{"type": "header"}, {"type": "table", "name": "t", "database": "d", "data": documents}]).to_string().into()),
            ("DynamoDB transactions", json!(items.iter().map(|item| json!({"Put": {"TableName": "t", "Item": item}})).collect::<Vec<_>>()).to_string().into()),
            ("DynamoDB through Go", lines(&items).replace("{\"S\":", "{\"B\":null,\"M\":null,\"S\":").into()),
            ("DynamoDB export", lines(&items.iter().map(|item| json!({"Item": item})).collect::<Vec<_>>()).into()),
            ("DynamoDB scan", pretty(&json!({"Items": items, "Count": 3, "ScannedCount": 3})).into()),
            ("DynamoDB batch get", pretty(&json!({"Responses": {"shops": items}, "UnprocessedKeys": {}})).into()),
            ("DynamoDB stream", json!({"Records": changes.iter().map(|change| json!({"eventName": "X", "dynamodb": change})).collect::<Vec<_>>()}).to_string().into()),
            ("DynamoDB incremental export", lines(&changes).into()),
            ("Data Pipeline", lines(&items).replace("{\"S\":", "{\"s\":").replace("\"BOOL\"", "\"bOOL\"").replace("\"NULL\"", "\"nULLValue\"").into()),
            ("Firestore", pretty(&json!({"documents": each(&|document| json!({"name": "projects/p/databases/d/documents/c/1", "fields": firestore(document)["mapValue"]["fields"]})), "nextPageToken": "t"})).into()),
            ("the MongoDB API", lines(&each(&|document| json!({"id": "1", "_ts": 1, "$t": 3, "$v": mongo_api(document)["$v"]}))).into()),
            ("Synapse", lines(&each(&|document| full_fidelity(document)["object"].clone())).into()),
            ("API pages", lines(&documents.chunks(2).map(|page| json!({"data": page, "next": null})).collect::<Vec<_>>()).into()),
            ("Firebase", pretty(&json!({"shops": keyed(&documents)})).into()),
            ("one Firebase collection", keyed(&documents).to_string().into()),
            ("DynamoDB batch write", pretty(&json!({"shop-table": requests})).into()),
        ]);
    }
}

#[test]
fn a_document_that_holds_an_array_is_not_an_envelope() {
    let items = json!([{"sku": 1}, {"sku": 2}, {"sku": 3}]);
    for document in [
        json!({"id": "1", "items": items}),
        json!({"orderId": 1, "data": items}),
        json!({"buyer": "b", "lines": items}),
        json!({"_id": "1", "_source": "web"}),
        json!({"_id": "1", "_index": "a", "shop": 1, "_source": {"a": 1}}),
        json!({"id": "1", "key": "k", "value": 1, "shop": 1, "doc": {"a": 1}}),
        json!({"a": [{"$numberInt": "10"}]}),
        json!({"size": {"n": 1}, "step": {"s": 2}}),
    ] {
        assert_eq!(advise(std::slice::from_ref(&document), &[]).0["input"]["documents"], 1, "{document}");
        let twice = advise(&[document.clone(), document.clone()], &[]).0;
        assert_eq!(
            (&twice["input"]["documents"], finding(&twice, "unwrapped")),
            (&json!(2), &Value::Null),
            "{document}"
        );
    }
    for line in
        [json!({"total": 5, "status": "new", "items": items}), json!({"_tenant": 1, "results": items})]
    {
        assert_eq!(advise(&vec![line; 5], &[]).0["input"]["documents"], 5);
    }
}

#[test]
fn unwrapping_is_reported_and_can_be_directed_or_turned_off() {
    let folder = Folder::of(&[json!({"data": [{"a": 1}, {"a": 2}], "meta": {"extra": [{"b": 1}]}})]);
    assert_says(finding(&folder.report(&["data"]).0, "unwrapped"), "/data");
    assert_eq!(folder.report(&["data", "--unwrap", "/meta/extra"]).path("/b")["missing"], 0);
    assert_eq!(folder.report(&["data", "--unwrap", "none"]).0["input"]["documents"], 1);
}

#[test]
fn with_no_unwrapping_extended_json_is_objects() {
    let report = advise(&[json!({"id": {"$oid": "ab"}})], &["--unwrap", "none"]);
    assert_eq!((report.path("/id"), &report.path("/id/\"$oid\"")["missing"]), (&Value::Null, &json!(0)));
}

#[test]
fn a_second_list_is_refused_and_either_can_be_named() {
    // The second list of the larger files starts beyond the head.
    for count in [30, 25_000] {
        let (first, second) = (documents(count), documents(25));
        for file in [json!({"a": first, "b": second}), json!({"a": keyed(&first), "b": keyed(&second)})] {
            let folder = Folder::new().with("data", file.to_string());
            assert_says(folder.refusal(&["data", "--skip-invalid"]), "more than one list");
            let count_in = |path| folder.report(&["data", "--unwrap", path]).0["input"]["documents"].clone();
            assert_eq!([count_in("/a"), count_in("/b")], [count, 25]);
        }
    }
}

#[test]
fn a_long_list_does_not_make_an_order_or_a_conversation_a_page() {
    let many = vec![json!({"sku": 1}); 25];
    for line in [json!({"messages": many}), json!({"status": "paid", "total": 9.5, "items": many})] {
        assert_eq!(advise(&vec![line; 3], &[]).0["input"]["documents"], 3);
    }
}

#[test]
fn deletes_are_counted() {
    let changes = [json!({"Keys": {"id": {"S": "a"}}}), json!({"Keys": {}, "NewImage": {"id": {"S": "b"}}})];
    assert_says(&advise(&changes, &[]).0["findings"], "left out 1 record with no document");
}

#[test]
fn a_list_under_another_parent_is_refused_and_a_short_one_is_counted() {
    let with = |other: usize| {
        Folder::of(&[json!({"data": {"a": vec![json!({"n": 1}); other]}, "b": documents(40)})])
    };
    assert_says(with(30).refusal(&["data"]), "more than one list");
    assert_says(&with(3).report(&["data"]).0["findings"], "3 objects in other lists");
}

#[test]
fn files_of_one_shape_are_all_pages_or_all_documents() {
    let file = |count| json!({"station": "north", "readings": documents(count)}).to_string();
    let of_sizes = |sizes: [u32; 3]| {
        let folder = (0..)
            .zip(sizes)
            .fold(Folder::new(), |folder, (n, size)| folder.with(&format!("in/{n}"), file(size)));
        folder.report(&["in"]).0
    };
    assert_eq!(of_sizes([15_000, 15_000, 5])["input"]["documents"], 30_005);
    let whole = of_sizes([15_000, 30, 30]);
    assert_eq!(whole["input"]["documents"], 3);
    assert_says(&whole["findings"], "/readings, name that with --unwrap");
}

#[test]
fn avros_unions_are_plain_values_and_a_record_that_starts_like_one_is_not() {
    let plain = |n: u32| json!({"id": n, "shopId": format!("s{}", n % 9), "at": {"long": 1.5, "lat": 2}});
    let wrapped = |n: u32| json!({"id": n, "shopId": {"string": plain(n)["shopId"]}, "at": plain(n)["at"]});
    let text = lines(&Vec::from_iter((0..99).map(wrapped)));
    assert_same(&Vec::from_iter((0..99).map(plain)), vec![("Avro", text.into())]);
}

#[test]
fn a_table_in_one_object_and_a_page_with_two_lists_name_their_remedy() {
    for rows in [3, 30_000] {
        let column = Value::Object((0..rows).map(|row: u32| (row.to_string(), json!(row))).collect());
        let text = json!({"id": column, "n": column}).to_string();
        assert_says(Folder::new().with("data", text).refusal(&["data"]), "orient");
    }
    let split = json!({"columns": ["a", "b"], "data": vec![[1, 2]; 30]});
    assert_says(Folder::of(&[split]).refusal(&["data"]), "an array for each row");
    for page in [
        json!({"data": documents(10), "included": documents(30)}),
        json!({"nodes": documents(30), "links": documents(90)}),
    ] {
        assert_says(Folder::of(&[page]).refusal(&["data"]), "--unwrap");
    }
    let with_errors = Folder::of(&[json!({"data": documents(30), "errors": documents(25)})]);
    assert_says(&with_errors.report(&["data"]).0["findings"], "25 objects in other lists");
}

#[test]
fn replies_of_mongodb_oracle_laravel_and_fhir_give_their_records() {
    let records = Vec::from_iter((0..5).map(|n| json!({"resourceType": "Patient", "id": format!("p{n}")})));
    let entries =
        Vec::from_iter(records.iter().map(|record| json!({"fullUrl": "urn:x", "resource": record})));
    let bundle = |kind: &str| json!({"resourceType": "Bundle", "id": "b", "type": kind, "entry": entries});
    for (reply, documents) in [
        (json!({"cursor": {"firstBatch": records, "id": 0, "ns": "a.b"}, "ok": 1}), 5),
        (json!({"results": [{"columns": [{"name": "ID", "type": "NUMBER"}], "items": records}]}), 5),
        (
            json!({"current_page": 1, "data": records, "first_page_url": "/?page=1", "per_page": 5, "last_page_url": null}),
            5,
        ),
        (bundle("searchset"), 5),
        (bundle("document"), 1),
    ] {
        let report = Folder::new().with("data", reply.to_string()).report(&["data"]);
        assert_eq!(report.0["input"]["documents"], documents, "{reply}");
    }
}

#[test]
fn an_index_in_the_place_to_unwrap_is_named_as_the_cause() {
    let folder = Folder::new().with("data", json!({"results": [{"items": [{"id": "a"}]}]}).to_string());
    assert_says(folder.refusal(&["data", "--unwrap", "/results/0/items"]), "no index");
}

//! Every way of saving the same documents gives the same report.

use serde_json::{Value, json};

use crate::stories::*;
use crate::support::*;

/// Several blocks' worth, with text that trips a careless splitter.
fn documents(count: u32) -> Vec<Value> {
    generate(1, count, |rng, number| {
        json!({
            "id": format!("e{number}"),
            "shopId": format!("añejo/{}", skewed(rng, 80)),
            "price": f64::from(number) / 8.0 + 0.0625,
            "note": "},\n{\"x\": [\\\" 😀",
            "link": {"$type": "post", "$link": null},
            "lines": [{"n": number}, {"n": [true]}],
        })
    })
}

fn joined(documents: &[Value], spell: impl Fn(&Value) -> String, between: &str) -> String {
    documents.iter().map(spell).collect::<Vec<_>>().join(between)
}

fn pretty(value: &Value) -> String {
    serde_json::to_string_pretty(value).unwrap()
}

fn ascii(text: &str) -> String {
    text.encode_utf16()
        .map(|unit| if unit < 128 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") })
        .collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn attribute(value: &Value) -> Value {
    match value {
        Value::Null => json!({"NULL": true}),
        Value::Bool(_) => json!({"BOOL": value}),
        Value::Number(number) => json!({"N": number.to_string()}),
        Value::String(_) => json!({"S": value}),
        Value::Array(items) => json!({"L": items.iter().map(attribute).collect::<Vec<_>>()}),
        Value::Object(members) => {
            json!({"M": members.iter().map(|(name, value)| (name.clone(), attribute(value))).collect::<serde_json::Map<_, _>>()})
        }
    }
}

#[track_caller]
fn assert_same(documents: &[Value], forms: Vec<(&str, Vec<u8>)>) {
    let expected = advise(documents, &[]).substance();
    for (name, bytes) in forms {
        let folder = Folder::new().with("file.dat", &bytes);
        assert!(folder.report(&["file.dat"]).substance() == expected, "{name}");
        assert!(
            Outcome::of(folder.command(&["-", "-f", "json"]).write_stdin(bytes)).report().substance()
                == expected,
            "{name}, piped"
        );
    }
}

#[test]
fn json_in_any_layout_encoding_or_compression() {
    for count in [3, 9000] {
        let documents = documents(count);
        let (plain, array) = (lines(&documents), json!(documents));
        let (front, back) = plain.as_bytes().split_at(plain.len() / 2);
        assert_same(
            &documents,
            vec![
                ("one-line array", array.to_string().into()),
                ("pretty array", pretty(&array).into()),
                ("pretty objects", joined(&documents, pretty, "\n").into()),
                ("concatenated", joined(&documents, Value::to_string, "").into()),
                (
                    "an array a line",
                    joined(
                        &documents.chunks(700).map(|chunk| json!(chunk)).collect::<Vec<_>>(),
                        Value::to_string,
                        "\n",
                    )
                    .into(),
                ),
                (
                    "blank lines, CRLF, BOM",
                    format!("\u{feff}\r\n{}", plain.replace('\n', "\r\n \r\n")).into(),
                ),
                ("escapes", ascii(&plain).replace('/', "\\/").into()),
                ("UTF-16 LE", utf16(&plain, u16::to_le_bytes)),
                ("UTF-16 BE, gzip", gzip(&utf16(&pretty(&array), u16::to_be_bytes))),
                ("two gzip members", [gzip(front), gzip(back)].concat()),
                ("zstd", zstd::encode_all(plain.as_bytes(), 1).unwrap()),
            ],
        );
    }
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
        assert_same(&documents, vec![
            ("feed pages", lines(&pages).into()),
            ("a list with company", pretty(&json!({"meta": {"tags": [{"a": 1}]}, "count": 3, "orders": documents, "links": [{"next": 1}]})).into()),
            ("a list inside an object", json!({"status": "ok", "data": {"total": 3, "items": documents}}).to_string().into()),
            ("elasticdump", lines(&hits).into()),
            ("a search response", json!({"took": 1, "timed_out": false, "hits": {"total": 3, "hits": hits}}).to_string().into()),
            ("a bulk file", joined(&documents, |document| format!("{{\"index\":{{\"_id\":\"1\"}}}}\n{document}"), "\n{\"delete\":{\"_id\":\"2\"}}\n").into()),
            ("CouchDB", json!({"total_rows": 3, "rows": each(&|document| json!({"id": "1", "key": "1", "value": {}, "doc": document}))}).to_string().into()),
            ("DynamoDB export", lines(&items.iter().map(|item| json!({"Item": item})).collect::<Vec<_>>()).into()),
            ("DynamoDB scan", pretty(&json!({"Items": items, "Count": 3, "ScannedCount": 3})).into()),
            ("DynamoDB batch write", pretty(&json!({"shop-table": requests})).into()),
        ]);
    }
}

#[test]
fn mongodb_values_are_their_plain_selves() {
    let id = |number: u32| format!("{number:024x}");
    let plain = generate(
        1,
        50,
        |_, n| json!({"_id": id(n), "n": n % 7, "at": "2025-01-01T00:00:00.500Z", "x": [2.5], "b": "aGk="}),
    );
    let canonical = generate(1, 50, |_, n| {
        json!({
            "_id": {"$oid": id(n)},
            "n": {"$numberLong": (n % 7).to_string()},
            "at": {"$date": {"$numberLong": "1735689600500"}},
            "x": [{"$numberDouble": "2.5"}],
            "b": {"$binary": {"base64": "aGk=", "subType": "00"}},
        })
    });
    let legacy = generate(
        1,
        50,
        |_, n| json!({"_id": {"$oid": id(n)}, "n": n % 7, "at": {"$date": 1_735_689_600_500u64}, "x": [{"$numberDecimal": "2.5"}], "b": {"$binary": "aGk=", "$type": "00"}}),
    );
    let dump = (0..50).flat_map(|n| {
        let document = bson::rawdoc! {
            "_id": bson::oid::ObjectId::parse_str(id(n)).unwrap(),
            "n": i64::from(n % 7),
            "at": bson::DateTime::from_millis(1_735_689_600_500),
            "x": [2.5],
            "b": bson::Binary { subtype: bson::spec::BinarySubtype::Generic, bytes: b"hi".into() },
        };
        document.into_bytes()
    });
    let dump: Vec<u8> = dump.collect();
    assert_same(
        &plain,
        vec![
            ("canonical", lines(&canonical).into()),
            ("legacy", pretty(&json!(legacy)).into()),
            ("gzipped BSON", gzip(&dump)),
            ("BSON", dump),
        ],
    );
}

#[test]
fn a_document_that_holds_an_array_is_not_an_envelope() {
    let items = json!([{"sku": 1}, {"sku": 2}, {"sku": 3}]);
    for document in [
        json!({"id": "1", "items": items}),
        json!({"orderId": 1, "data": items}),
        json!({"buyer": "b", "lines": items}),
        json!({"_id": "1", "_source": "web"}),
    ] {
        assert_eq!(advise(std::slice::from_ref(&document), &[]).0["input"]["documents"], 1, "{document}");
        assert_eq!(advise(&[document.clone(), document], &[]).0["input"]["documents"], 2);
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
fn tables_as_databases_and_spreadsheets_save_them() {
    for count in [6, 20_000] {
        let rows: Vec<[String; 4]> = (0..count)
            .map(|n| {
                [
                    format!("{n:06}"),
                    format!("shop-{}", n % 40),
                    if n % 5 == 3 { "a, \"b\";\nc".into() } else { format!("{n}\" é") },
                    ["1,5", ""][n % 2].into(),
                ]
            })
            .collect();
        let documents = |names: [&str; 4]| -> Vec<Value> {
            let document = |row: &[String; 4]| {
                names
                    .iter()
                    .zip(row)
                    .map(|(name, field)| {
                        (name.to_string(), json!(Some(field).filter(|field| !field.is_empty())))
                    })
                    .collect()
            };
            rows.iter().map(document).map(Value::Object).collect()
        };
        let table = |separator: char, ending: &str| -> String {
            let quoted = |field: &String| {
                if field.contains([separator, '\n']) {
                    format!("\"{}\"", field.replace('"', "\"\""))
                } else {
                    field.clone()
                }
            };
            rows.iter()
                .map(|row| row.iter().map(quoted).collect::<Vec<_>>().join(&separator.to_string()) + ending)
                .collect()
        };
        assert_same(
            &documents(["id", "shopId", "note", "price"]),
            vec![
                ("commas", format!("id,shopId,note,price\n{}", table(',', "\n")).into()),
                (
                    "Excel's semicolons",
                    format!("\u{feff}sep=;\r\nid;shopId;note;price\r\n{};;;\r\n", table(';', "\r\n")).into(),
                ),
                (
                    "tabs in UTF-16",
                    utf16(&format!("id\tshopId\tnote\tprice\n{}", table('\t', "\n\n")), u16::to_le_bytes),
                ),
                (
                    "a title",
                    format!(
                        "Sales report\nExported on 1 May,,,\n,,,\nid,shopId,note,price\n{}",
                        table(',', "\n")
                    )
                    .into(),
                ),
                ("pipes at each end of line", format!("id|shopId|note|price|\n{}", table('|', "|\n")).into()),
            ],
        );
        assert_same(
            &documents(["column1", "column2", "column3", "column4"]),
            vec![("no header", table('\t', "\n").into())],
        );
    }
}

#[test]
fn rows_of_units_and_totals_are_not_documents() {
    let rows = "a,1.5\nb,2\nc,3\nd,4\n";
    let folder = Folder::new()
        .with("plain", format!("id,mass\n{rows}"))
        .with("sheet", format!("id,mass\n,kg\n{rows}Total,10.5\n,\n"));
    let report = folder.report(&["sheet"]);
    assert_says(&report.0["findings"], "row of totals");
    assert_eq!(report.substance(), folder.report(&["plain"]).substance());
    let data = Folder::new().with("data", format!("id,mass\n,NA\n{rows}Total,heavy\n"));
    assert_eq!(data.report(&["data"]).0["input"]["documents"], 6);
}

#[test]
fn folders_and_globs_pass_over_markers_and_manifests() {
    let documents = documents(30);
    let markers = ["_SUCCESS", ".part-0.crc", "manifest-summary.json", "_temporary/0/part.json", "README.md"];
    let folder = markers
        .iter()
        .fold(Folder::new(), |folder, name| folder.with(&format!("out/{name}"), "{\"not\": \"data\"}"));
    let folder = (0..30)
        .fold(folder, |folder, n| folder.with(&format!("out/{}/{n}.json", n % 3), pretty(&documents[n])))
        .with("out/0/empty.json.gz", gzip(b""));
    let expected = advise(&documents, &[]).substance();
    for inputs in
        [&["out"][..], &["out/*"], &["out/[0-2]/*.json"], &["out/0", "out/1", "out/2", "out/1/1.json"]]
    {
        assert!(folder.report(inputs).substance() == expected, "{inputs:?}");
    }
    assert_says(finding(&folder.report(&["out"]).0, "files-passed-over"), "README.md");
}

//! Bad input gets exit 2, nothing on stdout, and its place, its cause and a next step.

use serde_json::json;

use crate::stories::*;
use crate::support::*;

fn good(count: u32) -> String {
    lines(&generate(1, count, |_, number| json!({"id": number.to_string(), "pad": "x".repeat(60)})))
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let message = Folder::new().with("data", bytes).refusal(&["data"]);
    assert_says(&message, "data");
    message
}

#[test]
fn a_bad_record_is_placed_by_its_line_wherever_it_is_and_can_be_skipped() {
    let cases: [(&[u8], &str); 10] = [
        (br#"{"id": "1", "a": "#, "cut short"),
        (br#"{"id": "1"#, "cut short"),
        (br#"{"id": "1", "list": [{"deep": [01]}]}"#, "number"),
        (br#"{"id": "1", "list": ["\q"]}"#, "escape"),
        (br#"{"id": "1", "list": ["\ud800"]}"#, "surrogate"),
        (br#"{"id": "1",}"#, "property name"),
        (br#"{"a": NaN}"#, "NaN"),
        (b"{\"list\": [\"\xff\"]}", "UTF-8"),
        (b"42", "JSON object"),
        (b"[INFO] export finished", "JSON value"),
    ];
    for (record, cause) in cases {
        for before in [0, 3, 20_000] {
            let text = [good(before).as_bytes(), record, b"\n", good(5).as_bytes(), b"oops\n"].concat();
            let folder = Folder::new().with("data", &text).with("packed", gzip(&text));
            for file in ["data", "packed"] {
                let message = folder.refusal(&[file]);
                assert!(
                    message.contains(&format!("{file}, line {}:", before + 1))
                        && message.contains(cause)
                        && message.contains("help:"),
                    "{message}"
                );
                let report = folder.report(&[file, "--skip-invalid"]);
                assert_eq!(
                    (&report.0["input"]["documents"], &report.0["input"]["skipped"]),
                    (&json!(before + 5), &json!(2)),
                    "{message}"
                );
                assert_says(finding(&report.0, "skipped-records"), &format!("line {}:", before + 1));
            }
        }
    }
}

#[test]
fn a_bad_element_can_be_skipped_and_a_cut_array_cannot() {
    for count in [3, 20_000] {
        let elements = good(count).replace('\n', ",\n");
        let folder = Folder::new()
            .with("bad", format!("[\n{elements}{{\"a\": tru}},\n7,\n{{}}]"))
            .with("cut", format!("[\n{elements}{{\"a\":"));
        assert_says(folder.refusal(&["bad"]), &format!("line {}:", count + 2));
        assert_eq!(
            folder.report(&["bad", "--skip-invalid"]).0["input"],
            json!({"documents": count + 1, "bytes": good(count).len() as u32 - count + 2, "skipped": 2})
        );
        assert_says(folder.refusal(&["cut", "--skip-invalid"]), "cut short");
        assert_says(refusal(format!("[{}", elements.trim_end_matches([',', '\n']))), "cut short");
    }
}

#[test]
fn damage_that_may_hide_other_records_is_never_skipped() {
    let records: Vec<String> = good(50).lines().map(String::from).collect();
    let damaged = |damage: &dyn Fn(&str) -> String| {
        let each = records.iter().enumerate();
        Vec::from_iter(
            each.map(|(at, record)| if [3, 40].contains(&at) { damage(record) } else { record.clone() }),
        )
    };
    let inch_marks = damaged(&|record| record.replacen("xx", "27\" x", 1));
    let page = |records: &[String]| format!("{{\"_rid\":\"a\",\"Documents\":[{}]}}\n", records.join(","));
    for text in [
        format!("[{}]", inch_marks.join(",")),
        format!("[\n{}\n]", inch_marks.join(",\n")),
        inch_marks.join(""),
        page(&records).repeat(3) + &page(&records).replacen("\"a\"", "a", 1),
    ] {
        assert_says(
            Folder::new().with("data", text).refusal(&["data", "--skip-invalid"]),
            "cannot be skipped",
        );
    }
    let spread = format!("{}{{\"list\":[\n {{\"x\":1}},\n {{\"x\":2}}\n], \"v\":NaN}}\n{0}", good(3));
    let report = Folder::new().with("data", spread).report(&["data", "--skip-invalid"]);
    assert_holds_all_of(&report.0["input"], &json!({"documents": 6, "skipped": 1}));
    let not_numbers = damaged(&|record| record.replace('}', r#","list":[{"a":NaN},{"a":1}]}"#));
    let report = Folder::new()
        .with("data", format!("[{}]", not_numbers.join(",")))
        .report(&["data", "--skip-invalid"]);
    assert_holds_all_of(&report.0["input"], &json!({"documents": 48, "skipped": 2}));
}

#[test]
fn a_shells_text_is_named() {
    for text in [
        "/* 1 */\n{\n  \"_id\" : ObjectId(\"ab\")\n}\n",
        "[\n  { _id: ObjectId('ab'), n: 1 }\n]\n",
        "{\"n\": 1}\n{\"n\": NumberLong(5)}\n",
    ] {
        assert_says(refusal(text), "mongoexport");
    }
    assert_eq!(advise(&[json!({"code": "ObjectId(1)"})], &[]).0["input"]["documents"], 1);
}

#[test]
fn what_is_empty_cut_or_not_data_is_refused() {
    for empty in ["", " \n", "[]", "\u{feff}", "a,b\n", r#"{"Documents": [], "_count": 0}"#] {
        assert_says(refusal(empty), "no documents");
    }
    let packed = gzip(good(20_000).as_bytes());
    assert_says(refusal(&packed[..packed.len() - 6]), "cut short");
    assert_says(refusal(&zstd::encode_all(good(20_000).as_bytes(), 1).unwrap()[..3000]), "cut short");
    assert_says(refusal(&bson::rawdoc! {"a": "some text"}.into_bytes().repeat(3)[..50]), "document 3");
    assert_says(refusal("a,b\n1,2\n3,4\n5,6\n7"), "line 5");
    assert_says(refusal("a,b\n1,2\n3,4\n5,\"cut sho"), "line 4");
    assert_says(refusal(b"a,b\n1,caf\xe9\n3,4\n"), "UTF-8");
    assert_says(refusal(b"PK\x03\x04\0\0"), "zip");
    let prose = "Dear all, the export is late.\nIt should be ready, we hope, by Monday.\n\nThanks\n";
    for other in [prose.as_bytes(), b"<html><body>a,b</body></html>", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"] {
        assert_says(refusal(other), "not JSON, CSV, BSON, Parquet or Avro");
    }
    assert_says(Folder::new().refusal(&["nowhere.json"]), "nowhere.json");
    assert_says(Folder::new().refusal(&["*.json"]), "no file matches");
}

#[test]
fn input_past_the_limits_is_refused_and_input_under_them_is_read() {
    let nested = |depth: usize| format!("{}1{}", "{\"a\":".repeat(depth), "}".repeat(depth));
    assert_eq!(Folder::new().with("data", nested(1000)).report(&["data"]).0["input"]["documents"], 1);
    for endless in [
        nested(1100),
        "[".repeat(5_000_000),
        "{\"a\":".repeat(2_000_000),
        format!("{{\"a\":{}", "[".repeat(5_000_000)),
    ] {
        assert_says(refusal(endless), "deeper than 1000");
    }
    let bomb = [gzip(b"{\"a\":\""), gzip(&vec![b'x'; 8 << 20]).repeat(500)].concat();
    assert_says(refusal(bomb), "longer than 64 MB");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_pkadvise"))
        .arg(sample("orders.jsonl"))
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn bad_usage_is_refused() {
    let folder = Folder::new().with("data", good(3));
    assert_says(folder.refusal(&["data", "--size", "big"]), "such as 500GB");
    assert_says(folder.refusal(&["data", "--size", "1TB", "--documents", "5"]), "cannot be used with");
    assert_says(folder.refusal(&["data", "--key", "a,b,c,d"]), "three levels");
    assert_says(folder.refusal(&["audit", "data", "--key", "a", "--key", "b"]), "one key");
    assert_says(folder.refusal(&["audit", "data", "--quick", "1MB"]), "every document");
}

#[test]
fn an_error_does_not_repeat_a_urls_password_or_token() {
    let message = Folder::new().refusal(&["ftp://me:hunter2@127.0.0.1/export?sig=hunter2"]);
    assert!(message.contains("ftp://127.0.0.1/export") && !message.contains("hunter2"), "{message}");
}

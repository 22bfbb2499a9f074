//! Every way of saving the same documents gives the same report.

use serde_json::{Value, json};

use crate::stories::*;
use crate::support::*;

/// Several blocks' worth, with text that trips a careless splitter.
pub fn documents(count: u32) -> Vec<Value> {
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

pub fn joined(documents: &[Value], spell: impl Fn(&Value) -> String, between: &str) -> String {
    documents.iter().map(spell).collect::<Vec<_>>().join(between)
}

pub fn pretty(value: &Value) -> String {
    serde_json::to_string_pretty(value).unwrap()
}

fn ascii(text: &str) -> String {
    text.encode_utf16()
        .map(|unit| if unit < 128 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") })
        .collect()
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[track_caller]
pub fn assert_same(documents: &[Value], forms: Vec<(&str, Vec<u8>)>) {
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
fn a_uuid_is_one_value_in_all_its_forms_and_a_decimal_in_all_its_spellings() {
    let uuid = "ffefcdab-8967-4523-01ff-fefdfcfbfaf9";
    let (base64, bytes) =
        ("/+/Nq4lnRSMB//79/Pv6+Q==", 0xffefcdab_8967_4523_01ff_fefdfcfbfaf9_u128.to_be_bytes());
    let spelt =
        |id: Value, decimal: &str| lines(&[json!({"id": id, "d": {"$numberDecimal": decimal}})]).into_bytes();
    let binary = bson::Binary { subtype: bson::spec::BinarySubtype::Uuid, bytes: bytes.into() };
    assert_same(
        &[json!({"id": uuid, "d": 0.5})],
        vec![
            ("$uuid", spelt(json!({"$uuid": uuid.to_uppercase()}), ".5")),
            ("$binary", spelt(json!({"$binary": {"base64": base64, "subType": "04"}}), "+0.5")),
            ("legacy", spelt(json!({"$binary": base64, "$type": "4"}), "00.5")),
            ("BSON", bson::rawdoc! {"id": binary, "d": 0.5}.into_bytes()),
        ],
    );
}

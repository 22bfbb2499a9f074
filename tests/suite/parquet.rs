//! Parquet rows count as the JSON documents that they would become.

use std::sync::Arc;

use arrow_array::builder::{Int64Builder, ListBuilder, MapBuilder, StringBuilder};
use arrow_array::types::Float32Type;
use arrow_array::{
    ArrayRef, Decimal128Array, Float32Array, Int64Array, IntervalYearMonthArray, ListArray, RecordBatch,
    StringArray, StructArray, TimestampMillisecondArray,
};
use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder, WriterVersion};
use serde_json::{Value, json};

use crate::stories::{START, time};
use crate::support::*;

pub fn strings<T: AsRef<str>>(values: impl IntoIterator<Item = T>) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(values))
}

pub fn file(columns: Vec<(&str, ArrayRef)>, properties: WriterPropertiesBuilder) -> Vec<u8> {
    written(&RecordBatch::try_from_iter(columns).unwrap(), properties)
}

fn written(batch: &RecordBatch, properties: WriterPropertiesBuilder) -> Vec<u8> {
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

pub fn ids(name: &str, numbers: std::ops::Range<u32>) -> Vec<u8> {
    file(vec![(name, strings(numbers.map(|number| format!("e{number}"))))], WriterProperties::builder())
}

/// The same rows as documents and as columns.
pub fn twins(count: i64, text_length: usize) -> (Vec<Value>, Vec<(&'static str, ArrayRef)>) {
    let rows = || 0..count;
    let text = |n: i64| (n % 9 != 0).then(|| format!("\"{n}\"\n{}", "é".repeat(text_length)));
    let tags = |n: i64| (0..n % 4).map(move |tag| text(n + tag));
    let document = |n: i64| {
        json!({
            "id": format!("e{n}"),
            "shop": (n % 50 != 0).then(|| json!({"id": n % 70, "note": text(n)})),
            "at": time(n),
            "price": (n * 10 + 5) as f64 / 100.0,
            "ratio": 1.1,
            "tags": tags(n).collect::<Vec<_>>(),
        })
    };
    let members: Vec<ArrayRef> = vec![
        Arc::new(Int64Array::from_iter_values(rows().map(|n| n % 70))),
        Arc::new(StringArray::from_iter(rows().map(text))),
    ];
    let fields = ["id", "note"]
        .iter()
        .zip(&members)
        .map(|(name, array)| Field::new(*name, array.data_type().clone(), true))
        .collect();
    let mut lists = ListBuilder::new(StringBuilder::new());
    rows().for_each(|n| lists.append_value(tags(n)));
    let columns = vec![
        ("id", strings(rows().map(|n| format!("e{n}")))),
        ("shop", Arc::new(StructArray::new(fields, members, Some(rows().map(|n| n % 50 != 0).collect())))),
        (
            "at",
            Arc::new(
                TimestampMillisecondArray::from_iter_values(rows().map(|n| (START + n) * 1000))
                    .with_timezone_utc(),
            ),
        ),
        (
            "price",
            Arc::new(
                Decimal128Array::from_iter_values(rows().map(|n| i128::from(n) * 10 + 5))
                    .with_precision_and_scale(12, 2)
                    .unwrap(),
            ),
        ),
        ("ratio", Arc::new(Float32Array::from_iter_values(rows().map(|_| 1.1)))),
        ("tags", Arc::new(lists.finish())),
    ];
    (rows().map(document).collect(), columns)
}

#[test]
fn every_codec_gives_the_report_of_the_same_json() {
    let (documents, columns) = twins(3000, 3);
    let expected = advise(&documents, &[]);
    let codecs = [
        Compression::UNCOMPRESSED,
        Compression::SNAPPY,
        Compression::GZIP(Default::default()),
        Compression::BROTLI(Default::default()),
        Compression::LZ4_RAW,
        Compression::ZSTD(Default::default()),
    ];
    for codec in codecs {
        let bytes = file(
            columns.clone(),
            WriterProperties::builder().set_compression(codec).set_max_row_group_row_count(Some(700)),
        );
        let folder = Folder::new().with("rows", &bytes);
        assert!(folder.report(&["rows"]) == expected, "{codec}");
        assert!(
            Outcome::of(folder.command(&["-", "-f", "json"]).write_stdin(bytes)).report() == expected,
            "{codec}, piped"
        );
    }
}

#[test]
fn huge_pages_are_read_in_pieces_to_the_same_result() {
    let (documents, columns) = twins(24_000, 500);
    let expected = advise(&documents, &[]);
    let zstd = Compression::ZSTD(Default::default());
    for (codec, version) in [
        (Compression::SNAPPY, WriterVersion::PARQUET_1_0),
        (zstd, WriterVersion::PARQUET_1_0),
        (Compression::SNAPPY, WriterVersion::PARQUET_2_0),
    ] {
        let properties = WriterProperties::builder()
            .set_compression(codec)
            .set_writer_version(version)
            .set_data_page_size_limit(15 << 20);
        let bytes = file(columns.clone(), properties.set_encoding(parquet::basic::Encoding::PLAIN));
        assert!(Folder::new().with("rows", bytes).report(&["rows"]) == expected, "{codec} {version:?}");
    }
}

#[test]
fn objects_stored_as_json_strings_are_opened() {
    let places = [json!({"city": "A", "zip": [1]}), json!("{not json}"), json!({"city": "B"})];
    let documents: Vec<Value> = (0..3).map(|n| json!({"id": format!("e{n}"), "place": places[n]})).collect();
    let stored = places
        .iter()
        .map(|place| place.as_str().map_or_else(|| serde_json::to_string_pretty(place).unwrap(), Into::into));
    let folder = Folder::new().with(
        "rows",
        file(
            vec![("id", strings(["e0", "e1", "e2"])), ("place", strings(stored))],
            WriterProperties::builder(),
        ),
    );
    assert_eq!(folder.report(&["rows"]).substance(), advise(&documents, &[]).substance());
    assert_eq!(folder.report(&["rows", "--unwrap", "none"]).path("/place")["distinct"]["value"], 3);
}

#[test]
fn maps_variants_and_json_have_paths() {
    let values = [json!({"shop": "a", "n": [1, {"m": null}]}), json!("text"), json!({"shop": "b"})];
    let texts = strings(values.iter().map(Value::to_string));
    let variants = parquet::variant::json_to_variant(&texts).unwrap();
    let json_field =
        Field::new("j", DataType::Utf8, true).with_extension_type(arrow_schema::extension::Json::default());
    let mut maps = MapBuilder::new(None, StringBuilder::new(), Int64Builder::new());
    for row in 0..3 {
        maps.keys().append_value(["x", "y \"z\""][row % 2]);
        maps.values().append_value(row as i64);
        maps.append(true).unwrap();
    }
    let maps: ArrayRef = Arc::new(maps.finish());
    let fields = vec![variants.field("v"), json_field, Field::new("m", maps.data_type().clone(), true)];
    let batch = RecordBatch::try_new(Schema::new(fields).into(), vec![variants.into(), texts, maps]).unwrap();
    let document =
        |row: usize| json!({"v": values[row], "j": values[row], "m": {(["x", "y \"z\""][row % 2]): row}});
    let folder = Folder::new().with("rows", written(&batch, WriterProperties::builder()));
    let expected = advise(&[0, 1, 2].map(document), &[]).0;
    let found = folder.report(&["rows", "--unwrap", "none"]).0;
    let counts = |report: &Value| {
        let paths = report["paths"].as_array().unwrap().iter();
        Vec::from_iter(paths.map(|path| json!([path["path"], path["missing"], path["distinct"]])))
    };
    assert_eq!((&found["input"], counts(&found)), (&expected["input"], counts(&expected)));
}

#[test]
fn the_full_fidelity_schema_is_read_as_plain_values() {
    let texts: ArrayRef = Arc::new(StringArray::from(vec![Some("a"), None]));
    let numbers: ArrayRef = Arc::new(Int64Array::from(vec![None, Some(7)]));
    let shop = Arc::new(StructArray::try_from(vec![("string", texts), ("int64", numbers)]).unwrap());
    let bytes = file(vec![("id", strings(["1", "2"])), ("shop", shop)], WriterProperties::builder());
    assert_eq!(
        Folder::new().with("rows", bytes).report(&["rows"]).substance(),
        advise(&[json!({"id": "1", "shop": "a"}), json!({"id": "2", "shop": 7})], &[]).substance()
    );
}

#[test]
fn an_interval_keeps_its_months_and_a_far_date_stays_a_date() {
    let columns: Vec<(&str, ArrayRef)> = vec![
        ("term", Arc::new(IntervalYearMonthArray::from(vec![1, 14]))),
        ("until", Arc::new(TimestampMillisecondArray::from(vec![0, 253_402_300_799_000]))),
    ];
    let documents = [
        json!({"term": "P1M0DT0S", "until": "1970-01-01T00:00:00"}),
        json!({"term": "P14M0DT0S", "until": "9999-12-31T23:59:59"}),
    ];
    let folder = Folder::new().with("rows", file(columns, WriterProperties::builder()));
    assert_eq!(folder.report(&["rows"]), advise(&documents, &[]));
}

#[test]
fn an_audit_counts_the_rows_that_hold_nan_or_an_infinity() {
    let vectors = [vec![Some(1.0)], vec![Some(2.0), Some(f32::INFINITY)], vec![], vec![None]].map(Some);
    let columns: Vec<(&str, ArrayRef)> = vec![
        ("id", strings(["a", "b", "c", "d"])),
        ("ratio", Arc::new(Float32Array::from(vec![None, Some(1.0), Some(f32::NAN), Some(0.0)]))),
        ("vector", Arc::new(ListArray::from_iter_primitive::<Float32Type, _, _>(vectors))),
    ];
    let folder = Folder::new().with("rows", file(columns, WriterProperties::builder()));
    let report = folder.run(&["audit", "rows", "-f", "json"]).report().0;
    assert_holds_all_of(
        finding(&report["audit"], "non-finite-number"),
        &json!({"examples": [{"line": 2}, {"line": 3}]}),
    );
}

#[test]
fn a_time_out_of_range_is_still_a_time_and_two_columns_of_one_name_are_refused() {
    let times: ArrayRef =
        Arc::new(arrow_array::Time64MicrosecondArray::from(vec![86_400_000_000, 1_500_000]));
    let folder = Folder::new()
        .with("times", file(vec![("at", times.clone())], WriterProperties::builder()))
        .with("twice", file(vec![("at", times.clone()), ("at", times)], WriterProperties::builder()));
    assert_eq!(
        folder.report(&["times"]),
        advise(&[json!({"at": "24:00:00"}), json!({"at": "00:00:01.500"})], &[])
    );
    assert_says(folder.refusal(&["twice"]), "two columns are called at");
}

#[test]
fn hive_folders_add_their_columns() {
    let folder = Folder::new()
        .with("t/city=San%20Jose/a.parquet", ids("id", 0..2))
        .with("t/city=__HIVE_DEFAULT_PARTITION__/b.parquet", ids("id", 2..3));
    let documents = [
        json!({"id": "e0", "city": "San Jose"}),
        json!({"id": "e1", "city": "San Jose"}),
        json!({"id": "e2", "city": null}),
    ];
    assert_eq!(folder.report(&["t"]), advise(&documents, &[]));
}

#[test]
fn damage_anywhere_is_an_error_or_harmless_and_never_a_crash() {
    let bytes = file(twins(200, 3).1, WriterProperties::builder());
    assert_says(Folder::new().with("rows", &bytes[..bytes.len() / 2]).refusal(&["rows"]), "cut short");
    for at in (4..bytes.len()).step_by(bytes.len() / 150) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0xa5;
        let outcome = Folder::new().with("rows", damaged).run(&["rows"]);
        assert!(
            matches!(outcome.status, 0 | 2) && !outcome.stderr.contains("panicked"),
            "byte {at}: {}",
            outcome.stderr
        );
    }
}

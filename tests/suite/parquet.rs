//! Parquet rows count as the JSON documents that they would become.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::{
    ArrayRef, Decimal128Array, Float32Array, Int64Array, RecordBatch, StringArray, StructArray,
    TimestampMillisecondArray,
};
use arrow_schema::Field;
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
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

pub fn ids(name: &str, numbers: std::ops::Range<u32>) -> Vec<u8> {
    file(vec![(name, strings(numbers.map(|number| format!("e{number}"))))], WriterProperties::builder())
}

/// The same rows as documents and as columns.
fn twins(count: i64, text_length: usize) -> (Vec<Value>, Vec<(&'static str, ArrayRef)>) {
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

//! Avro records count as the JSON documents that they would become, or that they carry.

use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryArray, RecordBatch};
use arrow_avro::compression::CompressionCodec;
use arrow_avro::writer::WriterBuilder;
use arrow_avro::writer::format::AvroOcfFormat;
use serde_json::json;

use crate::formats::{assert_same, documents, pretty};
use crate::parquet::{strings, twins};
use crate::support::*;

pub const BLOCK_ROWS: usize = 700;

pub fn file(columns: Vec<(&str, ArrayRef)>, codec: Option<CompressionCodec>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let builder = WriterBuilder::new(batch.schema().as_ref().clone()).with_compression(codec);
    let mut writer = builder.build::<_, AvroOcfFormat>(Vec::new()).unwrap();
    for start in (0..batch.num_rows()).step_by(BLOCK_ROWS) {
        writer.write(&batch.slice(start, BLOCK_ROWS.min(batch.num_rows() - start))).unwrap();
    }
    writer.finish().unwrap();
    writer.into_inner()
}

fn capture(bodies: Vec<Option<String>>) -> Vec<u8> {
    let times = strings(bodies.iter().map(|_| "1/2/2027 3:04:05 PM"));
    file(vec![("EnqueuedTimeUtc", times), ("Body", Arc::new(BinaryArray::from_iter(bodies)))], None)
}

#[test]
fn every_codec_gives_the_report_of_the_same_json() {
    let (documents, columns) = twins(3000, 3);
    let codecs = [
        None,
        Some(CompressionCodec::Deflate),
        Some(CompressionCodec::Snappy),
        Some(CompressionCodec::ZStandard),
    ];
    assert_same(&documents, Vec::from(codecs.map(|codec| ("Avro", file(columns.clone(), codec)))));
}

#[test]
fn captured_messages_are_their_bodies() {
    let documents = documents(3000);
    let each = documents.iter().map(|document| Some(pretty(document)));
    let batched = documents.chunks(7).map(|batch| Some(json!(batch).to_string()));
    assert_same(
        &documents,
        vec![("one each", capture(each.collect())), ("batched", capture(batched.collect()))],
    );

    let folder = Folder::new().with("data", capture(vec![Some("{}".into()), None, Some("{}".into())]));
    assert_says(folder.refusal(&["data"]), "row 2");
    assert_holds_all_of(
        &folder.report(&["data", "--skip-invalid"]).0["input"],
        &json!({"documents": 2, "skipped": 1}),
    );
    assert_eq!(folder.report(&["data", "--unwrap", "none"]).path("/Body")["null"], 1);
}

#[test]
fn a_cut_file_or_a_wrong_count_is_an_error() {
    let whole = file(vec![("id", strings(["a", "b", "c"]))], None);
    // The block is its count, its length, three values of two bytes, and a marker of sixteen.
    let with_count = |zigzag: u8| {
        let mut bytes = whole.clone();
        bytes[whole.len() - 24] = zigzag;
        bytes
    };
    assert_eq!(with_count(6), whole);
    for bytes in [whole[..whole.len() - 3].to_vec(), with_count(4), with_count(8)] {
        assert_says(
            Folder::new().with("data", bytes).refusal(&["data", "--skip-invalid"]),
            "cut short or damaged",
        );
    }
}

//! Writes the data files in this folder: `cargo run --example samples`. All of it is made up.

use std::error::Error;
use std::fs::File;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray, TimestampMillisecondArray};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

/// 2026-01-01.
const START: i64 = 1_767_225_600;
const DAY: i64 = 86_400;
const CUSTOMERS: u32 = 500;

fn main() -> Result<(), Box<dyn Error>> {
    let rng = &mut StdRng::seed_from_u64(1);
    write_lines("events.jsonl", (0..4000).map(|_| event(rng)))?;
    write_lines("orders.jsonl", (0..3000).map(|number| order(rng, number)))?;
    let customers: String = (1..=CUSTOMERS).map(|number| customer(rng, number)).collect();
    std::fs::write(beside("customers.csv"), format!("id,name,email,country,joined,balance\n{customers}"))?;
    write_readings(rng)?;
    Ok(write_lines("blog.jsonl", (0..2500).map(|number| blog_item(rng, number)))?)
}

fn beside(name: &str) -> String {
    format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn write_lines(name: &str, documents: impl Iterator<Item = Value>) -> std::io::Result<()> {
    std::fs::write(beside(name), documents.map(|document| format!("{document}\n")).collect::<String>())
}

/// From 1 to `most`, with each number about as likely as its reciprocal.
fn skewed(rng: &mut StdRng, most: u32) -> u32 {
    f64::from(most + 1).powf(rng.random()) as u32
}

fn time(rng: &mut StdRng, days: i64) -> String {
    jiff::Timestamp::from_second(START + rng.random_range(0..days * DAY)).expect("in range").to_string()
}

/// A random sample of a service's activity, in which one tenant is a giant.
fn event(rng: &mut StdRng) -> Value {
    let (tenant, users) = if rng.random_bool(0.3) { (1, 900) } else { (1 + skewed(rng, 150), 150) };
    let at = time(rng, 360);
    json!({
        "id": format!("{:016x}", rng.random::<u64>()),
        "tenantId": format!("tenant-{tenant}"),
        "userId": format!("user-{tenant}-{}", rng.random_range(1..=users)),
        "type": (["view", "edit", "share", "export", "sign-in"][skewed(rng, 5) as usize - 1]),
        "createdAt": at,
        "day": at[..10],
        "durationMs": rng.random_range(5..4000),
        "summary": format!("Worked on document {} in the shared folder", skewed(rng, 90_000)),
    })
}

fn order(rng: &mut StdRng, number: u32) -> Value {
    let line =
        |rng: &mut StdRng| json!({"sku": format!("P{}", skewed(rng, 300)), "quantity": skewed(rng, 5)});
    json!({
        "id": format!("order-{}", 100_000 + 37 * number + rng.random_range(0..37)),
        "customerId": format!("customer-{}", rng.random_range(1..=CUSTOMERS)),
        "placedAt": time(rng, 360),
        "status": (["delivered", "shipped", "paid", "returned"][skewed(rng, 4) as usize - 1]),
        "total": f64::from(rng.random_range(500..40_000)) / 100.0,
        "lines": (0..skewed(rng, 3)).map(|_| line(rng)).collect::<Vec<_>>(),
    })
}

/// A blog's users, posts, comments and likes, which share one container and no identifier.
fn blog_item(rng: &mut StdRng, number: u32) -> Value {
    let user = format!("user-{}", rng.random_range(0..150));
    let post = format!("post-{}", rng.random_range(150..550));
    let id = format!("{:016x}", rng.random::<u64>());
    match number {
        ..150 => json!({"id": format!("user-{number}"), "type": "user", "plan": "free"}),
        150..550 => {
            json!({"id": format!("post-{number}"), "type": "post", "authorId": user, "words": skewed(rng, 900)})
        }
        550..1250 => {
            json!({"id": id, "type": "comment", "postId": post, "authorId": user, "words": skewed(rng, 90)})
        }
        _ => json!({"id": id, "type": "like", "postId": post, "userId": user}),
    }
}

fn customer(rng: &mut StdRng, number: u32) -> String {
    let mut name = || {
        let [first, second] = [
            ["Al", "Be", "Cor", "Da", "Eli", "Fen", "Gal", "Hal"],
            ["a", "en", "ia", "o", "ric", "wyn", "da", "mar"],
        ];
        format!("{}{}", first.choose(rng).expect("some"), second.choose(rng).expect("some"))
    };
    let (given, family) = (name(), name());
    let country = ["US", "DE", "JP", "BR", "IN", "FR"][skewed(rng, 6) as usize - 1];
    let (joined, balance) = (time(rng, 360), f64::from(rng.random_range(0..90_000)) / 100.0);
    format!(
        "customer-{number},{given} {family},{}{number}@example.com,{country},{},{balance:.2}\n",
        given.to_lowercase(),
        &joined[..10]
    )
}

/// Everything that 400 devices sent in 40 seconds.
fn write_readings(rng: &mut StdRng) -> Result<(), Box<dyn Error>> {
    let rows = || (0..40).flat_map(|second| (1..=400).map(move |device| (second, device)));
    let text = |spell: fn(i64, i64) -> String| {
        Arc::new(StringArray::from_iter_values(rows().map(|(second, device)| spell(second, device))))
    };
    let times =
        TimestampMillisecondArray::from_iter_values(rows().map(|(second, _)| (START + second) * 1000));
    let temperatures =
        Float64Array::from_iter_values(rows().map(|_| f64::from(rng.random_range(150..300)) / 10.0));
    let batch = RecordBatch::try_from_iter([
        ("id", text(|second, device| format!("{}", second * 400 + device)) as ArrayRef),
        ("deviceId", text(|_, device| format!("device-{device}"))),
        ("district", text(|_, device| format!("district-{}", device % 10))),
        ("timestamp", Arc::new(times.with_timezone("UTC"))),
        ("temperature", Arc::new(temperatures)),
        ("battery", Arc::new(Int64Array::from_iter_values(rows().map(|(_, device)| 20 + device * 7 % 80)))),
    ])?;
    let properties =
        WriterProperties::builder().set_compression(Compression::ZSTD(Default::default())).build();
    let mut writer =
        ArrowWriter::try_new(File::create(beside("readings.parquet"))?, batch.schema(), Some(properties))?;
    writer.write(&batch)?;
    writer.close()?;
    Ok(())
}

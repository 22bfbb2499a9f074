//! The loops that most of the time goes to: `cargo bench --bench hot_loops`.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use pkadvise::internals::{Distinct, Tally, Value, scan_text};

fn scanner(criterion: &mut Criterion) {
    let escaped = format!(
        "{}\n",
        serde_json::json!({"id": "1", "text": "Il a dit \"déjà vu\" deux fois.\n".repeat(100)})
    );
    let inputs = [
        ("events", include_str!("../samples/events.jsonl").to_string()),
        ("orders", include_str!("../samples/orders.jsonl").to_string()),
        ("escaped text", escaped.repeat(150)),
    ];
    let mut group = criterion.benchmark_group("scan");
    for (name, text) in inputs {
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| scan_text(text.as_bytes(), |batch| batch.documents.len()))
        });
        group.bench_function(format!("{name}, serde_json skipping"), |bencher| {
            bencher.iter(|| {
                serde_json::Deserializer::from_str(&text).into_iter::<serde::de::IgnoredAny>().count()
            });
        });
    }
}

fn counters(criterion: &mut Criterion) {
    const ROWS: u32 = 500_000;
    let mut group = criterion.benchmark_group("count");
    group.throughput(Throughput::Elements(ROWS.into()));
    for values in [100, 5000, ROWS] {
        let hashes: Vec<u64> = (0..ROWS).map(|row| Value::Number((row % values).into()).hash().0).collect();
        let sizes = vec![300; hashes.len()];
        group.bench_function(format!("distinct, {values} values"), |bencher| {
            bencher.iter(|| black_box(Distinct::default()).extend(hashes.iter().copied()));
        });
        group.bench_function(format!("tally, {values} values"), |bencher| {
            bencher.iter(|| {
                black_box(Tally::new(28_000, Vec::new())).add(&hashes, &sizes, &|_, label| label.push(0))
            });
        });
    }
}

criterion_group!(benches, scanner, counters);
criterion_main!(benches);

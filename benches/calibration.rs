//! How often projections from a sample hold the truth: `cargo bench --bench calibration [-- TABLE.jsonl ...]`.
//!
//! With no arguments it uses made-up populations. Each table given adds a population for every column.

#[path = "sweep.rs"]
mod sweep;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};

use sweep::{Population, Score};

const DOCUMENTS: usize = 1_000_000;
const SEEDS: u64 = 20;

fn real(file: &str) -> Vec<Population> {
    let mut columns = BTreeMap::<String, (BTreeMap<String, u32>, Vec<(u32, u32)>)>::new();
    for line in BufReader::new(std::fs::File::open(file).expect("a JSON Lines file")).lines() {
        let line = line.expect("text");
        for (name, value) in serde_json::from_str::<serde_json::Map<_, _>>(&line).expect("an object") {
            let (numbers, rows) = columns.entry(name).or_default();
            let next = numbers.len() as u32;
            rows.push((*numbers.entry(value.to_string()).or_insert(next), line.len() as u32));
        }
    }
    let table = std::path::Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    columns
        .into_iter()
        .map(|(name, (_, rows))| Population { name: format!("{table} /{name}"), rows, is_id: false })
        .collect()
}

fn main() {
    let tables = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let held_out =
        sweep::held_out(DOCUMENTS).into_iter().chain(tables.flat_map(|file| real(&file))).collect();
    println!(
        "| Population | Sample | Range holds | Within 2x | Median high/low | Wrongly passed |\n|---|--:|--:|--:|--:|--:|"
    );
    for (group, populations) in [("Fitted", sweep::made_up(DOCUMENTS)), ("Held out", held_out)] {
        for rate in [0.001, 0.01, 0.1, 0.5] {
            let mut all = Score::default();
            for population in &populations {
                let score = population.score(rate, if rate > 0.05 { SEEDS / 2 } else { SEEDS });
                println!("| {} | {}% | {score} |", population.name, rate * 100.0);
                all.trials.extend(score.trials);
            }
            println!("| **{group}** | **{}%** | {all} |", rate * 100.0);
        }
    }
}

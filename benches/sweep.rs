//! Draws samples from populations whose truth is known, and scores the projections. The tests share it.

use std::collections::HashMap;
use std::io::Write;

use pkadvise::report::{Estimate, KeyAdvice, Verdict};
use pkadvise::{Options, Path, Size};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, LogNormal, Zipf};

const LIMIT: f64 = 20.0 * (1u64 << 30) as f64;
/// The length of a document before it is padded.
const BARE_BYTES: u32 = 46;

pub struct Population {
    pub name: String,
    /// Each document's value and size.
    pub rows: Vec<(u32, u32)>,
    /// The key is the document's own id.
    pub is_id: bool,
}

pub struct Trial {
    truth: f64,
    projected: Estimate,
    /// The key passed at a size where its true largest partition is just over the limit.
    is_wrongly_passed: bool,
}

#[derive(Default)]
pub struct Score {
    pub trials: Vec<Trial>,
}

pub fn made_up(documents: usize) -> Vec<Population> {
    let rng = &mut StdRng::seed_from_u64(1);
    let (count, zipf) = (documents as u32, Zipf::new(documents as f64 / 20.0, 1.1).expect("valid"));
    let group_sizes = LogNormal::new(4.0, 1.3).expect("valid");
    let groups: Vec<u32> =
        (0..).flat_map(|group| vec![group; group_sizes.sample(rng) as usize + 1]).take(documents).collect();
    let document_sizes = LogNormal::new(5.0, 0.8).expect("valid");
    let mut population = |name: &str, value: &dyn Fn(&mut StdRng, u32) -> u32| Population {
        name: name.into(),
        rows: (0..count)
            .map(|row| (value(rng, row), BARE_BYTES + document_sizes.sample(rng) as u32))
            .collect(),
        is_id: name == "unique",
    };
    vec![
        population("uniform, 200 values", &|rng, _| rng.random_range(0..200)),
        population("uniform, 500 documents a value", &|rng, _| rng.random_range(0..count / 500)),
        population("Zipf", &|rng, _| zipf.sample(rng) as u32),
        population("log-normal sizes", &|_, row| groups[row as usize]),
        population("one giant", &|rng, _| {
            if rng.random_bool(0.2) { 0 } else { rng.random_range(1..count / 100) }
        }),
        population("small groups", &|_, row| row / 20),
        population("unique", &|_, row| row),
    ]
}

/// Shapes that the estimator's constants were not chosen on.
pub fn held_out(documents: usize) -> Vec<Population> {
    let rng = &mut StdRng::seed_from_u64(7);
    let count = documents as u32;
    let mut groups_of = |size: &dyn Fn(&mut StdRng) -> f64| -> Vec<u32> {
        (0..)
            .flat_map(|group| vec![group; (size(rng) as usize).clamp(1, documents / 5)])
            .take(documents)
            .collect()
    };
    let pareto = groups_of(&|rng| 8.0 * rng.random::<f64>().powf(-1.0 / 1.3));
    let geometric = groups_of(&|rng| 1.0 - 40.0 * rng.random::<f64>().ln());
    let two_kinds = groups_of(&|rng| if rng.random_bool(0.002) { 3000.0 } else { 3.0 });
    let plain = |rng: &mut StdRng| rng.random_range(60..400);
    let long_tailed = |rng: &mut StdRng| (60.0 * rng.random::<f64>().powf(-1.0 / 1.8)).min(2e5) as u32;
    let mut population = |name: &str, row: &dyn Fn(&mut StdRng, usize) -> (u32, u32)| Population {
        name: name.into(),
        rows: (0..documents).map(|number| row(rng, number)).collect(),
        is_id: name.starts_with("unique"),
    };
    vec![
        population("Pareto groups", &|rng, row| (pareto[row], plain(rng))),
        population("geometric groups", &|rng, row| (geometric[row], plain(rng))),
        population("a few large among many tiny", &|rng, row| (two_kinds[row], plain(rng))),
        population("twelve equal values", &|rng, _| (rng.random_range(0..12), plain(rng))),
        population("size follows the value", &|rng, _| {
            let value = rng.random_range(0..count / 300);
            (value, plain(rng) * (1 + value % 97 / 96 * 9))
        }),
        population("long-tailed documents", &|rng, _| (rng.random_range(0..500), long_tailed(rng))),
        population("pairs", &|rng, row| (row as u32 / 2, plain(rng))),
        population("unique, long-tailed", &|rng, row| (row as u32, long_tailed(rng))),
    ]
}

impl Population {
    pub fn score(&self, rate: f64, seeds: u64) -> Score {
        let mut totals = HashMap::<u32, (f64, f64)>::new();
        for &(value, bytes) in &self.rows {
            let total = totals.entry(value).or_default();
            *total = (total.0 + f64::from(bytes.max(BARE_BYTES)), total.1 + 1.0);
        }
        let truth = totals.values().map(|total| total.0).fold(0.0, f64::max);
        let stored =
            totals.values().map(|(bytes, documents)| (bytes + 205.0 * documents) * 1.15).fold(0.0, f64::max);
        let trial = |seed| {
            let (rng, mut file) =
                (&mut StdRng::seed_from_u64(seed + 2), tempfile::NamedTempFile::new().expect("room"));
            let mut text = Vec::new();
            for (row, &(value, bytes)) in self.rows.iter().enumerate().filter(|_| rng.random_bool(rate)) {
                let pad = "x".repeat(bytes.saturating_sub(BARE_BYTES) as usize);
                writeln!(text, r#"{{"id":"e{row:08}","key":"k{value:08}","p":["{pad}"]}}"#).expect("memory");
            }
            file.write_all(&text).expect("room");
            let at = |documents: f64| self.advise(file.path(), documents);
            // Were every group this much larger, the sample would look just the same.
            let just_over = self.rows.len() as f64 * 1.01 * LIMIT / stored;
            let is_wrongly_passed = !self.is_id && at(just_over).verdict == Verdict::Pass;
            Trial { truth, projected: at(self.rows.len() as f64).projected.largest_bytes, is_wrongly_passed }
        };
        Score { trials: (0..seeds).map(trial).collect() }
    }

    fn advise(&self, file: &std::path::Path, documents: f64) -> KeyAdvice {
        let mut options = Options::default();
        options.scenario.keys = vec![vec![Path::top(if self.is_id { "id" } else { "key" })]];
        options.scenario.size = Some(Size::Documents(documents.max(self.rows.len() as f64)));
        let report = pkadvise::advise(&[file.to_string_lossy()], &options).expect("a report");
        report.keys.into_iter().find(|key| key.asked).expect("the key")
    }
}

impl Score {
    fn share(&self, is: impl Fn(&Trial) -> bool) -> f64 {
        self.trials.iter().filter(|trial| is(trial)).count() as f64 / self.trials.len() as f64
    }

    pub fn coverage(&self) -> f64 {
        self.share(|trial| (trial.projected.low as f64..=trial.projected.high as f64).contains(&trial.truth))
    }

    pub fn within_twofold(&self) -> f64 {
        self.share(|trial| (0.5..=2.0).contains(&(trial.projected.value as f64 / trial.truth)))
    }

    pub fn median_width(&self) -> f64 {
        let mut widths: Vec<f64> = self
            .trials
            .iter()
            .map(|trial| trial.projected.high as f64 / trial.projected.low as f64)
            .collect();
        widths.sort_by(f64::total_cmp);
        widths[widths.len() / 2]
    }

    pub fn wrongly_passed(&self) -> usize {
        self.trials.iter().filter(|trial| trial.is_wrongly_passed).count()
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (coverage, close) = (100.0 * self.coverage(), 100.0 * self.within_twofold());
        write!(
            f,
            "{coverage:.0}% | {close:.0}% | {:.1} | {} of {}",
            self.median_width(),
            self.wrongly_passed(),
            self.trials.len()
        )
    }
}

//! Verdicts against the truth of whole histories. To print the table of docs/model.md, run
//! `PKADVISE_HISTORIES=1000..1600 cargo test histories -- --nocapture`, which plays those seeds.

mod view;
mod world;

use std::collections::BTreeMap;
use std::ops::Range;

use pkadvise::Rule;
use pkadvise::report::{KeyAdvice, Severity, Verdict};

use crate::stories::{DAY, GB, time};
use crate::support::rng;
use view::View;
use world::{Event, World};

const QUICK_SEEDS: Range<u64> = 0..24;
/// Its heaviest value is a weekly importer that seems to have ended, beside a lighter one that lasts.
const IMPORTER_SEED: u64 = 1021;
const LIMIT_BYTES: f64 = 20.0 * GB;

/// A key's name, and a number for its value given an event and the number of the event's month.
type Key = (&'static str, fn(&Event, u64) -> u64);

const KEYS: [Key; 11] = [
    ("/tenantId", |event, _| event.tenant.into()),
    ("/tenantId,/userId", |event, _| event.user.into()),
    ("/tenantId,/id", |event, _| event.id.into()),
    ("/sessionId", |event, _| event.session.into()),
    ("/cartId", |event, _| event.cart.map_or(u64::MAX, u64::from)),
    ("/day", |event, _| event.day().into()),
    ("/month", |_, month| month),
    ("/sprintId", |event, _| (event.day() / 14).into()),
    ("/tenantId,/day", |event, _| u64::from(event.tenant) << 32 | u64::from(event.day())),
    ("/tenantId + month", |event, month| u64::from(event.tenant) << 32 | month),
    ("/tenantId + 1..10", |event, _| {
        u64::from(event.tenant) << 32 | u64::from(crc32fast::hash(event.id_text().as_bytes()) % 10)
    }),
];

/// One key of one history.
struct Trial {
    view: View,
    story: String,
    /// The most that a value ever held, as a share of the limit.
    fullness: f64,
    /// Only findings about storage count, so that a warning about something else cannot stand in for one.
    verdict: Verdict,
    is_in_range: bool,
    is_recommended: bool,
}

fn verdict_on_storage(key: &KeyAdvice) -> Verdict {
    let of_storage = key
        .findings
        .iter()
        .filter(|found| matches!(found.rule, Rule::LogicalPartitionLimit | Rule::PartitionFills));
    match of_storage.map(|found| found.severity).min() {
        Some(Severity::Error) => Verdict::Fail,
        Some(Severity::Warning) => Verdict::Warn,
        Some(Severity::Note) | None => Verdict::Pass,
    }
}

fn trials(seed: u64) -> Vec<Trial> {
    let rng = &mut rng(seed);
    let world = World::new(rng);
    let events = world.play(rng);
    let past = &events[..events.partition_point(|event| event.day() < world.past_days)];
    let view = View::choose(&world, rng);
    let table = view::table(&view.draw(&world, past, rng), world.document_bytes);
    let mut options = view.options(&world, past.len(), rng);
    options.scenario.also_list = KEYS.iter().map(|(name, _)| name.parse().unwrap()).collect();
    let report = pkadvise::cluster::advise(&[table], options).unwrap();

    let month_of = |day| time(i64::from(day) * DAY)[..7].replace('-', "").parse().unwrap();
    let months: Vec<u64> = (0..world.past_days + world.horizon_days).map(month_of).collect();
    let stored_bytes = (report.input.bytes as f64 / report.input.documents as f64 + 205.0) * 1.15;
    let trial = |(name, value_of): Key| {
        let key = report.keys.iter().find(|key| key.name == name).unwrap();
        let documents = world.most_documents(&events, |event| value_of(event, months[event.day() as usize]));
        let truth = f64::from(documents) * stored_bytes;
        let said = key.at_horizon.as_ref().unwrap().largest_stored_bytes;
        Trial {
            view,
            story: format!(
                "seed {seed}, {name}: {truth:.0} bytes, and we said {said:?} from {view:?} of {world:?}"
            ),
            fullness: truth / LIMIT_BYTES,
            verdict: verdict_on_storage(key),
            is_in_range: (0.999 * said.low as f64..1.001 * said.high as f64).contains(&truth),
            is_recommended: report.recommendation.key.as_deref() == Some(name),
        }
    };
    KEYS.into_iter().map(trial).collect()
}

fn print_row(name: &str, trials: &[&Trial]) {
    let count = |is: &dyn Fn(&Trial) -> bool| trials.iter().filter(|trial| is(trial)).count();
    let over = |verdict| count(&|trial| trial.fullness > 1.5 && trial.verdict == verdict);
    let under = |verdict| count(&|trial| trial.fullness < 1.0 / 3.0 && trial.verdict == verdict);
    println!(
        "| {name} | {} | {} / {} / {} | {} / {} / {} | {} of {} | {:.0}% |",
        trials.len() / KEYS.len(),
        over(Verdict::Pass),
        over(Verdict::Warn),
        over(Verdict::Fail),
        under(Verdict::Pass),
        under(Verdict::Warn),
        under(Verdict::Fail),
        count(&|trial| trial.fullness > 1.0 && trial.verdict == Verdict::Pass),
        count(&|trial| trial.fullness > 1.0),
        100.0 * count(&|trial| trial.is_in_range) as f64 / trials.len() as f64,
    );
}

#[test]
fn no_key_that_overflows_by_half_passes_and_few_that_stay_small_fail() {
    let seeds = std::env::var("PKADVISE_HISTORIES").map_or(QUICK_SEEDS, |range| {
        let (first, end) = range.split_once("..").expect("PKADVISE_HISTORIES is a range, such as 0..100");
        first.parse().unwrap()..end.parse().unwrap()
    });
    // One at a time, because a history is held whole in memory.
    let all: Vec<Trial> = seeds.flat_map(trials).collect();
    let mut by_view = BTreeMap::<View, Vec<&Trial>>::new();
    for trial in &all {
        by_view.entry(trial.view).or_default().push(trial);
    }
    for (view, trials) in &by_view {
        print_row(&format!("{view:?}"), trials);
    }
    print_row("All", &Vec::from_iter(&all));

    let stories = |is: &dyn Fn(&Trial) -> bool| {
        Vec::from_iter(all.iter().filter(|trial| is(trial)).map(|trial| &trial.story))
    };
    assert!(!stories(&|trial| trial.fullness > 1.5).is_empty());
    let passed = stories(&|trial| trial.fullness > 1.5 && trial.verdict == Verdict::Pass);
    assert!(passed.is_empty(), "these overflow, and passed: {passed:#?}");
    let failed = stories(&|trial| trial.fullness < 1.0 / 3.0 && trial.verdict == Verdict::Fail);
    assert!(
        failed.len() * 50 < stories(&|trial| trial.fullness < 1.0 / 3.0).len(),
        "these stay small, and failed: {failed:#?}"
    );
    // Warning of every key would satisfy both of those.
    let share = |among: fn(&Trial) -> bool, is: fn(&Trial) -> bool| {
        stories(&|trial| among(trial) && is(trial)).len() as f64 / stories(&among).len() as f64
    };
    assert!(share(|trial| trial.fullness < 1.0 / 3.0, |trial| trial.verdict == Verdict::Pass) > 0.85);
    assert!(share(|trial| trial.fullness > 1.5, |trial| trial.verdict == Verdict::Fail) > 0.6);
    assert!(share(|_| true, |trial| trial.is_in_range) > 0.93);
    let unwarned =
        stories(&|trial| trial.is_recommended && trial.fullness > 1.0 && trial.verdict == Verdict::Pass);
    assert!(unwarned.is_empty(), "these overflow, and were recommended without a warning: {unwarned:#?}");
}

#[test]
fn a_value_that_only_seems_to_end_is_allowed_for_though_another_is_larger_at_full_size() {
    assert!(trials(IMPORTER_SEED).iter().all(|trial| trial.fullness < 1.0 || trial.verdict != Verdict::Pass));
}

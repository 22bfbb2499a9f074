//! A quick, seeded run of the sweep in `benches/`.

#[path = "../../benches/sweep.rs"]
mod sweep;

#[test]
fn one_percent_samples_give_honest_and_useful_ranges() {
    let mut all = sweep::Score::default();
    for population in sweep::made_up(600_000) {
        let score = population.score(0.01, 6);
        println!("{}: {score}", population.name);
        all.trials.extend(score.trials);
    }
    assert!(all.coverage() >= 0.95 && all.within_twofold() >= 0.8 && all.median_width() <= 4.0, "{all}");
    assert_eq!(all.wrongly_passed(), 0);
}

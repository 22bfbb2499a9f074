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

#[test]
fn ranges_hold_at_every_rate_on_shapes_that_they_were_not_fitted_to() {
    let populations = sweep::held_out(60_000);
    for rate in [0.005, 0.1, 0.5] {
        let trials = populations.iter().flat_map(|population| population.score(rate, 3).trials);
        let all = sweep::Score { trials: trials.collect() };
        assert!(all.coverage() >= 0.95 && all.wrongly_passed() == 0, "{all} at {rate}");
    }
}

//! A verdict holds for the container's whole life, and for what the input could not show.

use rand::RngExt;
use serde_json::{Value, json};

use crate::stories::*;
use crate::support::*;

const BY_TENANT: &str = "--query \"SELECT * FROM c WHERE c.tenantId = @t\"";

/// Documents of about 1 KB, evenly over some days. `tenant` is given how far through them each is.
pub fn history(days: i64, count: u32, tenant: impl Fn(&mut rand::rngs::StdRng, f64) -> u32) -> Vec<Value> {
    generate(1, count, |rng, number| {
        let at = time(i64::from(number) * days * DAY / i64::from(count));
        json!({
            "id": format!("{:016x}", rng.random::<u64>()),
            "tenantId": format!("t{}", tenant(rng, f64::from(number) / f64::from(count))),
            "day": at[..10],
            "month": at[..7],
            "createdAt": at,
            "body": ["x".repeat(900)],
        })
    })
}

/// Tenant 1 has a tenth of the documents.
pub fn tenants(days: i64) -> Vec<Value> {
    history(days, 10_000, |rng, _| if rng.random_bool(0.1) { 1 } else { rng.random_range(2..400) })
}

pub fn run(documents: &[Value], flags: &str) -> Report {
    advise(documents, &words(flags))
}

pub fn worst_gb(key: &Value) -> Value {
    json!(number(&key["at_horizon"]["largest_stored_bytes"]["value"]) / GB)
}

/// A document of about 1,030 bytes is stored in 1.38 times as much.
pub const STORED: f64 = 1.38;

#[test]
fn a_calendar_value_takes_its_share_of_the_writes_for_its_period_whatever_the_history() {
    for view in ["--size 100GB", "--size 100GB --sampling window", ""] {
        for days in [3, 60, 700] {
            let keys = "-k /month -k /tenantId,/day -k \"/tenantId + month\"";
            let report = run(&tenants(days), &format!("{view} --growth 200GB/day {keys}"));
            // Three days taken for a random sample of 100 GB are themselves too large.
            if days > 3 || view != "--size 100GB" {
                assert_near(&worst_gb(report.key("/month")), 200.0 * 31.0 * STORED, 0.05);
                assert_near(&worst_gb(report.key("/tenantId,/day")), 20.0 * STORED, 0.1);
                assert_near(&worst_gb(report.key("/tenantId + month")), 20.0 * 31.0 * STORED, 0.1);
            }
            assert_eq!(report.key("/tenantId,/day")["verdict"], "fail", "{view} of {days} days");
        }
    }
    let slow =
        run(&tenants(60), "--sampling window --size 1GB --growth 5GB/day --horizon 50y -k /tenantId,/day");
    assert_eq!(slow.key("/tenantId,/day")["verdict"], "pass");
}

#[test]
fn a_date_that_does_not_move_with_the_writes_is_no_calendar() {
    let mut documents = tenants(60);
    for (number, document) in (0..).zip(&mut documents) {
        document["apiVersion"] = "2019-05-01".into();
        document["birthday"] = time(-(number % 10 + 9000) * DAY)[..10].into();
        document["weekday"] = (number * 60 / 10_000 % 7).into();
    }
    let report = run(&documents, "--size 1GB --growth 1GB/day -k /apiVersion -k /birthday -k /weekday");
    for key in ["/apiVersion", "/birthday", "/weekday"] {
        assert_eq!(finding(report.key(key), "partition-fills")["severity"], "error", "{key}");
    }
}

#[test]
fn a_key_that_fills_gives_way_to_one_that_costs_the_same_and_its_date_leads_every_view() {
    let folder = Folder::of(&tenants(700));
    let command = format!("data --size 60GB --writes 150 {BY_TENANT} --key /tenantId");
    let report = folder.report(&words(&command));
    assert_eq!((report.best(), &report.key("/tenantId")["verdict"]), ("/tenantId,/id", &json!("fail")));
    let date = report.key("/tenantId")["growth"]["date"].as_str().unwrap();
    for view in ["-f table", "-f markdown"] {
        let text = folder.run(&words(&format!("{command} {view}"))).stdout;
        assert_says(text.lines().take(8).collect::<String>(), date);
    }
    let definition = folder.run(&words(&format!("{command} --emit bicep --accept partition-fills"))).stdout;
    assert_says(definition.lines().next().unwrap(), date);
}

#[test]
fn a_tenant_that_arrives_late_has_not_ended_and_keeps_its_latest_share() {
    let late = history(7, 20_000, |rng, through| {
        if through > 0.97 && rng.random_bool(0.35) { 0 } else { rng.random_range(1..500) }
    });
    assert_eq!(run(&late, "--sampling window --size 3TB -k /tenantId").key("/tenantId")["verdict"], "fail");
    let report = run(&late, "--sampling window --size 1GB --growth 100MB/day -k /tenantId");
    let fills = finding(report.key("/tenantId"), "partition-fills");
    assert_eq!(fills["severity"], "warning");
    assert_says(&fills["message"], "of the latest writes");
    assert_near(&worst_gb(report.key("/tenantId")), 0.35 * 107.0 * STORED, 0.15);
}

#[test]
fn one_import_does_not_make_a_tenant_bounded() {
    let importing = history(7, 20_000, |rng, through| {
        if (0.3..0.4).contains(&through) && rng.random_bool(0.5) { 0 } else { rng.random_range(1..500) }
    });
    assert_eq!(
        run(&importing, "--sampling window --size 1TB -k /tenantId").key("/tenantId")["verdict"],
        "fail"
    );
}

#[test]
fn tenants_that_each_came_once_may_come_back() {
    let in_turns = history(1, 10_000, |rng, through| (through * 20.0) as u32 * 4 + rng.random_range(0..4));
    let report = run(&in_turns, "--sampling window --size 5TB -k /tenantId");
    assert_says(&finding(report.key("/tenantId"), "partition-fills")["message"], "cannot tell");
}

#[test]
fn writes_and_a_time_to_live_imply_a_size() {
    let report = run(&tenants(30), &format!("--sampling window --writes 1000 --ttl 90d {BY_TENANT}"));
    let (assumptions, input) = (&report.0["assumptions"], &report.0["input"]);
    let daily_bytes = 1000.0 * 86_400.0 * number(&input["bytes"]) / number(&input["documents"]);
    assert_near(&assumptions["bytes"], 90.0 * daily_bytes, 0.001);
    assert_eq!(
        (&assumptions["size_assumed"], &report.key("/tenantId")["verdict"]),
        (&json!(false), &json!("fail"))
    );
}

#[test]
fn the_peak_is_the_load_and_one_time_to_live() {
    let five = history(300, 10_000, |_, through| (through * 10_000.0).round() as u32 % 5);
    let report = run(&five, "--size 45GB --growth 0.5GB/day --ttl 90d --horizon 3y -k /tenantId");
    let key = report.key("/tenantId");
    assert_near(&worst_gb(key), (45.0 + 45.0) / 5.0 * STORED, 0.01);
    assert_near(&key["growth"]["days"], (100.0 / STORED - 45.0) / 0.5, 0.02);
    assert_eq!(key["verdict"], "fail");
}

#[test]
fn a_placeholder_date_does_not_hide_the_growth() {
    let mut documents = tenants(300);
    let peak =
        |documents: &[Value]| run(documents, "--size 100GB").keys()[0]["at_horizon"]["stored_bytes"].clone();
    let clean = peak(&documents);
    documents[..20].iter_mut().for_each(|document| document["createdAt"] = "1900-01-01T00:00:00Z".into());
    assert_near(&peak(&documents), number(&clean), 0.02);
}

#[test]
fn a_quick_look_at_heads_passes_nothing() {
    let late = history(30, 30_000, |rng, through| if through > 0.7 { 0 } else { rng.random_range(1..3000) });
    let folder = Folder::new().with("data.gz", gzip(lines(&late).as_bytes()));
    let report = folder.report(&words("data.gz --quick 20KB --size 1TB -k /tenantId"));
    assert!(report.keys().iter().all(|key| finding(key, "partial-read")["severity"] == "warning"));
    assert!(holds(&report.key("/tenantId")["projected"]["largest_bytes"], 0.3 * 1024.0 * GB));
}

#[test]
fn whole_tenants_under_a_heavy_tail_leave_room_for_the_largest() {
    let held = (0..20).filter(|&seed| {
        let rng = &mut rng(seed);
        let sizes: Vec<u32> = (0..10_000).map(|_| (4.0 * rng.random::<f64>().powf(-1.0 / 1.2)) as u32).collect();
        let sampled = (0..100).flat_map(|tenant| (0..sizes[tenant]).map(move |n| (tenant, n)));
        let documents: Vec<Value> =
            sampled.map(|(tenant, n)| json!({"id": format!("{tenant:03}-{n:07}"), "tenantId": format!("t{tenant:03}")})).collect();
        let flags = format!("--sampled-by /tenantId --documents {} -k /tenantId", sizes.iter().sum::<u32>());
        let largest_bytes = f64::from(*sizes.iter().max().unwrap()) * documents[0].to_string().len() as f64;
        holds(&run(&documents, &flags).key("/tenantId")["projected"]["largest_bytes"], largest_bytes)
    });
    assert!(held.count() >= 19);
}

#[test]
fn a_size_below_the_inputs_own_is_refused() {
    let folder = Folder::of(&tenants(30));
    for flags in ["--size 500", "--size 5MB", "--documents 250"] {
        assert_says(folder.refusal(&words(&format!("audit data {flags}"))), "less than the input's own");
    }
    let rounded_down = folder.report(&words("data --documents 9900"));
    assert_eq!(rounded_down.0["assumptions"]["documents"], 10_000);
}

/// Three releases of thirty days each.
fn releases() -> Vec<Value> {
    let mut documents = tenants(90);
    for (number, document) in documents.iter_mut().enumerate() {
        document["releaseId"] = format!("release-{}", number * 3 / 10_000).into();
    }
    documents
}

#[test]
fn stray_labels_and_placeholder_times_leave_a_calendar_as_it_is() {
    let worst = |documents: &[Value]| {
        worst_gb(
            run(documents, "--sampling window --size 1GB --growth 5GB/day -k /releaseId").key("/releaseId"),
        )
    };
    let spoilt = |property: &str, value: &dyn Fn(usize) -> String| {
        let mut documents = releases();
        (1..=15).for_each(|stray| documents[stray * 600][property] = value(stray).into());
        documents
    };
    for documents in [
        releases(),
        spoilt("releaseId", &|stray| format!("hotfix-{stray}")),
        spoilt("createdAt", &|_| "1970-01-01T00:00:00Z".into()),
        spoilt("createdAt", &|_| "9999-12-31T00:00:00Z".into()),
    ] {
        assert_near(&worst(&documents), 5.0 * 30.0 * STORED, 0.15);
    }
}

#[test]
fn documents_with_no_date_pile_up_for_good() {
    let mut documents = tenants(90);
    for document in documents.iter_mut().step_by(10) {
        (document["createdAt"], document["day"]) = (Value::Null, Value::Null);
    }
    let report = run(&documents, "--sampling window --size 1GB --growth 1GB/day -k /day");
    assert_says(&finding(report.key("/day"), "partition-fills")["message"], "null reaches 20 GB");
}

#[test]
fn an_error_is_worded_from_the_value_that_is_sure_to_fill() {
    let both = history(30, 10_000, |rng, through| match rng.random::<f64>() {
        ..0.2 => 1,
        ..0.85 if through > 0.95 => 0,
        _ => rng.random_range(2..400),
    });
    let report = run(&both, "--size 1GB --growth 1GB/day -k /tenantId");
    let fills = finding(report.key("/tenantId"), "partition-fills");
    assert!(
        fills["severity"] == "error" && fills["message"].as_str().unwrap().starts_with("\"t1\""),
        "{fills}"
    );
}

#[test]
fn under_a_percentage_and_a_time_to_live_a_newcomer_gains_from_the_turnover() {
    let late = history(30, 10_000, |rng, through| {
        if through > 0.95 && rng.random_bool(0.4) { 0 } else { rng.random_range(1..500) }
    });
    let report = run(&late, "--sampling window --size 200GB --ttl 30d --growth 0.1%/month -k /tenantId");
    assert!(number(&report.key("/tenantId")["growth"]["days"]) < 7.0);
}

#[test]
fn a_window_too_slow_for_the_size_gives_no_rate_to_pass_a_calendar_on() {
    let report = run(&tenants(90), "--sampling window --size 1TB -k /month");
    let fills = finding(report.key("/month"), "partition-fills");
    assert_eq!((&fills["severity"], &fills["rests_on"]), (&json!("warning"), &json!(["growth"])));
}

#[test]
fn parts_of_a_date_are_a_calendar_only_with_the_year_and_otherwise_come_round() {
    for days in [10, 300] {
        let mut documents = tenants(days);
        for document in &mut documents {
            let parts: Vec<u32> =
                document["day"].as_str().unwrap().split('-').map(|part| part.parse().unwrap()).collect();
            (document["y"], document["m"], document["d"]) =
                (parts[0].into(), parts[1].into(), parts[2].into());
            document["ym"] = (100 * parts[0] + parts[1]).into();
        }
        let keys = "-k /y -k /ym -k /y,/m -k /y,/m,/d -k /m -k /d -k /tenantId,/d";
        let report = run(&documents, &format!("--sampling window --size 1GB --growth 5GB/day {keys}"));
        for (key, days) in [("/y", 366.0), ("/ym", 31.0), ("/y,/m", 31.0), ("/y,/m,/d", 1.0)] {
            assert_near(&worst_gb(report.key(key)), 5.0 * days * STORED, 0.05);
        }
        for (key, least_days) in [("/m", 93.0), ("/d", 35.0), ("/tenantId,/d", 3.5)] {
            assert!(number(&worst_gb(report.key(key))) > 5.0 * least_days * STORED, "{key} over {days} days");
        }
    }
}

#[test]
fn a_silence_in_a_short_window_is_an_end_only_if_the_name_says_so() {
    let mut documents =
        history(1, 10_000, |rng, through| (through * 3.0) as u32 * 100 + rng.random_range(0..100));
    for document in &mut documents {
        (document["storeId"], document["orderId"]) =
            (document["tenantId"].clone(), document["tenantId"].clone());
    }
    let report = run(&documents, "--sampling window --size 1GB --growth 10GB/day -k /storeId -k /orderId");
    assert_says(&finding(report.key("/storeId"), "partition-fills")["message"], "cannot tell");
    assert!(finding(report.key("/orderId"), "partition-fills").is_null());
}

#[test]
fn bad_clocks_do_not_hide_the_growth() {
    let peak =
        |documents: &[Value]| run(documents, "--size 100GB").keys()[0]["at_horizon"]["stored_bytes"].clone();
    for direction in [-1, 1] {
        let mut documents = tenants(14);
        let clean = peak(&documents);
        for (number, document) in (0..).zip(documents.iter_mut().step_by(50)) {
            document["createdAt"] = time(direction * number * 40 * 3600).into();
        }
        assert_near(&peak(&documents), number(&clean), 0.1);
    }
}

#[test]
fn a_thin_tail_of_old_documents_does_not_slow_the_growth() {
    let mut documents = tenants(100);
    for (number, document) in (0..).zip(documents.iter_mut().step_by(20)) {
        document["createdAt"] = time(-number * 7 * DAY).into();
    }
    let report = run(&documents, "--size 100GB");
    assert_near(&report.keys()[0]["at_horizon"]["stored_bytes"], (100.0 + 0.95 * 1096.0) * GB * STORED, 0.1);
}

#[test]
fn few_writes_do_not_hide_the_datas_own_growth_and_no_growth_can_be_stated() {
    let verdict = |flags| {
        run(&tenants(100), &format!("--size 50GB -k /tenantId {flags}")).key("/tenantId")["verdict"].clone()
    };
    assert_eq!(
        [verdict("--writes 1"), verdict("--growth 0"), verdict("--growth 0%/year")],
        ["warn", "pass", "pass"]
    );
}

#[test]
fn a_pilots_month_spreads_over_many_partitions_at_the_rate_to_come() {
    let by_month = "--query \"SELECT * FROM c WHERE c.month = @m\"";
    let report = run(
        &tenants(90),
        &format!("--sampling window --size 10TB --growth 50GB/day {by_month} -k /month,/id"),
    );
    // A month is 2 TB stored, on about 55 partitions, and the query pays 2.5 RU on each.
    assert_near(&report.key("/month,/id")["charges"]["query 1"], 55.0 * 2.5, 0.35);
}

#[test]
fn a_window_does_not_make_a_size_by_ages_of_history() {
    let of_month = |flags: &str| {
        let report = run(&tenants(20), &format!("--sampling window --growth 0 -k /month {flags}"));
        finding(report.key("/month"), "logical-partition-limit")["severity"].clone()
    };
    assert_eq!([of_month("--size 1TB"), of_month("--size 600GB --ttl 30d")], ["warning", "error"]);
}

#[test]
fn documents_that_have_grown_go_on_at_their_new_size() {
    let mut documents = tenants(700);
    documents[..7500].iter_mut().for_each(|document| document["body"] = json!([]));
    let report = run(&documents, "--size 100GB");
    let (latest, all) = (lines(&documents[7500..]).len() as f64, lines(&documents).len() as f64);
    let multiple = number(&report.keys()[0]["at_horizon"]["stored_bytes"])
        / number(&report.0["assumptions"]["stored_bytes"]);
    assert_near(&json!(multiple), 1.0 + latest / all * 1096.0 / 175.0, 0.05);
}

#[test]
fn the_time_at_which_a_tenant_was_made_is_not_that_of_its_documents() {
    for other_time in [Some("measuredAt"), None] {
        let documents = generate(1, 5000, |rng, number| {
            let (tenant, at) = (rng.random_range(0..60), time(i64::from(number) * DAY / 10));
            let mut document =
                json!({"id": number, "tenantId": tenant, "createdAt": time(-(400 + 13 * tenant) * DAY + 7)});
            other_time.into_iter().for_each(|name| document[name] = json!(at));
            document
        });
        let report = run(&documents, "--size 50GB --growth 1GB/day --horizon 3y -k /tenantId");
        assert_eq!(
            finding(report.key("/tenantId"), "partition-fills")["severity"],
            "error",
            "{other_time:?}"
        );
    }
}

#[test]
fn a_rare_placeholder_or_one_run_of_a_job_among_orders_is_not_a_pass() {
    let fills = |is_odd: fn(usize) -> bool| {
        let mut documents = tenants(10);
        for (number, document) in documents.iter_mut().enumerate() {
            document["orderId"] = json!(format!("o{}", if is_odd(number) { 0 } else { 1 + number / 4 }));
        }
        let report = run(&documents, "--sampling window --growth 50GB/day -k /orderId");
        finding(report.key("/orderId"), "partition-fills")["severity"].clone()
    };
    let found = [fills(|_| false), fills(|n| n % 1700 == 0), fills(|n| (5000..5300).contains(&n))];
    assert_eq!(found, [Value::Null, json!("warning"), json!("warning")]);
}

#[test]
fn values_that_turn_over_within_a_window_do_not_fail_for_lasting() {
    let mut documents = history(30, 10_000, |rng, through| {
        let slot = rng.random_range(0..40);
        slot + if through + f64::from(slot) / 20.0 > 2.0 { 40 } else { 0 }
    });
    for document in &mut documents {
        document["projectId"] = document.as_object_mut().unwrap().remove("tenantId").unwrap();
    }
    let report = run(&documents, "--sampling window --growth 2GB/day --horizon 3y -k /projectId");
    assert_eq!(finding(report.key("/projectId"), "partition-fills")["severity"], "warning");
}

#[test]
fn a_label_that_has_outlasted_all_before_it_may_never_end() {
    let fills = |last_release: i64| {
        let mut documents = tenants(360);
        for (number, document) in (0..).zip(&mut documents) {
            document["releaseId"] = json!(format!("rel-{}", (number * 360 / 10_000 / 14).min(last_release)));
        }
        finding(run(&documents, "--size 15GB -k /releaseId").key("/releaseId"), "partition-fills")["severity"]
            .clone()
    };
    assert_eq!([fills(13), fills(100)], [json!("warning"), Value::Null]);
}

#[test]
fn a_tenant_whose_traffic_has_stepped_up_keeps_its_new_share() {
    let documents = history(730, 16_000, |rng, done| {
        if rng.random_bool(if done > 0.877 { 0.037 } else { 0.009 }) { 1 } else { rng.random_range(2..400) }
    });
    assert_says(
        finding(run(&documents, "--size 500GB -k /tenantId").key("/tenantId"), "partition-fills"),
        "latest writes",
    );
}

#[test]
fn documents_whose_own_ttl_is_longer_go_on_piling_up() {
    for (ttl, is_warned) in [(-1, true), (3600, false)] {
        let mut documents = tenants(30);
        documents
            .iter_mut()
            .filter(|document| document["tenantId"] == "t1")
            .for_each(|own| own["ttl"] = json!(ttl));
        let report = run(&documents, "--size 20GB --ttl 30d -k /tenantId");
        let key = report.key("/tenantId");
        assert_eq!(finding(key, "partition-fills")["message"].to_string().contains("own ttl"), is_warned);
        assert_near(&worst_gb(key), 2.0 * STORED * (1.0 + if is_warned { 36.5 } else { 1.0 }), 0.1);
    }
}

#[test]
fn a_key_that_nothing_serves_has_no_ru_to_settle_to_and_a_suffix_does_not_cool_a_literal() {
    let report = run(&tenants(30), "--size 100GB --writes 2500 -k /day");
    assert!(report.key("/day")["required_ru"].is_null() && report.0["load_plan"]["settle_ru"].is_null());
    let flags =
        "--size 100GB -q \"SELECT * FROM c WHERE c.tenantId = 't5'\" --rate 4500 -k \"/tenantId + 1..2\"";
    assert_eq!(
        finding(run(&tenants(30), flags).key("/tenantId + 1..2"), "hot-partition")["severity"],
        "error"
    );
}

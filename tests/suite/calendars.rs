//! A key that follows the calendar grows and heats alike, however its values are spelt.

use serde_json::{Value, json};

use crate::life::{STORED, run, tenants, worst_gb};
use crate::stories::*;
use crate::support::*;

/// A value, given a document's tenant and time.
type Spelling = fn(&str, &str) -> Value;

/// Adds a property that is spelt from each document's tenant and time.
fn with_bucket(mut documents: Vec<Value>, spell: impl Fn(&str, &str) -> Value) -> Vec<Value> {
    for document in &mut documents {
        let text = |name: &str| document[name].as_str().unwrap();
        document["bucketKey"] = spell(text("tenantId"), text("createdAt"));
    }
    documents
}

#[test]
fn a_calendar_is_known_inside_an_identifier() {
    let number = with_bucket(tenants(1400), |_, at| json!(at[..10].replace('-', "").parse::<u32>().unwrap()));
    let report = run(&number, "--size 20GB --growth 50GB/day -k /bucketKey");
    assert_near(&worst_gb(report.key("/bucketKey")), 50.0 * STORED, 0.1);

    for (length, period_days) in [("2025".len(), 365.0), ("2025-01".len(), 31.0)] {
        let joined = with_bucket(tenants(1400), |tenant, at| json!(format!("{tenant}_{}", &at[..length])));
        let report = run(&joined, "--size 20GB --growth 20GB/day -k /bucketKey");
        assert_eq!(report.key("/bucketKey")["verdict"], "fail");
        assert_near(&worst_gb(report.key("/bucketKey")), 0.1 * 20.0 * period_days * STORED, 0.5);
    }
}

#[test]
fn a_label_or_an_hour_takes_all_the_writes_of_its_moment_however_thin_the_input() {
    let spellings: [Spelling; 3] = [
        |_, at| json!(format!("Period {} of {}", &at[5..7], &at[..4])),
        |_, at| json!((at[11..13].parse::<u32>().unwrap() + 5) % 24),
        |_, at| json!(at[..13]),
    ];
    for spell in spellings {
        let flags = "--sampling window --growth 100MB/day --writes 2000 -k /bucketKey";
        let report = run(&with_bucket(tenants(70), spell), flags);
        assert_eq!(finding(report.key("/bucketKey"), "hot-partition")["severity"], "error");
    }
}

#[test]
fn late_arrivals_neither_cool_a_calendar_nor_fill_it() {
    let mut documents = tenants(10);
    for (late, document) in (0..).zip(documents.iter_mut().step_by(10)) {
        document["day"] = json!(time((late / 100 - 1 - late % 20) * DAY)[..10]);
    }
    let report = run(&documents, "--sampling window --growth 1GB/day --writes 2000 -k /day");
    assert_eq!(finding(report.key("/day"), "hot-partition")["severity"], "error");
    assert_near(&worst_gb(report.key("/day")), STORED, 0.05);

    // A default date stands out from the late ones round it, however recent it is.
    for document in documents.iter_mut().skip(5).step_by(10) {
        document["day"] = json!(time(-3 * DAY)[..10]);
    }
    let report = run(&documents, "--sampling window --growth 1GB/day -k /day");
    assert_near(&worst_gb(report.key("/day")), 0.1 * 1096.0 * STORED, 0.1);
}

/// Six days of documents from this day on, with a bucket that is spelt by `strftime` after each one's tenant.
fn labelled(first_day: i64, format: &str) -> Vec<Value> {
    let mut documents = tenants(6);
    for document in &mut documents {
        let at: jiff::Timestamp = document["createdAt"].as_str().unwrap().parse().unwrap();
        let at = at + jiff::SignedDuration::from_hours(24 * first_day);
        let format = format.replace("TENANT", document["tenantId"].as_str().unwrap());
        (document["createdAt"], document["label"]) =
            (json!(at.to_string()), json!(at.strftime(&format).to_string()));
    }
    documents
}

#[test]
fn a_label_that_spells_its_period_has_it_though_a_window_shows_one_change_or_none() {
    // Day 90 is the first of April, and day 96 a Monday.
    let cases = [("%G-W%V", [93, 96], 7.0), ("%b %Y", [87, 96], 31.0), ("Q%q-%Y", [87, 96], 92.0)];
    for (format, first_days, period_days) in cases {
        for first_day in first_days {
            let report = run(&labelled(first_day, format), "--sampling window --growth 100MB/day -k /label");
            let key = report.key("/label");
            assert_near(&worst_gb(key), period_days * STORED / 10.24, 0.05);
            assert!(finding(key, "partition-fills").is_null(), "{format} from day {first_day}");
        }
    }
}

#[test]
fn a_month_inside_a_value_is_sure_only_once_it_has_been_seen_to_change() {
    let fills = |first_day, growth| {
        let flags = format!("--sampling window --growth {growth}/day -k /label");
        let report = run(&labelled(first_day, "TENANT_%Y-%m"), &flags);
        finding(report.key("/label"), "partition-fills")["severity"].clone()
    };
    assert_eq!([fills(87, "1GB"), fills(96, "1GB")], [Value::Null, json!("warning")]);
    assert_eq!([fills(87, "10GB"), fills(96, "10GB")], ["error", "error"]);
}

#[test]
fn a_year_or_a_buckets_number_inside_a_value_grows_as_it_does_beside_it() {
    let bucket = (day_of(&time(0)) / 7).to_string();
    // Day 0 is a Wednesday, and weeks that are counted from 1970 start on Thursdays.
    for (first_day, period, days) in [(96, "%Y", 366.0), (-6, &bucket, 7.0)] {
        let documents = labelled(first_day, &format!("TENANT:{period}"));
        let report = run(&documents, "--sampling window --growth 1GB/day -k /label");
        assert_near(&worst_gb(report.key("/label")), 0.1 * days * STORED, 0.15);
        assert_ne!(report.key("/label")["verdict"], "pass");
    }
}

#[test]
fn a_lone_value_that_is_named_as_a_period_neither_passes_nor_fails_on_what_may_follow() {
    let mut documents = tenants(6);
    for document in &mut documents {
        (document["sprintId"], document["shardId"]) = (json!("s-71"), json!("s-71"));
    }
    let fills = |key, growth| {
        let report = run(&documents, &format!("--sampling window --growth {growth}/day -k {key}"));
        finding(report.key(key), "partition-fills")["severity"].clone()
    };
    assert_eq!(
        [fills("/sprintId", "1GB"), fills("/sprintId", "5GB"), fills("/shardId", "1GB")],
        ["warning", "error", "error"]
    );
}

/// The day of a time, counted from 1970.
fn day_of(at: &str) -> i64 {
    at.parse::<jiff::Timestamp>().unwrap().as_second() / DAY
}

#[test]
fn a_tenant_and_a_period_are_one_key_in_one_property_or_in_two_however_thin_the_sample() {
    let spellings: [(Spelling, f64); 3] = [
        (|tenant, at| json!(format!("{tenant}_{}", &at[..10])), 1.0),
        (|tenant, at| json!(format!("{}#{tenant}", at[..13].replace(['-', 'T'], ""))), 1.0 / 24.0),
        (|tenant, at| json!(format!("{tenant}-s{}", (day_of(at) + tenant.len() as i64 * 5) / 28)), 28.0),
    ];
    for (spell, period_days) in spellings {
        let flags = "--size 20GB --growth 100GB/day --writes 20000 -k /bucketKey -k /tenantId,/day";
        let report = run(&with_bucket(tenants(300), spell), flags);
        assert_near(&worst_gb(report.key("/bucketKey")), 0.1 * 100.0 * period_days * STORED, 0.25);
        for key in ["/bucketKey", "/tenantId,/day"] {
            assert_eq!(
                finding(report.key(key), "hot-partition")["severity"],
                "error",
                "{key}, {period_days}"
            );
            assert_near(&report.key(key)["ceilings"]["ru"], 100_000.0, 0.15);
        }
    }
}

#[test]
fn an_order_that_spells_its_day_is_no_calendar() {
    let mut documents = tenants(100);
    for (number, lines) in documents.chunks_mut(4).enumerate() {
        let at = lines[0]["createdAt"].as_str().unwrap().to_string();
        for line in lines {
            (line["createdAt"], line["ref"]) = (json!(at), json!(format!("R-{}-{}", &at[..10], number % 25)));
        }
    }
    let report = run(&documents, "--sampling window --growth 1TB/day -k /ref");
    assert!(number(&worst_gb(report.key("/ref"))) < 0.001);
}

#[test]
fn values_that_end_may_grow_with_faster_writes_unless_they_are_named_as_orders_are() {
    let staggered = |tenant: &str, at: &str| {
        json!(format!("{tenant}.{}", (day_of(at) + tenant[1..].parse::<i64>().unwrap()) / 14))
    };
    let mut documents = with_bucket(tenants(700), staggered);
    for document in &mut documents {
        let document = document.as_object_mut().unwrap();
        document.remove("tenantId");
        let value = document.remove("bucketKey").unwrap();
        document.extend([("boardId".into(), value.clone()), ("orderId".into(), value)]);
    }
    let report = run(&documents, "--size 700GB --growth 20GB/day -k /boardId -k /orderId");
    assert_says(&finding(report.key("/boardId"), "partition-fills")["message"], "cannot tell");
    assert!(finding(report.key("/orderId"), "partition-fills").is_null());
}

#[test]
fn the_day_of_a_sale_is_several_average_days() {
    let mut documents = tenants(28);
    let sale = documents[5000].clone();
    for document in documents.iter_mut().step_by(4) {
        (document["createdAt"], document["day"]) = (sale["createdAt"].clone(), sale["day"].clone());
    }
    let report = run(&documents, "--sampling window --growth 5GB/day -k /day");
    assert_near(&worst_gb(report.key("/day")), (0.25 * 28.0 + 0.75) * 5.0 * STORED, 0.1);
}

#[test]
fn stores_that_upload_in_turn_are_hot_under_every_key_that_starts_with_one() {
    let by_half_hour = |_: &str, at: &str| json!(format!("s{}{}", &at[11..13], u8::from(&at[14..15] > "2")));
    let flags =
        "--size 70GB --writes 3000 -k /bucketKey -k /bucketKey,/id -k \"/bucketKey + day\" -k /tenantId";
    let report = run(&with_bucket(tenants(14), by_half_hour), flags);
    for key in ["/bucketKey", "/bucketKey,/id", "/bucketKey + day"] {
        assert_eq!(finding(report.key(key), "hot-partition")["severity"], "error", "{key}");
    }
    assert!(finding(report.key("/tenantId"), "hot-partition").is_null());
    // Here the sample has about two rows of each upload.
    let thin = run(&with_bucket(tenants(100), by_half_hour), flags);
    assert_eq!(finding(thin.key("/bucketKey"), "hot-partition")["severity"], "error");
}

#[test]
fn orders_that_follow_each_other_are_not_hot() {
    let mut documents = tenants(14);
    (0..).zip(&mut documents).for_each(|(number, document)| document["orderId"] = json!(number / 5));
    let report = run(&documents, "--sampling window --size 70GB --writes 3000 -k /orderId");
    assert!(finding(report.key("/orderId"), "hot-partition").is_null());
}

#[test]
fn a_weeks_number_is_a_calendar_beside_its_year() {
    let mut documents = tenants(10);
    for document in &mut documents {
        let date: jiff::civil::Date = document["day"].as_str().unwrap().parse().unwrap();
        (document["year"], document["week"]) = (json!(date.year()), json!(date.iso_week_date().week()));
    }
    let report = run(&documents, "--sampling window --growth 1GB/day -k /tenantId,/year,/week");
    assert_near(&worst_gb(report.key("/tenantId,/year,/week")), 0.1 * 7.0 * STORED, 0.15);
}

#[test]
fn nightly_jobs_that_never_overlap_each_take_all_the_writes() {
    for name in ["batchId", "jobId"] {
        let documents = generate(1, 9000, |_, number| {
            let (night, step) = (i64::from(number / 30), i64::from(number % 30));
            json!({"id": format!("d{}", number * 7), name: format!("x{night}"), "createdAt": time(night * DAY + step * 240)})
        });
        let report = run(&documents, &format!("--size 100GB --writes 2500 --growth 300MB/day -k /{name}"));
        assert_eq!(finding(report.key(&format!("/{name}")), "hot-partition")["severity"], "error", "{name}");
    }
}

#[test]
fn a_period_that_may_go_on_is_never_larger_than_the_container() {
    let report =
        run(&labelled(96, "TENANT_%Y"), "--size 100GB --sampling window --growth 10GB/day -k /label");
    let worst = &report.key("/label")["at_horizon"];
    assert!(number(&worst["largest_stored_bytes"]["high"]) < 0.2 * number(&worst["stored_bytes"]));
}

//! A whole small table is told from a sample where the data shows it, and the report says which it assumed.

use rand::RngExt;
use serde_json::{Value, json};

use crate::life::run;
use crate::stories::*;
use crate::support::*;

/// The lines of 801 orders, of one to five each. `order` spells an order's id from its number.
fn lines_of_orders(order: fn(u64) -> Value) -> Vec<Value> {
    let mut rng = rng(1);
    let lines = (1..=801).flat_map(|number| {
        (1..=rng.random_range(1..=5))
            .map(move |line| json!({"orderId": order(number), "line": line, "note": "x"}))
    });
    lines.collect()
}

fn scattered(number: u64) -> Value {
    json!(format!("{:032x}", u128::from(number).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835)))
}

fn largest_order(report: &Report) -> f64 {
    number(&report.key("/orderId")["projected"]["largest_stored_bytes"]["value"])
}

#[test]
fn an_order_stays_its_size_in_a_whole_table_and_grows_in_a_sample() {
    let mut without_lines = lines_of_orders(|number| json!(10_000 + number));
    without_lines.iter_mut().for_each(|line| line["line"] = json!(line["line"].as_f64().unwrap() + 0.5));
    for (table, sign) in
        [(without_lines, "hardly a gap"), (lines_of_orders(scattered), "has its first /line")]
    {
        let whole = run(&table, "--size 500GB -k /orderId");
        assert!(largest_order(&whole) < 1e4 && whole.0["assumptions"]["whole_table"] == true);
        assert_says(&whole.0["recommendation"]["assumptions"], sign);
        assert!(finding(&whole.0, "sample-bias").is_null());

        let mut rng = rng(2);
        let half = Vec::from_iter(table.iter().filter(|_| rng.random_bool(0.4)).cloned());
        for sample in [
            run(&half, "--size 500GB -k /orderId"),
            run(&table, "--size 500GB -k /orderId --sampling random"),
        ] {
            assert!(largest_order(&sample) > 1e8 && sample.0["assumptions"]["whole_table"] == false);
        }
    }
}

#[test]
fn customers_and_months_still_grow_in_a_whole_table() {
    let orders = generate(1, 1234, |rng, number| {
        let at = time(i64::from(number) * DAY / 10);
        json!({"id": number + 1, "customerId": format!("c{}", rng.random_range(0..20)), "month": at[..7], "createdAt": at})
    });
    let report = run(&orders, "--size 500GB -k /customerId -k /month");
    assert_eq!(report.0["assumptions"]["whole_table"], true);
    assert_eq!([&report.key("/customerId")["verdict"], &report.key("/month")["verdict"]], ["fail", "fail"]);
    assert!(finding(&report.0, "sample-bias").is_null());
    assert!(!finding(&run(&orders[..1000], "--size 500GB").0, "sample-bias").is_null());
}

#[test]
fn an_orders_store_and_a_job_of_many_rows_are_not_taken_to_end() {
    for (name, values) in [("orderStoreId", 150), ("jobId", 12)] {
        let table =
            generate(1, 4321, |rng, number| json!({"id": number + 1, name: rng.random_range(0..values)}));
        let report = run(&table, &format!("--size 5TB -k /{name}"));
        assert_eq!(report.key(&format!("/{name}"))["verdict"], "fail", "{name}");
    }
}

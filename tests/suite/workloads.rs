//! Published scenarios reach their published answers, and known traps are avoided.

use rand::RngExt;
use serde_json::{Value, json};

use crate::stories::*;
use crate::support::*;

fn read(name: &str, per_second: u32, knows: &str) -> String {
    format!("[[operation]]\nname = '{name}'\nkind = 'read'\nper_second = {per_second}\nknows = [{knows}]\n")
}

/// Tenants, their users, and the users' sessions.
fn sessions(tenants: u32) -> Vec<Value> {
    generate(1, 12_000, |rng, number| {
        let (tenant, user) = (skewed(rng, tenants), rng.random_range(0..200));
        json!({
            "id": format!("e{number}"),
            "TenantId": format!("t{tenant}"),
            "UserId": format!("u{tenant}-{user}"),
            "SessionId": format!("s{tenant}-{user}-{}", rng.random_range(0..3)),
        })
    })
}

fn days() -> Vec<Value> {
    generate(1, 14_600, |rng, number| {
        let at = time(i64::from(number) * DAY / 40);
        json!({"id": number.to_string(), "vin": format!("V{:06}", rng.random_range(0..5000)), "at": at, "date": at[..10]})
    })
}

#[test]
fn customers_go_by_id_and_with_their_orders_by_customer() {
    let by_id = read("customer", 200, "'/id'") + &creates(20);
    assert_eq!(advise_for(&customers(PLAIN), &by_id, &["--size", "200GB"]).best(), "/id");

    let mut both = orders(PLAIN);
    both.extend((1..1500).map(|n| json!({"id": format!("customer-{n}"), "customerId": format!("customer-{n}"), "name": "A Customer"})));
    let workload = query("orders", 200, "c.customerId = @c")
        + &read("customer", 200, "'/id', '/customerId'")
        + &creates(50);
    for documents in [orders(PLAIN), both] {
        assert_eq!(advise_for(&documents, &workload, &["--size", "200GB"]).best(), "/customerId");
    }
}

#[test]
fn products_go_by_category_and_a_small_list_by_type() {
    let products = generate(
        1,
        300,
        |rng, number| json!({"id": format!("p{number}"), "categoryId": format!("c-{}", 3 + skewed(rng, 37)), "price": 0.5 + f64::from(number % 99)}),
    );
    assert_eq!(
        advise(&products, &["--documents", "50000", "-q", "SELECT * FROM p WHERE p.categoryId = @c"]).best(),
        "/categoryId"
    );

    let lists = generate(
        1,
        237,
        |_, number| json!({"id": format!("m{number}"), "type": if number < 37 { "category" } else { "tag" }}),
    );
    let report = advise(&lists, &["--documents", "237", "-q", "SELECT * FROM c WHERE c.type = 'tag'"]);
    assert_eq!(report.best(), "/type");
    assert_says(finding(&report.0, "small-container"), "hardly matters");
}

#[test]
fn a_blog_goes_by_post_with_a_second_copy_by_user_and_its_feed_by_a_constant() {
    let posts = generate(
        1,
        12_000,
        |rng, number| json!({"id": format!("i{number}"), "postId": format!("p{}", rng.random_range(0..2000)), "userId": format!("u{}", rng.random_range(0..1500))}),
    );
    let workload = query("comments", 800, "c.postId = @p")
        + &query("posts of a user", 200, "c.userId = @u")
        + &creates(100);
    let report = advise_for(&posts, &workload, &["--size", "500GB"]);
    let copy = &report.0["remedies"][0];
    assert_eq!(
        (report.best(), &copy["kind"], &copy["key"]),
        ("/postId", &json!("second-copy"), &json!("/userId"))
    );
    assert!(number(&copy["saves_ru"]) > 10.0 * number(&copy["costs_ru"]), "{copy}");

    let feed = generate(1, 100, |_, number| json!({"id": format!("p{number}"), "type": "post"}));
    assert_eq!(
        advise_for(&feed, &query("feed", 500, "c.type = 'post'"), &["--documents", "100"]).best(),
        "/type"
    );
}

#[test]
fn devices_that_would_fill_get_the_id_as_a_last_level() {
    let workload = query("history", 300, "c.deviceId = @d AND c.ts > @since") + &creates(1000);
    let report = advise_for(&readings(PLAIN), &workload, &["--size", "9TB", "--key", "/ts"]);
    assert_eq!((report.best(), &report.key("/deviceId")["verdict"]), ("/deviceId,/id", &json!("fail")));
    assert_says(finding(&report.keys()[0], "single-document-transactions"), "only one document");
    assert_says(finding(report.key("/ts"), "hot-partition"), "At any moment");
    let bucketed = report.keys().iter().find(|key| key["name"] == "/deviceId + day").unwrap();
    assert_eq!((&bucketed["routes"]["history"], &bucketed["verdict"] != "fail"), (&json!("fan-out"), true));
    assert_eq!(
        advise_for(&readings(PLAIN), &workload, &["--size", "300GB", "--ttl", "30d"]).best(),
        "/deviceId"
    );
}

#[test]
fn only_prefixes_route() {
    let filters = [
        ("c.SessionId = @s AND c.TenantId = @t AND c.UserId = @u", "single"),
        ("c.TenantId = @t AND c.UserId = @u", "prefix"),
        ("c.TenantId = @t", "prefix"),
        ("c.UserId = @u", "fan-out"),
        ("c.SessionId = @s", "fan-out"),
    ];
    let workload: String = filters.iter().map(|(filter, _)| query(filter, 100, filter)).collect();
    let report = advise_for(&sessions(50), &workload, &["--key", "/TenantId,/UserId,/SessionId"]);
    for (filter, route) in filters {
        assert_eq!(report.key("/TenantId,/UserId,/SessionId")["routes"][filter], route, "{filter}");
    }
}

#[test]
fn level_order_follows_the_queries() {
    let documents = generate(
        1,
        12_000,
        |rng, number| json!({"id": format!("e{number}"), "shopId": rng.random_range(1..30), "productId": rng.random_range(1..30)}),
    );
    for (first, second) in [("shopId", "productId"), ("productId", "shopId")] {
        let workload = query("one", 300, &format!("c.{first} = @a"))
            + &query("both", 300, "c.shopId = @a AND c.productId = @b");
        assert_eq!(
            advise_for(&documents, &workload, &["--size", "1TB"]).best(),
            format!("/{first},/{second}")
        );
    }
}

#[test]
fn five_tenants_with_heavy_writes_need_a_synthetic_key() {
    let workload = query("user", 100, "c.TenantId = @t AND c.UserId = @u") + &creates(10_000);
    let report =
        advise_for(&sessions(5), &workload, &["--size", "20GB", "--ttl", "1d", "--key", "/TenantId,/UserId"]);
    let hierarchy = report.key("/TenantId,/UserId");
    assert_eq!(finding(hierarchy, "low-cardinality-first-level")["severity"], "error");
    assert_says(finding(hierarchy, "low-cardinality-first-level"), "merge partitions");
    assert_eq!(hierarchy["required_ru"], Value::Null);
    let joined = report.key("/TenantId + /UserId");
    assert_eq!((&joined["verdict"], &joined["routes"]["user"]), (&json!("pass"), &json!("single")));
    assert_eq!(joined["expression"], "partitionKey = /TenantId + \"-\" + /UserId");
    assert_eq!(report.0["remedies"][0]["kind"], "synthetic-key");

    let full = advise_for(&sessions(5), &workload, &["--size", "600GB", "--key", "/TenantId,/UserId"]);
    let hierarchy = full.key("/TenantId,/UserId");
    assert_eq!(finding(hierarchy, "low-cardinality-first-level")["severity"], "warning");
    assert!(
        number(&hierarchy["ceilings"]["full_container_ru"])
            > 10.0 * number(&hierarchy["ceilings"]["empty_container_ru"])
    );
}

#[test]
fn a_day_key_is_hot_and_a_suffix_cures_it_and_sequential_ids_are_fine() {
    let workload = query("day", 500, "c.date = @d") + &creates(4000);
    let report = advise_for(
        &days(),
        &workload,
        &["--size", "1TB", "--key", "/date", "--key", "/id", "--key", "/date,/vin"],
    );
    for key in ["/date", "/date,/vin"] {
        assert_eq!(finding(report.key(key), "hot-partition")["severity"], "error", "{key}");
    }
    assert!(finding(report.key("/date"), "logical-partition-limit").is_null());
    assert_eq!(report.key("/id")["verdict"], "pass");
    assert_eq!(report.best(), "/date + 1..50");
    assert_eq!(report.keys()[0]["expression"], "partitionKey = /date + \"-\" + (crc32(/id) % 50 + 1)");

    let light = advise_for(&days(), &(query("day", 100, "c.date = @d") + &creates(20)), &["--size", "1TB"]);
    assert_ne!(light.key("/date")["verdict"], "fail");
}

#[test]
fn heat_is_found_whatever_the_order_of_the_file_or_the_look_of_the_value() {
    let documents = generate(1, 12_000, |rng, number| {
        let day = rng.random_range(0..200);
        json!({"id": number.to_string(), "campaignId": format!("campaign-{}", day / 10), "at": time(day * DAY + rng.random_range(0..DAY))})
    });
    let report = advise(&documents, &["--writes", "3000", "--size", "50GB", "--key", "/campaignId"]);
    assert_eq!(finding(report.key("/campaignId"), "hot-partition")["severity"], "error");
}

#[test]
fn between_equal_cardinalities_the_queries_decide() {
    let carts = generate(1, 9000, |rng, number| {
        let owner = rng.random_range(0..3000);
        json!({"id": format!("i{number}"), "cartId": format!("k{owner}"), "customerId": format!("c{owner}"), "modified": time(i64::from(number))})
    });
    let workload = query("customer", 36, "c.customerId = @c")
        + &query("cart", 60, "c.customerId = @c AND c.cartId = @k")
        + &query("recent", 24, "c.modified > @t")
        + &creates(80);
    let report = advise_for(&carts, &workload, &["--size", "20GB"]);
    assert_eq!((report.best(), &report.keys()[0]["physical_partitions"]), ("/customerId", &json!(2)));
    assert_eq!(
        ["/customerId", "/cartId", "/id"].map(|key| number(&report.key(key)["fan_out_share"])),
        [0.12, 0.3, 0.6]
    );
    assert_eq!(finding(report.key("/modified"), "unsuitable-key")["severity"], "warning");
}

#[test]
fn a_busy_tenant_throttles_its_neighbours() {
    let workload = creates(2500) + "[[busy]]\npath = '/TenantId'\nvalue = 't6'\nshare = 0.6\n";
    let report =
        advise_for(&sessions(6), &workload, &["--size", "10GB", "--ru", "30000", "--key", "/TenantId"]);
    let tenant = report.key("/TenantId");
    assert_eq!(tenant["verdict"], "fail");
    let throttling = &tenant["throttling"];
    assert_eq!(
        (&throttling["partitions"], &throttling["allowance_ru"], &throttling["cause"]),
        (&json!(3), &json!(10_000), &json!("\"t6\""))
    );
    assert_says(finding(tenant, "under-provisioned"), "That also throttles");
    assert!(!report.best().starts_with("/TenantId,") && report.best() != "/TenantId");
}

#[test]
fn a_literal_sends_all_of_a_query_to_one_value() {
    let needed = |filter| {
        number(
            &advise_for(&orders(PLAIN), &query("q", 1000, filter), &["--size", "100GB"]).key("/customerId")["needed_ru"],
        )
    };
    let spread = needed("c.customerId = @c");
    assert!(needed("c.customerId = 'customer-7'") > 5.0 * spread);
    assert_near(&needed("c.customerId IN (@a, @b, @c)").into(), 3.0 * spread, 0.15);
}

#[test]
fn fan_out_is_free_on_one_partition_and_dear_on_many() {
    let charge = |size| {
        advise(&orders(PLAIN), &["--size", size, "-q", "SELECT * FROM c WHERE c.total > 5"])
            .key("/id")
            .clone()
    };
    let (small, large) = (charge("1GB"), charge("1500GB"));
    assert_near(&small["charges"]["query 1"], 3.3, 0.05);
    assert_near(&large["charges"]["query 1"], 2.5 * number(&large["physical_partitions"]), 0.02);
    assert!(number(&large["physical_partitions"]) > 90.0);
}

#[test]
fn few_equal_values_leave_partitions_empty() {
    let documents = generate(1, 5000, |_, number| json!({"id": number.to_string(), "zoneId": number % 10}));
    let report = advise(&documents, &["--size", "1GB", "--writes", "8000", "--key", "/zoneId"]);
    assert!(number(&report.key("/zoneId")["needed_ru"]) > 1.5 * number(&report.key("/id")["needed_ru"]));
}

#[test]
fn declared_constraints_disqualify() {
    let workload = query("status", 900, "c.status = @s")
        + "[[operation]]\nkind = 'patch'\nchanges = ['/status']\n[[operation]]\nkind = 'transaction'\nshares = ['/customerId']\n";
    let report = advise_for(&orders(PLAIN), &workload, &["--size", "1GB", "--key", "/customerId,/id"]);
    assert_eq!(report.best(), "/customerId");
    assert_eq!(finding(report.key("/status"), "mutable-key")["severity"], "error");
    for key in ["/id", "/customerId,/id"] {
        assert_eq!(finding(report.key(key), "split-transaction")["severity"], "error");
    }
    let report = advise_for(&orders(PLAIN), "[[unique]]\npaths = ['/id']", &[]);
    assert_eq!(
        (report.best(), &finding(report.key("/customerId"), "unenforced-uniqueness")["severity"]),
        ("/id", &json!("error"))
    );
}

#[test]
fn a_read_that_does_not_know_the_key_is_a_query() {
    let report = advise_for(&orders(PLAIN), &read("open", 100, "'/id'"), &["--size", "200GB"]);
    assert_eq!((report.best(), &report.key("/id")["charges"]["open"]), ("/id", &json!(1.0)));
    assert_eq!(report.key("/customerId")["routes"]["open"], "fan-out");
}

#[test]
fn a_query_overrides_the_guess_at_a_role() {
    assert_eq!(advise(&customers(PLAIN), &["-q", "SELECT * FROM c WHERE c.email = @e"]).best(), "/email");
}

#[test]
fn account_settings_and_overrides_change_the_bill() {
    let reads = read("open", 5000, "'/id'");
    let key = |workload: &str, args: &[&str]| {
        advise_for(&orders(PLAIN), workload, &[&["--size", "1GB"], args].concat()).key("/id").clone()
    };
    let manual = key(&reads, &[]);
    assert_eq!(manual["required_ru"], 5000);
    assert_near(&manual["monthly_usd"], 50.0 * 0.008 * 730.0, 0.01);
    assert_eq!(key(&reads, &["--consistency", "strong"])["required_ru"], 10_000);
    assert_eq!(key(&(reads.clone() + "ru = 1.5\n"), &[])["required_ru"], 7500);
    assert_near(
        &key(&reads, &["--regions", "3", "--capacity", "autoscale"])["monthly_usd"],
        3.0 * 50.0 * 0.012 * 730.0,
        0.01,
    );
    assert_near(
        &key(&reads, &["--capacity", "serverless"])["monthly_usd"],
        5000.0 * 3600.0 * 730.0 / 1e6 * 0.25,
        0.01,
    );
    assert_near(
        &key(&(reads + "[prices]\nmanual_100_ru_hour = 0.016\n"), &[])["monthly_usd"],
        50.0 * 0.016 * 730.0,
        0.01,
    );
    assert_eq!(advise(&orders(PLAIN), &[]).keys()[0]["monthly_usd"], Value::Null);
}

#[test]
fn mistakes_in_a_workload_are_named() {
    let folder = Folder::of(&events(PLAIN, 500))
        .with("field.toml", "[[operation]]\nkind = 'create'\nper_secnd = 5")
        .with("newer.toml", "version = 2\nnovelty = 1")
        .with("syntax.toml", query("broken", 1, "c.a = = 1"));
    assert_says(folder.refusal(&["data", "-w", "field.toml"]), "unknown field `per_secnd`");
    assert_says(folder.refusal(&["data", "-w", "newer.toml"]), "version 2");
    assert_says(folder.refusal(&["data", "-w", "syntax.toml"]), "operation \"broken\": line 1, column 29");
    let report = folder.report(&["data", "-q", "SELECT * FROM c WHERE c.userid = @u"]);
    assert_says(finding(&report.0, "unknown-path"), "Did you mean /userId?");
}

#[test]
fn a_file_of_sql_is_a_workload_however_it_is_saved() {
    let sql = "-- name: mine\r\n-- per_second: 7\r\nSELECT * FROM c WHERE c.userId = @u;\r\n\r\nselect * from c where c.tenantId = ';'\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{sql}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let report =
        Folder::of(&events(PLAIN, 500)).with("queries.txt", utf16).report(&["data", "-w", "queries.txt"]);
    assert_holds_all_of(
        &report.0["assumptions"]["operations"],
        &json!([{"name": "mine", "per_second": 7.0}, {"name": "query 1", "per_second": 100.0}]),
    );
}

#[test]
fn the_starter_workload_runs_with_or_without_its_comments() {
    let documents = generate(
        1,
        2000,
        |rng, number| json!({"id": number.to_string(), "shop \"id\"\n": format!("shop-{}", rng.random_range(0..300))}),
    );
    let folder = Folder::of(&documents);
    let starter = folder.run(&["init", "data"]).stdout;
    let is_setting = |line: &&str| line.starts_with("# [") || line.contains(" = ");
    let uncommented: String = starter
        .lines()
        .map(|line| {
            format!("{}\n", Some(line).filter(is_setting).map_or(line, |line| line.trim_start_matches("# ")))
        })
        .collect();
    let folder = folder.with("starter.toml", starter).with("all.toml", uncommented);
    assert_eq!(folder.report(&["data", "-w", "starter.toml"]).best(), folder.report(&["data"]).best());
    assert_eq!(
        folder.report(&["data", "-w", "all.toml"]).0["assumptions"]["operations"].as_array().unwrap().len(),
        5
    );
    assert_says(folder.refusal(&["init", "data", "-o", "starter.toml"]), "already exists");
}

/// These files are in format version 1, which every later release has to read.
#[test]
fn the_sample_workloads_give_their_stories_answers() {
    let folder = Folder::new();
    let best = |data, workload, args: &[&str]| {
        folder.report(&[&[&*sample(data), "-w", &sample(workload)], args].concat()).best().to_string()
    };
    assert_eq!(best("events.jsonl", "events.toml", &["--size", "1TB"]), "/tenantId,/userId");
    assert_eq!(best("orders.jsonl", "orders.toml", &["--size", "400GB"]), "/customerId");
    assert_eq!(
        best("readings.parquet", "readings.toml", &["--sampling", "window", "--horizon", "5y"]),
        "/deviceId,/id"
    );
}

#[test]
fn a_new_container_under_a_date_throttles_at_one_partitions_limit() {
    let command = "samples/events.jsonl --key /day,/id --writes 10 --size 1TB --rate 500000 \
        --query \"SELECT * FROM c WHERE c.day = @day AND c.id = @id\"";
    let report = Folder::with_samples().report(&words(command));
    let key = report.key("/day,/id");
    assert_eq!(key["ceilings"]["empty_container_ru"], 10_000);
    assert_says(&finding(key, "low-cardinality-first-level")["message"], "throttles at 10,000 RU/s");
}

#[test]
fn the_starter_workloads_examples_use_paths_that_hold_values() {
    let documents: Vec<_> =
        (0..100).map(|n| json!({"id": format!("e{n}"), "unused": null, "status": n % 3})).collect();
    assert_says(Folder::of(&documents).run(&["init", "data"]).stdout, r#"changes = ["/status"]"#);
}

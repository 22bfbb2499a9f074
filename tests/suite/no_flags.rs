//! The advice is right with no workload, whatever the properties are called.

use rand::RngExt;
use serde_json::json;

use crate::stories::*;
use crate::support::*;

#[test]
fn a_giant_tenant_fails_alone_and_wins_with_its_users() {
    for spelling in spellings() {
        let events = events(spelling, 12_000);
        let report = advise(&events, &["--size", "1TB"]);
        assert_eq!(report.best(), key_at(&events[0], &[2, 3]), "{spelling:?}");
        let tenant = report.key(&key_at(&events[0], &[2]));
        assert_eq!(finding(tenant, "logical-partition-limit")["severity"], "error", "{spelling:?}");
        assert_says(&tenant["why"], "fills its partition when the container reaches");
    }
}

#[test]
fn customers_get_their_id_orders_their_customer_and_readings_their_device() {
    for spelling in spellings() {
        for (documents, place) in [(customers(spelling), 1), (orders(spelling), 2), (readings(spelling), 2)] {
            for size in [&[][..], &["--size", "500GB", "--horizon", "1mo"]] {
                assert_eq!(
                    advise(&documents, size).best(),
                    key_at(&documents[0], &[place]),
                    "{spelling:?} {size:?}"
                );
            }
        }
    }
}

#[test]
fn what_only_spreads_well_is_never_recommended() {
    let documents = generate(1, 3000, |rng, number| {
        json!({
            "a": f64::from(rng.random_range(1..99_999)) / 100.0,
            "b": time(i64::from(number) * 61),
            "c": format!("some words that someone typed, {number}"),
            "d": format!("person{number}@example.com"),
            "e": format!("https://example.com/page/{number}"),
            "_etag": format!("{:032x}", rng.random::<u128>()),
        })
    });
    let report = advise(&documents, &[]);
    assert_eq!(report.best(), "none");
    assert_eq!(report.0["remedies"][0]["kind"], "add-id");
    let roles = ["/a", "/b", "/c", "/d", "/e", "/_etag"].map(|path| report.path(path)["role"].clone());
    assert_eq!(roles, ["measure", "time", "text", "personal", "text", "system"]);
}

#[test]
fn an_unnamed_integer_beside_the_identifier_is_still_a_measure() {
    let priced = generate(
        1,
        6000,
        |rng, number| json!({"f1": number, "f2": rng.random_range(1..900), "f3": rng.random_range(100..9000)}),
    );
    assert_eq!(advise(&priced, &[]).best(), "/f2");
    let timed = generate(
        1,
        6000,
        |rng, number| json!({"f1": time(number.into()), "f2": rng.random_range(1000..3000), "f3": format!("dev-{}", rng.random_range(0..60))}),
    );
    assert_eq!(advise(&timed, &[]).best(), "/f3");
}

#[test]
fn a_path_that_most_documents_lack_fails() {
    let documents = generate(1, 4000, |_, number| match number % 20 {
        0 => json!({"id": number.to_string(), "couponId": format!("coupon-{number}")}),
        _ => json!({"id": number.to_string()}),
    });
    let report = advise(&documents, &["--key", "couponId"]);
    assert_eq!((report.best(), &report.key("/couponId")["verdict"]), ("/id", &json!("fail")));
    assert_eq!(report.key("/couponId")["largest"]["values"], json!([{}]));
    assert_eq!(report.key("/couponId")["largest"]["documents"]["value"], 3800);
}

#[test]
fn a_balanced_boolean_fails_at_a_stated_size_and_only_warns_at_an_assumed_one() {
    let documents = generate(1, 2000, |_, number| json!({"id": number.to_string(), "flag": number % 2 == 0}));
    assert_eq!(advise(&documents, &["--key", "/flag", "--size", "1TB"]).key("/flag")["verdict"], "fail");
    assert_eq!(advise(&documents, &["--key", "/flag"]).key("/flag")["verdict"], "warn");
}

#[test]
fn a_value_with_few_but_huge_documents_fails() {
    let documents = generate(1, 60_000, |_, number| match number % 15_000 {
        14_999 => json!({"id": number.to_string(), "ownerId": "whale", "blob": ["x".repeat(400_000)]}),
        _ => json!({"id": number.to_string(), "ownerId": format!("owner-{}", number / 2 * 7 % 30_011)}),
    });
    let report = advise(&documents, &["--key", "/ownerId", "--size", "1TB"]);
    let key = report.key("/ownerId");
    assert_eq!((&key["verdict"], &key["largest"]["values"]), (&json!("fail"), &json!(["whale"])));
    assert_eq!(key["largest"]["documents"], json!({"value": 4, "low": 4, "high": 4}));
}

#[test]
fn an_identifier_comes_before_its_display_name() {
    let documents = generate(1, 3000, |rng, number| {
        let shelf = rng.random_range(0..200);
        json!({"id": number.to_string(), "shelfName": format!("Shelf {shelf}"), "shelfId": format!("s-{shelf}")})
    });
    assert_eq!(advise(&documents, &["--key", "/shelfName"]).best(), "/shelfId");
}

#[test]
fn the_pruned_search_finds_the_key_that_trying_everything_finds() {
    let with_user =
        query("user", 300, "c.tenantId = @t AND c.userId = @u") + &query("tenant", 100, "c.tenantId = @t");
    let cases = [
        (events(PLAIN, 6000), String::new()),
        (events(PLAIN, 6000), with_user + &creates(200)),
        (events(PLAIN, 6000), query("by type", 100, "c.type = @type AND c.userId = @u") + &creates(500)),
        (orders(PLAIN), String::new()),
        (readings(PLAIN), query("site", 100, "c.siteId = @s") + &creates(100)),
    ];
    for (documents, workload) in cases {
        let mut everything = Vec::new();
        for (a, b, c) in (0..125).map(|n| (n / 25, n / 5 % 5, n % 5)) {
            let places: Vec<usize> = [a, b, c].into_iter().take_while(|&place| place > 0).collect();
            if !places.is_empty() && (1..places.len()).all(|at| !places[..at].contains(&places[at])) {
                everything.extend(["--key".to_string(), key_at(&documents[0], &places)]);
            }
        }
        let exhaustive: Vec<&str> = everything.iter().map(String::as_str).chain(["--size", "1TB"]).collect();
        let pruned = advise_for(&documents, &workload, &["--size", "1TB"]);
        assert_eq!(pruned.best(), advise_for(&documents, &workload, &exhaustive).best(), "{workload}");
    }
}

#[test]
fn a_document_belongs_to_its_chat_or_its_customer_and_not_to_whoever_acted() {
    let messages = generate(1, 6000, |rng, number| {
        let chat = rng.random_range(0..600);
        let user = if rng.random() { "bot".into() } else { format!("u{}", chat % 150) };
        json!({"id": number, "userId": user, "conversationId": format!("c{chat}")})
    });
    assert_eq!(advise(&messages, &["--size", "200GB"]).best(), "/conversationId");
    let sales = generate(
        1,
        6000,
        |rng, number| json!({"s_key": number, "s_cashier": format!("K{}", rng.random_range(0..900)), "s_shopperkey": rng.random_range(0..300)}),
    );
    assert_eq!(advise(&sales, &[]).best(), "/s_shopperkey");
}

#[test]
fn a_small_code_or_a_brokers_partition_does_not_own_a_customer() {
    let documents = generate(
        1,
        400,
        |rng, number| json!({"branchId": rng.random_range(1..4), "PartitionId": number % 8, "contractId": number, "customerId": 7000 + number}),
    );
    let report = advise(&documents, &[]);
    assert_eq!((report.best(), &report.path("/PartitionId")["role"]), ("/customerId", &json!("system")));
}

#[test]
fn an_applications_own_partition_number_can_be_its_key() {
    let documents =
        generate(1, 3000, |_, number| json!({"id": number.to_string(), "partitionId": number % 100}));
    let queried =
        advise(&documents, &["--size", "10GB", "--query", "SELECT * FROM c WHERE c.partitionId = @p"]);
    assert_eq!(queried.best(), "/partitionId");
    let named = advise(&documents, &["--size", "10GB", "--key", "/partitionId"]);
    assert_eq!(finding(named.key("/partitionId"), "unsuitable-key")["severity"], "warning");
}

#[test]
fn identifiers_are_known_as_references_long_numbers_and_floats() {
    let documents = generate(1, 3000, |rng, number| {
        let thing: u64 = rng.random_range(0..400);
        json!({
            "at": time(i64::from(number) * 61),
            "clock": time(i64::from(number) * 61)[11..19],
            "subject": format!("/party/{thing}"),
            "page": format!("/news/{thing}/story.html"),
            "plate": 2_013_000_001 + thing,
            "budget": 100_000_000 * (1 + thing),
            "CustomerID": format!("{}.0", 17_000 + thing),
            "seen": 1_735_689_600 + u64::from(number) * 61,
        })
    });
    let report = advise(&documents, &[]);
    let roles = ["/subject", "/plate", "/CustomerID", "/page", "/clock", "/seen"]
        .map(|path| report.path(path)["role"].clone());
    assert_eq!(roles, ["identifier", "identifier", "identifier", "text", "time", "time"]);
    assert_ne!(report.path("/budget")["role"], "identifier");
}

#[test]
fn a_series_with_no_id_gets_its_source_and_its_time() {
    let readings = generate(1, 3000, |rng, number| {
        let station = ["north", "south", "quay"][number as usize % 3];
        json!({"where": station, "at": time(i64::from(number / 3) * 3600), "wind": rng.random::<f64>()})
    });
    assert_eq!(advise(&readings, &["--size", "500GB"]).best(), "/where,/at");
}

#[test]
fn two_identifiers_that_nothing_tells_apart_are_a_toss_up_until_a_query_settles_it() {
    let parts = generate(
        1,
        3000,
        |rng, _| json!({"filmId": rng.random_range(1..900), "actorId": rng.random_range(1..900)}),
    );
    let toss_up = finding(&advise(&parts, &[]).0, "unstable-ranking").clone();
    assert_holds_all_of(&toss_up, &json!({"severity": "warning", "rests_on": ["workload"]}));
    assert_says(&toss_up["message"], "Will more of your queries name");
    let settled = advise(&parts, &["-q", "SELECT * FROM c WHERE c.actorId = @a"]);
    assert!(settled.best() == "/actorId" && finding(&settled.0, "unstable-ranking").is_null());
}

#[test]
fn a_place_in_the_document_counts_only_where_no_name_does_and_is_said_to() {
    let usage = |owner: &str| {
        generate(1, 3000, |rng, _| json!({"used": rng.random_range(1..700), owner: rng.random_range(1..300)}))
    };
    let named = advise(&usage("lineId"), &[]);
    assert_eq!((named.best(), &named.path("/used")["role"]), ("/lineId", &json!("measure")));
    assert_says(
        &advise(&usage("other"), &[]).0["recommendation"]["assumptions"],
        "/used is an identifier, partly because",
    );
}

#[test]
fn a_log_that_names_nothing_is_keyed_by_its_day_and_not_by_a_kind_that_nearly_all_share() {
    let tremors = generate(1, 3000, |rng, number| {
        let kind = if number % 50 == 0 { "blast" } else { "quake" };
        json!({"date": time(i64::from(number) * DAY / 3)[..10], "kind": kind, "depth": rng.random::<f64>()})
    });
    assert_eq!(advise(&tremors, &[]).best(), "/date");
}

#[test]
fn a_stream_beats_its_writers_and_an_unrelated_identifier_is_no_second_level() {
    let events = generate(1, 6000, |rng, number| {
        let id = format!("{:032x}", rng.random::<u128>());
        json!({"id": id, "userId": rng.random_range(1..200), "aggregateId": format!("a{}", number % 600), "seq": number / 600})
    });
    assert_eq!(advise(&events, &[]).best(), "/aggregateId");

    let rides = generate(1, 6000, |rng, _| {
        let (customer, other) = (skewed(rng, 300), rng.random_range(1..90));
        json!({"id": format!("{:032x}", rng.random::<u128>()), "customerId": customer, "queueId": other, "employeeId": other % 9})
    });
    assert_eq!(advise(&rides, &["--size", "500GB"]).best(), "/customerId,/id");
}

#[test]
fn a_code_of_capitals_that_is_named_as_an_id_is_no_persons_name() {
    let code = |number: u32| {
        String::from_iter([number / 26, number % 26, 7, 8, 9].map(|letter| char::from(b'A' + letter as u8)))
    };
    let firms = generate(
        1,
        90,
        |_, number| json!({"CustomerID": code(number), "PostalCode": format!("Z{}", number % 80)}),
    );
    assert_eq!(advise(&firms, &[]).best(), "/CustomerID");
}

#[test]
fn a_flag_or_a_tiny_code_owns_nothing_and_a_table_of_only_labels_still_gets_a_key() {
    let notices = generate(
        1,
        3000,
        |_, number| json!({"notice_id": number * 7, "needs_organization": number % 2, "party_code": number % 3}),
    );
    assert_eq!(advise(&notices, &[]).best(), "/notice_id");

    let visits = generate(
        1,
        3000,
        |rng, number| json!({"shop_name": format!("The Old Shop on Street {}", rng.random_range(0..300)), "weekend": number % 90 == 0}),
    );
    assert_eq!(advise(&visits, &[]).best(), "/shop_name");

    let colleges = generate(
        1,
        3000,
        |_, number| json!({"unitId": number % 400, "name": format!("College {}", number % 400)}),
    );
    assert_eq!(advise(&colleges, &[]).best(), "/unitId");

    let sales = generate(
        1,
        3000,
        |_, number| json!({"city": format!("Town {}", number % 20), "year": 1990 + number / 100}),
    );
    assert_eq!(advise(&sales, &["--size", "500GB"]).best(), "/city,/year");
}

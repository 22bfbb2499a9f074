//! Several types of document in one container, and several tables in one input.

use rand::RngExt;
use serde_json::{Value, json};

use crate::stories::*;
use crate::support::*;

const FILLED: &str = "/partitionKey by /type";

/// 300 users, 600 posts, and comments and likes on those.
fn blog() -> Vec<Value> {
    generate(3, 6000, |rng, number| {
        let (user, post) =
            (format!("u{}", rng.random_range(0..300)), format!("p{}", rng.random_range(300..900)));
        match number {
            ..300 => json!({"id": format!("u{number}"), "type": "user", "plan": "free"}),
            300..900 => json!({"id": format!("p{number}"), "type": "post", "authorId": user}),
            900..3000 => {
                json!({"id": format!("c{number}"), "type": "comment", "postId": post, "userId": user})
            }
            _ => json!({"id": format!("l{number}"), "type": "like", "userId": user, "postId": post}),
        }
    })
}

fn by_post(document: &Value) -> Value {
    document.get("postId").unwrap_or(&document["id"]).clone()
}

fn reads() -> String {
    query("profile", 500, "c.type = 'user' AND c.id = @u")
        + &query("post", 500, "c.type = 'post' AND c.id = @p")
        + &query("replies", 400, "c.type IN ('comment', 'like') AND c.postId = @p")
        + &query("likes given", 5, "c.type = 'like' AND c.userId = @u")
}

#[test]
fn each_type_fills_one_property_and_that_measures_as_it_would_once_written() {
    let report = advise(&blog(), &[]);
    assert_eq!(report.best(), FILLED);
    let key = report.key(FILLED);
    assert_eq!(key["kind"], "synthetic");
    assert_eq!(key["by_type"]["path"], "/type");
    assert_eq!(
        key["by_type"]["sources"],
        json!({"user": "/id", "post": "/id", "comment": "/postId", "like": "/postId"})
    );
    assert_eq!(key["by_type"]["shares"]["like"], 0.5);
    assert_eq!(report.0["load_plan"]["key_paths"], json!(["/partitionKey"]));

    let mut written = blog();
    written.iter_mut().for_each(|document| document["pk"] = by_post(document));
    let written = advise(&written, &["-k", "/pk"]);
    assert_eq!(key["distinct"], written.key("/pk")["distinct"]);
    assert_eq!(key["most_documents"]["documents"], written.key("/pk")["most_documents"]["documents"]);
    assert_eq!(advise(&blog(), &["-k", FILLED]).key(FILLED)["required_ru"], key["required_ru"]);
}

#[test]
fn a_query_is_routed_if_it_names_the_source_of_every_type_that_it_can_find() {
    let workload = reads() + &query("any type", 5, "c.postId = @p") + &query("any id", 5, "c.id = @i");
    let report = advise_for(&blog(), &workload, &["--size", "200GB"]);
    assert_eq!(report.best(), FILLED);
    let routes = json!({
        "profile": "single", "post": "single", "replies": "single", "any type": "single",
        "likes given": "fan-out", "any id": "fan-out",
    });
    assert_eq!(report.key(FILLED)["routes"], routes);
}

#[test]
fn queries_choose_the_sources() {
    let workload = query("given", 500, "c.type = 'like' AND c.userId = @u")
        + &query("replies", 400, "c.type = 'comment' AND c.postId = @p");
    let sources = advise_for(&blog(), &workload, &[]).key(FILLED)["by_type"]["sources"].clone();
    assert_eq!([&sources["like"], &sources["comment"], &sources["post"]], ["/userId", "/postId", "/id"]);
}

#[test]
fn a_property_that_the_data_already_fills_is_known_with_or_without_a_prefix() {
    for prefix in ["", "KEY#"] {
        let mut documents = blog();
        for document in &mut documents {
            document["shard"] = json!(format!("{prefix}{}", by_post(document).as_str().unwrap()));
        }
        let report = advise_for(&documents, &reads(), &["--size", "200GB"]);
        assert_eq!(report.best(), "/shard");
        assert_eq!(report.key("/shard")["by_type"]["sources"]["like"], "/postId");
        assert_eq!(report.key("/shard")["routes"]["replies"], "single");
        assert!(report.keys().iter().all(|key| key["name"] != FILLED));
    }
}

#[test]
fn an_audit_checks_the_filled_property_and_a_ranking_warns_of_what_it_would_refuse() {
    let mut documents = blog();
    let audit = |documents: &[Value]| Folder::of(documents).run(&["audit", "data"]);
    assert_says(audit(&documents).stdout, &format!("Go for {FILLED}"));
    documents[5000].as_object_mut().unwrap().remove("postId");
    assert_says(audit(&documents).stdout, "1 document: /partitionKey by /type is absent");
    assert_eq!(finding(advise(&documents, &[]).key(FILLED), "missing-key")["severity"], "warning");
}

#[test]
fn a_filled_property_is_as_private_and_as_changeable_as_its_sources() {
    let shown = Folder::of(&blog()).run(&["data", "--redact", "-f", "json"]).stdout;
    assert!(shown.contains(FILLED) && !shown.contains("comment"));
    let masked = advise(
        &blog(),
        &[
            "--role",
            "/postId=personal",
            "--role",
            "/userId=personal",
            "-q",
            "SELECT * FROM c WHERE c.postId = @p",
        ],
    );
    assert_eq!(masked.key(FILLED)["largest"]["label"], "***");

    let retyping = "[[operation]]\nkind = 'patch'\nchanges = ['/type']\n";
    let report = advise_for(&blog(), &(reads() + retyping), &["-k", FILLED]);
    assert_eq!(finding(report.key(FILLED), "mutable-key")["severity"], "error");
}

#[test]
fn types_that_share_their_owner_and_orders_that_gain_an_id_keep_a_plain_key() {
    let shop = generate(4, 3000, |rng, number| match number {
        ..500 => json!({"id": format!("c{number}"), "type": "customer", "customerId": format!("c{number}")}),
        _ => json!({
            "id": format!("o{number}"),
            "type": "order",
            "customerId": format!("c{}", rng.random_range(0..500)),
            "storeId": format!("s{}", rng.random_range(0..80)),
        }),
    });
    let report = advise(&shop, &[]);
    assert_eq!((report.best(), &report.keys()[0]["by_type"]), ("/customerId", &Value::Null));

    let parcels = generate(5, 3000, |_, number| match number % 2 {
        0 => json!({"id": format!("o{number}"), "progress": "open"}),
        _ => {
            json!({"id": format!("o{number}"), "progress": "sent", "shipmentId": format!("s{}", number / 8)})
        }
    });
    assert!(advise(&parcels, &[]).keys().iter().all(|key| key["by_type"].is_null()));
    assert_says(Folder::of(&shop).refusal(&["data", "-k", FILLED]), "name a key that the ranking prints");
}

#[test]
fn different_tables_get_no_key_unless_one_is_named_or_their_documents_say_their_type() {
    let table = |header: &str, rest: &str| {
        (0..50).fold(format!("{header}\n"), |text, n| format!("{text}{n},{rest}\n"))
    };
    let folder = Folder::new()
        .with("db/people.csv", table("id,name,town", "Ann,Rome"))
        .with("db/sales.csv", table("id,amount,day", "5.5,2027-01-02"))
        .with("parts/old.csv", table("id,name,town", "Ann,Rome"))
        .with("parts/new.csv", table("id,Name,town,a,b,c,d", "Bo,Oslo,1,2,3,4"))
        .with("typed/people.csv", table("id,type,name,town,age", "person,Ann,Rome,4"))
        .with("typed/sales.csv", table("id,type,amount,day,tax", "sale,5.5,2027-01-02,1"));
    let severity = |args: &[&str]| finding(&folder.report(args).0, "several-tables")["severity"].clone();
    assert_eq!([severity(&["db"]), severity(&["db", "-k", "/id"])], ["error", "warning"]);
    assert_eq!([severity(&["parts"]), severity(&["typed"])], [Value::Null, Value::Null]);
    assert!(folder.report(&["db"]).keys().is_empty());
    let emitted = folder.run(&["db", "--emit", "bicep"]);
    assert!(emitted.stdout.is_empty() && emitted.status != 0);
}

#[test]
fn no_copy_of_a_personal_value_is_shown_whichever_type_it_comes_from() {
    let mut documents = blog();
    documents[..40]
        .iter_mut()
        .for_each(|untyped| *untyped = json!({"id": "Margaret Quist", "n": untyped["id"]}));
    assert!(!advise(&documents, &["--role", "/id=personal", "-k", FILLED]).0.to_string().contains("Quist"));

    let mut documents = blog();
    documents.iter_mut().for_each(|document| document["pk"] = by_post(document));
    let report = advise(&documents, &["--role", "/postId=personal", "-k", "/pk"]);
    assert_eq!(report.key("/pk")["largest"]["label"], "***");
}

#[test]
fn a_transaction_decides_a_source_before_a_query_does_and_a_taken_name_is_not_used() {
    let mut documents = blog();
    documents.iter_mut().for_each(|document| document["partitionKey"] = json!("old"));
    let workload = query("given", 500, "c.type = 'like' AND c.userId = @u")
        + &query("profile", 500, "c.type = 'user' AND c.id = @u")
        + "[[operation]]\nkind = 'transaction'\nshares = ['/postId']\n";
    let name = "/partitionKey2 by /type";
    let report = advise_for(&documents, &workload, &["-k", name]);
    assert_eq!(report.key(name)["by_type"]["sources"]["like"], "/postId");
    assert_ne!(report.key(name)["verdict"], "fail");
    assert_eq!(report.0["load_plan"]["key_paths"], json!(["/partitionKey2"]));
}

#[test]
fn a_level_that_some_types_lack_loses_and_ids_that_overlap_are_not_called_duplicates() {
    let workload = reads() + &query("own", 50, "c.postId = @p AND c.userId = @u");
    let report = advise_for(&blog(), &workload, &["--size", "20TB"]);
    assert_eq!(report.best(), format!("{FILLED},/id"));

    let numbered = lines(&blog()).replace("\"p3", "\"u").replace("\"p4", "\"u1");
    let report = Folder::new().with("data", numbered).report(&["data", "-k", FILLED]);
    assert_says(&finding(report.key(FILLED), "duplicate-id")["remedy"], "ids overlap");
}

#[test]
fn a_starter_workload_names_the_types_and_gives_the_same_key() {
    let typed = lines(&blog()).replace("\"type\"", "\"Discriminator\"").replace("\"like\"", "\"ThumbsUp\"");
    let folder = Folder::new().with("data", typed);
    folder.run(&["init", "data", "-o", "w.toml"]);
    assert_says(folder.read("w.toml"), "ThumbsUp");
    assert_eq!(folder.report(&["data", "-w", "w.toml"]).best(), "/partitionKey by /Discriminator");
}

#[test]
fn files_are_one_table_in_any_order_and_one_container_however_its_types_are_divided() {
    let table = |header: &str| {
        (0..9).fold(format!("{header}\n"), |text, n| {
            format!("{text}{n}{}\n", ",7".repeat(header.matches(',').count()))
        })
    };
    let folder = Folder::new()
        .with("drift/1", table("id,a,b,c"))
        .with("drift/2", table("id,c,d,e,f"))
        .with("drift/3", table("id,a,b,c,d,e,f"))
        .with("split/users", lines(&blog()[..300]))
        .with("split/rest", lines(&blog()[300..]))
        .with("case/1", table("id,a,b,c"))
        .with("case/2", table("ID,A,B,C"));
    assert!(finding(&folder.report(&["drift"]).0, "several-tables").is_null());
    assert_eq!(folder.report(&["split"]).best(), FILLED);
    assert_says(finding(folder.report(&["case", "-k", "/ID"]).key("/ID"), "missing-key"), "case-sensitive");
}

#[test]
fn a_parent_joins_the_transaction_of_its_children_and_a_tenant_comes_before_a_thread() {
    let workload = query("by author", 500, "c.type = 'post' AND c.authorId = @a")
        + "[[operation]]\nkind = 'transaction'\nshares = ['/postId']\n";
    assert_eq!(
        advise_for(&blog(), &workload, &["-k", FILLED]).key(FILLED)["by_type"]["sources"]["post"],
        "/id"
    );

    let mut documents = blog();
    documents
        .iter_mut()
        .enumerate()
        .for_each(|(number, document)| document["tenantId"] = json!(format!("t{}", number % 60)));
    documents.extend((0..60).map(|number| json!({"id": format!("t{number}"), "type": "tenant"})));
    let sources = advise(&documents, &[]).keys()[0]["by_type"]["sources"].clone();
    assert_eq!(
        [&sources["comment"], &sources["post"], &sources["tenant"]],
        ["/tenantId", "/tenantId", "/id"]
    );
}

//! A guess says what it rests on, and gives way to what the user states.

use serde_json::{Value, json};

use crate::stories::generate;
use crate::support::*;

/// Only the user can know that `weight` names a scale, that `serial` is the id, and which time is which.
fn weighings() -> Vec<Value> {
    generate(1, 3000, |_, number| {
        json!({
            "ticketId": format!("ticket-{number}"),
            "customerId": format!("customer-{}", number % 97),
            "weight": number % 400,
            "serial": format!("a scale's own serial number {number}"),
            "contact": format!("person{}@example.com", number % 300),
            "createdAt": 1_700_000_000 + number * 1000,
            "dueAt": 1_710_000_000 + number * 7 % 3000 * 1000,
        })
    })
}

#[test]
fn each_guess_gives_its_evidence() {
    let report = advise(&weighings(), &[]);
    assert_eq!((report.best(), &report.path("/weight")["role"]), ("/customerId", &json!("measure")));
    assert_says(&report.path("/weight")["evidence"], "its name");
    assert_says(&report.path("/contact")["evidence"], "e-mail addresses");
    let assumptions = &report.0["assumptions"];
    assert_holds_all_of(assumptions, &json!({"id_path": "/ticketId", "time_path": "/createdAt"}));
    assert_says(&assumptions["id_path_evidence"], "No value repeats");
    assert_says(&assumptions["time_path_evidence"], "creation");
}

#[test]
fn stated_roles_change_the_advice_and_the_starter_workload() {
    let flags = ["--role", "/weight=identifier", "--role", "customerId=category"];
    let report = advise(&weighings(), &flags);
    assert_eq!(report.best(), "/weight");
    assert_holds_all_of(report.path("/weight"), &json!({"role": "identifier", "evidence": "You stated it."}));
    let starter = Folder::of(&weighings()).run(&[&["init", "data"][..], &flags].concat()).stdout;
    assert!(starter.contains("c.weight = @weight") && !starter.contains("c.customerId"), "{starter}");
}

#[test]
fn a_stated_id_and_time_are_used() {
    let report =
        Folder::of(&weighings()).run(&words("audit data --id /serial --time /dueAt -f json")).report();
    let assumptions = &report.0["assumptions"];
    assert_holds_all_of(
        assumptions,
        &json!({"id_path": "/serial", "time_path": "/dueAt", "id_path_evidence": "You stated it."}),
    );
    assert_says(&finding(&report.0["audit"], "missing-id")["remedy"], "/serial");
}

#[test]
fn a_stated_role_can_mask_values_and_cannot_unmask_them() {
    let flags = words("--role /contact=identifier --role /customerId=personal -k /contact -k /customerId");
    let report = advise(&weighings(), &flags);
    for key in ["/contact", "/customerId"] {
        assert_eq!(report.key(key)["largest"]["label"], "***");
    }
}

#[test]
fn statements_that_make_no_sense_are_refused() {
    let folder = Folder::of(&weighings());
    assert_says(folder.refusal(&words("data --role /weight")), "PATH=ROLE");
    assert_says(folder.refusal(&words("data --role /weight=key")), "identifier, category");
    assert_says(folder.refusal(&words("data --role /weight=text --role weight=time")), "two different roles");
    assert_says(folder.refusal(&words("data --role /weight=text --id /weight")), "two different roles");
}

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
    assert_says(&report.path("/weight")["evidence"], "Its name");
    assert_says(&report.path("/contact")["evidence"], "e-mail");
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
    assert_says(starter, "[roles]\n\"/weight\" = \"identifier\"");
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

#[test]
fn a_misspelt_statement_is_never_dropped_in_silence() {
    let folder = Folder::of(&weighings());
    assert_says(folder.refusal(&words("init data --role /Weight=identifier")), "Did you mean /weight?");
    assert_says(folder.refusal(&words("init data --time /dueat")), "Did you mean /dueAt?");
    assert_says(folder.run(&words("data --emit bicep --id /Serial")).stderr, "Did you mean /serial?");
}

#[test]
fn a_stated_id_that_repeats_is_not_used() {
    let report = Folder::of(&weighings()).run(&words("audit data --id /weight -f json")).report();
    assert_says(
        &finding(&report.0, "unknown-path")["message"],
        "3,000 of 3,000 documents, with 400 different values",
    );
    assert_eq!(report.path("/weight")["role"], "measure");
    assert_says(&finding(&report.0["audit"], "missing-id")["remedy"], "/ticketId");
}

#[test]
fn an_id_or_a_time_that_is_personal_is_masked_and_still_serves() {
    let events =
        Folder::with_samples().report(&words("samples/events.jsonl --size 30TB --role /id=personal"));
    assert_eq!(events.best(), "/tenantId,/userId,/id");
    assert_eq!(events.key(events.best())["largest"]["values"][2], "***");

    let guessed =
        advise(&weighings(), &words("--role /ticketId=personal --role /createdAt=personal --growth 1GB/day"));
    assert_holds_all_of(
        &guessed.0["assumptions"],
        &json!({"id_path": "/ticketId", "time_path": "/createdAt"}),
    );
    let growth = &guessed.key("/customerId")["growth"];
    assert!(growth["days"].is_number() && growth["date"].is_null(), "{growth}");

    let report = advise(&weighings(), &words("--id /serial --role /serial=personal"));
    assert_eq!(report.0["assumptions"]["id_path"], "/serial");
    assert_eq!(report.key("/serial")["largest"]["label"], "***");
}

#[test]
fn confirming_the_guessed_roles_changes_no_advice() {
    let documents = generate(
        1,
        3000,
        |_, number| json!({"id": format!("e{number}"), "userId": number % 97, "status": number % 3, "_ts": 1_700_000_000 + number * 1000}),
    );
    let guessed = advise(&documents, &[]);
    let confirmed = advise(&documents, &words("--role /_ts=system --role /userId=identifier"));
    assert_eq!(guessed.0["assumptions"]["time_path"], "/_ts");
    assert!(confirmed.0["assumptions"] == guessed.0["assumptions"] && confirmed.keys() == guessed.keys());
}

#[test]
fn every_stated_identifier_is_looked_up() {
    let documents = generate(
        1,
        3000,
        |_, number| json!({"a": number % 11, "twin": number % 11, "b": number % 13, "c": number % 17, "d": number % 19}),
    );
    let roles = ["a", "twin", "b", "c", "d"].map(|name| format!("--role=/{name}=identifier"));
    let report = advise(&documents, &roles.each_ref().map(String::as_str));
    let operations = report.0["assumptions"]["operations"].as_array().unwrap();
    assert_eq!(operations.iter().filter(|operation| operation["kind"] == "query").count(), roles.len());
}

#[test]
fn a_personal_object_and_a_personal_time_are_masked() {
    let documents = generate(
        1,
        3000,
        |_, number| json!({"home": {"town": format!("Town {}", number % 9)}, "born": format!("{}-01-01", 1950 + number % 50)}),
    );
    let flags = "--role /home=personal --role /born=personal --time /born -k /home/town -k /born";
    let report = advise(&documents, &words(flags));
    assert_eq!(report.key("/born")["charts"]["heat"]["from"], "***");
    let text = report.0.to_string();
    assert!(!text.contains("Town ") && !text.contains("1950-") && !text.contains("unknown-path"));
}

#[test]
fn a_busy_value_on_a_misspelt_path_is_masked() {
    let workload = "busy = [{ path = '/Contact', value = '123-45-6789', share = 0.2 }]";
    assert_eq!(advise_for(&weighings(), workload, &[]).0["assumptions"]["busy"][0]["value"], "***");
}

#[test]
fn a_workload_declares_roles_that_a_flag_overrules_and_why_shows_the_signs() {
    let roles = "[roles]\n'/weight' = 'identifier'\n'/customerId' = 'personal'\n";
    let report = advise_for(&weighings(), roles, &["--role", "/customerId=category"]);
    assert_eq!(
        [&report.path("/weight")["role"], &report.path("/customerId")["role"]],
        ["identifier", "category"]
    );

    let folder = Folder::of(&weighings());
    assert_says(
        folder.run(&["data", "--why", "/weight"]).stdout,
        "/weight is taken for a measure. Its name suggests",
    );
    let starter = folder.run(&["init", "data", "--role", "/weight=identifier", "-o", "w.toml"]);
    assert_eq!(starter.status, 0, "{}", starter.stderr);
    assert_eq!(folder.report(&["data", "-w", "w.toml"]).path("/weight")["evidence"], "You stated it.");
}

//! `--key` says what the user has in mind, and `--why` only what to show.

use serde_json::json;

use crate::support::*;

const EVENTS: &str = "samples/events.jsonl --size 1TB";

#[test]
fn asking_why_changes_no_verdict_rank_or_plan() {
    let folder = Folder::with_samples();
    let report = |flags: &str| folder.report(&words(&format!("{EVENTS} {flags}")));
    let verdicts = |report: &Report| -> Vec<_> {
        report.keys().iter().map(|key| (key["name"].clone(), key["findings"].clone())).collect()
    };
    for named in ["", "--key /userId"] {
        let (plain, explained) = (report(named), report(&format!("{named} --why /day")));
        assert_eq!(explained.key("/day")["verdict"], "warn");
        assert!(verdicts(&explained) == verdicts(&plain));
        assert_eq!(explained.0["load_plan"], plain.0["load_plan"]);
    }
}

#[test]
fn only_keys_named_by_key_are_gated_on() {
    let folder = Folder::with_samples();
    let status = |flags| folder.run(&words(&format!("{EVENTS} --fail-on error -k /id {flags}"))).status;
    assert_eq!((status("--why /tenantId"), status("--key /tenantId")), (0, 1));
}

#[test]
fn an_audit_is_of_one_key_whichever_flag_names_it() {
    let folder = Folder::with_samples();
    for flags in ["--key /userId --why /userId", "--why /userId"] {
        let report = folder.run(&words(&format!("audit {EVENTS} -f json {flags}"))).report();
        assert_eq!(report.0["audit"]["key"], "/userId", "{flags}");
        assert!(
            report == folder.run(&words(&format!("audit {EVENTS} -f json --key /userId"))).report(),
            "{flags}"
        );
    }
    assert_says(folder.refusal(&words(&format!("audit {EVENTS} --key /userId --why /day"))), "takes one key");
}

#[test]
fn a_synthetic_key_is_named_as_it_is_printed() {
    let folder = Folder::with_samples();
    for (name, computed) in [
        ("/tenantId + 1..7", "(crc32(/id) % 7 + 1)"),
        ("/tenantId + month", "utc_date(/createdAt, \"yyyy-MM\")"),
        ("/type + /userId", "/userId"),
    ] {
        let audit = folder.report(&["audit", "samples/events.jsonl", "--key", name]);
        assert_eq!((&audit.0["audit"]["key"], &audit.key(name)["asked"]), (&json!(name), &json!(true)));
        assert_says(audit.0["load_plan"]["expression"].as_str().unwrap(), computed);
        assert!(folder.run(&["samples/events.jsonl", "--why", name]).stdout.starts_with(name));
    }
}

#[test]
fn a_synthetic_key_that_cannot_be_computed_is_refused() {
    let folder = Folder::of(&vec![json!({"shopId": 1, "a + day": 2}); 5]);
    assert_says(folder.refusal(&["data", "--key", "/shopId + day"]), "--time");
    assert_says(folder.refusal(&["data", "--key", "/shopId + 1..5"]), "--id");
    for name in ["/shopId + week", "/shopId + 1..1", "/shopId + /a + /b", "/shopId + /shopId"] {
        assert_says(folder.refusal(&["data", "--key", name]), "invalid value");
    }
    assert_eq!(folder.report(&["data", "--key", "/\"a + day\""]).key("/\"a + day\"")["kind"], "single");
}

#[test]
fn an_audit_finds_the_duplicates_that_a_computed_level_makes() {
    let on = |day| json!({"id": "same", "shopId": "s", "createdAt": format!("2025-03-{day}T10:00:00Z")});
    let folder = Folder::of(&[on(10), on(11)]);
    let duplicates = |key| {
        let report = folder.run(&["audit", "data", "-f", "json", "--key", key]).report();
        finding(&report.0["audit"], "duplicate-id")["count"].clone()
    };
    assert_eq!((duplicates("/shopId + month"), duplicates("/shopId + day")), (json!(1), json!(null)));
}

#[test]
fn a_time_that_a_key_cannot_be_computed_from_is_warned_of_and_refused() {
    let at = |n| if n == 0 { "soon".into() } else { format!("2025-03-{:02}T10:00:00Z", 1 + n % 28) };
    let documents: Vec<_> =
        (0..200).map(|n| json!({"id": format!("e{n}"), "shopId": "s", "createdAt": at(n)})).collect();
    let report =
        Folder::of(&documents).run(&["audit", "data", "-f", "json", "--key", "/shopId + month"]).report();
    assert_eq!(finding(report.key("/shopId + month"), "missing-key")["severity"], "warning");
    assert_eq!(finding(&report.0["audit"], "missing-key")["count"], 1);
}

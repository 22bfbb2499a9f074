//! `--key` says what the user has in mind, and `--why` only what to show.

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
        assert_eq!(explained.key("/day")["verdict"], "fail");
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

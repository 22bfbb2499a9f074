//! A saved report says what made it, loads whole, and shows as the run itself would have.

use pkadvise::ErrorKind;
use pkadvise::report::{Assumption, Format, Gate, Gated, Severity, Style};
use serde_json::{Value, json};

use crate::support::*;

/// The first release wrote this for `audit samples/orders.jsonl --key /status --writes 900 --ru 400`.
const RELEASED: &str = include_str!("released/report-without-run.json");

#[test]
fn a_saved_report_shows_as_the_run_did() {
    let folder = Folder::with_samples();
    let runs = [
        (
            "samples/events.jsonl --size 1TB -w samples/events.toml --ru 9000",
            &["table", "markdown", "json"][..],
        ),
        (
            "audit samples/readings.parquet --sampling window -k /deviceId",
            &["table", "markdown", "json", "html"],
        ),
    ];
    for (command, formats) in runs {
        folder.run(&words(&format!("{command} -o saved.json")));
        for format in formats {
            let shown = folder.run(&["show", "saved.json", "-f", format]);
            assert_eq!(shown.status, 0, "{}", shown.stderr);
            assert!(
                shown.stdout == folder.run(&words(&format!("{command} -f {format}"))).stdout,
                "{command} as {format}"
            );
        }
    }
    assert_says(
        folder.run(&["show", "saved.json", "--why", "deviceId"]).stdout,
        "Largest values of /deviceId",
    );
    assert_says(folder.refusal(&["show", "saved.json", "--why", "/nothing"]), "does not list");
    assert_says(folder.refusal(&words("show saved.json --why deviceId -f md")), "only as a table");
    let piped = Outcome::of(folder.command(&["show", "-"]).write_stdin(folder.read("saved.json")));
    assert_eq!(piped.stdout, folder.run(&["show", "saved.json"]).stdout);
    assert_says(folder.refusal(&["show", "saved.json", "-o", "saved.json"]), "is an input");
}

#[test]
fn a_released_report_loads_whole() {
    let report = pkadvise::Report::from_json(RELEASED).unwrap();
    let saved_again: Value = serde_json::from_str(&report.render(Format::Json, &Style::default())).unwrap();
    assert_holds_all_of(&saved_again, &serde_json::from_str(RELEASED).unwrap());
    assert_says(report.render(Format::Table, &Style::default()), "Go for /status");
    assert_says(report.render(Format::Html, &Style::default()), "saved without the series");
}

#[test]
fn a_released_report_recovers_what_its_findings_rest_on() {
    let report = pkadvise::Report::from_json(RELEASED).unwrap();
    let status = report.keys.iter().find(|key| key.name == "/status").unwrap();
    let warning = status.findings.iter().find(|finding| finding.severity == Severity::Warning).unwrap();
    assert_eq!(warning.rests_on, [Assumption::Size]);
    let gate = Gate {
        fail_on: Severity::Warning,
        accept: Vec::new(),
        gated: Gated::Keys(vec!["/status".parse().unwrap()]),
    };
    let failed: Vec<_> = gate.failures(&report).iter().map(|failure| failure.finding.rule).collect();
    assert_eq!(failed, [pkadvise::Rule::PartitionFills]);
}

#[test]
fn what_is_not_a_whole_report_is_refused_with_its_cause() {
    let edited = |edit: fn(&mut Value)| {
        let mut report: Value = serde_json::from_str(RELEASED).unwrap();
        edit(&mut report);
        report.to_string()
    };
    let cases = [
        ("{\"id\": \"a document\"}".to_string(), "not a JSON report"),
        (RELEASED[..RELEASED.len() / 2].to_string(), "EOF"),
        (edited(|report| report["schema_version"] = json!(2)), "schema version 2"),
        (edited(|report| report["keys"][0]["verdict"] = json!("maybe")), "maybe"),
        (edited(|report| report["keys"][0]["paths"] = json!([])), "lacks its paths"),
        (edited(|report| report["keys"][1]["routes"] = json!({})), "a route and a charge"),
    ];
    for (text, cause) in cases {
        let error = pkadvise::Report::from_json(&text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidReport);
        assert_says(error, cause);
    }
}

#[test]
fn a_report_records_its_run() {
    let command = "samples/events.jsonl -k tenantId --documents 2B --sampled-by /tenantId --growth 2GB/day --ttl 2w \
                   --regions 3 --consistency strong --role /type=text --threads 1 -w samples/events.toml";
    let report = Folder::with_samples().report(&words(command)).0;
    let options = json!({
        "keys": ["/tenantId"], "size_bytes": null, "documents": 2_000_000_000, "sampling": "whole-values",
        "sampled_by": "/tenantId", "growth_bytes_a_day": 2_147_483_648.0, "ttl_days": 14.0, "regions": 3,
        "consistency": "strong", "roles": {"/type": "text"},
    });
    assert_holds_all_of(
        &report["run"],
        &json!({"version": env!("CARGO_PKG_VERSION"), "inputs": ["samples/events.jsonl"], "options": options}),
    );
    assert_holds_all_of(
        &report["assumptions"]["operations"][1],
        &json!({"kind": "query", "pins": ["/tenantId", "/userId"], "documents": 20.0}),
    );
}

#[test]
fn the_record_of_a_run_is_masked_like_the_rest() {
    let workload = "[[operation]]\nkind = 'query'\nsql = \"SELECT * FROM c WHERE c.shop = 'hush-1'\"\n\
                    [[busy]]\npath = '/shop'\nvalue = 'hush-2'\nshare = 0.5\n";
    let folder = Folder::new().with("shop=hush-3/data", "{\"id\":\"1\"}").with(".workload.toml", workload);
    let args = [".", "shop=hush-3/data", "-w", ".workload.toml"];
    assert_eq!(folder.report(&args).0["assumptions"]["busy"][0]["value"], "hush-2");
    let redacted = folder.report(&[&args[..], &["--redact"]].concat()).0;
    assert_eq!(redacted["run"]["inputs"], json!([".", "shop=***/data"]));
    assert!(!redacted.to_string().contains("hush"));
}

#[test]
fn masking_changes_no_figure_and_no_choice_of_value() {
    // One busy value is also a heavy one, and the others share their first 40 characters.
    let name = |shop: u32| format!("{}{shop}", "shop-".repeat(9));
    let documents: Vec<Value> =
        (0..3000).map(|number| json!({"id": format!("e{number}"), "shopId": name(number % 30)})).collect();
    let workload = format!(
        "{}[[busy]]\npath = '/shopId'\nvalue = '{}'\nshare = 0.08\n",
        crate::stories::creates(500),
        name(0)
    );
    for (flag, label) in [("--show-personal", format!("\"{}…\"", &name(0)[..39])), ("--redact", "***".into())]
    {
        let report =
            advise_for(&documents, &workload, &["-k", "/shopId", "--size", "1GB", "--ru", "400", flag]);
        let throttling = &report.key("/shopId")["throttling"];
        assert_eq!(throttling["cause"], label);
        assert_eq!(throttling["neighbours"], json!([label, label, label]));
    }
}

#[test]
fn a_report_says_which_pins_are_literals_and_not_what_they_are() {
    let query = "SELECT * FROM c WHERE c.tenantId = 'a secret' AND c.userId = @user";
    let report = Folder::with_samples().report(&["samples/events.jsonl", "--query", query]);
    let operation = &report.0["assumptions"]["operations"][0];
    assert_eq!(operation["pins"].as_array().unwrap().len(), 2);
    assert_eq!(operation["literal_pins"], json!(["/tenantId"]));
    assert!(!report.0["assumptions"].to_string().contains("a secret"));
}

//! Whole reports, so that no figure or sentence changes unnoticed.
//! After a change that is meant, run `INSTA_UPDATE=always cargo test snapshots` and read the diff.

use serde_json::{Value, json};

use crate::support::*;

const TEXT_FORMATS: &[&str] = &["table", "markdown"];
const ALL_FORMATS: &[&str] = &["table", "markdown", "json", "html"];

const DEMANDING_WORKLOAD: &str = r#"
[[operation]]
name = "record"
kind = "create"
per_second = 3000

[[operation]]
name = "by tenant"
kind = "query"
per_second = 900
sql = "SELECT * FROM c WHERE c.tenantId = @tenant"

[[operation]]
name = "by type"
kind = "query"
per_second = 200
sql = "SELECT * FROM c WHERE c.type IN ('edit', 'view') AND c.userID = @user"

[[operation]]
name = "correct"
kind = "patch"
per_second = 50
changes = ["/day"]

[[busy]]
path = "/tenantId"
value = "tenant-7"
share = 0.3
"#;

/// Documents that break most of the audit's rules, a few at a time.
fn flawed_documents() -> Vec<Value> {
    let document = |number: u64| {
        let id = format!("d{number}");
        match number % 50 {
            1 => json!({"id": id}),
            2 => json!({"id": id, "shopId": null}),
            3 => json!({"id": id, "shopId": {"name": "nested"}}),
            4 => json!({"id": id, "shopId": (1u64 << 53) + number / 50}),
            5 => json!({"id": id, "shopId": ""}),
            6 => json!({"id": id, "shopId": "SHOP-10"}),
            7 => json!({"shopId": "shop-7"}),
            8 => json!({"id": "a/b", "shopId": "shop-8"}),
            9 => json!({"id": "again", "shopId": format!("shop-{}", number % 4)}),
            _ => json!({"id": id, "shopId": format!("shop-{}", number % 40)}),
        }
    };
    (0..400).map(document).collect()
}

fn folder() -> Folder {
    Folder::with_samples()
        .with("demanding.toml", DEMANDING_WORKLOAD)
        .with("flawed.jsonl", lines(&flawed_documents()))
        .with("damaged.jsonl", lines(&flawed_documents()[10..50]) + "{\"id\": oops}\n")
}

fn transcript(folder: &Folder, command: &str) -> String {
    let outcome = folder.run(&words(command));
    format!(
        "$ pkadvise {command}\n{}\n--- stderr\n{}--- exit {}",
        outcome.stdout, outcome.stderr, outcome.status
    )
}

fn assert_snapshot(name: &str, text: String) {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

fn check(name: &str, formats: &[&str], command: &str) {
    let folder = folder();
    for format in formats {
        // A page is one line, and a diff of it would show nothing.
        let text = transcript(&folder, &format!("{command} --format {format}")).replace("><", ">\n<");
        assert_snapshot(&format!("{name}.{format}"), text);
    }
}

#[test]
fn rankings_with_no_options() {
    check("customers", ALL_FORMATS, "samples/customers.csv");
    check("events", TEXT_FORMATS, "samples/events.jsonl");
    check("readings", TEXT_FORMATS, "samples/readings.parquet");
}

#[test]
fn rankings_for_a_workload() {
    check("orders-workload", ALL_FORMATS, "samples/orders.jsonl --size 400GB -w samples/orders.toml");
    check("events-workload", TEXT_FORMATS, "samples/events.jsonl --size 1TB -w samples/events.toml");
    check(
        "demanding",
        TEXT_FORMATS,
        "samples/events.jsonl --size 5TB -w demanding.toml --ru 60000 -k /tenantId",
    );
    check("serverless", TEXT_FORMATS, "samples/orders.jsonl --size 1GB --capacity serverless --writes 300");
}

#[test]
fn rankings_over_time() {
    let window = "samples/readings.parquet --sampling window --horizon 5y -w samples/readings.toml";
    check("window", TEXT_FORMATS, window);
    check("growth", TEXT_FORMATS, "samples/events.jsonl --size 20GB --growth 10%/month -k /tenantId -k /day");
    check("whole-tenants", TEXT_FORMATS, "samples/events.jsonl --size 50GB --sampled-by /tenantId --redact");
}

#[test]
fn one_keys_account_and_a_gate() {
    check("why", &["table"], "samples/events.jsonl --size 1TB -w demanding.toml --why /tenantId,/userId");
    check("gate", TEXT_FORMATS, "samples/events.jsonl --size 1TB -k /tenantid -k /summary --fail-on error");
}

#[test]
fn audits() {
    check("audit-flawed", ALL_FORMATS, "audit flawed.jsonl --key /shopId --accept empty-key");
    check("audit-damaged", TEXT_FORMATS, "audit damaged.jsonl --skip-invalid --fail-on warning");
    check("audit-readings", TEXT_FORMATS, "audit samples/readings.parquet -k /district,/deviceId --size 2TB");
}

#[test]
fn container_definitions_and_the_starter_workload() {
    let folder = folder();
    let containers = [
        "samples/orders.jsonl --size 400GB",
        "samples/events.jsonl --size 1TB --capacity autoscale --ttl 90d",
        "samples/orders.jsonl --size 1GB --capacity serverless",
    ];
    for language in ["arm", "bicep", "terraform", "az", "dotnet", "java", "python", "javascript"] {
        let definitions =
            containers.map(|options| transcript(&folder, &format!("{options} --emit {language}")));
        assert_snapshot(&format!("definition.{language}"), definitions.join("\n\n"));
    }
    assert_snapshot("starter-workload", transcript(&folder, "init samples/events.jsonl"));
}

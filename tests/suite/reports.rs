//! Each view is complete, fits its medium, and keeps the user's data as private text.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::stories::*;
use crate::support::*;

pub const FORMATS: [&str; 4] = ["table", "json", "markdown", "html"];
pub const LANGUAGES: [&str; 8] =
    ["arm", "bicep", "terraform", "az", "dotnet", "java", "python", "javascript"];

pub fn keyed_by(name: &str, value: impl Fn(u32) -> String) -> Vec<Value> {
    generate(1, 2000, |rng, number| json!({"id": format!("e{number}"), name: value(skewed(rng, 60))}))
}

#[test]
fn real_reports_follow_the_schema() {
    let folder = Folder::new();
    let schema: Value = serde_json::from_str(&folder.run(&["schema"]).stdout).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let (events, workload, readings, customers) =
        (sample("events.jsonl"), sample("events.toml"), sample("readings.parquet"), sample("customers.csv"));
    let runs: [&[&str]; 4] = [
        &[&events, "-w", &workload, "--size", "9TB", "--ru", "9000"],
        &[&readings, "--sampling", "window"],
        &["audit", &customers, "--key", "nothing"],
        &[&customers, "--redact"],
    ];
    for args in runs {
        let mut report = folder.run(&[args, &["-f", "json"]].concat()).report().0;
        assert_eq!(
            validator.iter_errors(&report).map(|error| error.to_string()).collect::<Vec<_>>(),
            [""; 0],
            "{args:?}"
        );
        report["keys"][0]["verdict"] = "maybe".into();
        assert!(!validator.is_valid(&report));
    }
}

#[test]
fn the_table_holds_its_width_with_wide_and_long_text() {
    let name = "顧客の識別子".repeat(6);
    let folder = Folder::of(&keyed_by(&name, |number| format!("{}{number}", "東京の店".repeat(30))));
    let key = format!("/\"{name}\",/id");
    for args in [
        &["data", "--key", &name, "--size", "900TB", "--writes", "90000"][..],
        &["data", "--why", &key],
        &["audit", "data", "--key", &name],
    ] {
        for width in [80, 100] {
            let text = Outcome::of(folder.command(args).env("COLUMNS", width.to_string())).stdout;
            assert!(text.lines().count() > 10 && text.lines().all(|line| line.width() <= width), "{text}");
        }
    }
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let folder = Folder::of(&orders(PLAIN));
    let has_colour = |variables: &[&str]| {
        Outcome::of(folder.command(&["data"]).envs(variables.iter().map(|name| (name, "1"))))
            .stdout
            .contains('\x1b')
    };
    assert_eq!(
        [has_colour(&[]), has_colour(&["CLICOLOR_FORCE"]), has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}

#[test]
fn names_and_values_cannot_inject_markup_or_escapes() {
    let hostile = "<script>x</script>\x1b[2J\u{9b}\u{202e}|[a](b)\n#";
    let folder = Folder::of(&keyed_by(hostile, |number| format!("{number}{hostile}")));
    let key = pkadvise::Path::top(hostile).to_string();
    for (command, format) in
        [&[][..], &["audit"]].into_iter().flat_map(|command| FORMATS.map(|format| (command, format)))
    {
        let outcome =
            folder.run(&[command, &["data", "--key", &key, "--size", "1TB", "-f", format]].concat());
        assert!(
            outcome.stdout.contains("script")
                && !(outcome.stdout.clone() + &outcome.stderr).contains(['\x1b', '\u{9b}', '\u{202e}']),
            "{format}"
        );
        match format {
            "html" => assert!(!outcome.stdout.contains("<script")),
            "markdown" => assert!(!outcome.stdout.contains('<') && !outcome.stdout.contains("[a](b)")),
            _ => {}
        }
    }
}

#[test]
fn the_page_is_complete_and_loads_nothing() {
    let folder = Folder::new();
    assert_eq!(folder.run(&[&sample("events.jsonl"), "--size", "1TB", "-o", "report.HTML"]).stdout, "");
    let page = folder.read("report.HTML");
    for part in [
        "Recommended",
        "20 GB limit",
        "Writes by partition",
        "Growth",
        "The hierarchy",
        "Compare two keys",
        "Audit",
        "Load plan",
        "MultiHash",
    ] {
        assert_says(&page, part);
    }
    assert!(["src=", "href=", "@import", "url(h", "NaN"].iter().all(|sign| !page.contains(sign)));
}

#[test]
fn a_definition_is_version_2_with_the_planned_throughput() {
    let folder = Folder::of(&events(PLAIN, 6000));
    let planned = folder.report(&["data", "--size", "1TB"]).0["load_plan"]["create_ru"].to_string();
    for language in LANGUAGES {
        let definition = folder.run(&["data", "--size", "1TB", "--emit", language]).stdout;
        let compact = definition.to_lowercase().replace([' ', '_', '"'], "");
        assert!(
            ["version:2", "version=2", "version.v2"].iter().any(|version| compact.contains(version)),
            "{definition}"
        );
        assert!(
            compact.contains("multihash") && definition.contains("/userId") && definition.contains(&planned),
            "{definition}"
        );
    }
    let failing = folder.run(&["data", "--size", "1TB", "--key", "tenantId", "--emit", "bicep"]);
    assert_eq!((failing.status, failing.stdout.as_str()), (1, ""));
    assert_says(failing.stderr, "/tenantId fails logical-partition-limit");
}

#[test]
fn completions_the_man_page_and_explanations_come_from_the_program() {
    let folder = Folder::new();
    assert_says(folder.run(&["completions", "bash"]).stdout, "--skip-invalid");
    assert_says(folder.run(&["man"]).stdout, "\\-\\-workload");
    assert_says(folder.run(&["explain", "hot-partition"]).stdout, "10,000 RU/s");
    assert_says(folder.refusal(&["explain", "hot-partitions"]), "hot-partition");
}

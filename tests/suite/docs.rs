//! The manual's commands run, and print what it shows. `UPDATE_DOCS=1 cargo test docs` rewrites the output.

use crate::support::*;

fn check(name: &str, current: impl FnOnce(&str) -> String) {
    let path = format!("{}/{name}", env!("CARGO_MANIFEST_DIR"));
    let written = std::fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    let current = current(&written);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &current).unwrap();
    } else {
        assert!(written == current, "{name} is out of date; run UPDATE_DOCS=1 cargo test docs");
    }
}

/// A `console` block is a command and its output. A last line of `[and on, from "TEXT"]` cuts the output there.
fn rerun(page: &str) -> String {
    let folder = Folder::with_samples();
    let block = |block: &str| match (block.strip_prefix("console\n$ pkadvise "), block.strip_prefix("sh\n")) {
        (Some(block), _) => {
            let (command, shown) = block.split_once('\n').unwrap();
            let mut output = folder.run(&words(command)).stdout;
            if let Some(end) = shown
                .lines()
                .last()
                .and_then(|line| line.strip_prefix("[and on, from \"")?.strip_suffix("\"]"))
            {
                output = format!(
                    "{}\n[and on, from \"{end}\"]\n",
                    &output[..output.find(&format!("\n{end}")).unwrap()]
                );
            }
            format!("console\n$ pkadvise {command}\n{output}")
        }
        (_, Some(commands)) => {
            let on_samples = commands
                .lines()
                .filter_map(|line| line.strip_prefix("pkadvise "))
                .filter(|line| line.contains("samples/"));
            for command in on_samples.filter_map(|line| line.split(" # ").next()) {
                let outcome = folder.run(&words(command));
                assert_eq!(outcome.status, 0, "{command}: {}", outcome.stderr);
            }
            block.into()
        }
        _ => block.into(),
    };
    page.split("```").map(block).collect::<Vec<String>>().join("```")
}

#[test]
fn the_commands_in_the_docs_print_what_is_shown() {
    for page in ["README.md", "docs/choosing-a-key.md", "docs/audit.md", "docs/mixed-containers.md"] {
        check(page, rerun);
    }
}

#[test]
fn the_workload_in_the_docs_is_valid() {
    let page = include_str!("../../docs/workloads.md");
    let tables: Vec<&str> = page.split("```").filter_map(|block| block.strip_prefix("toml")).collect();
    assert!(!tables.is_empty());
    pkadvise::Workload::from_toml(&tables.concat()).unwrap();
}

#[test]
fn the_generated_docs_are_current() {
    check("docs/rules.md", |_| pkadvise::report::rules_manual());
    check("docs/report.schema.json", |_| pkadvise::Report::schema());
}

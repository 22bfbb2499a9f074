//! The source keeps to the map in docs/architecture.md.

use std::path::PathBuf;

use walkdir::WalkDir;

fn source(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "src", name].iter().collect()
}

/// The modules that `lib.rs` declares, in its order.
fn modules() -> Vec<String> {
    let lib = std::fs::read_to_string(source("lib.rs")).unwrap();
    let declared = lib
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    declared.map(String::from).collect()
}

/// Each of a module's files with its code, leaving out comments and tests.
fn code_of(module: &str) -> Vec<(PathBuf, String)> {
    let root = if source(module).is_dir() { source(module) } else { source(&format!("{module}.rs")) };
    let files = WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
    let is_test = |file: &PathBuf| file.ends_with("testing.rs") || file.ends_with("laws.rs");
    let code = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
        let before_tests = text.split("#[cfg(test)]\nmod tests").next().unwrap();
        let lines: Vec<&str> =
            before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        (file, lines.join("\n"))
    };
    files
        .filter(|file| file.extension().is_some_and(|extension| extension == "rs") && !is_test(file))
        .map(code)
        .collect()
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let modules = modules();
    // The command and the Python module come last, and use the library's public names as any program would.
    let library = modules.iter().position(|module| module == "cli").unwrap();
    assert!(library > 10, "{modules:?}");
    for (place, module) in modules[..library].iter().enumerate() {
        for (file, code) in code_of(module) {
            for path in code.split("crate::").skip(1) {
                let imported = path.split(|c| !is_in_word(c)).next().unwrap();
                assert!(
                    modules[..=place].iter().any(|above| above == imported),
                    "{} uses crate::{imported}",
                    file.display()
                );
            }
        }
    }
}

#[test]
fn the_model_sees_no_rows_and_writes_no_sentences() {
    for (file, code) in code_of("model") {
        for word in code.split(|c| !is_in_word(c)) {
            assert!(
                !["Profile", "Sample", "Inferences", "ingest", "format"].contains(&word),
                "{} uses {word}",
                file.display()
            );
        }
    }
}

#[test]
fn the_map_lists_every_module() {
    let page = include_str!("../../docs/architecture.md");
    for module in modules() {
        assert!(
            page.contains(&format!("`{module}/`")) || page.contains(&format!("`{module}.rs`")),
            "{module}"
        );
    }
}

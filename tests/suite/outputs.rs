//! An output replaces an earlier output, and nothing else.

use serde_json::json;

use crate::reports::{FORMATS, LANGUAGES};
use crate::stories::*;
use crate::support::*;

#[test]
fn a_file_that_is_not_ours_is_never_replaced() {
    let files = ["in/a.json", "in/README.md", "in/_x/b.json", "notes.md", "main.bicep"];
    let folder = files.iter().fold(Folder::of(&orders(PLAIN)), |folder, name| folder.with(name, "{\"a\":1}"));
    for file in files {
        folder.refusal(&["in", "-o", file]);
        folder.refusal(&["audit", "--places", file, "data"]);
        assert_eq!(folder.read(file), "{\"a\":1}");
    }
    assert_says(folder.refusal(&["data", "-o", "./data"]), "is an input");
    assert_says(folder.refusal(&["audit", "data", "--places", "new", "-o", "./new"]), "same file");
    assert_says(folder.with("t/_delta_log/a", "").refusal(&["data", "-o", "t/_delta_log/1.json"]), "Delta");
}

#[test]
fn every_output_is_known_again_and_is_not_data() {
    let views = FORMATS.iter().flat_map(|format| {
        [
            vec!["-f", format],
            vec!["audit", "-f", format],
            vec!["-f", format, "--why", "/shop", "--size", "9PB"],
        ]
    });
    let definitions = LANGUAGES.iter().flat_map(|language| {
        [vec!["--emit", language], vec!["--emit", language, "--capacity", "serverless"]]
    });
    let documents = [json!({"id": "1", "shop": "a"}), json!({"id": "2", "shop": "a"})];
    let folder = Folder::new().with("in/data", lines(&documents)).with("in/out", "");
    for args in views.chain(definitions) {
        let outcome = folder.run(&[&args[..], &["in", "-o", "in/out"]].concat());
        assert_eq!(outcome.status, 0, "{args:?}: {}", outcome.stderr);
        assert_eq!(folder.report(&["in"]).0["input"]["documents"], 2, "{args:?}");
    }
    for _ in 0..2 {
        assert_eq!(folder.run(&["audit", "in", "-k", "/none", "--places", "in/out"]).status, 1);
    }
    assert_says(folder.refusal(&["in/data", "in/out"]), "pkadvise wrote this");
}

#[test]
fn a_failed_run_leaves_an_earlier_output_alone() {
    let folder = Folder::of(&orders(PLAIN)).with("bad", "{");
    folder.run(&["data", "-o", "old.json"]);
    let before = folder.read("old.json");
    folder.refusal(&["bad", "-o", "old.json"]);
    assert_eq!(folder.read("old.json"), before);
}

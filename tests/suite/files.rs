//! Each data file counts once and whole, or the run stops.

use std::io::Write;
use std::sync::Arc;

use pkadvise::{ErrorKind, Options, Progress};
use serde_json::{Value, json};

use crate::formats::{documents, pretty};
use crate::support::*;

fn count(folder: &Folder, args: &[&str]) -> Value {
    folder.report(args).0["input"]["documents"].clone()
}

#[test]
fn folders_and_globs_pass_over_markers_and_manifests() {
    let documents = documents(30);
    let markers = ["_SUCCESS", ".part-0.crc", "manifest-summary.json", "_temporary/0/part.json", "README.md"];
    let folder = markers
        .iter()
        .fold(Folder::new(), |folder, name| folder.with(&format!("out/{name}"), "{\"not\": \"data\"}"));
    let folder = (0..30)
        .fold(folder, |folder, n| folder.with(&format!("out/{}/{n}.json", n % 3), pretty(&documents[n])))
        .with("out/0/empty.json.gz", gzip(b""));
    let expected = advise(&documents, &[]).substance();
    for inputs in
        [&["out"][..], &["out/*"], &["out/[0-2]/*.json"], &["out/0", "out/1", "out/2", "out/1/1.json"]]
    {
        assert!(folder.report(inputs).substance() == expected, "{inputs:?}");
    }
    assert_says(finding(&folder.report(&["out"]).0, "files-passed-over"), "README.md");
}

#[test]
fn a_named_file_is_read_whatever_its_name_and_a_table_may_be_called_license() {
    let ten = lines(&documents(10));
    let names = ["in/license.jsonl", "in/manifest.json", "in/.hidden", "in/orders.jsonl"];
    let folder = names.iter().fold(Folder::new(), |folder, name| folder.with(name, &ten));
    assert_eq!(
        [count(&folder, &names), count(&folder, &["in"]), count(&folder, &["in", "in/.hidden"])],
        [40, 20, 30]
    );
    assert_says(finding(&folder.report(&names).0, "files-passed-over"), "were named");
}

#[test]
fn a_file_counts_once_under_any_number_of_names() {
    let folder = Folder::new().with("in/b.jsonl", lines(&documents(10)));
    std::fs::hard_link(folder.path("in/b.jsonl"), folder.path("in/c.jsonl")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("b.jsonl", folder.path("in/.a")).unwrap();
    assert_eq!(count(&folder, &["in", "./in/b.jsonl", folder.path("in/b.jsonl").to_str().unwrap()]), 10);
}

#[test]
fn only_folders_below_the_input_give_properties() {
    let folder = Folder::new().with("env=prod/year=2027/a.jsonl", lines(&documents(3)));
    let has = |input| ["/env", "/year"].map(|path| !folder.report(&[input]).path(path).is_null());
    assert_eq!([has("env=prod"), has("env=prod/year=2027/a.jsonl")], [[false, true], [false, false]]);
}

#[test]
fn a_folder_gives_its_property_to_each_document_that_lacks_it() {
    let folder = Folder::new().with("in/year=2027/a", "{\"id\":1,\"year\":\"1999\"}\n{\"id\":2}\n");
    let expected = [json!({"id": 1, "year": "1999"}), json!({"id": 2, "year": "2027"})];
    assert_eq!(folder.report(&["in"]), advise(&expected, &[]));
}

/// Does something to the input as each pass starts.
struct Meddler(Box<dyn Fn() + Send + Sync>);

impl Progress for Meddler {
    fn start(&self, _: Option<u64>) {
        self.0();
    }

    fn advance(&self, _: u64) {}
}

#[test]
fn a_file_that_changes_while_it_is_read_is_an_error() {
    let changes: [fn(&std::path::Path); 3] = [
        |file| std::fs::write(file, lines(&documents(5))).unwrap(),
        |file| std::fs::File::options().append(true).open(file).unwrap().write_all(b"{}\n").unwrap(),
        |file| {
            std::fs::copy(file, file.with_extension("new")).unwrap();
            std::fs::rename(file.with_extension("new"), file).unwrap();
        },
    ];
    for change in changes {
        let folder = Folder::of(&documents(10));
        let (file, mut options) = (folder.path("data"), Options::default());
        let input = file.to_str().unwrap().to_string();
        options.read.progress = Some(Arc::new(Meddler(Box::new(move || change(&file)))));
        assert_eq!(pkadvise::advise(&[input], &options).unwrap_err().kind(), ErrorKind::InputChanged);
    }
}

/// A limit on the size of files makes a write fail just as a full disk does.
#[cfg(unix)]
#[test]
fn a_pipe_that_cannot_be_copied_is_an_error() {
    let rows: String = (0..20_000).map(|number| format!("{number},shop-{number}\n")).collect();
    for text in [lines(&documents(2000)), rows] {
        let mut command = assert_cmd::Command::new("sh");
        let script = "trap '' XFSZ; ulimit -f 150; exec \"$0\" - --skip-invalid";
        let outcome =
            Outcome::of(command.args(["-c", script, env!("CARGO_BIN_EXE_pkadvise")]).write_stdin(text));
        assert!(outcome.status == 2 && outcome.stderr.contains("TMPDIR"), "{}", outcome.stderr);
    }
}

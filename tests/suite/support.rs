use std::path::PathBuf;

use assert_cmd::Command;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::Value;
use tempfile::TempDir;

pub fn rng(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

pub fn lines(documents: &[Value]) -> String {
    documents.iter().map(|document| format!("{document}\n")).collect()
}

pub fn sample(name: &str) -> String {
    format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Splits at spaces outside double quotes.
pub fn words(command: &str) -> Vec<&str> {
    command
        .split('"')
        .enumerate()
        .flat_map(|(part, text)| if part % 2 == 1 { vec![text] } else { text.split_whitespace().collect() })
        .collect()
}

/// A scratch folder that the command runs in.
pub struct Folder(TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With these documents in a file called `data`.
    pub fn of(documents: &[Value]) -> Self {
        Self::new().with("data", lines(documents))
    }

    /// With a copy of the project's `samples/`.
    pub fn with_samples() -> Self {
        let samples = std::fs::read_dir(sample("")).unwrap().map(Result::unwrap);
        samples.fold(Self::new(), |folder, file| {
            let name = format!("samples/{}", file.file_name().display());
            folder.with(&name, std::fs::read(file.path()).unwrap())
        })
    }

    pub fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pkadvise"));
        command.current_dir(self.0.path()).args(args);
        for variable in ["COLUMNS", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    /// The JSON report of a run that succeeds.
    pub fn report(&self, args: &[&str]) -> Report {
        let outcome = self.run(&[args, &["--format", "json"]].concat());
        assert_eq!(outcome.status, 0, "{args:?}: {}", outcome.stderr);
        outcome.report()
    }

    /// The message of a run that is refused.
    pub fn refusal(&self, args: &[&str]) -> String {
        let outcome = self.run(args);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""), "{args:?}: {}", outcome.stderr);
        assert!(!outcome.stderr.contains("panicked"), "{}", outcome.stderr);
        outcome.stderr
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn report(&self) -> Report {
        Report(serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}", self.stderr)))
    }
}

pub fn advise(documents: &[Value], args: &[&str]) -> Report {
    Folder::of(documents).report(&[&["data"], args].concat())
}

pub fn advise_for(documents: &[Value], workload: &str, args: &[&str]) -> Report {
    Folder::of(documents)
        .with("workload.toml", workload)
        .report(&[&["data", "--workload", "workload.toml"], args].concat())
}

#[derive(Debug)]
pub struct Report(pub Value);

/// Two reports are the same if they differ only in the names of their inputs.
impl PartialEq for Report {
    fn eq(&self, other: &Self) -> bool {
        let [mut mine, mut theirs] = [self.0.clone(), other.0.clone()];
        mine["run"]["inputs"] = Value::Null;
        theirs["run"]["inputs"] = Value::Null;
        mine == theirs
    }
}

impl Report {
    pub fn keys(&self) -> &[Value] {
        self.0["keys"].as_array().unwrap()
    }

    /// The recommended key, which does not fail.
    pub fn best(&self) -> &str {
        self.0["recommendation"]["key"].as_str().unwrap_or("none")
    }

    pub fn key(&self, name: &str) -> &Value {
        self.keys().iter().find(|key| key["name"] == name).unwrap_or_else(|| panic!("{name} is not listed"))
    }

    pub fn path(&self, path: &str) -> &Value {
        self.0["paths"].as_array().unwrap().iter().find(|known| known["path"] == path).unwrap_or(&Value::Null)
    }

    /// Everything but the record of the run, and the notes on how the input was read.
    pub fn substance(mut self) -> Value {
        self.0["run"] = Value::Null;
        self.0["findings"].as_array_mut().unwrap().retain(|finding| {
            !["unwrapped", "files-passed-over"].contains(&finding["rule"].as_str().unwrap())
        });
        self.0
    }
}

/// The finding of a key, an audit or a report under this rule, or null.
pub fn finding<'a>(subject: &'a Value, rule: &str) -> &'a Value {
    // A misspelt rule would otherwise pass for one that stayed quiet.
    assert!(pkadvise::Rule::ALL.iter().any(|known| known.name() == rule), "there is no rule {rule}");
    subject["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|finding| finding["rule"] == rule)
        .unwrap_or(&Value::Null)
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

pub fn holds(estimate: &Value, truth: f64) -> bool {
    (number(&estimate["low"])..=number(&estimate["high"])).contains(&truth)
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!(
        (number(found) / expected - 1.0).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_says(text: impl ToString, phrase: &str) {
    assert!(text.to_string().contains(phrase), "{} lacks {phrase:?}", text.to_string());
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

/// Every field of `expected` is in `found`, at any depth. `found` may have more.
#[track_caller]
pub fn assert_holds_all_of(found: &Value, expected: &Value) {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => {
            for (name, expected) in expected {
                assert_holds_all_of(found.get(name).unwrap_or_else(|| panic!("{name} is missing")), expected);
            }
        }
        (Value::Array(found), Value::Array(expected)) if found.len() == expected.len() => {
            found.iter().zip(expected).for_each(|(found, expected)| assert_holds_all_of(found, expected));
        }
        _ => assert_eq!(found, expected),
    }
}

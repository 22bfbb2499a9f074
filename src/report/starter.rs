//! A commented workload file to start from, written from the data's own paths.

use askama::Template;

use crate::data::Path;
use crate::infer::{Inferences, InferredPath, Role, Stated};
use crate::workload::{Operation, OperationKind, VERSION, Workload};

/// Every field that comes from the data is already TOML.
#[derive(Template)]
#[template(path = "workload.toml.jinja", escape = "none")]
struct Starter {
    version: u32,
    /// The user overruled a guess.
    has_statements: bool,
    operations: Vec<Operation>,
    /// Paths to show in the commented examples.
    category: String,
    group: String,
    personal: String,
}

pub fn starter_workload(inferences: &Inferences, stated: Stated) -> String {
    let placeholder = Path::top("property");
    let with_role = |role| {
        inferences
            .paths
            .iter()
            .find(|path| path.role == role && path.values() > 0)
            .map_or(&placeholder, InferredPath::path)
    };
    let starter = Starter {
        version: VERSION,
        has_statements: stated.paths().next().is_some(),
        operations: inferences.complete_workload(&Workload::default()).operations,
        category: quoted(with_role(Role::Category)),
        group: quoted(inferences.lookups().first().map_or(with_role(Role::Identifier), |path| path.path())),
        personal: quoted(with_role(Role::Personal)),
    };
    format!("{starter}\n")
}

/// The text stays on one line whatever it holds, so that it is safe in a comment too. JSON's escapes are all
/// valid in TOML.
fn quoted(text: impl ToString) -> String {
    serde_json::Value::from(text.to_string()).to_string().replace('\u{7f}', "\\u007f")
}

fn quoted_list(paths: &[Path]) -> String {
    paths.iter().map(quoted).collect::<Vec<_>>().join(", ")
}

/// A query that pins each of these paths to a parameter.
fn query(paths: &[Path]) -> String {
    let conditions: Vec<String> = (1..).zip(paths).map(|(number, path)| condition(path, number)).collect();
    format!("SELECT * FROM c WHERE {}", conditions.join(" AND "))
}

fn condition(path: &Path, number: usize) -> String {
    let steps = path
        .names()
        .iter()
        .map(|name| if is_word(name) { format!(".{name}") } else { format!("[{}]", quoted(name)) });
    let parameter = if is_word(path.name()) { path.name().to_string() } else { format!("p{number}") };
    format!("c{} = @{parameter}", steps.collect::<String>())
}

fn is_word(name: &str) -> bool {
    Path::is_plain(name) && !name.starts_with(|c: char| c.is_ascii_digit())
}

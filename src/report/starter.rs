//! A commented workload file to start from, written from the data's own paths.

use askama::Template;

use super::Masking;
use crate::data::Path;
use crate::infer::{InferredPath, Role, Stated};
use crate::workload::{Operation, OperationKind, VERSION, Workload};

/// Every field that comes from the data is already TOML.
#[derive(Template)]
#[template(path = "workload.toml.jinja", escape = "none")]
struct Starter {
    version: u32,
    /// The user named the id or the time path.
    has_statements: bool,
    /// The lines of the table of roles.
    roles: Vec<String>,
    /// Each has its SQL, which only a query uses.
    operations: Vec<(Operation, String)>,
    /// Paths to show in the commented examples.
    category: String,
    group: String,
    personal: String,
}

pub fn starter_workload(masking: &Masking, stated: Stated) -> String {
    let inferences = masking.inferences;
    let operations = inferences.complete_workload(&Workload::default()).operations.into_iter();
    let group = inferences.lookups().first().map(|path| path.path());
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
        has_statements: stated.id_path.or(stated.time_path).is_some(),
        roles: stated
            .all_roles()
            .map(|(path, role)| format!("{} = {}", quoted(path), serde_json::json!(role)))
            .collect(),
        operations: operations.map(|operation| (operation.clone(), query(&operation, masking))).collect(),
        category: quoted(with_role(Role::Category)),
        group: quoted(group.unwrap_or(with_role(Role::Identifier))),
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

/// A query that pins each path that the operation mentions to a parameter, and names the types that it is for.
fn query(operation: &Operation, masking: &Masking) -> String {
    let pins = (1..).zip(&operation.mentions).map(|(number, path)| {
        let parameter = if is_word(path.name()) { path.name().to_string() } else { format!("p{number}") };
        format!("{} = @{parameter}", property(path))
    });
    let types = masking.inferences.mixture.as_ref().and_then(|mixture| {
        let path = &mixture.discriminator;
        let names = Vec::from_iter(operation.filter.literals(path));
        // A masked name would match nothing, so the query then names no type.
        let are_shown =
            !names.is_empty() && names.iter().all(|name| masking.json(path, name) == name.to_json());
        let names = Vec::from_iter(names.iter().map(|name| name.to_json().to_string()));
        are_shown.then(|| format!("{} IN ({})", property(path), names.join(", ")))
    });
    format!("SELECT * FROM c WHERE {}", Vec::from_iter(pins.chain(types)).join(" AND "))
}

fn property(path: &Path) -> String {
    let steps = path
        .names()
        .iter()
        .map(|name| if is_word(name) { format!(".{name}") } else { format!("[{}]", quoted(name)) });
    format!("c{}", steps.collect::<String>())
}

fn is_word(name: &str) -> bool {
    Path::is_plain(name) && !name.starts_with(|c: char| c.is_ascii_digit())
}

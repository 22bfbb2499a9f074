//! A commented workload file to start from, written from the data's own paths.

use super::file::VERSION;
use super::{OperationKind, Workload, lookups};
use crate::data::Path;
use crate::profile::{Profile, Role};

/// On one line whatever it holds, so that it is safe in a comment too. JSON's escapes are all valid TOML.
fn quoted(text: impl ToString) -> String {
    serde_json::Value::from(text.to_string()).to_string().replace('\u{7f}', "\\u007f")
}

fn path_list<'a>(paths: impl IntoIterator<Item = &'a Path>) -> String {
    format!("[{}]", paths.into_iter().map(quoted).collect::<Vec<_>>().join(", "))
}

fn sql(paths: &[Path]) -> String {
    let is_word = |name: &str| Path::is_plain(name) && !name.starts_with(|c: char| c.is_ascii_digit());
    let condition = |(number, path): (usize, &Path)| {
        let access = |name: &std::sync::Arc<str>| {
            if is_word(name) { format!(".{name}") } else { format!("[{}]", quoted(name)) }
        };
        let parameter = if is_word(path.name()) { path.name().to_string() } else { format!("p{number}") };
        format!("c{} = @{parameter}", path.names().iter().map(access).collect::<String>())
    };
    format!("SELECT * FROM c WHERE {}", (1..).zip(paths).map(condition).collect::<Vec<_>>().join(" AND "))
}

pub fn starter(profile: &Profile) -> String {
    let mut text = format!(
        "# A starter workload, guessed from the data. Put in your real queries and their peak rates, then run\n\
         #   pkadvise DATA --workload THIS_FILE\n\
         version = {VERSION}\n"
    );
    for operation in Workload::default().or_assumed(profile).operations {
        let (kind, detail) = match operation.kind {
            OperationKind::Query => ("query", format!("sql = {}\n", quoted(sql(&operation.mentions)))),
            OperationKind::Read => (
                "read",
                format!("# What the caller has in hand.\nknows = {}\n", path_list(&operation.mentions)),
            ),
            _ => ("create", String::new()),
        };
        let (name, rate) = (quoted(operation.name), operation.per_second);
        text += &format!("\n[[operation]]\nname = {name}\nkind = \"{kind}\"\nper_second = {rate}\n{detail}");
    }

    let placeholder = Path::top("property");
    let with_role =
        |role| profile.paths.iter().find(|path| path.role == role).map_or(&placeholder, |path| &path.path);
    let group = lookups(profile).first().map_or(with_role(Role::Identifier), |path| &path.path);
    let (changes, shares, unique) =
        (path_list([with_role(Role::Category)]), path_list([group]), path_list([with_role(Role::Personal)]));
    text + &format!(
        "
# A path that an update changes cannot be in the key.
# [[operation]]
# kind = \"patch\"
# per_second = 20
# changes = {changes}

# A transaction's documents must share one logical partition.
# [[operation]]
# kind = \"transaction\"
# per_second = 10
# shares = {shares}

# A value that gets more of the requests than its share of the documents.
# [[busy]]
# path = {}
# value = \"the busy value\"
# share = 0.4

# Values that must be unique across the whole container.
# [[unique]]
# paths = {unique}

# [account]
# capacity = \"manual\"       # or autoscale, serverless
# consistency = \"session\"
# regions = 1
# ru = 20000                # what you mean to buy
",
        quoted(group)
    )
}

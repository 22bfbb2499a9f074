//! The files that exporters and operating systems leave beside the data.

use std::collections::HashSet;

const NAMES: [&str; 9] = [
    "manifest",
    "manifest.json",
    "manifest-files.json",
    "manifest-summary.json",
    "prelude.json",
    "prelude.json.gz",
    "thumbs.db",
    "desktop.ini",
    "_manifest.json",
];
const ENDINGS: [&str; 6] = [".crc", ".md5", ".sha256", ".checksum", ".md", "_$folder$"];
/// These are prose unless an extension says that they are data, as in a table called `license`.
const DOCUMENTS: [&str; 3] = ["readme", "license", "licence"];
const PROSE_EXTENSIONS: [&str; 4] = ["", "txt", "rst", "html"];

/// `below` is the end of `name` that the user did not type. `all_names` has every file that was found.
pub fn is_marker(name: &str, below: &str, all_names: &HashSet<String>) -> bool {
    let own = name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let (stem, extension) = own.split_once('.').unwrap_or((&own, ""));
    is_in_hidden_folder(below)
        || (is_hidden(&own) && (stem.is_empty() || extension.is_empty()))
        || NAMES.contains(&own.as_str())
        || ENDINGS.iter().any(|ending| own.ends_with(ending))
        || (DOCUMENTS.contains(&stem) && PROSE_EXTENSIONS.contains(&extension))
        || describes_dump(name, all_names)
}

pub fn is_in_hidden_folder(below: &str) -> bool {
    below.rsplit('/').skip(1).any(is_hidden)
}

fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '_']) && !name.contains('=') && name != ".."
}

/// mongodump writes each collection's indexes beside it.
fn describes_dump(name: &str, all_names: &HashSet<String>) -> bool {
    ["", ".gz"].into_iter().any(|packed| {
        let collection = name.strip_suffix(packed).and_then(|name| name.strip_suffix(".metadata.json"));
        collection.is_some_and(|collection| all_names.contains(&format!("{collection}.bson{packed}")))
    })
}

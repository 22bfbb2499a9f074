//! Replays a Delta table's log to find its live files and rows.
//! See <https://github.com/delta-io/delta/blob/master/PROTOCOL.md>.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use parquet::file::reader::{FileReader, SerializedFileReader};
use percent_encoding::percent_decode_str;
use roaring::RoaringTreemap;
use serde_json::Value as Json;

use super::Located;
use crate::error::{Error, ErrorKind, Result};

const LOG: &str = "_delta_log/";

/// The folder of the table whose log holds this file, with its last slash.
pub fn table_of(name: &str) -> Option<&str> {
    name.find(LOG).map(|at| &name[..at]).filter(|table| table.is_empty() || table.ends_with('/'))
}

fn broken(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::MalformedInput, format!("the Delta table cannot be read: {why}"))
        .help("copy the whole folder, or write the table out as Parquet")
}

pub fn live_files(table: &str, files: Vec<Located>) -> Result<Vec<Located>> {
    let files: BTreeMap<String, Located> =
        files.into_iter().map(|file| (file.name[table.len()..].into(), file)).collect();
    let (mut live, mut renames) = (BTreeMap::new(), HashMap::new());
    for entry in log_entries(&files)? {
        let actions = actions(entry).map_err(|error| broken(format!("{}: {error}", entry.file_name())))?;
        // A commit that changes a deletion vector removes and adds the same path.
        actions
            .iter()
            .filter_map(|action| action["remove"]["path"].as_str())
            .for_each(|path| _ = live.remove(path));
        for action in actions {
            if let Some(path) = action["add"]["path"].as_str() {
                live.insert(path.to_string(), action["add"].clone());
            }
            if let Some(schema) = action["metaData"]["schemaString"].as_str() {
                renames.clear();
                collect_renames(&serde_json::from_str(schema).map_err(broken)?, &mut renames);
            }
        }
    }
    let renames = Arc::new(renames);
    let locate = |(path, add): (String, Json)| {
        let path = percent_decode_str(&path).decode_utf8_lossy();
        let file =
            files.get(&*path).ok_or_else(|| broken(format!("its log names {path}, which is not there")))?;
        let constant = |(name, value): (&String, &Json)| {
            let value = value.as_str().filter(|value| !value.is_empty());
            (renames.get(name).unwrap_or(name).clone(), value.map(Into::into))
        };
        let vector = Some(&add["deletionVector"]).filter(|vector| vector.is_object());
        let deleted = |vector| {
            deleted_rows(vector, &files).ok_or_else(|| broken(format!("{path} has a bad deletion vector")))
        };
        Ok(Located {
            constants: add["partitionValues"].as_object().into_iter().flatten().map(constant).collect(),
            deleted_rows: vector.map(deleted).transpose()?.map(Arc::new),
            renames: renames.clone(),
            ..file.clone()
        })
    };
    live.into_iter().map(locate).collect()
}

/// The newest whole checkpoint, if there is one, and every commit after it.
fn log_entries(files: &BTreeMap<String, Located>) -> Result<Vec<&Located>> {
    let (mut commits, mut checkpoints) = (BTreeMap::new(), BTreeMap::<(u64, usize), Vec<&Located>>::new());
    for (name, file) in files {
        let parts: Vec<&str> = name.strip_prefix(LOG).unwrap_or_default().split('.').collect();
        match (parts[0].parse::<u64>(), &parts[1..]) {
            (Ok(version), ["json"]) => _ = commits.insert(version, file),
            (Ok(version), ["checkpoint", "parquet"]) => {
                checkpoints.entry((version, 1)).or_default().push(file)
            }
            (Ok(version), ["checkpoint", _, of, "parquet"]) => {
                checkpoints.entry((version, of.parse().unwrap_or(0))).or_default().push(file);
            }
            _ => {}
        }
    }
    let newest = checkpoints.into_iter().rfind(|((_, parts), files)| files.len() == *parts);
    let (next, mut entries) = newest.map_or((0, Vec::new()), |((version, _), files)| (version + 1, files));
    for (expected, (&version, file)) in (next..).zip(commits.range(next..)) {
        if version != expected {
            return Err(broken(format!(
                "its log has no version {expected} and no classic checkpoint after it"
            )));
        }
        entries.push(file);
    }
    Ok(entries)
}

fn actions(entry: &Located) -> std::result::Result<Vec<Json>, Box<dyn std::error::Error>> {
    let bytes = entry.location.read_all()?;
    if entry.name.ends_with(".json") {
        return Ok(serde_json::Deserializer::from_slice(&bytes)
            .into_iter()
            .collect::<serde_json::Result<_>>()?);
    }
    let reader = SerializedFileReader::new(bytes::Bytes::from(bytes))?;
    let mut actions: Vec<Json> = reader
        .get_row_iter(None)?
        .map(|row| Ok(row?.to_json_value()))
        .collect::<parquet::errors::Result<_>>()?;
    if actions.iter().any(|action| action["sidecar"].is_object()) {
        return Err("checkpoints with sidecar files are not supported".into());
    }
    // In a checkpoint these are only tombstones, and may name a path that another part adds.
    actions.retain(|action| !action["remove"].is_object());
    Ok(actions)
}

fn collect_renames(schema: &Json, renames: &mut HashMap<String, String>) {
    let physical = schema["metadata"]["delta.columnMapping.physicalName"].as_str();
    renames.extend(physical.zip(schema["name"].as_str()).map(|(from, to)| (from.into(), to.into())));
    match schema {
        Json::Array(items) => items.iter().for_each(|item| collect_renames(item, renames)),
        Json::Object(members) => members.values().for_each(|member| collect_renames(member, renames)),
        _ => {}
    }
}

fn deleted_rows(vector: &Json, files: &BTreeMap<String, Located>) -> Option<RoaringTreemap> {
    const MAGIC: u32 = 1_681_511_377;
    const ENCODED_UUID_LENGTH: usize = 20;
    let reference = vector["pathOrInlineDv"].as_str()?;
    let bytes = match vector["storageType"].as_str()? {
        "i" => z85::decode(reference).ok()?,
        "u" => {
            let (folder, id) =
                reference.split_at_checked(reference.len().checked_sub(ENCODED_UUID_LENGTH)?)?;
            let id = super::super::arrow::uuid_text(z85::decode(id).ok()?.try_into().ok()?);
            let file = files.get(format!("{folder}/deletion_vector_{id}.bin").trim_start_matches('/'))?;
            // Four bytes of length come first.
            file.location
                .read_all()
                .ok()?
                .get(vector["offset"].as_u64().unwrap_or(1) as usize + 4..)?
                .to_vec()
        }
        _ => return None,
    };
    RoaringTreemap::deserialize_from(bytes.strip_prefix(&MAGIC.to_le_bytes())?).ok()
}

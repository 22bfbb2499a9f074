//! Compares the JSON scanner with serde_json. The property tests share it.

use std::collections::BTreeMap;

use pkadvise::Path;
use pkadvise::internals::{Value, scan_text};
use serde_json::Value as Json;

fn flatten(path: &Path, json: &Json, out: &mut BTreeMap<Path, Value<'static>>) {
    for (name, member) in json.as_object().into_iter().flatten() {
        let value = match member {
            Json::Null => Value::Null,
            Json::Bool(value) => Value::Bool(*value),
            Json::Number(number) => Value::Number(number.as_f64().expect("finite")),
            Json::String(text) => Value::String(text.clone().into()),
            Json::Array(_) | Json::Object(_) => Value::NonScalar,
        };
        out.insert(path.child(name), value);
        flatten(&path.child(name), member, out);
    }
}

/// Panics if the two disagree. Returns the documents' sizes, if the text is valid.
pub fn compare(text: &[u8]) -> Option<Vec<u32>> {
    let found = scan_text(text, |batch| {
        let document = |row: usize| -> BTreeMap<Path, Value<'static>> {
            let cells = batch.columns.iter().filter_map(|column| Some((column, column.cell(row)?)));
            let values = cells.inspect(|(column, cell)| assert_eq!(column.value(cell).hash(), cell.hash));
            values
                .map(|(column, cell)| (column.path.clone(), column.value(cell).rounded().into_owned()))
                .collect()
        };
        (0..batch.documents.len())
            .map(|row| (document(row), batch.documents[row].bytes))
            .unzip::<_, _, Vec<_>, Vec<_>>()
    });
    let parsed: Result<Vec<Json>, _> = serde_json::Deserializer::from_slice(text).into_iter().collect();
    // The scanner unwraps Extended JSON, and nests deeper than serde_json does.
    if text.contains(&b'$') || parsed.as_ref().is_err_and(|error| error.to_string().contains("recursion")) {
        return None;
    }
    let records = parsed.ok().map(|values| {
        values
            .into_iter()
            .flat_map(|value| value.as_array().cloned().unwrap_or(vec![value]))
            .collect::<Vec<_>>()
    });
    let expected = records.filter(|records| records.iter().all(Json::is_object)).map(|records| {
        let document = |json| {
            let mut values = BTreeMap::new();
            flatten(&Path::default(), json, &mut values);
            values
        };
        records.iter().map(document).collect::<Vec<_>>()
    });
    let (documents, sizes) = found.ok().unzip();
    assert_eq!(documents, expected, "{}", String::from_utf8_lossy(text));
    sizes
}

//! Documents hold an empty string at a path of the key.

use crate::audit::Test;
use crate::data::ValueHash;
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, ValueNames};

#[derive(Clone, Debug)]
pub struct EmptyKey;

impl Check for EmptyKey {
    const MEANING: &str = "Documents hold an empty string at a path of the key. They share one logical partition, apart from \
        null and absent.";
    const REMEDY: &str = "Fill the property in before the load.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| {
            let empty = ValueHash::of_string(b"");
            batch.rows_with_key_value(|value| value == empty)
        }),
        finding: |_| Finding::warning(Self),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        "a key value is an empty string, so they all pile up under it.".into()
    }
}

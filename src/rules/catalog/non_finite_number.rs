//! A table holds numbers that JSON cannot.

use crate::audit::Test;
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, ValueNames};

#[derive(Clone, Debug)]
pub struct NonFiniteNumber;

impl Check for NonFiniteNumber {
    const MEANING: &str = "Rows of a table hold NaN or an infinity. JSON has no such numbers, so Cosmos DB refuses \
        them, and a loader that does not fail turns them into strings or nulls.";
    const REMEDY: &str = "Replace them with null, or with a string, before the load.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_where(|row| batch.document(row).has_non_finite)),
        finding: |_| Finding::error(Self),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        "a number is NaN or infinite, which JSON cannot hold, so the write is refused.".into()
    }
}

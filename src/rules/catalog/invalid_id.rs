//! An id is one that the service refuses, or cannot read back.

use crate::audit::{Id, Test};
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, ValueNames};

#[derive(Clone, Debug)]
pub struct InvalidId;

impl Check for InvalidId {
    const MEANING: &str = "An id is not a string, is empty, is longer than 1,023 bytes, or holds /, \\, ? or #. The service \
        refuses the first two of those characters, and the other two break later reads.";
    const REMEDY: &str = "Convert ids to strings, and encode or replace those characters.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_where(|row| batch.id(row) == Id::Invalid)),
        finding: |_| Finding::error(Self),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        "the id is not a usable string, so the write or later reads fail.".into()
    }
}

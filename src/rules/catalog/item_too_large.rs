//! Documents are larger than the service takes.

use crate::audit::Test;
use crate::cosmos::limits::ITEM_BYTES;
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, ValueNames};
use crate::units::bytes;

#[derive(Clone, Debug)]
pub struct ItemTooLarge {
    largest_bytes: u32,
}

impl Check for ItemTooLarge {
    const MEANING: &str = "Documents are larger than 2 MB as minified JSON, and Cosmos DB refuses them.";
    const REMEDY: &str = "Split the document, or move its bulk to Blob Storage and keep a link.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_where(|row| batch.document(row).bytes > ITEM_BYTES)),
        finding: |offences| Finding::error(Self { largest_bytes: offences.input.largest_document }),
    });

    fn message(&self, _: &dyn ValueNames) -> String {
        format!(
            "over {} (the largest is {}), so the write is refused.",
            bytes(ITEM_BYTES.into()),
            bytes(self.largest_bytes.into())
        )
    }
}

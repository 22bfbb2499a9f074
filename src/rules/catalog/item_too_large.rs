//! Documents are larger than the service takes.

use crate::audit::Test;
use crate::cosmos::limits::ITEM_BYTES;
use crate::rules::Finding;
use crate::rules::check::{AuditCheck, Check, Input, ValueNames};
use crate::units::bytes;

#[derive(Clone, Debug)]
pub struct ItemTooLarge {
    largest_bytes: u32,
    is_audited: bool,
}

impl Check for ItemTooLarge {
    const MEANING: &str = "Documents are larger than 2 MB as minified JSON, and Cosmos DB refuses them.";
    const REMEDY: &str = "Split the document, or move its bulk to Blob Storage and keep a link.";
    const AUDIT: Option<AuditCheck> = Some(AuditCheck {
        test: Test::EachDocument(|batch| batch.rows_where(|row| batch.document(row).bytes > ITEM_BYTES)),
        finding: |audited| {
            Finding::error(Self { largest_bytes: audited.input.largest_document, is_audited: true })
        },
    });

    fn check_input(input: &Input) -> Vec<Finding> {
        let largest_bytes = input.conditions.input.largest_document;
        Vec::from_iter(
            (largest_bytes > ITEM_BYTES).then(|| Finding::warning(Self { largest_bytes, is_audited: false })),
        )
    }

    fn message(&self, _: &dyn ValueNames) -> String {
        format!(
            "{}over {} (the largest is {}), so the write is refused.",
            if self.is_audited { "" } else { "A document is " },
            bytes(ITEM_BYTES.into()),
            bytes(self.largest_bytes.into())
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::*;

    const RULE: Rule = Rule::ItemTooLarge;

    fn with_a_document_of(bytes: usize) -> Case {
        let rest = r#"{"id":"order-0","shopId":"shop-0","body":""}"#.len();
        Case::shops().setting(1, "body", json!("x".repeat(bytes - rest)))
    }

    #[test]
    fn one_byte_over_two_megabytes_is_too_large() {
        assert_eq!(with_a_document_of((2 << 20) + 1).audited(RULE, "/shopId"), Some((Error, 1)));
        assert_eq!(with_a_document_of((2 << 20) + 1).severity(RULE, ""), Some(Warning));
    }

    #[test]
    fn two_megabytes_exactly_is_accepted() {
        assert_eq!(with_a_document_of(2 << 20).audited(RULE, "/shopId"), None);
    }
}

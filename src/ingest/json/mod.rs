//! JSON text: one validating scanner for every layout and dialect.

mod brackets;
mod damage;
mod dialect;
mod envelope;
mod extended;
mod head;
mod records;
mod scanner;
mod shell;
pub(super) mod split;
mod tables;
mod token;
mod tree;
mod typed;
mod typing;

pub use dialect::Dialect;
pub use records::Run;
pub use scanner::Scanner;
pub(super) use shell::{is_shell_text, shell_text};
pub use token::escaped_length;
pub(super) use token::special;
pub(super) use typing::{Spelling, Typing};

use super::block::Pool;
use crate::data::Batch;
use crate::error::Result;

/// Scans top-level objects as they are, and gives `then` the batch. For fuzzing and benchmarks.
pub fn scan_text<T>(text: &[u8], then: impl FnOnce(&Batch) -> T) -> Result<T> {
    let (pool, mut scanner) = (Pool::default(), Scanner::default());
    let mut block = pool.block();
    block.extend(text);
    scanner.scan(&block, Run::Values, &Dialect::default(), &mut |_| false).map_err(|fault| fault.cause)?;
    let scanned = scanner.finish(block.padded());
    Ok(then(&Batch {
        documents: scanned.documents(),
        columns: scanned.columns(),
        file: 0,
        places: block.places(),
    }))
}

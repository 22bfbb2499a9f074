//! Where a document is in the input.

/// The index of a file, or of another part of a source, and a line or row in it, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub u64);

impl Place {
    const LINE_BITS: u32 = 44;
    pub const MOST_FILES: usize = 1 << (64 - Self::LINE_BITS);

    pub fn new(file: u32, line: u64) -> Self {
        Self(u64::from(file) << Self::LINE_BITS | line)
    }

    pub fn file(self) -> usize {
        (self.0 >> Self::LINE_BITS) as usize
    }

    pub fn line(self) -> u64 {
        self.0 & ((1 << Self::LINE_BITS) - 1)
    }
}

pub fn newlines(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}

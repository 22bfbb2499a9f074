//! What tells a local file from every other, and from itself at another time.

use std::fs::Metadata;
use std::time::SystemTime;

use super::Location;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stamp {
    /// The device and the inode. A handle would say it better, but a process may not hold one for each file.
    #[cfg(unix)]
    identity: (u64, u64),
    #[cfg(not(unix))]
    identity: Option<std::path::PathBuf>,
    bytes: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    #[cfg_attr(unix, allow(unused_variables))]
    pub fn of(metadata: &Metadata, location: &Location) -> Self {
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.dev(), metadata.ino())
        };
        #[cfg(not(unix))]
        let identity = if let Location::Local(path) = location { path.canonicalize().ok() } else { None };
        Self { identity, bytes: metadata.len(), modified: metadata.modified().ok() }
    }
}

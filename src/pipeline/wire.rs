//! How plans and partial profiles travel between the processes of a cluster: a line with our version, the
//! value in postcard's format, and a CRC-32 of both. They pass only between equal versions, and are not stored.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, ErrorKind, Result};

const HEADER: &[u8] = concat!("pkadvise ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = HEADER.to_vec();
    postcard::to_extend(value, &mut bytes).expect("memory is writable");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let (body, sum) = bytes.split_last_chunk().ok_or_else(damaged)?;
    if crc32fast::hash(body) != u32::from_le_bytes(*sum) {
        return Err(damaged());
    }
    let Some(value) = body.strip_prefix(HEADER) else {
        return Err(Error::new(
            ErrorKind::InvalidPartial,
            "the driver and a task have different versions of pkadvise",
        )
        .help("install the same one on both"));
    };
    postcard::from_bytes(value).map_err(|_| damaged())
}

/// The checksum that [`encode`] ended these bytes with.
pub fn checksum(encoded: &[u8]) -> u32 {
    encoded.last_chunk().map_or(0, |sum| u32::from_le_bytes(*sum))
}

fn damaged() -> Error {
    Error::new(ErrorKind::InvalidPartial, "a partial profile or plan was damaged on its way")
        .help("run the job again")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_and_other_versions_are_refused() {
        let mut bytes = encode(&7u32);
        assert_eq!(decode::<u32>(&bytes).unwrap(), 7);
        bytes[HEADER.len()] ^= 1;
        assert!(decode::<u32>(&bytes).unwrap_err().message.contains("damaged"));

        let mut other = b"pkadvise 0.0.0\n\x07".to_vec();
        other.extend(crc32fast::hash(&other).to_le_bytes());
        assert!(decode::<u32>(&other).unwrap_err().message.contains("different versions"));
    }
}

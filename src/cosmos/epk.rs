//! The effective partition key: where hash version 2 and MultiHash place a value.

/// The service clears the top two of the hash's 128 bits.
const BITS: i32 = 126;

/// One level of a key value, as the service sees it.
#[derive(Clone, Copy, Debug)]
pub enum Component<'a> {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(&'a str),
}

/// One level's hash, as the SDKs compute it: MurmurHash3 of a byte for the type and then the value.
fn hash(component: Component) -> u128 {
    let encoded = match component {
        Component::Undefined => vec![0],
        Component::Null => vec![1],
        Component::Bool(false) => vec![2],
        Component::Bool(true) => vec![3],
        Component::Number(number) => [&[5][..], &number.to_le_bytes()].concat(),
        Component::String(text) => [&[8], text.as_bytes(), &[0xff]].concat(),
    };
    murmur3::murmur3_x64_128_of_slice(&encoded, 0) & ((1 << BITS) - 1)
}

/// The key as the service prints it, with 32 hex digits for each level.
pub fn hex<'a>(components: impl IntoIterator<Item = Component<'a>>) -> String {
    components.into_iter().map(|component| format!("{:032X}", hash(component))).collect()
}

/// Where a value falls in its level's hash space, from 0 to 1.
pub fn position(component: Component) -> f64 {
    hash(component) as f64 / 2f64.powi(BITS)
}

/// Which of a new container's equal ranges holds a position.
pub fn range_of(position: f64, ranges: usize) -> usize {
    ((position * ranges as f64) as usize).min(ranges - 1)
}

#[cfg(test)]
mod tests {
    use super::Component::{Bool, Null, Number, String, Undefined};
    use super::*;

    /// The expected keys were computed with Microsoft's Python SDK, azure-cosmos 4.17.1.
    #[test]
    fn hashes_match_the_sdk() {
        let long = "x".repeat(200);
        let vectors: [(&[Component], &str); 8] = [
            (&[String("shop-17")], "31CFEC2EF2FFBAC87EDF8E2F7FDE1842"),
            (&[String("Zürich 北")], "20C89DFCE6D00F78FEB5237F03F32252"),
            (&[String(&long)], "34C859F7FC157766FF5170B1131F5F2F"),
            (&[Number(-42.5)], "012CC87F73D9813DADDD0134BB77703B"),
            (&[Number(86_400.0)], "10C202E96791DC4676B7A915FF1ED6AA"),
            (&[Null, Bool(true)], "378867E4430E67857ACE5C908374FE160E711127C5B5A8E4726AC6DD306A3E59"),
            (&[Number(7.0), Bool(false)], "36ECBAF0D9CC21F10F0938014BB527392FE1BE91E90A3439635E0E9E37361EF2"),
            (
                &[String("Contoso"), Undefined],
                "23C3EC20CBEA798430F192F7BB985CAE11622DAA78F835834610ABE56EFF5CB5",
            ),
        ];
        for (components, expected) in vectors {
            assert_eq!(hex(components.iter().copied()), expected, "{components:?}");
        }
    }
}

//! Kinds of text that both the readers and the guesses know by sight.

/// This many hex digits are 64 bits, the shortest hash that serves as an id.
const LEAST_HEX_DIGITS: usize = 16;

/// A GUID, a hash or another long run of hex digits.
pub fn is_hex(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_hexdigit).count() >= LEAST_HEX_DIGITS
        && text.bytes().all(|byte| byte.is_ascii_hexdigit() || b"-{}".contains(&byte))
}

/// An annotation such as `price@odata.type` is not one.
pub fn is_email(text: &str) -> bool {
    let is_address =
        |(name, host): (&str, &str)| !name.is_empty() && host.contains('.') && !host.starts_with("odata.");
    text.split_once('@').is_some_and(is_address) && !text.contains(char::is_whitespace)
}

/// Whether some digits end with the check digit that payment cards have.
pub fn has_check_digit(digits: &str) -> bool {
    let luhn = |(place, digit): (usize, u8)| match (digit - b'0') << (place % 2) {
        doubled @ 10.. => u32::from(doubled) - 9,
        digit => u32::from(digit),
    };
    digits.bytes().rev().enumerate().map(luhn).sum::<u32>().is_multiple_of(10)
}

/// `id`, `ID` or `_id`.
pub fn is_spelt_like_id(name: &str) -> bool {
    name.trim_start_matches('_').eq_ignore_ascii_case("id")
}

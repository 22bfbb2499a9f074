use super::Mistake;

const SYMBOLS: [&str; 32] = [
    ">>>", "??", "||", "<<", ">>", "<=", ">=", "!=", "<>", "=", "<", ">", "+", "-", "*", "/", "%", "&", "|",
    "^", "~", "?", ":", ",", ".", ";", "(", ")", "[", "]", "{", "}",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    Symbol(&'a str),
    Parameter(&'a str),
    Number(f64),
    String(String),
    End,
}

pub type Spanned<'a> = (Token<'a>, std::ops::Range<usize>);

pub fn tokens(text: &str) -> Result<Vec<Spanned<'_>>, Mistake> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    loop {
        rest = rest.trim_start();
        let at = text.len() - rest.len();
        let mistake = |problem: &str| Mistake(at, problem.into());
        let Some(first) = rest.chars().next() else {
            tokens.push((Token::End, text.trim_end().len()..text.len()));
            return Ok(tokens);
        };
        let (token, length) = match first {
            '-' | '/' if rest.starts_with("--") || rest.starts_with("//") => {
                (None, rest.find('\n').unwrap_or(rest.len()))
            }
            '/' if rest.starts_with("/*") => {
                (None, rest[2..].find("*/").ok_or_else(|| mistake("this comment is not closed"))? + 4)
            }
            '\'' | '"' => {
                let (string, length) =
                    string(rest, first).ok_or_else(|| mistake("this string is not closed"))?;
                (Some(Token::String(string)), length)
            }
            '@' => match parameter_length(rest) {
                1 => return Err(mistake("expected a parameter's name after `@`")),
                length => (Some(Token::Parameter(&rest[..length])), length),
            },
            '0'..='9' | '.'
                if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) =>
            {
                let (number, length) = number(rest).ok_or_else(|| mistake("this is not a number"))?;
                (Some(Token::Number(number)), length)
            }
            _ if is_word(first) => (Some(Token::Word(&rest[..word_length(rest)])), word_length(rest)),
            _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
                Some(symbol) => (Some(Token::Symbol(symbol)), symbol.len()),
                None => return Err(mistake("this character has no meaning in a query")),
            },
        };
        tokens.extend(token.map(|token| (token, at..at + length)));
        rest = &rest[length..];
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_word(c)).unwrap_or(text.len())
}

/// `@tenant-id` is one name, and `@n-1` is a subtraction.
fn parameter_length(text: &str) -> usize {
    let mut length = 1 + word_length(&text[1..]);
    while length > 1
        && text[length..].strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    {
        length += 1 + word_length(&text[length + 1..]);
    }
    length
}

fn number(text: &str) -> Option<(f64, usize)> {
    let ends = |&(at, c): &(usize, char)| {
        !(is_word(c) || c == '.' || ("+-".contains(c) && text[..at].ends_with(['e', 'E'])))
    };
    let spelt = &text[..text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)];
    let hex = || Some(u64::from_str_radix(spelt.strip_prefix("0x")?, 16).ok()? as f64);
    Some((spelt.parse().ok().or_else(hex)?, spelt.len()))
}

fn string(text: &str, quote: char) -> Option<(String, usize)> {
    let (mut chars, mut units) = (text[1..].chars(), Vec::new());
    loop {
        let c = match chars.next()? {
            // Doubling is not Cosmos DB's escape, but people who know SQL write it.
            c if c == quote && chars.as_str().starts_with(quote) => chars.next()?,
            c if c == quote => {
                return Some((String::from_utf16_lossy(&units), text.len() - chars.as_str().len()));
            }
            '\\' => match chars.next()? {
                'u' if let Some(unit) =
                    chars.as_str().get(..4).and_then(|hex| u16::from_str_radix(hex, 16).ok()) =>
                {
                    units.push(unit);
                    chars.nth(3);
                    continue;
                }
                code => "bfnrt".find(code).map_or(code, |at| b"\x08\x0c\n\r\t"[at].into()),
            },
            c => c,
        };
        units.extend(c.encode_utf16(&mut [0; 2]).iter());
    }
}

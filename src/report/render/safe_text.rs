//! Keeps the user's names and values as text, whatever shows them.

use std::borrow::Cow;

use serde::Serialize;

/// No word or sentence of a report is this long unless the user's data made it so.
const LONGEST_WORD: usize = 160;
const LONGEST_TEXT: usize = 1200;

/// Controls, line separators, and the marks that reorder or hide text.
pub fn is_unprintable(c: char) -> bool {
    let is_invisible = matches!(c, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}');
    c.is_control() || is_invisible || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text with its unprintable characters spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    text.chars().map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// Text that may hold the user's names and values, made safe to show and cut to a readable length.
pub fn shown(text: &str) -> String {
    let words: Vec<String> = printable(text).split(' ').map(|word| cut(word, LONGEST_WORD)).collect();
    cut(&words.join(" "), LONGEST_TEXT)
}

fn cut(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// JSON lets some controls stand unescaped, and a terminal would obey them, so they are escaped here.
pub fn pretty_json(value: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("a report is JSON");
    let mut safe = String::with_capacity(text.len() + 1);
    for c in text.chars() {
        if c >= '\u{7f}' && is_unprintable(c) {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe + "\n"
}

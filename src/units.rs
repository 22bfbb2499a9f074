//! Quantities as people type and read them.

/// 2^30 bytes, as in Azure.
pub const GB: f64 = (1u64 << 30) as f64;
pub const HOUR_SECONDS: f64 = 3600.0;
pub const DAY_SECONDS: f64 = 86_400.0;
pub const YEAR_DAYS: f64 = 365.25;

const BYTE_UNITS: [&str; 6] = ["B", "KB", "MB", "GB", "TB", "PB"];

fn split_quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let digits = number.trim().replace('_', "");
    // "1,5" is one and a half in much of the world, so a comma must separate thousands.
    let grouped = digits.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    let value: f64 = digits.replace(',', "").parse().ok()?;
    (grouped && value.is_finite() && value > 0.0).then(|| (value, text[number.len()..].to_lowercase()))
}

/// Reads `2TB`, `500 GiB` or `1.5t` as bytes.
pub fn parse_bytes(text: &str) -> Result<f64, String> {
    split_quantity(text)
        .and_then(|(value, unit)| {
            let prefix = unit.trim_end_matches('b').trim_end_matches('i');
            let power = ["", "k", "m", "g", "t", "p"].iter().position(|known| *known == prefix)?;
            Some(value * 1024f64.powi(power as i32))
        })
        .filter(|bytes| *bytes < u64::MAX as f64)
        .ok_or_else(|| "expected a size such as 500GB or 1.5TB".into())
}

/// Reads `4000000000`, `4e9` or `4B` as a count.
pub fn parse_count(text: &str) -> Result<f64, String> {
    split_quantity(text)
        .and_then(|(value, unit)| {
            let power = ["", "k", "m", "b"].iter().position(|known| *known == unit)?;
            Some((value * 1000f64.powi(power as i32)).round())
        })
        .filter(|count| *count < u64::MAX as f64)
        .ok_or_else(|| "expected a count such as 4000000000 or 250M".into())
}

/// Reads `90d`, `6mo` or `year` as days.
pub fn parse_days(text: &str) -> Result<f64, String> {
    let (value, unit) = split_quantity(text).unwrap_or_else(|| (1.0, text.trim().to_lowercase()));
    let days = match unit.trim_end_matches('s') {
        "h" | "hour" => 1.0 / 24.0,
        "d" | "day" => 1.0,
        "w" | "week" => 7.0,
        "mo" | "month" => YEAR_DAYS / 12.0,
        "y" | "year" => YEAR_DAYS,
        _ => return Err("expected a period such as 12h, 90d, 6mo or 3y".into()),
    };
    Ok(value * days)
}

/// Counts up 1, 2, 5, 10, 20, 50 and so on, through this many powers of ten.
pub fn round_numbers(powers: i32) -> impl Iterator<Item = f64> {
    (0..powers).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)))
}

/// About three significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    match value {
        100.0.. => count(value),
        10.0.. => format!("{}", (value * 10.0).round() / 10.0),
        _ => format!("{}", (value * 100.0).round() / 100.0),
    }
}

pub fn bytes(value: f64) -> String {
    // What would round to 1,024 of one unit is 1 of the next.
    let power = (((value.max(1.0) * 1024.0 / 1023.5).log2() / 10.0) as usize).min(BYTE_UNITS.len() - 1);
    format!("{} {}", number(value / 1024f64.powi(power as i32)), BYTE_UNITS[power])
}

pub fn count(value: f64) -> String {
    let digits = format!("{value:.0}");
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count that fits a narrow column.
pub fn short_count(value: f64) -> String {
    match value {
        1e12.. => format!("{}T", number(value / 1e12)),
        1e9.. => format!("{}B", number(value / 1e9)),
        1e6.. => format!("{}M", number(value / 1e6)),
        _ => count(value),
    }
}

/// "1 document", "2 documents".
pub fn plural(value: f64, noun: &str) -> String {
    format!("{} {noun}{}", count(value), if value.round() == 1.0 { "" } else { "s" })
}

pub fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".into(),
        ..0.01 => "<0.01%".into(),
        percent @ ..1.0 => format!("{}%", number(percent)),
        percent @ (..10.0 | 99.5..) => format!("{}%", (percent * 10.0).round() / 10.0),
        percent => format!("{percent:.0}%"),
    }
}

pub fn period(days: f64) -> String {
    match days {
        ..0.08 => plural((days * 1440.0).ceil(), "minute"),
        ..2.0 => plural(days * 24.0, "hour"),
        ..730.0 => plural(days, "day"),
        _ => format!("{} years", number((days / YEAR_DAYS * 10.0).round() / 10.0)),
    }
}

pub fn dollars(value: f64) -> String {
    if value < 10.0 { format!("${value:.2}") } else { format!("${}", count(value)) }
}

/// "a", "a and b", "a, b and c".
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_binary_in_any_spelling() {
        for text in ["2TB", "2 tb", "2TiB", "2t", "2,048GB"] {
            assert_eq!(parse_bytes(text), Ok(2048.0 * GB), "{text}");
        }
        for text in ["", "TB", "-1GB", "1,5TB", "2XB", "nan", "1e40"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn counts_and_periods_are_read() {
        assert_eq!(parse_count("4e9"), Ok(4e9));
        assert_eq!(parse_count("250M"), Ok(2.5e8));
        assert_eq!(parse_days("2 weeks"), Ok(14.0));
        assert_eq!(parse_days("year"), Ok(YEAR_DAYS));
        assert!(parse_days("6m").is_err(), "minutes or months");
    }

    #[test]
    fn quantities_read_well() {
        assert_eq!(bytes(20.0 * GB), "20 GB");
        assert_eq!(count(1_234_567.0), "1,234,567");
        assert_eq!(percent(0.0912), "9.1%");
        assert_eq!(list(["a", "b", "c"]), "a, b and c");
    }
}

//! Cosmos DB's SQL, read far enough to know which paths a query pins.

mod lexer;
mod parser;
mod pins;

use super::Filter;
use crate::data::Path;
use crate::error::{Error, ErrorKind, Result};

#[derive(Debug)]
pub struct Query {
    pub filter: Filter,
    pub mentions: Vec<Path>,
    /// From `TOP` or `LIMIT`.
    pub limit: Option<f64>,
    /// The text between the previous query and this one, where its comments are.
    pub preamble: std::ops::Range<usize>,
}

/// A problem, and its offset in the text.
struct Mistake(usize, String);

/// Reads queries that follow one another, with or without semicolons.
pub fn parse(text: &str) -> Result<Vec<Query>> {
    lexer::tokens(text).and_then(parser::queries).map_err(|Mistake(at, problem)| {
        const CONTEXT: usize = 40;
        let before = text[..at].rsplit('\n').next().unwrap_or_default();
        let (line, column) = (text[..at].matches('\n').count() + 1, before.chars().count() + 1);
        let before: String = before.chars().skip(column.saturating_sub(CONTEXT)).collect();
        let after: String = text[at..].chars().take_while(|c| !"\r\n".contains(*c)).take(CONTEXT).collect();
        let indent = " ".repeat(unicode_width::UnicodeWidthStr::width(&*before));
        Error::new(
            ErrorKind::InvalidWorkload,
            format!(
                "line {line}, column {column}: {problem}\n    {}\n    {indent}^",
                (before + &after).replace('\t', " ")
            ),
        )
    })
}

pub fn parse_one(text: &str) -> Result<Query> {
    <[Query; 1]>::try_from(parse(text)?).map(|[query]| query).map_err(|queries| {
        Error::new(ErrorKind::InvalidWorkload, format!("expected one query, and found {}", queries.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of levels of /a, /b, /c that each lookup fixes.
    fn depths(sql: &str) -> Option<Vec<usize>> {
        let levels = ["a", "b", "c"].map(Path::top);
        let query = parse_one(sql).unwrap_or_else(|error| panic!("{error}"));
        query.filter.lookups(&levels.each_ref()).map(|lookups| lookups.iter().map(Vec::len).collect())
    }

    #[test]
    fn equality_on_leading_levels_routes() {
        let cases: [(&str, &[usize]); 14] = [
            ("c.c = 3 AND 2 = c.b AND c.a = @tenant-id", &[3]),
            ("c[\"a\"] = 'x' and c['b'] > 1", &[1]),
            ("c.a = -1 AND c.c = 1", &[1]),
            ("c.a IN (1, 2, 3) AND c.b = @b", &[2, 2, 2]),
            ("c.a = 1 OR c.a = 2 OR c.a = 1", &[1, 1]),
            ("(c.a = 1 AND c.b = 2) OR c.a = 3", &[2, 1]),
            ("c.a = @a AND (c.x = 1 OR c.y = 2)", &[1]),
            ("ARRAY_CONTAINS([1, 2], c.a)", &[1, 1]),
            ("is_null(c.a) AND IS_BOOL(c.b)", &[2, 2]),
            ("c.a AND c.n BETWEEN 1 AND 5", &[1]),
            ("c.a = @a /* why */ AND EXISTS(SELECT VALUE t FROM t IN c.tags WHERE t = 1) -- end", &[1]),
            ("c.a = @a AND (c.x ?? 0) > (c.y ? 1 : 2) AND c.s NOT LIKE 'a!%' ESCAPE '!'", &[1]),
            ("c.a = @p.value AND udf.tax(c.x) < {a: [1], \"b\": 2}.b", &[1]),
            ("c.a = @a GROUP BY c.x ORDER BY c.x DESC, c.y OFFSET @skip LIMIT 5;", &[1]),
        ];
        for (filter, expected) in cases {
            assert_eq!(
                depths(&format!("SELECT * FROM c WHERE {filter}")).as_deref(),
                Some(expected),
                "{filter}"
            );
        }
    }

    #[test]
    fn anything_else_fans_out() {
        let filters = [
            "c.b = 1 AND c.c = 1",
            "c.a > 1",
            "c.a != 1",
            "NOT (c.a = 1)",
            "c.a NOT IN (1)",
            "c.a = 1 OR c.x = 1",
            "c.a = c.b",
            "LOWER(c.a) = 'x'",
            "STARTSWITH(c.a, 'x')",
            "ARRAY_CONTAINS(c.a, 1)",
            "c.A = 1",
            "c.x.a = 1",
            "c.a[0] = 1",
            "c.x = 'c.a = 1'",
        ];
        for filter in filters {
            assert_eq!(depths(&format!("SELECT * FROM c WHERE {filter}")), None, "{filter}");
        }
        assert_eq!(depths("SELECT (SELECT VALUE 1 FROM c WHERE c.a = 1) AS x FROM c"), None);
        assert_eq!(depths("SELECT t FROM c JOIN t IN c.tags WHERE t.a = 1"), None);
    }

    #[test]
    fn any_alias_and_clause_is_understood() {
        let queries = [
            "select distinct top @n value r.x from root r where r.a = 1",
            "SELECT f.x AS y, COUNT(1) n FROM Families AS f JOIN k IN f.kids JOIN (SELECT VALUE p FROM p IN k.pets) WHERE f.a = 1",
            "SELECT * FROM (SELECT * FROM c WHERE c.a = 1) d",
            "SELECT TOP 5 ARRAY(SELECT VALUE t FROM t IN c.tags) FROM c WHERE c.a = 1 ORDER BY RANK RRF(FullTextScore(c.t, 'x'))",
        ];
        for sql in queries {
            assert_eq!(depths(sql), Some(vec![1]), "{sql}");
        }
    }

    #[test]
    fn a_mistake_is_pointed_at() {
        let cases = [
            ("SELECT * FROM c WHERE c.a == 1", "line 1, column 28"),
            ("SELECT *\nFROM c WHERE a = 1", "line 2, column 14"),
            ("SELECT * FROM c WHERE c.a = 'open", "line 1, column 29"),
            ("SELECT * FORM c", "line 1, column 10"),
        ];
        for (sql, place) in cases {
            let message = parse_one(sql).unwrap_err().message;
            assert!(message.starts_with(place), "{message}");
        }
        assert!(parse_one(&format!("SELECT {}1", "(".repeat(100_000))).is_err());
    }
}

//! A recursive-descent parser that keeps only what bears on routing.

use super::lexer::{Spanned, Token};
use super::pins::{Aliases, Expression, Reference};
use super::{Mistake, Query};
use crate::data::{Path, Value};
use crate::workload::{Filter, Term};

const MOST_DEPTH: usize = 100;
const MOST_NAMES: usize = 128;
const KEYWORDS: [&str; 23] = [
    "AND", "AS", "ASC", "BETWEEN", "BY", "DESC", "DISTINCT", "ESCAPE", "FROM", "GROUP", "IN", "JOIN", "LIKE",
    "LIMIT", "NOT", "OFFSET", "OR", "ORDER", "SELECT", "TOP", "VALUE", "WHERE", "HAVING",
];
/// Their precedence among themselves does not matter, because none of their results can be routed on.
const ARITHMETIC: [&str; 12] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>", "||"];

type Parsed<T> = Result<T, Mistake>;

struct Parser<'a> {
    tokens: Vec<Spanned<'a>>,
    next: usize,
    depth: usize,
    /// References whose alias is not yet known, and whether each is in a WHERE clause.
    unresolved: Vec<(Reference<'a>, bool)>,
    mentions: Vec<Path>,
}

struct Select {
    filter: Filter,
    limit: Option<f64>,
    /// What its rows are, if they are part of the documents.
    yields: Option<Path>,
}

pub fn queries(tokens: Vec<Spanned>) -> Parsed<Vec<Query>> {
    let mut parser = Parser { tokens, next: 0, depth: 0, unresolved: Vec::new(), mentions: Vec::new() };
    let mut queries = Vec::new();
    loop {
        while parser.eat(";") {}
        if *parser.peek() == Token::End {
            return Ok(queries);
        }
        if !queries.is_empty() && !parser.is_at("SELECT") {
            return parser.expected("the next clause, or the end of the query");
        }
        let preamble =
            parser.next.checked_sub(1).map_or(0, |last| parser.tokens[last].1.end)..parser.offset();
        let Select { filter, limit, .. } = parser.select(true)?;
        if let Some((Reference { alias, at, .. }, _)) =
            parser.unresolved.drain(..).find(|(_, is_in_where)| *is_in_where)
        {
            return Err(Mistake(
                at,
                format!("`{alias}` is not an alias from the FROM clause; write a property as c.{alias}"),
            ));
        }
        queries.push(Query { filter, limit, mentions: std::mem::take(&mut parser.mentions), preamble });
    }
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next].0
    }

    fn offset(&self) -> usize {
        self.tokens[self.next].1.start
    }

    fn is_at(&self, text: &str) -> bool {
        matches!(self.peek(), Token::Word(found) | Token::Symbol(found) if found.eq_ignore_ascii_case(text))
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.is_at(text);
        self.next += usize::from(found);
        found
    }

    fn eat_any(&mut self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.eat(text))
    }

    fn expected<T>(&self, what: &str) -> Parsed<T> {
        Err(Mistake(self.offset(), format!("expected {what}")))
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn name(&mut self) -> Option<&'a str> {
        let Token::Word(word) = *self.peek() else { return None };
        let is_name = !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word));
        self.next += usize::from(is_name);
        is_name.then_some(word)
    }

    fn alias(&mut self) -> Parsed<Option<&'a str>> {
        let is_required = self.eat("AS");
        let alias = self.name();
        if is_required && alias.is_none() { self.expected("an alias") } else { Ok(alias) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_DEPTH {
            return Err(Mistake(self.offset(), format!("the query is nested more than {MOST_DEPTH} deep")));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn separated<T>(
        &mut self,
        separator: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn list_until<T>(&mut self, close: &str, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let items = if self.is_at(close) { Vec::new() } else { self.separated(",", item)? };
        self.expect(close).map(|()| items)
    }

    fn count(&mut self) -> Parsed<Option<f64>> {
        let count = match *self.peek() {
            Token::Number(count) => Some(count.min(1e6)),
            Token::Parameter(_) => None,
            _ => return self.expected("a number or a parameter"),
        };
        self.next += 1;
        Ok(count)
    }

    /// `reads_container` is false in a subquery, whose FROM clause names an alias of the query around it.
    fn select(&mut self, reads_container: bool) -> Parsed<Select> {
        let first_reference = self.unresolved.len();
        self.expect("SELECT")?;
        self.eat("DISTINCT");
        let mut limit = if self.eat("TOP") { self.count()? } else { None };
        self.eat("DISTINCT");
        let is_star = self.eat("*");
        let value = if !is_star && self.eat("VALUE") { Some(self.expression()?) } else { None };
        if !is_star && value.is_none() {
            self.separated(",", |parser| parser.expression().and_then(|_| parser.alias()))?;
        }

        let (mut aliases, mut filter) = (Aliases::new(), Filter::any());
        if self.eat("FROM") {
            filter = self.source(reads_container, &mut aliases)?;
            while self.eat("JOIN") {
                self.source(false, &mut aliases)?;
            }
        } else if is_star {
            return self.expected("`FROM`");
        }
        if self.eat("WHERE") {
            let first = self.unresolved.len();
            filter = filter.and(self.expression()?.filter(&aliases));
            self.unresolved[first..].iter_mut().for_each(|(_, is_in_where)| *is_in_where = true);
        }
        for clause in ["GROUP", "ORDER"] {
            if self.eat(clause) {
                self.expect("BY")?;
                self.eat("RANK");
                self.separated(",", |parser| parser.expression().map(|_| parser.eat_any(&["ASC", "DESC"])))?;
            }
        }
        if self.eat("OFFSET") {
            self.count()?;
            self.expect("LIMIT")?;
            limit = self.count()?;
        }

        for (reference, is_in_where) in self.unresolved.split_off(first_reference) {
            match reference.resolve(&aliases) {
                Some(path) => self.mentions.extend(path.filter(|path| !path.names().is_empty())),
                None => self.unresolved.push((reference, is_in_where)),
            }
        }
        let yields = match value {
            Some(Expression::Reference(reference)) if !reference.is_indexed => {
                reference.resolve(&aliases).flatten()
            }
            _ if is_star && aliases.len() == 1 => aliases.into_values().next().flatten(),
            _ => None,
        };
        Ok(Select { filter, limit, yields })
    }

    /// Adds the source's alias, and returns what the source itself pins.
    fn source(&mut self, is_container: bool, aliases: &mut Aliases<'a>) -> Parsed<Filter> {
        if self.eat("(") {
            let select = self.nested(|parser| parser.select(is_container))?;
            self.expect(")")?;
            aliases.extend(self.alias()?.map(|alias| (alias, select.yields.filter(|_| is_container))));
            return Ok(select.filter);
        }
        let start = self.next;
        let element = self.name().filter(|_| self.eat("IN"));
        if element.is_none() {
            self.next = start;
        }
        let at = self.offset();
        let Some(name) = self.name() else { return self.expected("a container or an alias") };
        let mut reference = Reference { alias: name, at, names: Vec::new(), is_indexed: false };
        self.accessors(&mut reference)?;
        let root = Aliases::from([(name, Some(Path::default()))]);
        let path = reference.resolve(if is_container { &root } else { aliases }).flatten();
        let own_name = self.tokens[start..self.next].iter().rev().find_map(|(token, _)| match token {
            Token::Word(word) => Some(*word),
            _ => None,
        });
        let alias = self.alias()?.or(own_name).unwrap_or(name);
        aliases.insert(
            element.unwrap_or(alias),
            path.clone().filter(|_| element.is_none() && !reference.is_indexed),
        );
        self.mentions.extend(path.filter(|path| !path.names().is_empty()));
        Ok(Filter::any())
    }

    fn expression(&mut self) -> Parsed<Expression<'a>> {
        self.nested(|parser| {
            let mut expression = parser.disjunction()?;
            while parser.eat("??") {
                expression = parser.disjunction().map(|_| Expression::Other)?;
            }
            if parser.eat("?") {
                parser.expression()?;
                parser.expect(":")?;
                expression = parser.expression().map(|_| Expression::Other)?;
            }
            Ok(expression)
        })
    }

    fn disjunction(&mut self) -> Parsed<Expression<'a>> {
        let joined = |mut parts: Vec<_>, join: fn(_) -> _| {
            if parts.len() == 1 { parts.remove(0) } else { join(parts) }
        };
        let conjunction =
            |parser: &mut Self| Ok(joined(parser.separated("AND", Self::comparison)?, Expression::And));
        Ok(joined(self.separated("OR", conjunction)?, Expression::Or))
    }

    fn comparison(&mut self) -> Parsed<Expression<'a>> {
        let (mut left, mut operators) = (self.arithmetic()?, 0);
        loop {
            let is_negated = self.eat("NOT");
            let compared = if self.eat("IN") {
                self.expect("(")?;
                Expression::Among([left].into_iter().chain(self.list_until(")", Self::expression)?).collect())
            } else if self.eat("BETWEEN") {
                self.arithmetic()?;
                self.expect("AND")?;
                self.arithmetic().map(|_| Expression::Other)?
            } else if self.eat("LIKE") {
                self.separated("ESCAPE", Self::arithmetic).map(|_| Expression::Other)?
            } else if is_negated {
                return self.expected("`IN`, `BETWEEN` or `LIKE`");
            } else if self.eat("=") {
                Expression::equals(left, self.arithmetic()?)
            } else if self.eat_any(&["!=", "<>", "<", "<=", ">", ">="]) {
                self.arithmetic().map(|_| Expression::Other)?
            } else {
                return Ok(left);
            };
            operators += 1;
            left = if is_negated || operators > 1 { Expression::Other } else { compared };
        }
    }

    fn arithmetic(&mut self) -> Parsed<Expression<'a>> {
        let mut expression = self.unary()?;
        while self.eat_any(&ARITHMETIC) {
            expression = self.unary().map(|_| Expression::Other)?;
        }
        Ok(expression)
    }

    fn unary(&mut self) -> Parsed<Expression<'a>> {
        let is_minus = self.is_at("-");
        if self.eat_any(&["-", "+", "~", "NOT"]) {
            return Ok(match self.nested(Self::unary)? {
                Expression::Term(Term::Literal(Value::Number(number))) if is_minus => {
                    Expression::literal(Value::Number(-number))
                }
                _ => Expression::Other,
            });
        }
        let primary = self.primary()?;
        let mut rest = Reference { alias: "", at: self.offset(), names: Vec::new(), is_indexed: false };
        self.accessors(&mut rest)?;
        Ok(match primary {
            Expression::Reference(mut reference) if !reference.is_indexed => {
                reference.names.extend(rest.names);
                reference.is_indexed = rest.is_indexed;
                self.unresolved.push((reference.clone(), false));
                Expression::Reference(reference)
            }
            primary if rest.names.is_empty() && !rest.is_indexed => primary,
            Expression::Term(Term::Parameter(name)) => {
                Expression::Term(Term::Parameter(format!("{name}@{}", rest.at)))
            }
            _ => Expression::Other,
        })
    }

    /// Reads `.name`, `["name"]` and `[0]`.
    fn accessors(&mut self, reference: &mut Reference) -> Parsed<()> {
        loop {
            let name = if self.eat(".") {
                let Token::Word(name) = *self.peek() else { return self.expected("a property name") };
                self.next += 1;
                Some(name.to_string())
            } else if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                if let Expression::Term(Term::Literal(Value::String(name))) = index {
                    Some(name.into())
                } else {
                    None
                }
            } else {
                return Ok(());
            };
            reference.is_indexed |= name.is_none() || reference.names.len() == MOST_NAMES;
            reference.names.extend(name.filter(|_| !reference.is_indexed));
        }
    }

    fn primary(&mut self) -> Parsed<Expression<'a>> {
        let (at, token) = (self.offset(), self.peek().clone());
        if let Some(name) = self.name() {
            return self.named(name, at);
        }
        let expression = match token {
            Token::Number(number) => Expression::literal(Value::Number(number)),
            Token::String(text) => Expression::literal(Value::String(text.into())),
            Token::Parameter(name) => Expression::Term(Term::Parameter(name.into())),
            _ if self.eat("(") => {
                return self
                    .parenthesised()
                    .map(|mut items| if items.len() == 1 { items.remove(0) } else { Expression::Other });
            }
            _ if self.eat("[") => return self.list_until("]", Self::expression).map(Expression::List),
            _ if self.eat("{") => return self.list_until("}", Self::member).map(|_| Expression::Other),
            _ => return self.expected("a value, a property or a parameter"),
        };
        self.next += 1;
        Ok(expression)
    }

    /// A subquery or a list of arguments, after its opening parenthesis.
    fn parenthesised(&mut self) -> Parsed<Vec<Expression<'a>>> {
        if !self.is_at("SELECT") {
            return self.list_until(")", Self::expression);
        }
        self.nested(|parser| parser.select(false))?;
        self.expect(")").map(|()| vec![Expression::Other])
    }

    fn member(&mut self) -> Parsed<Expression<'a>> {
        if !matches!(self.peek(), Token::Word(_) | Token::String(_)) {
            return self.expected("a property name");
        }
        self.next += 1;
        self.expect(":")?;
        self.expression()
    }

    fn named(&mut self, name: &'a str, at: usize) -> Parsed<Expression<'a>> {
        let is_udf = name.eq_ignore_ascii_case("udf") && self.eat(".") && self.name().is_some();
        if self.eat("(") {
            if self.eat("*") {
                return self.expect(")").map(|()| Expression::Other);
            }
            return Ok(Expression::call(if is_udf { "" } else { name }, self.parenthesised()?));
        }
        Ok(match name.to_lowercase().as_str() {
            "true" => Expression::literal(Value::Bool(true)),
            "false" => Expression::literal(Value::Bool(false)),
            "null" => Expression::literal(Value::Null),
            "undefined" => Expression::literal(Value::Absent),
            _ => Expression::Reference(Reference { alias: name, at, names: Vec::new(), is_indexed: false }),
        })
    }
}

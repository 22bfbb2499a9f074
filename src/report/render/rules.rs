//! The rules' text, for `pkadvise explain` and for the manual.

use crate::rules::Rule;

pub fn explain(rule: Option<Rule>, width: u16) -> String {
    let Some(rule) = rule else {
        return Rule::ALL.iter().map(|rule| rule.name() + "\n").collect();
    };
    let text = rule.explanation();
    textwrap::fill(
        &format!("{}\n\n{}\n\nRemedy: {}\n", rule.name(), text.meaning, text.remedy),
        usize::from(width),
    )
}

/// The text of `docs/rules.md`.
#[doc(hidden)]
pub fn manual() -> String {
    let mut page = String::from(
        "# Rules\n\nEvery finding names one of these rules. `pkadvise explain RULE` prints the same text. \
         A key fails if it has an `error` finding, and warns if it has a `warning`. An assumed size or \
         workload never causes an error.\n\n\
         <!-- Generated from src/rules/catalog/. Rewrite it with: UPDATE_DOCS=1 cargo test docs -->\n",
    );
    for rule in Rule::ALL {
        let text = rule.explanation();
        page += &format!("\n## {}\n\n{}\n\n**Remedy:** {}\n", rule.name(), text.meaning, text.remedy)
            .replace('\\', "`\\`");
    }
    textwrap::fill(
        &page,
        textwrap::Options::new(110)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}

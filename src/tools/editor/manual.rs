//! What the manual's tables say of the language's own words.

use std::sync::LazyLock;

const PAGES: [&str; 2] =
    [include_str!("../../../docs/language.md"), include_str!("../../../docs/testing.md")];

/// The headers of the tables whose rows are a form and its meaning.
const TABLES: [&str; 8] = ["Form", "Declaration", "Parameter", "Built in", "Node", "Shape", "Step", "Event"];

/// The words that stand further on in their forms.
const CONTINUING: [&str; 12] =
    ["until", "finally", "within", "list", "in", "where", "by", "when", "recover", "keep", "times", "after"];

static ROWS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let cells = |line: &'static str| line.strip_prefix('|')?.strip_suffix('|')?.split_once('|');
    let lines: Vec<_> = PAGES.iter().flat_map(|page| page.lines()).map(cells).collect();
    lines
        .split(Option::is_none)
        .filter(|table| matches!(table, [Some((header, _)), ..] if TABLES.contains(&header.trim())))
        .flat_map(|table| table.iter().skip(2).flatten())
        .map(|(forms, rest)| (forms.trim(), rest.rsplit('|').next().unwrap_or(rest).trim()))
        .collect()
});

/// In Markdown: each form that the word begins or, like `finally`, continues.
pub fn explain(word: &str) -> Option<String> {
    let reach = match word {
        _ if CONTINUING.contains(&word) => usize::MAX,
        // As in `memory for`, but not the `for` of an event's declaration.
        "for" | "sequence" | "repeat" | "retry" | "var" => 2,
        _ => 1,
    };
    let has_it = |form: &str| form.split([' ', '(']).take(reach).any(|it| it == word);
    let rows = ROWS.iter().filter(|(forms, _)| forms.split('`').skip(1).step_by(2).any(has_it));
    let rows: Vec<_> = rows.map(|(forms, meaning)| format!("{forms}: {}", unlinked(meaning))).collect();
    (!rows.is_empty()).then(|| rows.join("\n\n"))
}

/// The manual's links lead nowhere from an editor.
fn unlinked(text: &str) -> String {
    let parts = text
        .split_once("](")
        .and_then(|(before, after)| Some((before.rsplit_once('[')?, after.split_once(')')?)));
    parts.map_or(text.to_owned(), |((before, label), (_, after))| {
        format!("{before}{label}{}", unlinked(after))
    })
}

#[test]
fn every_word_that_begins_something_is_explained() {
    use crate::front::check::SHAPES;
    use crate::front::syntax::vocabulary::{DECLARATION_WORDS, LEADING_WORDS, NODE_WORDS, STEP_WORDS};

    let functions = super::highlight::built_in_values().chain(SHAPES.map(|(name, _)| name));
    let words = [&DECLARATION_WORDS[..], &NODE_WORDS, &LEADING_WORDS, &STEP_WORDS, &CONTINUING].concat();
    for word in words.into_iter().chain(functions) {
        let text = explain(word).unwrap_or_default();
        assert!(text.contains("`: ") && !text.ends_with(": "), "{word}: {text}");
        assert!(
            !["](", "The same", "below"].iter().any(|it| text.contains(it)),
            "{word} leans on its page: {text}"
        );
    }
}

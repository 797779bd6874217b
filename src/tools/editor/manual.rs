//! What the manual's tables say of the language's own words.

use std::sync::LazyLock;

const PAGES: [&str; 2] =
    [include_str!("../../../docs/language.md"), include_str!("../../../docs/testing.md")];

/// The headers of the tables whose rows are a form and its meaning.
const TABLES: [&str; 8] = ["Form", "Declaration", "Parameter", "Built in", "Node", "Shape", "Step", "Event"];

/// The words that stand further on in their forms.
const CONTINUING: [&str; 12] =
    ["until", "finally", "within", "list", "in", "where", "by", "when", "recover", "keep", "times", "after"];

/// Its forms, and what they mean.
type Row = (&'static str, &'static str);

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| rows(&PAGES, &TABLES));

/// Kept apart, since `run`, `tick`, `within` and `running` mean something else in a test.
static PROOF_ROWS: LazyLock<Vec<Row>> =
    LazyLock::new(|| rows(&[include_str!("../../../docs/proving.md")], &["Line", "Built in"]));

fn rows(pages: &[&'static str], headers: &[&str]) -> Vec<Row> {
    let cells = |line: &'static str| line.strip_prefix('|')?.strip_suffix('|')?.split_once('|');
    let lines: Vec<_> = pages.iter().flat_map(|page| page.lines()).map(cells).collect();
    lines
        .split(Option::is_none)
        .filter(|table| matches!(table, [Some((header, _)), ..] if headers.contains(&header.trim())))
        .flat_map(|table| table.iter().skip(2).flatten())
        .map(|(forms, rest)| (forms.trim(), rest.rsplit('|').next().unwrap_or(rest).trim()))
        .collect()
}

/// In Markdown: each form that the word begins or, like `finally`, continues.
pub fn explain(word: &str) -> Option<String> {
    let reach = match word {
        _ if CONTINUING.contains(&word) => usize::MAX,
        // As in `memory for`, but not the `for` of an event's declaration.
        "for" | "sequence" | "repeat" | "retry" | "var" => 2,
        _ => 1,
    };
    quote(&ROWS, word, reach)
}

/// In Markdown: the line of a `prove` block that has the word, or the question that it asks.
pub fn explain_for_proofs(word: &str) -> Option<String> {
    quote(&PROOF_ROWS, word, if matches!(word, "then" | "within") { usize::MAX } else { 1 })
}

/// The rows that have the word among the first `reach` of a form.
fn quote(rows: &[Row], word: &str, reach: usize) -> Option<String> {
    let has_it = |form: &str| form.split([' ', '(']).take(reach).any(|it| it == word);
    let rows = rows.iter().filter(|(forms, _)| forms.split('`').skip(1).step_by(2).any(has_it));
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
    use crate::front::ir::Question;
    use crate::front::syntax::vocabulary::{
        DECLARATION_WORDS, LEADING_WORDS, NODE_WORDS, PROOF_WORDS, STEP_WORDS,
    };

    let functions = super::highlight::built_in_values().chain(SHAPES.map(|(name, _)| name));
    let words = [&DECLARATION_WORDS[..], &NODE_WORDS, &LEADING_WORDS, &STEP_WORDS, &CONTINUING].concat();
    let of_proofs = [&PROOF_WORDS[..], &["then", "within"], &Question::ALL.map(Question::word)].concat();
    let of_proofs = of_proofs.into_iter().map(|word| (word, explain_for_proofs(word)));
    for (word, text) in words.into_iter().chain(functions).map(|word| (word, explain(word))).chain(of_proofs)
    {
        let text = text.unwrap_or_default();
        assert!(text.contains("`: ") && !text.ends_with(": "), "{word}: {text}");
        assert!(
            !["](", "The same", "below"].iter().any(|it| text.contains(it)),
            "{word} leans on its page: {text}"
        );
    }
}

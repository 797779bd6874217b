//! The words that the grammar knows, for the code that works beside it.

pub const RESERVED: [&str; 10] =
    ["and", "else", "false", "if", "match", "none", "not", "or", "true", "while"];

pub const DECLARATION_WORDS: [&str; 18] = [
    "tree",
    "action",
    "input",
    "condition",
    "import",
    "type",
    "enum",
    "const",
    "let",
    "var",
    "scale",
    "rules",
    "test",
    "prove",
    "event",
    "setting",
    "set",
    "override",
];

/// What can follow `override`.
pub const OVERRIDABLE: [&str; 3] = ["tree", "rules", "let"];

/// These begin nodes, so they cannot name a tree, an action or a condition.
pub const NODE_WORDS: [&str; 18] = [
    "sequence", "selector", "priority", "reactive", "random", "parallel", "race", "utility", "repeat",
    "retry", "wait", "timeout", "cooldown", "invert", "optional", "do", "succeed", "fail",
];

/// These begin a node, a local or an expression only where the right word follows, and are names elsewhere.
#[cfg(any(feature = "tools", test))]
pub const LEADING_WORDS: [&str; 9] =
    ["on", "send", "for", "memory", "restart", "eager", "pipeline", "keep", "best"];

/// The words of trees and tables that begin nothing.
#[cfg(any(feature = "tools", test))]
pub const INNER_WORDS: [&str; 18] = [
    "is", "then", "weight", "with", "very", "somewhat", "margin", "until", "finally", "live", "out", "list",
    "in", "where", "by", "when", "recover", "within",
];

pub const STEP_WORDS: [&str; 9] = ["run", "seed", "given", "tick", "stop", "halt", "reset", "expect", "send"];

/// These begin the lines of a `prove` block.
pub const PROOF_WORDS: [&str; 6] = ["run", "tick", "assume", "always", "possibly", "whenever"];

pub const ANSWER_WORDS: [&str; 3] = ["success", "failure", "running"];

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const GRAMMAR: &str = include_str!("../../../grammar/bt.pest");

    /// The words that a piece of the grammar has in quotes.
    fn words_in(rules: &str) -> BTreeSet<&str> {
        let is_word = |text: &&str| text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_lowercase());
        let lines = rules.lines().filter(|line| !line.starts_with("//") && !line.starts_with("number"));
        lines.flat_map(|line| line.split('"')).filter(is_word).collect()
    }

    fn rule(name: &str) -> &'static str {
        let (_, rest) = GRAMMAR.split_once(&format!("\n{name} ")).unwrap();
        rest.split_once('}').unwrap().0
    }

    #[test]
    fn the_lists_hold_the_grammars_words() {
        let inside_steps = ["start", "resume", "times", "after"];
        let lists: [&[&str]; 9] = [
            &RESERVED,
            &DECLARATION_WORDS,
            &NODE_WORDS,
            &LEADING_WORDS,
            &INNER_WORDS,
            &STEP_WORDS,
            &PROOF_WORDS,
            &ANSWER_WORDS,
            &inside_steps,
        ];
        let words = BTreeSet::from_iter(words_in(GRAMMAR).into_iter().chain(["override"]));
        assert_eq!(words, BTreeSet::from_iter(lists.concat()));
        assert_eq!(words_in(rule("reserved")), BTreeSet::from(RESERVED));
        assert_eq!(words_in(rule("node_word")), NODE_WORDS.into_iter().chain(["if"]).collect());
    }

    #[test]
    fn the_manual_lists_the_words_that_restrict_names() {
        for words in [RESERVED.join(" "), NODE_WORDS.join(" ")] {
            assert!(include_str!("../../../docs/language.md").contains(&format!("| `{words}` |")), "{words}");
        }
    }
}

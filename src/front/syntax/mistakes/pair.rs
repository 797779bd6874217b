//! Mistakes in the forms that begin with two words, or have two blocks.

use super::Mistake;
use crate::base::diagnostic::Finding;
use crate::base::source::Span;
use crate::front::syntax::token::Kind;

pub fn in_two_words(m: &Mistake) -> Option<Finding> {
    let first = m.statement();
    if first + 1 != m.at || first == m.piece.start || m.found_kind() != Some(Kind::Word) {
        return None;
    }
    let both = |message: &str| m.error_in(first..m.at + 1, message);
    Some(match (m.before(1), m.found()) {
        ("sequence", word @ ("memory" | "pipeline" | "reactive" | "random")) => {
            let meant = format!("{word} sequence");
            both(&format!("`{word}` comes first")).help(format!("write `{meant}`")).replace_with(&meant)
        }
        ("memory", "selector") => both("only a `sequence` or a `for` can have `memory`").help(
            "a `selector` already goes on at its running child; to remember more, keep the choice in a `keep var`",
        ),
        ("memory", _) => both("only a `sequence` or a `for` can have `memory`")
            .help("write `memory sequence { … }` or `memory for post in route { … }`"),
        ("eager", "sequence" | "selector" | "for") => both("only `repeat` and `retry` can be `eager`")
            .help(format!("a `{}` already goes as far as it can in one tick", m.found()))
            .fix("Remove `eager`", Span { end: m.span().start, ..m.tokens.span(first) }, ""),
        ("eager", _) => both("only `repeat` and `retry` can be `eager`").help("write `eager repeat 3 { … }`"),
        ("pipeline", _) => both("only a `sequence` can be a `pipeline`").help("write `pipeline sequence { … }`"),
        ("restart", "if" | "on" | "while") => {
            m.error("`restart` is followed by `when`").help("write `restart when condition { … }`").replace_with("when")
        }
        ("restart", _) => m.error("`restart` is followed by `when`").help("write `restart when condition { … }`"),
        ("keep", "var") => both("a `keep var` must stand at the top of its tree")
            .help("move it before the tree's first node, and assign to it here"),
        ("keep", _) => both("only a `var` can be kept").help("write `keep var turn = 0` at the top of the tree"),
        ("static", "var") => m.error_in(first..m.at, "there is no `static`").help("write `keep`").replace_with("keep"),
        _ => return None,
    })
}

/// A word that cannot follow the block before it.
pub fn in_second_block(m: &Mistake) -> Option<Finding> {
    if m.before(1) != "}" {
        return None;
    }
    let opener = m.enclosing_at(m.at - 1).filter(|&opener| opener > m.piece.start)?;
    let first = m.statement_of(opener - 1);
    let head = m.tokens.word(first + usize::from(m.tokens.word(first) == "eager"));
    Some(match (head, m.found()) {
        (_, "recover") if m.tokens.word(opener - 1) == "recover" => {
            m.error("a `retry` has one `recover`").help("to try several recoveries, put a `selector` in it")
        }
        (_, "recover") => m
            .error("only a `retry` can have a `recover`")
            .help("write `retry 3 { … } recover { … }`; to try another node when one fails, use a `selector`"),
        ("retry", "catch" | "except") => m
            .error(format!("there is no `{}`", m.found()))
            .help("what runs between two attempts follows `recover`")
            .replace_with("recover"),
        ("retry", "else") => m.error("a `retry` has no `else`").help(
            "what runs between two attempts follows `recover`; for what runs after the last, put both in a `selector`",
        ),
        ("on", "else") => m
            .error("an `on` has no `else`")
            .help("it fails when no event waits, so write `selector { on … { … }; … }`"),
        _ => return None,
    })
}

//! Mistakes in declaring, taking and sending events.

use super::Mistake;
use crate::base::diagnostic::Finding;
use crate::base::words::excerpt;
use crate::front::syntax::piece::Rule;
use crate::front::syntax::token::Kind;

pub fn in_declaration(m: &Mistake) -> Option<Finding> {
    if m.tokens.word(m.piece.start) != "event" || m.enclosing().is_some() {
        return None;
    }
    let form = "write `event heard(at: Place) keep 4 for 3s`, in which all after the name can be left out";
    Some(match m.found() {
        ":" | "->" | "=" => m.error("an event's values are its parameters").help(form),
        "{" => m.error("an event has no body").help("take it in a tree, with `on heard(at) { … }`"),
        "keep" if m.expects(Rule::operator) => m.error("`keep` comes once, and before `for`").help(form),
        _ => m.unexpected().help(form),
    })
}

pub fn in_node(m: &Mistake) -> Option<Finding> {
    let first = m.statement();
    let (word, name) = (m.tokens.word(first), excerpt(m.tokens.word(first + 1)));
    if first >= m.at || first == m.piece.start {
        return None;
    }
    let is_named = m.tokens.kind(first + 1) == Some(Kind::Word) && first + 1 < m.at;
    let follows_word = first + 1 == m.at;
    Some(match (word, m.found()) {
        ("on" | "send", found) if follows_word && m.found_kind() == Some(Kind::String) => {
            m.error("an event's name is not in quotes").help(format!(
                "declare it with `event`, and write `{word} {}`",
                excerpt(found.trim_matches('"'))
            ))
        }
        ("emit" | "raise" | "signal" | "post" | "fire", _)
            if follows_word && m.found_kind() == Some(Kind::Word) =>
        {
            m.error_in(first..m.at, format!("there is no `{word}`"))
                .help("to send an event, write `send`")
                .replace_with("send")
        }
        ("when", _) if follows_word && m.found_kind() == Some(Kind::Word) => m
            .error_in(first..m.at, "no node begins with `when`")
            .help("write `while condition { … }` to guard a body, or `on heard { … }` to take an event"),
        _ if !is_named => return None,
        ("on", _) if m.enclosing_word() == "(" => m
            .error("the parentheses of an `on` hold only names for the event's values")
            .help(format!("write `on {name}(a, _) {{ … }}`, with no types; test the values in the body")),
        ("on", "or" | ",") => m
            .error("an `on` takes one kind of event")
            .help(format!("put one for each in a `selector`: `selector {{ on {name} {{ … }}; on … }}`")),
        ("on", "and" | "if" | "when" | "where" | "while") => m.error("an `on` has no condition").help(
            "put a `while` around it to leave the event waiting, or an `if` in its body to take it anyway",
        ),
        ("on", _) if m.expects(Rule::block) => m.unexpected().help(format!(
            "write `on {name} {{ … }}`; to wait for one without taking it, write `wait until {name}`"
        )),
        ("send", "to") => m
            .error("`send` reaches only the agent itself")
            .help("to tell another, call an action, and have the host send the event"),
        ("send", _) if m.at == first + 2 && !m.at_line_end => {
            m.unexpected().help(format!("an event's values go in parentheses: `send {name}(…)`"))
        }
        _ => return None,
    })
}

//! Mistakes in `setting` and `set`.

use super::Mistake;
use crate::base::diagnostic::Finding;
use crate::base::words::excerpt;
use crate::front::syntax::piece::Rule;

pub fn in_setting(m: &Mistake) -> Option<Finding> {
    let (keyword, name) = (m.tokens.word(m.piece.start), excerpt(m.tokens.word(m.piece.start + 1)));
    let is_named = m.at > m.piece.start + 1;
    Some(match (keyword, m.found()) {
        ("const", "in") => m
            .error("only a `setting` has a range")
            .help("a `const` never changes; if others may change this one, write `setting`")
            .fix("Change to `setting`", m.tokens.span(m.piece.start), "setting"),
        ("var", "in") => m
            .error("only a `setting` has a range")
            .help("to keep a `var` within bounds, assign it a `clamp(…)`"),
        ("set", ":" | "in") => m
            .error("a `set` gives only a value")
            .help(format!("write `set {name} = …`; the type and the range belong to the `setting`")),
        ("set", _) if is_named && m.expects(Rule::equals) => {
            m.unexpected().help(format!("write the new value: `set {name} = …`"))
        }
        ("setting", _)
            if is_named && (m.expects(Rule::equals) || m.expects(Rule::dots) || m.found() == "..") =>
        {
            m.unexpected().help(format!(
                "a setting has a value, and then perhaps a range: `setting {name} = 8 in 2 .. 20`"
            ))
        }
        _ => return None,
    })
}

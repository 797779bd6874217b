//! Mistakes in how a declaration begins.

use super::Mistake;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{excerpt, nearest, one_of};
use crate::front::syntax::piece::Rule;
use crate::front::syntax::token::Kind;
use crate::front::syntax::vocabulary::{DECLARATION_WORDS, NODE_WORDS, RESERVED};

pub fn not_a_declaration(m: &Mistake) -> Option<Finding> {
    let word = m.tokens.word(m.piece.start);
    if m.rule != Rule::declaration || DECLARATION_WORDS.contains(&word) {
        return None;
    }
    let finding = Finding::new(
        Code::Syntax,
        m.tokens.span(m.piece.start),
        format!("`{}` does not begin a declaration", excerpt(word)),
    );
    let meant = match word {
        "fn" | "def" | "func" | "function" | "behavior" | "behaviour" | "subtree" => Some("tree"),
        "include" | "use" => Some("import"),
        "table" | "fuzzy" => Some("rules"),
        "param" | "parameter" | "option" | "config" => Some("setting"),
        "signal" | "message" => Some("event"),
        "proof" | "verify" | "property" | "theorem" => Some("prove"),
        "struct" | "class" => Some("type"),
        _ => nearest(word, DECLARATION_WORDS),
    };
    let [second, third] = [1, 2].map(|offset| excerpt(m.tokens.word(m.piece.start + offset)));
    Some(match meant {
        _ if word == "keep" && second == "var" => {
            finding.help("a `var` at the top level is always kept; `keep var` is for a tree's locals").fix(
                "Remove `keep`",
                Span { end: m.tokens.span(m.piece.start + 1).start, ..m.tokens.span(m.piece.start) },
                "",
            )
        }
        _ if matches!(word, "keep" | "for") && m.follows_an_event() => {
            finding.help("put it on the line of its `event`")
        }
        _ if second == "=" || third == "=" && meant.is_none() => {
            let name = if second == "=" { excerpt(word) } else { second };
            finding.help(format!("write `var {name} = …`, or `const {name} = …` if it never changes"))
        }
        _ if word == "from" => finding.help(format!("a file is imported whole: `import \"{second}.bt\"`")),
        _ if word == "<" => {
            finding.help("this looks like XML; a `.bt` file holds trees such as `tree main { … }`")
        }
        _ if NODE_WORDS.contains(&word)
            || ["while", "if", "match", "on", "send", "for", "memory", "restart", "eager", "pipeline"]
                .contains(&word) =>
        {
            finding.help("nodes go inside a tree: `tree main { … }`")
        }
        _ if matches!(word, "always" | "never" | "assume" | "possibly" | "whenever" | "invariant") => {
            finding.help("claims go inside a block: `prove \"a name\" { run main; always … }`")
        }
        Some(meant) => finding.did_you_mean(meant),
        None => finding.help(format!("a declaration begins with {}", one_of(DECLARATION_WORDS))),
    })
}

/// Mistakes in a declaration's first line.
pub fn in_head(m: &Mistake) -> Option<Finding> {
    let (keyword, name) = (m.tokens.word(m.piece.start), excerpt(m.tokens.word(m.piece.start + 1)));
    let is_naming =
        (m.expects(Rule::name) || m.expects(Rule::member) || m.expects(Rule::parameter)) && !m.expects_node();
    let in_head = m.statement() == m.piece.start;
    Some(match keyword {
        _ if is_naming && !m.expects(Rule::number) && RESERVED.contains(&m.found()) => m
            .error(format!("`{}` is a reserved word, so it cannot be a name", m.found()))
            .help("choose another name"),
        "import" => m.unexpected().help("put a file's path in double quotes: `import \"lib/door.bt\"`"),
        "test" if m.at == m.piece.start + 1 => {
            m.unexpected().help("name the test: `test \"it flees\" { … }`")
        }
        "input" if m.found() == "->" => {
            m.error("an input's type follows `:`").help("write `:`").replace_with(":")
        }
        "let" | "var" if name == "mut" && m.at == m.piece.start + 2 => {
            let span = m.tokens.span_of(m.piece.start..m.at);
            Finding::new(Code::Syntax, span, "there is no `mut`")
                .help("what can change is a `var`")
                .replace_with("var")
        }
        "tree" if in_head && m.found() == "->" => m
            .error("a tree has no result type: it answers success, failure or running")
            .help("to give back a value, use an `out` parameter"),
        "tree" if m.at == m.piece.start + 1 => {
            m.unexpected().help("name the tree; the one that runs first is `tree main { … }`")
        }
        "action" | "condition" | "tree"
            if m.at == m.piece.start + 2 && m.found_kind() == Some(Kind::Word) =>
        {
            m.error("a name cannot hold a space")
                .help(format!("join the words with `_`: `{name}_{}`", excerpt(m.found())))
        }
        "input" if m.at_line_end && m.expects(Rule::annotation) => m
            .error(format!("the input `{name}` has no type"))
            .help(format!("write `input {name}: float`, or `condition {name}` for a yes or no")),
        "input" if m.found() == "=" => m
            .error("an input cannot have a value: the host supplies it")
            .help("for a value of your own, use `const` or `var`"),
        "condition" if matches!(m.found(), ":" | "->") && m.expects(Rule::EOI) => {
            m.error("a condition has no type to write: it is always a `bool`").help("remove the type")
        }
        "action" if matches!(m.found(), ":" | "->") && m.expects(Rule::EOI) => m
            .error("an action has no result type: it answers success, failure or running")
            .help("to give back a value, use an `out` parameter"),
        "action" | "condition" if matches!(m.found(), "{" | "=") && m.expects(Rule::EOI) => m
            .error(format!("the host supplies each {keyword}, so it has no body"))
            .help(if keyword == "action" {
                "to define it here, write `tree`"
            } else {
                "to define it here, write `let name = …`"
            }),
        "type" if m.found() == "{" => m
            .error("a host type has no fields: trees only store, pass and compare it")
            .help("for a list of names, use `enum`"),
        "action" | "condition" | "input" | "type" if m.found() == "," && m.expects(Rule::EOI) => m
            .error("a declaration names one thing")
            .help(format!("give each its own line, starting with `{keyword}`")),
        _ if in_head
            && m.found() == "-"
            && m.at == m.piece.start + 2
            && m.tokens.kind(m.at + 1) == Some(Kind::Word) =>
        {
            m.error("a name cannot hold `-`").help("join the words with `_`").replace_with("_")
        }
        "rules" if m.expects(Rule::arrow) => {
            m.unexpected().help("name the table's result type, as in `-> float`")
        }
        "scale" if in_head => {
            m.unexpected().help("a scale has a range and terms: `scale Health 0 .. 100 { low, high }`")
        }
        "scale" => m.unexpected().help("a term is a name, or a name with a shape: `low = falling(20, 50)`"),
        "enum" => m.unexpected().help("an enum lists names: `enum Stance { fight, hide }`"),
        _ if in_head
            && m.expects(Rule::annotation)
            && !m.expects(Rule::operator)
            && m.enclosing_word() == "(" =>
        {
            Finding::new(
                Code::Syntax,
                m.tokens.span(m.at - 1).to(m.span()),
                "a parameter needs `:` and a type",
            )
            .help("write the name first, then its type: `speed: float`")
        }
        "tree" if in_head && m.expects(Rule::open_brace) => {
            m.unexpected().help(format!("a tree's nodes go in braces: `tree {name} {{ … }}`"))
        }
        _ => return None,
    })
}

//! Mistakes that people really make, mostly habits from other languages. Each gets its own words.

use super::Mistake;
use super::token::unit_meant;
use crate::diagnostic::{Code, Finding};
use crate::source::Span;
use crate::syntax::piece::Rule;
use crate::syntax::token::Kind;
use crate::syntax::vocabulary::{DECLARATION_WORDS, NODE_WORDS, RESERVED, STEP_WORDS};
use crate::words::{excerpt, nearest, one_of};

pub fn recognize(mistake: &Mistake) -> Option<Finding> {
    let recognizers =
        [not_a_declaration, in_table, in_expression, in_head, in_arm, in_test, in_statement, in_body];
    recognizers.iter().find_map(|recognize| recognize(mistake))
}

fn not_a_declaration(m: &Mistake) -> Option<Finding> {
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
        "struct" | "class" => Some("type"),
        _ => nearest(word, DECLARATION_WORDS),
    };
    Some(match meant {
        _ if word == "<" => {
            finding.help("this looks like XML; a `.bt` file holds trees such as `tree main { … }`")
        }
        _ if NODE_WORDS.contains(&word) || ["while", "if", "match"].contains(&word) => {
            finding.help("nodes go inside a tree: `tree main { … }`")
        }
        Some(meant) => finding.did_you_mean(meant),
        None => finding.help(format!("a declaration begins with {}", one_of(DECLARATION_WORDS[..12].iter()))),
    })
}

fn in_table(m: &Mistake) -> Option<Finding> {
    Some(match m.rule {
        Rule::condition_cell if m.found() == "and" => m.error("a cell cannot hold `and`").help(
            "a cell lists terms joined by `or`; for more, write the rule as `if x is a and x is b then …`",
        ),
        Rule::condition_cell if matches!(m.found(), "," | "/") => m
            .error("the terms in a cell are joined by `or`")
            .help("write `or`")
            .fix("Change to `or`", m.span(), " or"),
        Rule::condition_cell if matches!(m.found(), "*" | "_") => m
            .error(format!("`{}` is not a term", m.found()))
            .help("for any value, write `-`")
            .replace_with("-"),
        Rule::condition_cell => m.unexpected().help(
            "a cell holds terms of its column's scale, such as `low`, `not high` or `low or medium`, or `-`",
        ),
        Rule::rule_line if m.at == m.piece.start => {
            m.error(format!("`{}` does not begin a rule", excerpt(m.found()))).help(
                "a rule is a row such as `| weak | flee |`, or a line such as `if health is weak then flee`",
            )
        }
        Rule::rule_line if m.expects(Rule::k_is) => {
            m.unexpected().help("a rule names a term of the parameter's scale, as in `health is weak`")
        }
        _ => return None,
    })
}

fn in_expression(m: &Mistake) -> Option<Finding> {
    let both = |first: usize| m.tokens.span(first).to(m.tokens.span(first + 1));
    let error = |span: Span, message: &str| Finding::new(Code::Syntax, span, message);
    let after_number = m.at > m.piece.start && m.tokens.kind(m.at - 1) == Some(Kind::Number);
    Some(match (m.before(1), m.found(), m.after()) {
        (_, "|", next) if m.expects(Rule::operator) || m.expects(Rule::k_or) => {
            let span = if next == "|" { both(m.at) } else { m.span() };
            let written = if next == "|" { "||" } else { "|" };
            error(span, &format!("`{written}` is not an operator here")).help("write `or`").replace_with("or")
        }
        (_, "=", "<") => error(both(m.at), "`=<` is not an operator").help("write `<=`").replace_with("<="),
        ("<", ">", _) => {
            error(both(m.at - 1), "`<>` is not an operator").help("write `!=`").replace_with("!=")
        }
        ("+", "+", _) => error(both(m.at - 1), "there is no `++`").help("write `+= 1`"),
        (_, "=" | "is", _)
            if m.expects(Rule::operator) && !m.expects(Rule::fat_arrow) && !m.expects(Rule::assign) =>
        {
            let message = if m.found() == "=" {
                "`=` assigns; it does not compare"
            } else {
                "`is` belongs in rule tables"
            };
            m.error(message).help("to compare, write `==`").replace_with("==")
        }
        (number, unit, _) if after_number && unit_meant(unit).is_some() => {
            let meant = format!("{}{}", excerpt(number), unit_meant(unit)?);
            error(both(m.at - 1), "a duration has no space before its unit")
                .help(format!("write `{meant}`"))
                .replace_with(&meant)
        }
        (number, ".", _) if after_number => {
            m.error("a number cannot end with `.`").help(format!("write `{0}` or `{0}.0`", excerpt(number)))
        }
        (_, ".", digits) if m.tokens.kind(m.at + 1) == Some(Kind::Number) => {
            let meant = format!("0.{}", excerpt(digits));
            error(both(m.at), "a number cannot start with `.`")
                .help(format!("write `{meant}`"))
                .replace_with(&meant)
        }
        (_, "if", _) if m.expects(Rule::number) && !m.expects_node() => {
            m.error("an `if` inside an expression needs parentheses").help("write `(if … then … else …)`")
        }
        ("%", _, _) if m.tokens.kind(m.at.wrapping_sub(2)) == Some(Kind::Number) => {
            error(m.tokens.span(m.at - 1), "`%` is the remainder, not a percentage")
                .help("write a share, such as `0.5`")
        }
        _ => return None,
    })
}

/// Mistakes in a declaration's first line.
fn in_head(m: &Mistake) -> Option<Finding> {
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
        _ if in_head && m.expects(Rule::annotation) && !m.expects(Rule::equals) => {
            m.unexpected().help("write the name first, then its type: `speed: float`")
        }
        "tree" if in_head && m.expects(Rule::open_brace) => {
            m.unexpected().help(format!("a tree's nodes go in braces: `tree {name} {{ … }}`"))
        }
        _ => return None,
    })
}

fn in_arm(m: &Mistake) -> Option<Finding> {
    let first = m.statement();
    Some(match m.found() {
        _ if m.tokens.word(first) == "case" && first + 1 == m.at => {
            Finding::new(Code::Syntax, m.tokens.span(first), "an arm does not start with `case`")
                .help("write `pattern => node`")
        }
        ":" | "->" | "=" if m.expects(Rule::fat_arrow) => {
            m.error("an arm's node follows `=>`").help("write `=>`").replace_with("=>")
        }
        "," if m.expects(Rule::fat_arrow) && m.expects(Rule::k_or) => {
            m.error("an arm's patterns are joined by `or`").help("write `a or b => …`")
        }
        "else" if m.expects(Rule::comma_end) || m.after() == "=>" => {
            m.error("an arm cannot be `else`").help("in a `match`, the arm for everything else is `_ => …`")
        }
        "=>" if m.before(1) == "else" => {
            m.error("an arm cannot be `else`").help("for everything else, write `_ => …`")
        }
        _ if m.expects(Rule::fat_arrow) => m.unexpected().help(
            "an arm is `pattern => node` in a `match`, and `number => node` in a `utility` or `random`",
        ),
        _ => return None,
    })
}

fn in_test(m: &Mistake) -> Option<Finding> {
    if m.expects(Rule::answer) {
        let meant = nearest(m.found(), ["success", "failure", "running"]);
        return Some(meant.into_iter().fold(m.unexpected(), Finding::did_you_mean));
    }
    if !m.expects(Rule::tick) || m.found() == "}" {
        return None;
    }
    let finding = m.error(format!("`{}` does not begin a test step", excerpt(m.found())));
    Some(match if m.found() == "assert" { Some("expect") } else { nearest(m.found(), STEP_WORDS) } {
        Some(meant) => finding.did_you_mean(meant),
        None => finding.help(format!("a step begins with {}", one_of(STEP_WORDS))),
    })
}

/// Mistakes that the first word of a node gives away.
fn in_statement(m: &Mistake) -> Option<Finding> {
    let first = m.statement();
    let word = m.tokens.word(first);
    let at_word = |message: String| Finding::new(Code::Syntax, m.tokens.span(first), message);
    let follows_word = first + 1 == m.at && first != m.piece.start;
    Some(match word {
        "var" | "const" | "let" if m.expects(Rule::equals) && (word == "var" || first == m.piece.start) => {
            m.unexpected().help(format!("a `{word}` always has a value: `{word} name = 0`"))
        }
        "var" if follows_word => at_word("a local `var` must stand at the top of its tree".into())
            .help("move it before the tree's first node, and assign to it here"),
        _ if follows_word && !m.at_line_end && DECLARATION_WORDS.contains(&word) => {
            let finding = at_word(format!("`{word}` declarations cannot stand inside braces"));
            finding.help(match word {
                "let" | "const" => {
                    "move it to the top level of the file, or write `var` at the top of the tree"
                }
                "action" | "condition" | "tree" => {
                    "declare it at the top level of the file, and write only its name here"
                }
                _ => "move it to the top level of the file",
            })
        }
        "return" if follows_word => {
            at_word("there is no `return`".into()).help("a node's answer ends it: write `succeed` or `fail`")
        }
        "for" if follows_word => at_word("there is no `for` loop".into()).help("write `repeat 3 { … }`"),
        "elif" | "elsif" | "elseif" if follows_word => {
            at_word(format!("there is no `{word}`")).help("write `else if`").replace_with("else if")
        }
        "timeout" | "cooldown" if follows_word => {
            at_word(format!("`{word}` needs a duration")).help(format!("write `{word} 5s {{ … }}`"))
        }
        _ if follows_word
            && m.found_kind().is_some_and(|kind| kind != Kind::Comma)
            && !NODE_WORDS.contains(&word) =>
        {
            let keywords = NODE_WORDS.into_iter().chain(["while", "match", "if"]);
            let meant = if word == "switch" { "match" } else { nearest(word, keywords)? };
            at_word(format!("`{}` does not begin a node that takes more", excerpt(word))).did_you_mean(meant)
        }
        _ => return None,
    })
}

fn in_body(m: &Mistake) -> Option<Finding> {
    let ends_node = m.expects(Rule::end) || m.expects(Rule::comma_end);
    let starts_statement = !m.at_line_end && m.statement() == m.at;
    Some(match m.found() {
        "}" if m.before(1) == "{" => {
            Finding::new(Code::Syntax, m.tokens.span_of(m.at - 1..m.at + 1), "this body is empty").help(
                if m.expects_node() {
                    "put a node in it; to do nothing, write `succeed`"
                } else {
                    "fill it in, or remove it"
                },
            )
        }
        "}" if m.expects_node() => {
            m.error("this body has no node").help("put a node in it; to do nothing, write `succeed`")
        }
        "{" if m.expects_node() || ends_node && matches!(m.before(1), "}" | ";") => {
            m.error("a block is not a node by itself").help("write `sequence { … }`")
        }
        "elif" | "elsif" | "elseif" => {
            m.error(format!("there is no `{}`", m.found())).help("write `else if`").replace_with("else if")
        }
        "else" if ends_node => m
            .error("this `else` has no `if` or `while` before it")
            .help("to try another node when one fails, use a `selector`"),
        _ if m.expects(Rule::k_finally) => m
            .error("this `do` block needs a `finally`")
            .help("write `do { … } finally { … }`; for a plain list of nodes, write `sequence`"),
        "," if m.expects(Rule::end) => m
            .error("nodes are not separated by commas")
            .help("put each on its own line, or write `;`")
            .replace_with(";"),
        _ if m.expects(Rule::block) && !ends_node && !m.expects_node() => {
            m.unexpected().help("a body always goes in braces: `{ … }`")
        }
        _ if m.expects(Rule::close_paren) && m.expects(Rule::comma) => m
            .unexpected()
            .help("arguments are separated by `,`, and named with `:`, as in `walk_to(post, speed: 2)`"),
        symbol if starts_statement && m.found_kind() == Some(Kind::Operator) => m
            .error(format!("a line cannot start with `{symbol}`"))
            .help("to continue an expression, put the operator at the end of the line before"),
        found if ends_node && !starts_statement && m.found_kind() == Some(Kind::Word) => m
            .error(format!("expected the end of the line, but found `{}`", excerpt(found)))
            .help("put each node on its own line, or a `;` between them; arguments go in parentheses"),
        found
            if ends_node
                && m.expects(Rule::arguments)
                && matches!(m.found_kind(), Some(Kind::Number | Kind::String)) =>
        {
            m.error("arguments go in parentheses").help(format!(
                "write `{}({})`",
                excerpt(m.before(1)),
                excerpt(found)
            ))
        }
        _ => return None,
    })
}

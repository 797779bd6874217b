//! Mistakes in nodes, arms and bodies.

use super::Mistake;
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::{excerpt, nearest};
use crate::front::syntax::piece::Rule;
use crate::front::syntax::token::Kind;
use crate::front::syntax::vocabulary::{DECLARATION_WORDS, NODE_WORDS};

/// Other languages' statements, which can parse as a call for a while before they go wrong.
pub fn in_foreign_statement(m: &Mistake) -> Option<Finding> {
    let error = |at: usize, message| Finding::new(Code::Syntax, m.tokens.span(at), message);
    let first = m.statement();
    // It can be a name too, so it must stand as it does in those languages.
    let is_spaced = first + 1 == m.at && m.found_kind() == Some(Kind::Word);
    let switch = if is_spaced && m.tokens.word(first) == "switch" {
        first
    } else {
        m.owner().filter(|&owner| m.tokens.word(owner) == "switch" && m.enclosing_word() == "{")?
    };
    Some(
        error(switch, "there is no `switch`")
            .help("write `match value { pattern => node }`")
            .replace_with("match"),
    )
}

pub fn in_arm(m: &Mistake) -> Option<Finding> {
    let first = m.statement();
    Some(match m.found() {
        _ if m.tokens.word(first) == "case" && first + 1 == m.at => {
            Finding::new(Code::Syntax, m.tokens.span(first), "an arm does not start with `case`")
                .help("write `pattern => node`")
        }
        "=>" if m.expects(Rule::end) && !m.expects(Rule::tick) && !m.expects(Rule::arrow) => m
            .error("only `match`, `utility` and `random` have arms")
            .help("for a node that needs a condition, write `while condition { … }`"),
        ".." if m.expects(Rule::fat_arrow) => m
            .error("a pattern cannot be a range")
            .help("list the values, as in `1 or 2 or 3`, or write `while … { … } else while … { … }`"),
        _ if m.expects(Rule::fat_arrow)
            && m.owner().is_some_and(|owner| m.tokens.word(owner) == "random")
            && !matches!(m.found(), ":" | "->" | "=") =>
        {
            m.error("each arm of a `random` needs a weight")
                .help("write `1 => node`; to try plain nodes in a shuffled order, write `random selector`")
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

/// Mistakes that the first word of a node gives away.
pub fn in_statement(m: &Mistake) -> Option<Finding> {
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
                "set" => "to change a variable, write `name = value`; to change a setting, move this to the top level",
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
        "repeat" | "retry" if m.found() == "times" => m
            .error(format!("`{word}` takes only a number"))
            .help("remove `times`")
            .fix("Remove it", m.span(), ""),
        "repeat" | "retry" if m.before(1) == "until" || m.found() == "while" => {
            at_word(format!("`{word}` takes a number, not a condition"))
                .help(format!("to stop on a condition, write `race {{ wait until …; {word} {{ … }} }}`"))
        }
        "wait" if m.before(1) == "for" => {
            Finding::new(Code::Syntax, m.tokens.span(m.at - 1), "there is no `wait for`")
                .help("write `wait 2s` for a time, or `wait until …` for a condition")
        }
        "if" if m.expects(Rule::k_else) && !m.expects(Rule::end) => {
            at_word("an `if` with `then` gives a value, so it needs an `else`".into())
                .help("to run a node, write `if condition { … }`")
        }
        "reactive" if follows_word => m
            .unexpected()
            .help("write `reactive sequence`, or `priority` for a selector that follows its guards"),
        _ if follows_word
            && m.expects(Rule::block)
            && NODE_WORDS.contains(&word)
            && m.found_kind() == Some(Kind::String) =>
        {
            m.error(format!("a `{word}` has no name"))
                .help("write a `///` label on the line above it, or make it a `tree` of its own")
        }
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
            let meant = nearest(word, keywords)?;
            at_word(format!("there is no `{}` node", excerpt(word))).did_you_mean(meant)
        }
        _ => return None,
    })
}

pub fn in_body(m: &Mistake) -> Option<Finding> {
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
        "finally" | "catch" | "except" if ends_node && m.before(1) == "}" => m
            .error(format!("`{}` cannot follow this block", m.found()))
            .help("there is no `try`: to clean up, write `do { … } finally { … }`; to recover from a failure, use a `selector`"),
        "within" if m.before(1) == "}" => m.error("`within` comes right after `finally`").help(SLOW_CLEANUP),
        "{" if m.before(1) == "within" && m.before(2) == "finally" => {
            m.error("`finally within` needs a time").help(SLOW_CLEANUP)
        }
        _ if m.before(1) == "finally" && m.expects(Rule::block) => m.unexpected().help(SLOW_CLEANUP),
        "else" if ends_node => m
            .error("this `else` has no `if` or `while` before it")
            .help("to try another node when one fails, use a `selector`"),
        _ if m.expects(Rule::cleanup) => m
            .error("this `do` block needs a `finally`")
            .help("write `do { … } finally { … }`; for a plain list of nodes, write `sequence`"),
        "," if m.expects(Rule::end) => m
            .error("nodes are not separated by commas")
            .help("put each on its own line, or write `;`")
            .replace_with(";"),
        _ if starts_statement
            && m.expects(Rule::k_then)
            && m.tokens.word(m.statement_of(m.at - 1)) == "if" =>
        {
            Finding::new(
                Code::Syntax,
                m.tokens.span_of(m.statement_of(m.at - 1)..m.at),
                "this `if` has no body",
            )
            .help("a body always goes in braces: `{ … }`")
        }
        ":" if m.expects(Rule::block) && !ends_node => {
            m.error("a body does not start with `:`").help("a body always goes in braces: `{ … }`")
        }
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

const SLOW_CLEANUP: &str =
    "write `finally { … }`, or for a cleanup that takes time, `finally within 300ms { … }`";

//! Mistakes with lists: their types, their elements, `for` and `best`.

use super::Mistake;
use crate::base::diagnostic::Finding;
use crate::base::words::excerpt;
use crate::front::syntax::piece::Rule;
use crate::front::syntax::token::Kind;

const FOR: &str = "write `for post in route { … }` for each element of a list, or `repeat 3 { … }` to count";
const BEST: &str = "write `best spot in covers where free(spot) by safety(spot)`; `where` can be left out";

/// A list's type, as other languages write it.
pub fn in_type(m: &Mistake) -> Option<Finding> {
    let colon = (m.at.saturating_sub(3).max(m.piece.start)..m.at).rfind(|&at| m.tokens.word(at) == ":")?;
    let word = |offset: usize| m.tokens.word(colon + offset);
    let is_list = |name: &str| matches!(&*name.to_lowercase(), "list" | "vec" | "vector" | "array");
    let (element, length) = match (word(1), word(2), word(3), word(4)) {
        _ if m.expects(Rule::operator) || m.expects(Rule::expr) => return None,
        ("[", element, "]", _) | (element, "[", "]", _) => (element, 3),
        (list, "<", element, ">") | (list, "[", element, "]") | (list, "(", element, ")")
            if is_list(list) =>
        {
            (element, 4)
        }
        (list, "of", element, _) if is_list(list) && !m.at_line_end => (element, 3),
        (list, element, ..)
            if list != "list" && is_list(list) && m.at == colon + 2 && m.found_kind() == Some(Kind::Word) =>
        {
            (element, 2)
        }
        _ => return None,
    };
    let meant = format!("list {}", excerpt(element));
    let finding =
        m.error_in(colon + 1..colon + 1 + length, "a list's type is `list`, then that of its elements");
    Some(finding.help(format!("write `{meant}`")).replace_with(&meant))
}

pub fn in_for(m: &Mistake) -> Option<Finding> {
    let first = m.statement() + usize::from(m.tokens.word(m.statement()) == "memory");
    let word = |offset: usize| m.tokens.word(first + offset);
    if first >= m.at || first == m.piece.start || m.expects(Rule::tick) {
        return None;
    }
    if word(0) == "foreach" && word(2) == "in" {
        return Some(
            m.error_in(first..first + 1, "there is no `foreach`").help("write `for`").replace_with("for"),
        );
    }
    if word(0) != "for" {
        return None;
    }
    Some(match m.found() {
        _ if word(1) == "(" && word(3) == "in" => m
            .error_in(first + 1..first + 2, "the head of a `for` has no parentheses")
            .help(format!("write `for {} in … {{ … }}`", excerpt(word(2)))),
        _ if word(1) == "(" || m.at == first + 1 => {
            m.error_in(first..first + 1, "a `for` goes through a list").help(FOR)
        }
        _ if word(1) == "each" && word(3) == "in" && m.at == first + 2 => {
            m.error_in(first..first + 2, "there is no `for each`").help("write `for`").replace_with("for")
        }
        "of" | ":" | "from" if m.expects(Rule::k_in) => m.unexpected().help("write `in`").replace_with("in"),
        "," if m.expects(Rule::k_in) => m
            .error("a `for` names one element at a time")
            .help("to know its place in the list, count the rounds in a `var`"),
        _ if m.expects(Rule::k_in) => m.unexpected().help(FOR),
        ".." => m
            .error("a `for` goes through a list, and not a range")
            .help("write `repeat 3 { … }` to count, or list the numbers: `for i in [0, 1, 2] { … }`"),
        "where" | "if" if m.expects(Rule::block) => {
            m.error("a `for` takes every element").help("to pass over some, put an `if` in its body")
        }
        _ => return None,
    })
}

pub fn in_best(m: &Mistake) -> Option<Finding> {
    if m.before(1) == "best" && m.found_kind() == Some(Kind::Word) {
        return Some(match m.after() {
            "in" => m
                .error_in(m.at - 1..m.at, "a `best` inside an expression needs parentheses")
                .help("write `(best … in … by …)`"),
            _ => m.error_in(m.at - 1..m.at + 1, "a `best` names an element, then its list").help(BEST),
        });
    }
    let has_best =
        || (m.statement()..m.at).any(|at| m.tokens.word(at) == "best" && m.tokens.word(at + 2) == "in");
    Some(match m.found() {
        "if" | "when" if m.expects(Rule::k_by) => m.unexpected().help("write `where`").replace_with("where"),
        _ if m.expects(Rule::k_by) && !m.expects_node() => {
            m.error("this `best` needs `by` and a score").help(BEST)
        }
        "where" if m.expects(Rule::operator) && has_best() => m.error("`where` comes before `by`").help(BEST),
        _ => return None,
    })
}

pub fn in_element(m: &Mistake) -> Option<Finding> {
    let first = m.statement();
    let is_element = m.before(1) == "]"
        && m.tokens.word(first + 1) == "["
        && !matches!(m.tokens.word(first), "tick" | "stop");
    Some(match m.found() {
        "=" | "+=" | "-=" if is_element && m.enclosing_word() == "{" => m
            .error("an element of a list cannot be assigned")
            .help("only the host changes a list: call an action that does it. To compare, write `==`"),
        "[" if m.before(1) == "]" && m.expects(Rule::operator) => {
            m.error("a list holds no lists").help("give the input a parameter, as in `row(i)[j]`")
        }
        ".." | ":" if m.enclosing_word() == "[" && m.expects(Rule::operator) => m
            .error("there are no ranges or slices of lists")
            .help("write the elements out, as in `[1, 2, 3]`, or take one, as in `route[0]`"),
        "for" if m.enclosing_word() == "[" => m.error("a list cannot be built from another").help(
            "the host can supply it as an `input`; to choose one element, write `best x in xs where … by …`",
        ),
        "in" if m.expects(Rule::operator) && first != m.piece.start
            || m.found() == "in" && m.tokens.word(first) == "let" =>
        {
            m.error("`in` does not test whether a list holds a value")
                .help("compare with each, as in `x == 1 or x == 2`, or ask the host with a `condition`")
        }
        "(" if m.before(2) == "." && matches!(m.before(1), "len" | "length" | "size" | "count") => {
            m.error("values have no methods").help(format!("write `count({})`", excerpt(m.before(3))))
        }
        _ => return None,
    })
}

//! Mistakes in the lines of a `prove` block, mostly habits from tests and from temporal logic.

use std::ops::Range;

use super::Mistake;
use crate::base::diagnostic::Finding;
use crate::base::words::{excerpt, nearest, one_of};
use crate::front::syntax::piece::Rule;
use crate::front::syntax::token::Kind;
use crate::front::syntax::vocabulary::{NODE_WORDS, PROOF_WORDS, RESERVED};

const WHENEVER: &str = "`whenever alarm then parked within 2s`";

pub fn in_proof(m: &Mistake) -> Option<Finding> {
    if m.tokens.word(m.piece.start) != "prove" {
        return None;
    }
    if m.at == m.piece.start + 1 {
        return Some(m.unexpected().help("name what it claims: `prove \"it never falls\" { … }`"));
    }
    if m.expects(Rule::k_always) {
        return Some(not_a_line(m));
    }
    let first = line_start(m);
    match m.tokens.word(first) {
        // Within a node's braces, these words are names.
        _ if m.enclosing_at(first) != Some(m.piece.start + 2) => None,
        "tick" => in_time_step(m),
        "whenever" => in_whenever(m).or_else(|| in_condition(m)),
        "always" | "assume" | "possibly" => in_condition(m),
        _ => None,
    }
}

/// The first token of the line that has the mistake, which may go on around a `then`.
fn line_start(m: &Mistake) -> usize {
    let mut first = m.statement_of(m.at - 1);
    while first > m.piece.start && [first - 1, first].iter().any(|&at| m.tokens.word(at) == "then") {
        first = m.statement_of(first - 1);
    }
    first
}

fn not_a_line(m: &Mistake) -> Finding {
    if m.found() == "}" {
        return m
            .error("this block claims nothing")
            .help("add a line that begins with `always`, `possibly` or `whenever`");
    }
    let finding = m.error(format!("`{}` does not begin a line of a `prove` block", excerpt(m.found())));
    match m.found() {
        "never" => with_negation(m, finding),
        "eventually" => finding.help(eventually()),
        "assert" | "expect" | "invariant" | "ensure" | "check" => {
            finding.help("for what must be true after every tick, write `always`").replace_with("always")
        }
        "sometimes" | "reachable" | "exists" | "maybe" | "can" => finding.did_you_mean("possibly"),
        "require" | "requires" | "suppose" | "assuming" => finding.did_you_mean("assume"),
        "when" | "if" | "after" => finding
            .help(format!("write it like {WHENEVER}, or for the same tick, `always not alarm or parked`")),
        "then" => finding.help(format!("it goes on from a `whenever`, as in {WHENEVER}")),
        "given" => finding.help(
            "a proof tries every input and every answer; to leave some out, \
             write `assume health > 0` or `assume not failed(walk)`",
        ),
        "seed" => finding.help("a proof covers every draw, so it needs no seed: remove the line"),
        "send" => finding.help("a proof lets any event come before any tick: remove the line"),
        "stop" | "halt" | "reset" => {
            finding.help("in a proof, the host only ticks; to try anything else, write a `test`")
        }
        "let" | "const" | "var" | "set" => finding.help("move it to the top level of the file"),
        word if NODE_WORDS.contains(&word) => {
            finding.help(format!("the node that the claims are about follows `run`: `run {word} …`"))
        }
        word => match nearest(word, PROOF_WORDS) {
            Some(meant) => finding.did_you_mean(meant),
            None => finding.help(format!("a line begins with {}", one_of(PROOF_WORDS))),
        },
    }
}

/// `not` binds more tightly than `and`, so changing the word alone could change the claim.
fn with_negation(m: &Mistake, finding: Finding) -> Finding {
    let condition = rest_of_line(m);
    if condition.is_empty() {
        return finding.help("write `always not …`");
    }
    let has_parts = condition
        .clone()
        .any(|at| m.tokens.kind(at) == Some(Kind::Operator) || RESERVED.contains(&m.tokens.word(at)));
    let span = m.tokens.span_of(condition);
    let (open, close) = if has_parts { ("(", ")") } else { ("", "") };
    let meant = format!("always not {open}{}{close}", &m.tokens.text[span.range()]);
    finding.help(format!("write `always not {open}…{close}`")).fix(
        "Change to `always not`",
        m.span().to(span),
        &meant,
    )
}

fn rest_of_line(m: &Mistake) -> Range<usize> {
    let (first, closer) = (m.at + 1, m.piece.end - 1);
    let ends = |&at: &usize| m.tokens.code[at].follows_end || m.tokens.word(at) == ";";
    first..(first..closer).find(ends).unwrap_or(closer)
}

fn eventually() -> String {
    format!("for what must happen, say how soon: {WHENEVER}. For what can happen, write `possibly parked`")
}

fn in_time_step(m: &Mistake) -> Option<Finding> {
    Some(match m.found() {
        "," | ".." if m.enclosing_word() == "{" => m
            .error("a `tick` line has one time step")
            .help("give each its own line; a tick then takes any of them"),
        found
            if matches!(found, "times" | "->")
                || matches!(found, "" | ";" | "}") && m.before(1) == "tick" =>
        {
            m.error("in a `prove` block, `tick` takes a time step and nothing else")
                .help("write `tick 100ms`, or leave the line out; a proof covers any number of ticks")
        }
        _ => return None,
    })
}

fn in_whenever(m: &Mistake) -> Option<Finding> {
    // It fails at the next line, as `then` could have begun that.
    let is_over = matches!(m.found(), "" | ";" | "}") || m.tokens.code[m.at].follows_end;
    // The `-` of an arrow reads as a subtraction, after which only a value would do.
    let lacks_then = || (line_start(m)..m.at).all(|at| m.tokens.word(at) != "then");
    let wants_then =
        m.expects(Rule::k_then) || m.found() == "->" && m.enclosing_word() == "{" && lacks_then();
    let wants_within = m.expects(Rule::k_within);
    Some(match m.found() {
        "implies" | "->" | "=>" if wants_then => m
            .error("the conditions of a `whenever` are joined by `then`")
            .help("write `then`")
            .replace_with("then"),
        found if wants_then && (is_over || matches!(found, "within" | "," | ":" | "{")) => {
            let last = m.at - usize::from(is_over);
            m.error_in(last..last + 1, "this `whenever` needs a `then`")
                .help(format!("write it like {WHENEVER}"))
        }
        "" if wants_within && m.tokens.word(m.at) == "within" => m
            .error_in(m.at..m.at + 1, "`within` cannot begin a line")
            .help("put it on the line of the condition before it; the line can break before `then`"),
        "in" | "after" | "before" | "by" if wants_within => {
            m.error("the time of a `whenever` follows `within`").help("write `within`").replace_with("within")
        }
        _ if wants_within && is_over => m
            .error_in(m.at - 1..m.at, "this `whenever` does not say how soon")
            .help("add a time, such as `within 2s`; `within 0s` allows no delay"),
        "ticks" | "tick" if m.before(2) == "within" => m
            .error("`within` takes a time, not a number of ticks")
            .help("multiply by the time step: 3 ticks of `100ms` are `within 300ms`"),
        _ => return None,
    })
}

fn in_condition(m: &Mistake) -> Option<Finding> {
    let follows_name = m.found_kind() == Some(Kind::Word) && m.expects(Rule::operator);
    let implication = "to say that `a` implies `b`, write `not a or b`; \
        if `b` can take time, `whenever a then b within 2s`";
    Some(match (m.before(1), m.found()) {
        (_, found @ ("implies" | "->" | "=>")) => {
            m.error(format!("there is no operator `{found}`")).help(implication)
        }
        (_, "then") if m.expects(Rule::end) => {
            m.error("only a `whenever` or an `if` has a `then`").help(implication)
        }
        _ if m.expects(Rule::k_else) => m.error("this `if` needs an `else`").help(implication),
        ("eventually", _) if follows_name => {
            m.error_in(m.at - 1..m.at, "there is no `eventually`").help(eventually())
        }
        (_, "within") if m.expects(Rule::end) && m.tokens.word(line_start(m)) != "whenever" => m
            .error("only a `whenever` has a `within`")
            .help(format!("say from when the time counts, as in {WHENEVER}")),
        (action, "is") if m.after() == "running" => m
            .error("`is` belongs in rule tables")
            .help(format!("to ask about an action, write `running({})`", excerpt(action))),
        _ => return None,
    })
}

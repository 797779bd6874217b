//! Mistakes in the rules of a table and the steps of a test.

use super::Mistake;
use crate::base::diagnostic::Finding;
use crate::base::words::{excerpt, nearest, one_of};
use crate::front::syntax::piece::Rule;
use crate::front::syntax::token::Kind;
use crate::front::syntax::vocabulary::{ANSWER_WORDS, NODE_WORDS, STEP_WORDS};

pub fn in_table(m: &Mistake) -> Option<Finding> {
    Some(match m.rule {
        Rule::condition_cell if m.found() == "else" => m
            .error("`else` is not a row")
            .help("write it on a line of its own after the rows, without bars: `else flee`"),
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
        Rule::condition_cell if matches!(m.found(), "<" | ">" | "<=" | ">=" | "==") || m.found_kind() == Some(Kind::Number) => m
            .error("a cell holds terms, not numbers or comparisons")
            .help("give the range a name in the column's scale, as in `high = rising(0.4, 0.6)`, and write that here"),
        Rule::condition_cell => m.unexpected().help(
            "a cell holds terms of its column's scale, such as `low`, `not high` or `low or medium`, or `-`",
        ),
        Rule::rule_line if ["if", "is", "then", "and", "or", "else"].iter().any(|word| m.found() != *word && m.found().eq_ignore_ascii_case(word)) => {
            m.error("a rule's words are written in lower case").help("write it like `if health is weak then flee`")
        }
        Rule::rule_line if m.found() == "is" && m.before(2) == "then" => m
            .error("only the outcome follows `then`")
            .help(format!("write `then {1}`, or with several results `then {0} = {1}`", excerpt(m.before(1)), excerpt(m.after()))),
        Rule::rule_line if m.expects(Rule::k_then) && m.before(2) == "is" && matches!(m.before(1), "extremely" | "seldom" | "slightly" | "quite") => m
            .error_in(m.at - 1..m.at, format!("there is no hedge `{}`", m.before(1)))
            .help("the hedges are `very`, `somewhat` and `not`; for more, repeat one, as in `very very hot`"),
        Rule::rule_line if m.found() == "=" && m.before(2) == "and" && has_passed(m, "then") => m
            .error_in(m.at - 2..m.at - 1, "a rule's outcomes are separated by commas")
            .help("write them like `then throttle = 0, brake = hard`")
            .replace_with(","),
        Rule::rule_line if m.expects(Rule::k_weight) && (matches!(m.found(), "with" | "WITH" | "(") || m.found_kind() == Some(Kind::Number)) => {
            m.unexpected().help("only a weight can follow the outcome, as in `then flee weight 0.5`")
        }
        Rule::outcome_cell if m.found() == "weight" => m
            .error("a cell holds only an outcome")
            .help("rows can have a last column `weight`. A matrix has none: leave the cell empty, and write this rule as an `if` line"),
        Rule::outcome_cell if m.found() == "+" && m.at == m.piece.start => {
            m.error("a number has no `+` before it").help("remove it").fix("Remove it", m.span(), "")
        }
        Rule::rule_line if m.at == m.piece.start => {
            m.error(format!("`{}` does not begin a rule", excerpt(m.found()))).help(
                "a rule is a row such as `| weak | flee |`, or a line such as `if health is weak then flee`",
            )
        }
        Rule::rule_line if m.expects(Rule::k_is) => {
            m.unexpected().help("a rule names one of the parameter's terms or values, as in `health is weak` or `armed is true`")
        }
        _ => return None,
    })
}

fn has_passed(m: &Mistake, word: &str) -> bool {
    (m.piece.start..m.at).any(|index| m.tokens.word(index) == word)
}

/// How often a `tick` happens, and how long an answer takes.
pub fn in_times(m: &Mistake) -> Option<Finding> {
    if m.tokens.word(m.piece.start) != "test" {
        return None;
    }
    let step = m.tokens.word(m.statement());
    let form = format!("write `{} 100ms times 20 -> running […]`", excerpt(step));
    let is_count = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    Some(match (step, m.found()) {
        ("tick" | "stop", _)
            if m.before(1) == "times"
                && is_count(m.before(2))
                && !is_count(m.found())
                && m.found_kind() != Some(Kind::Word)
                && m.found() != "("
                && m.found() != "-" =>
        {
            m.error_in(m.at - 1..m.at, "the count comes after `times`").help(form)
        }
        ("tick" | "stop", _)
            if m.before(1) == "times"
                || m.before(2) == "times"
                    && is_count(m.before(1))
                    && m.found_kind() == Some(Kind::Operator)
                    && !m.found().contains(['=', '>']) =>
        {
            m.error("the count after `times` is a whole number, written out").help(form)
        }
        ("tick" | "stop", "times") => m.error("`times` comes before the answer and the events").help(form),
        ("tick" | "stop", "x" | "repeat" | "for") if is_count(m.after()) => {
            m.error("a number of ticks follows `times`").help(form).replace_with("times")
        }
        ("tick" | "stop" | "halt" | "reset", "_" | "*") if m.enclosing_word() == "[" => m
            .error(format!("`{}` is not an event", m.found()))
            .help("`..` fits any number of events, and `_` any argument, as in `[start walk(_), ..]`")
            .replace_with(".."),
        ("given", "for" | "in" | "within") if ANSWER_WORDS.contains(&m.before(1)) => m
            .error(format!("an answer cannot be followed by `{}`", m.found()))
            .help("for an action that runs for a time, write `given walk = success after 2s`"),
        _ => return None,
    })
}

pub fn in_test(m: &Mistake) -> Option<Finding> {
    if m.expects(Rule::answer) {
        let meant = match m.found() {
            "fail" | "failed" | "false" => Some("failure"),
            "succeed" | "succeeded" | "true" => Some("success"),
            found => nearest(found, ANSWER_WORDS),
        };
        return Some(meant.into_iter().fold(m.unexpected(), Finding::did_you_mean));
    }
    if m.expects(Rule::arrow) && matches!(m.found(), "=>" | "=" | "==" | ":") {
        return Some(m.error("a tick's answer follows `->`").help("write `->`").replace_with("->"));
    }
    if m.expects(Rule::equals) && m.tokens.word(m.statement()) == "given" {
        return Some(
            m.unexpected().help("say what it gives, as in `given armed = true` or `given walk = running`"),
        );
    }
    if !m.expects(Rule::tick) || m.found() == "}" {
        return None;
    }
    let finding = m.error(format!("`{}` does not begin a test step", excerpt(m.found())));
    Some(match m.found() {
        "assert" => finding.did_you_mean("expect"),
        name if m.after() == "=" => {
            finding.help(format!("to set an input or a `var`, write `given {} = …`", excerpt(name)))
        }
        "repeat" | "retry" | "for" | "while" | "loop" => finding.help(
            "a test has no loops: for many ticks, write `tick 100ms times 20`. \
             To let a long time pass, one is enough: `tick 10s`",
        ),
        "set" => finding.help("a `set` stands at the top level, and holds for every test; for an input or a `var`, write `given`"),
        "on" | "memory" | "restart" | "eager" | "pipeline" => finding.help("a node to be tested follows `run`"),
        "wait" | "sleep" => finding.help("time passes with a tick: `tick 2s`"),
        "always" | "never" | "eventually" | "possibly" | "whenever" => finding.help(
            "a test follows one run, and checks it with `expect`; for a claim about every run, write a `prove` block",
        ),
        "assume" => finding.help("that is for a `prove` block; a test sets inputs and answers with `given`"),
        "if" | "match" => {
            finding.help("a test has no branches: write a test for each case, and check with `expect`")
        }
        word if NODE_WORDS.contains(&word) => {
            finding.help(format!("a node to be tested follows `run`: `run {word} …`"))
        }
        word => match nearest(word, STEP_WORDS) {
            Some(meant) => finding.did_you_mean(meant),
            None => finding.help(format!("a step begins with {}", one_of(STEP_WORDS))),
        },
    })
}

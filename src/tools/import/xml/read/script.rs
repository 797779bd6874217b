//! Parses the library's scripts.

use std::sync::LazyLock;

use pest::iterators::{Pair, Pairs};
use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::element::Attribute;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::tools::import::notes::{cannot_import, malformed};
use crate::tools::import::piece::{Grammar, Piece};
use crate::tools::import::xml::tree::{Expr, Key, Operator, Script};
use crate::tools::import::xml::ty::{Type, real};

/// Operators and parentheses in one statement. The passes recurse over them.
pub const SIGNS: usize = 400;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/btcpp_script.pest"]
struct Scripts;

impl Grammar<Rule> for Scripts {
    fn describe(rule: Rule) -> Option<&'static str> {
        match rule {
            Rule::name | Rule::expression | Rule::statement | Rule::integer => Some("a value"),
            Rule::comparison => Some("an operator"),
            Rule::close => Some("`)`"),
            Rule::colon => Some("`:`"),
            _ => None,
        }
    }
}

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = [Rule::or, Rule::and, Rule::comparison, Rule::bit_or, Rule::bit_and, Rule::sum, Rule::product];
    let loosest = PrattParser::new().op(Op::infix(Rule::choice, Assoc::Right));
    let infixes = left.into_iter().fold(loosest, |parser, rule| parser.op(Op::infix(rule, Assoc::Left)));
    infixes.op(Op::prefix(Rule::negate) | Op::prefix(Rule::not) | Op::prefix(Rule::complement))
});

/// With `is_test`, the script's value is that of its last statement. Otherwise it has none.
pub fn parse(attribute: &Attribute, is_test: bool, findings: &mut Vec<Finding>) -> Result<Script, Finding> {
    let span = attribute.span;
    let mut script = Script { span, wanted: Some(Type::Bool), ..Script::default() };
    let whole = Piece::whole(&attribute.value);
    let located = |finding: Finding| {
        malformed(locate(attribute, finding.span), format!("in this script, {}", finding.message))
    };
    for part in
        whole.parse::<Scripts, _>(Rule::script).map_err(located)?.filter(|it| it.as_rule() == Rule::part)
    {
        if part.clone().into_inner().filter(|it| it.as_rule() == Rule::sign).count() > SIGNS {
            return Err(too_long(span));
        }
        let statements = whole.part(&part).parse::<Scripts, _>(Rule::statements).map_err(located)?;
        for statement in statements.filter(|it| it.as_rule() == Rule::statement) {
            if statement.clone().into_inner().flatten().any(|it| depends_on_version(&it)) {
                let message = "`&&` is taken to bind more tightly than `||`, as it does since version 4.9";
                let help = "earlier versions go from left to right; parentheses settle it";
                findings.push(Finding::new(Code::Guessed, span, message).help(help));
            }
            script.value = Some(add_statement(statement, &mut script)?);
        }
    }
    match (is_test, &script.value) {
        (true, None) => Err(malformed(span, "this script is empty, so it has no answer")),
        (true, _) => Ok(script),
        (false, _) => Ok(Script { value: None, ..script }),
    }
}

/// Where some of the attribute's value is in the file. References such as `&amp;` move it, so then it is the whole.
fn locate(attribute: &Attribute, inside: Span) -> Span {
    let whole = attribute.value_span;
    match whole.range().len() == attribute.value.len() {
        true => Span { start: whole.start + inside.start, end: whole.start + inside.end, ..whole },
        false => whole,
    }
}

fn too_long(span: Span) -> Finding {
    Finding::new(
        Code::Limit,
        span,
        format!("a statement has more than {SIGNS} signs of operators and parentheses"),
    )
}

/// Whether it is `a || b && c`.
fn depends_on_version(pair: &Pair<Rule>) -> bool {
    let from_or = pair.clone().into_inner().skip_while(|it| it.as_rule() != Rule::or);
    from_or.take_while(|it| it.as_rule() != Rule::choice).any(|it| it.as_rule() == Rule::and)
}

/// Adds its assignments, and gives its value.
fn add_statement(statement: Pair<Rule>, script: &mut Script) -> Result<Expr, Finding> {
    let mut parts = statement.into_inner().rev();
    let last = parts.next().expect("a statement ends in an expression");
    let mut value = expression(last.into_inner(), script.span)?.expr;
    while let (Some(sign), Some(name)) = (parts.next(), parts.next()) {
        let key = Key::new(name.as_str());
        if let Some(operator) = operator(sign.as_str().trim_end_matches('=')) {
            value = Expr::binary(operator, Expr::Key(key.clone()), value);
        }
        script.assignments.push((key.clone(), std::mem::replace(&mut value, Expr::Key(key))));
    }
    Ok(value)
}

struct Parsed {
    expr: Expr,
    /// The right side of the comparison that it ends in, with which `a < b < c` goes on.
    compared: Option<Expr>,
}

fn expression(pairs: Pairs<Rule>, span: Span) -> Result<Parsed, Finding> {
    let plain = |expr| Ok(Parsed { expr, compared: None });
    let inner = |pair: Pair<Rule>| expression(pair.into_inner(), span).map(|parsed| parsed.expr);
    PRECEDENCE
        .map_primary(|pair| match pair.as_rule() {
            Rule::expression => plain(inner(pair)?),
            _ => {
                plain(atom(&pair).ok_or_else(|| cannot_import(span, "a number in this script is too large"))?)
            }
        })
        .map_prefix(|sign, operand: Result<Parsed, Finding>| {
            plain(match (sign.as_rule(), operand?.expr) {
                (Rule::negate, Expr::Int(number)) => Expr::Int(-number),
                (Rule::negate, Expr::Float(number)) => Expr::Float(-number),
                (Rule::negate, operand) => Expr::Negate(Box::new(operand)),
                (Rule::not, operand) => Expr::Not(Box::new(operand)),
                (_, operand) => Expr::binary(Operator::Arithmetic("-"), Expr::Int(-1), operand),
            })
        })
        .map_infix(|left, sign, right| {
            let (left, right) = (left?, right?.expr);
            let Some(operator) = operator(sign.as_str()) else {
                let middle = inner(sign.into_inner().next().expect("a choice holds an expression"))?;
                return plain(Expr::Choice(Box::new([left.expr, middle, right])));
            };
            if sign.as_rule() != Rule::comparison {
                return plain(Expr::binary(operator, left.expr, right));
            }
            // What a chain compares twice is written twice, and chains can nest.
            if right.all().count() > 2 * SIGNS {
                return Err(too_long(span));
            }
            let compared = Some(right.clone());
            let expr = match left.compared {
                Some(middle) => {
                    Expr::binary(Operator::Logic("and"), left.expr, Expr::binary(operator, middle, right))
                }
                None => Expr::binary(operator, left.expr, right),
            };
            Ok(Parsed { expr, compared })
        })
        .parse(pairs.filter(|pair| pair.as_rule() != Rule::close))
}

fn atom(pair: &Pair<Rule>) -> Option<Expr> {
    let text = pair.as_str();
    Some(match pair.as_rule() {
        Rule::hex => Expr::Int(i64::from_str_radix(&text[2..], 16).ok()?),
        Rule::integer => Expr::Int(text.parse().ok()?),
        Rule::real => Expr::Float(real(text)?),
        Rule::string => Expr::String(text[1..text.len() - 1].to_owned()),
        Rule::truth => Expr::Bool(text == "true"),
        _ => Expr::Key(Key::new(text)),
    })
}

fn operator(sign: &str) -> Option<Operator> {
    let among = |signs: &[&'static str]| signs.iter().copied().find(|&known| known == sign);
    match sign {
        "||" => Some(Operator::Logic("or")),
        "&&" => Some(Operator::Logic("and")),
        ".." => Some(Operator::Join),
        "&" => Some(Operator::Bits("bit_and")),
        "|" => Some(Operator::Bits("bit_or")),
        "^" => Some(Operator::Bits("bit_xor")),
        _ => (among(&["==", "!="]).map(Operator::Equality))
            .or(among(&["<", "<=", ">", ">="]).map(Operator::Order))
            .or(among(&["+", "-", "*", "/"]).map(Operator::Arithmetic)),
    }
}

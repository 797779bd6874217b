//! What is written before one of a node's blocks, for drawings, traces and saves.

use super::{Expr, Program, Type, View};
use crate::base::arithmetic::Word;
use crate::base::words::excerpt;
use crate::front::syntax::token::code_excerpt;

pub enum Arm<'a> {
    /// The node's first line says all.
    Bare,
    /// The `tree` parameter of this name.
    Argument(&'a str),
    /// Nothing for `_`.
    Pattern(Option<&'a [Word]>, Type),
    /// Or a weight.
    Score(&'a Expr),
    /// Of a chain of `while` and `if`.
    FirstLink {
        condition: &'a Expr,
        is_alone: bool,
    },
    LaterLink {
        condition: &'a Expr,
        follows: bool,
    },
    Else,
    Finally,
    Recover,
}

impl<'a, Child> View<'a, Child> {
    /// Of the child in this place.
    pub fn arm(&self, program: &'a Program, index: usize) -> Arm<'a> {
        match self {
            View::Call { tree, .. } => {
                let mut blocks = program.trees[*tree].parameters().iter().filter(|it| it.ty == Type::Tree);
                blocks.nth(index).map_or(Arm::Bare, |parameter| Arm::Argument(&parameter.name.text))
            }
            View::Match(matching) => Arm::Pattern(matching.patterns[index].as_deref(), matching.subject.ty),
            View::Utility { scores, .. } | View::Random { weights: scores, .. } => Arm::Score(&scores[index]),
            View::Choice(choice) => match choice.link(index) {
                Some(link) if index == 0 => Arm::FirstLink {
                    condition: link.condition,
                    is_alone: choice.link(1).is_none() && choice.otherwise.is_none(),
                },
                Some(link) => Arm::LaterLink { condition: link.condition, follows: link.follows },
                None => Arm::Else,
            },
            View::Finally { is_slow: false, .. } if index == 1 => Arm::Finally,
            View::Rounds(_) if index == 1 => Arm::Recover,
            View::Body(_)
            | View::Action { .. }
            | View::Parameter { .. }
            | View::Scope { .. }
            | View::Condition(_)
            | View::Assign { .. }
            | View::Succeed
            | View::Fail
            | View::WaitForever
            | View::WaitFor { .. }
            | View::WaitUntil(_)
            | View::Composite(..)
            | View::Parallel(..)
            | View::Invert(_)
            | View::Optional(_)
            | View::Rounds(_)
            | View::Pipeline(_)
            | View::RestartWhen { .. }
            | View::On { .. }
            | View::Send { .. }
            | View::For { .. }
            | View::Timeout { .. }
            | View::Cooldown { .. }
            | View::Finally { .. }
            | View::Within { .. }
            | View::Error => Arm::Bare,
        }
    }
}

impl Arm<'_> {
    /// Nothing if the node's own label says it.
    pub fn label(&self, program: &Program) -> Option<String> {
        let text = |expr: &Expr| code_excerpt(program.sources.text(expr.span));
        Some(match *self {
            Arm::Bare | Arm::FirstLink { is_alone: true, .. } => return None,
            Arm::Argument(name) => name.to_owned(),
            Arm::Pattern(None, _) => "_".to_owned(),
            Arm::Pattern(Some(values), ty) => {
                let shown: Vec<String> = values.iter().map(|&value| program.show_value(value, ty)).collect();
                excerpt(&shown.join(" or "))
            }
            Arm::Score(score) => text(score),
            Arm::FirstLink { .. } => "then".to_owned(),
            Arm::LaterLink { condition, follows: true } => format!("else while {}", text(condition)),
            Arm::LaterLink { condition, follows: false } => format!("else if {}", text(condition)),
            Arm::Else => "else".to_owned(),
            Arm::Finally => "finally".to_owned(),
            Arm::Recover => "recover".to_owned(),
        })
    }
}

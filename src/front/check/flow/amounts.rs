//! `not-positive`: a count or a time that other libraries take to mean "for ever".

use super::{Flow, value_parameters};
use crate::base::arithmetic::int;
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::excerpt;
use crate::front::ir::{Composite, Decorator, Expr, ExprKind, Id, Node, NodeKind, Place, Tree, Type, View};

/// What a tree does with one of its parameters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    Unused,
    OnlyCounts,
    /// So it may well give a negative number a meaning.
    Other,
}

impl Flow<'_> {
    pub(super) fn amounts_in_tree(&mut self, id: Id<Tree>) {
        let tree = &self.program.trees[id];
        // Most trees take no number of rounds, and their expressions need no walk.
        let takes_int = tree.parameters().iter().any(|parameter| parameter.ty == Type::Int);
        let mut usage = vec![Usage::Unused; if takes_int { tree.parameters().len() } else { 0 }];
        for value in &tree.initial_values {
            note_reads(value, Usage::Other, &mut usage);
        }
        self.amounts(&tree.body, &mut usage);
        if usage.contains(&Usage::OnlyCounts) {
            let arguments = value_parameters(tree).enumerate();
            let counts = arguments.filter(|&(_, parameter)| usage[parameter] == Usage::OnlyCounts);
            self.known.counts.insert(id, counts.map(|(argument, _)| argument).collect());
        }
    }

    pub(super) fn amounts_in_test(&mut self, node: &Node) {
        self.amounts(node, &mut []);
    }

    fn amounts(&mut self, node: &Node, usage: &mut [Usage]) {
        for (position, expr) in node.exprs.iter().enumerate() {
            let Some(amount) = self.amount(node, position) else {
                note_reads(expr, Usage::Other, usage);
                continue;
            };
            note_reads(expr, if amount.is_count { Usage::OnlyCounts } else { Usage::Other }, usage);
            let Some(value) = expr.as_constant().map(int) else { continue };
            let text = excerpt(self.program.sources.text(expr.span));
            // A 0 that has a name, or is an argument, is a way to turn something off.
            let is_plain_zero = amount.is_count && text == "0" && !matches!(node.kind, NodeKind::Call(_));
            if value < 0 || is_plain_zero {
                let shown = self.program.show_value(value as u64, expr.ty);
                let noun = if amount.is_count { "count" } else { "time" };
                let message = format!("with a {noun} of {shown}, {}", amount.effect);
                self.findings.push(Finding::new(Code::NotPositive, expr.span, message).help(amount.help));
            }
        }
        if let Some(choice) = node.as_choice() {
            for place in choice.open() {
                self.amounts(&node.children[place], usage);
            }
            return;
        }
        for child in &node.children {
            self.amounts(child, usage);
            // What follows a test such as `laps > 0` is as good as inside it.
            if is_sequence(node) && is_always_false(child) {
                break;
            }
        }
    }

    /// What the expression at this position is to its node, if it is a count or a time.
    fn amount(&self, node: &Node, position: usize) -> Option<Amount> {
        let (is_count, effect, help) = match node.kind {
            NodeKind::Repeat(_) => (
                true,
                "this `repeat` succeeds at once and never runs its body",
                "to go on for ever, leave the count out: `repeat { … }`",
            ),
            NodeKind::Retry(_) => (
                true,
                "this `retry` fails at once and never runs its body",
                "the count includes the first attempt; to try for ever, leave it out: `retry { … }`",
            ),
            NodeKind::Call(tree) if self.known.counts.get(&tree)?.contains(&position) => (
                true,
                "the `repeat` or `retry` in this tree never runs its body",
                "give it 1 or more; only a `repeat` or `retry` without a count goes on for ever",
            ),
            NodeKind::Decorator(Decorator::Timeout) => (
                false,
                "this `timeout` gives its body only one tick",
                "for no limit, leave the `timeout` out",
            ),
            NodeKind::Within => (
                false,
                "this cleanup gets only one tick",
                "a slow cleanup always has a limit: give it the longest that it may take",
            ),
            NodeKind::Decorator(Decorator::Cooldown) => (
                false,
                "this `cooldown` never holds its body back",
                "to run the body only once, write `once { … }`, from `import std`",
            ),
            // Of a range, the longer end.
            NodeKind::Wait if position + 1 == node.exprs.len() => {
                (false, "this `wait` succeeds at once", "to wait until it is halted, write just `wait`")
            }
            NodeKind::Decorator(Decorator::Invert | Decorator::Optional)
            | NodeKind::Body
            | NodeKind::Action(_)
            | NodeKind::Call(_)
            | NodeKind::Parameter(_)
            | NodeKind::Scope(..)
            | NodeKind::Condition
            | NodeKind::Assign(_)
            | NodeKind::Succeed
            | NodeKind::Fail
            | NodeKind::Wait
            | NodeKind::WaitUntil
            | NodeKind::Composite(_)
            | NodeKind::Parallel(_)
            | NodeKind::Race
            | NodeKind::Utility
            | NodeKind::Random
            | NodeKind::Choice(_)
            | NodeKind::Match(_)
            | NodeKind::Finally { .. }
            | NodeKind::Pipeline
            | NodeKind::RestartWhen
            | NodeKind::On(..)
            | NodeKind::Send(_)
            | NodeKind::For { .. }
            | NodeKind::Error => return None,
        };
        Some(Amount { is_count, effect, help })
    }
}

struct Amount {
    is_count: bool,
    /// Of one that is not above 0.
    effect: &'static str,
    help: &'static str,
}

fn note_reads(expr: &Expr, how: Usage, usage: &mut [Usage]) {
    if usage.is_empty() {
        return;
    }
    if let ExprKind::Read(Place::Local(index)) = expr.kind
        && let Some(known) = usage.get_mut(index)
    {
        *known = how.max(*known);
    }
    for operand in &expr.operands {
        note_reads(operand, Usage::Other, usage);
    }
}

fn is_sequence(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Body | NodeKind::Composite(Composite { selects: false, .. }))
}

fn is_always_false(node: &Node) -> bool {
    matches!(node.view(), View::Condition(test) if test.as_constant() == Some(0))
}

//! `never-preempts` and `never-changes`: a guard that is not followed from tick to tick as it seems to be.

use super::Flow;
use super::facts::{Facts, Opening};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::ir::{Choice, Expr, ExprKind, Local, Node, NodeKind, Place, Role, Type, Unmet, View};

impl Flow<'_> {
    pub(super) fn is_guarded(&self, node: &Node, children: &[Facts], locals: &[Local]) -> bool {
        match node.as_choice() {
            Some(choice) => {
                choice.may_end(Unmet::Fails) && guards(&choice).any(|guard| self.may_change(guard, locals))
            }
            None => {
                matches!(node.kind, NodeKind::On(..))
                    || wrapped(node, children).is_some_and(|it| it.is_guarded)
            }
        }
    }

    fn may_change(&self, condition: &Expr, locals: &[Local]) -> bool {
        let changes = |part: &Expr| {
            self.measures.varies(part) || local(part, locals).is_some_and(|local| local.role != Role::Value)
        };
        condition.find(&changes).is_some()
    }

    /// `reached` are the children that the selector can get to.
    pub(super) fn never_preempts(&mut self, selector: &Node, reached: &[Facts]) {
        let mut children = selector.children.iter().zip(reached);
        let mut follows_attempt = false;
        let guard = loop {
            let Some((child, facts)) = children.next() else { return };
            if facts.is_guarded {
                break child;
            }
            follows_attempt |= facts.opening == Opening::StartsAction;
        };
        // Among attempts that are made in turn, one `while` is only that attempt's own limit.
        let outlasts = |(child, facts): (&Node, &Facts)| {
            facts.may_run && (facts.is_guarded || !follows_attempt) && !self.have_one_guard(guard, child)
        };
        if !children.any(outlasts) {
            return;
        }
        let (word, once) = if matches!(guard.kind, NodeKind::On(..) | NodeKind::RestartWhen) {
            ("on", "If events should wait until the later child ends, write `// allow(never-preempts)`")
        } else {
            ("while", "If one test is enough, write `sequence { condition; … }` in place of the `while`")
        };
        let message = format!("this `selector` will not switch back to an earlier `{word}`");
        let finding = Finding::new(Code::NeverPreempts, selector.head, message)
            .also(guard.head, "not tested while a later child runs");
        let has_attempts = reached.iter().rev().skip(1).any(|child| child.opening == Opening::StartsAction);
        self.findings.push(if has_attempts {
            finding.help(format!(
                "put the guards in a `priority`, which tests them on every tick, \
                 and keep the actions that are tried in turn in a `selector`.\n{once}"
            ))
        } else {
            finding
                .help(format!("write `priority`, which tests the earlier guards on every tick.\n{once}"))
                .replace_with("priority")
        });
    }

    /// Then the second is there for when the body of the first fails.
    fn have_one_guard(&self, first: &Node, second: &Node) -> bool {
        if let (NodeKind::Call(tree), NodeKind::Call(other)) = (&first.kind, &second.kind) {
            let is_plain = |parameter: &Local| parameter.role != Role::Live && parameter.ty != Type::Tree;
            return tree == other && self.program.trees[*tree].parameters().iter().all(is_plain);
        }
        let (Some(first), Some(second)) = (first.as_choice(), second.as_choice()) else { return false };
        let text = |condition: &Expr| self.program.sources.text(condition.span);
        second.unmet() == Unmet::Fails
            && first
                .links()
                .map(|link| text(link.condition))
                .eq(second.links().map(|link| text(link.condition)))
    }

    pub(super) fn never_changes(&mut self, node: &Node, locals: &[Local]) {
        for condition in followed(node) {
            let Some(read) = condition.find(&|part| local(part, locals).is_some()) else { continue };
            let Some(Local { name, .. }) = local(read, locals) else { continue };
            if self.may_change(condition, locals) {
                continue;
            }
            let message = "this condition cannot change while the tree runs";
            self.findings.push(
                Finding::new(Code::NeverChanges, condition.span, message)
                    .also(name.span, "evaluated once, on entry")
                    .help(format!("to follow the argument from tick to tick, write `live {name}`"))
                    .fix(format!("Make `{name}` live"), Span { end: name.span.start, ..name.span }, "live "),
            );
        }
    }

    /// A constant with a name is a switch, and is let be.
    pub(super) fn literal_guards(&mut self, node: &Node) {
        if !node.exprs.iter().any(|expr| expr.ty == Type::Bool && expr.as_constant().is_some()) {
            return;
        }
        let (is_wait, restarts) =
            (matches!(node.kind, NodeKind::WaitUntil), matches!(node.kind, NodeKind::RestartWhen));
        for condition in followed(node) {
            let text = self.program.sources.text(condition.span).trim_matches(['(', ')', ' ']);
            let help = match (text, is_wait) {
                ("true", _) if restarts => {
                    "its body never gets a second tick: test something that can change, or remove it"
                }
                ("false", _) if restarts => "it never restarts: test something that can change, or remove it",
                ("true", false) => {
                    "`while` is a guard and not a loop, so its body runs once; to go on for ever, write `repeat { … }`"
                }
                ("false", false) => "its body never runs: test something that can change, or remove it",
                ("true", true) => "it does not wait at all: test something that can change, or remove it",
                ("false", true) => "to wait until it is halted, write just `wait`",
                _ => continue,
            };
            let message = format!("this condition is always {text}");
            self.findings.push(Finding::new(Code::NeverChanges, condition.span, message).help(help));
        }
    }
}

/// The conditions that a `while`, a `wait until` or a `restart when` tests on every tick.
fn followed(node: &Node) -> impl Iterator<Item = &Expr> {
    let awaited = if let View::WaitUntil(condition) | View::RestartWhen { condition, .. } = node.view() {
        Some(condition)
    } else {
        None
    };
    node.as_choice().into_iter().flat_map(|choice| guards(&choice)).chain(awaited)
}

/// The conditions of its `while` links.
fn guards<'a>(choice: &Choice<'a, Node>) -> impl Iterator<Item = &'a Expr> + use<'a> {
    choice.links().filter(|link| link.follows).map(|link| link.condition)
}

fn local<'a>(part: &Expr, locals: &'a [Local]) -> Option<&'a Local> {
    let ExprKind::Read(Place::Local(index)) = part.kind else { return None };
    Some(&locals[index])
}

/// Of `children`, the one that a node only wraps: it is entered once, and its answer is the node's.
fn wrapped<'a, T>(node: &'a Node, children: &'a [T]) -> Option<&'a T> {
    match node.view_with(children) {
        View::Body([only]) | View::Composite(_, [only]) => Some(only),
        View::Timeout { body, .. }
        | View::Cooldown { body, .. }
        | View::Finally { body, .. }
        | View::RestartWhen { body, .. } => Some(body),
        View::Body(_)
        | View::Action { .. }
        | View::Call { .. }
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
        | View::Utility { .. }
        | View::Random { .. }
        | View::Choice(_)
        | View::Match(_)
        | View::Invert(_)
        | View::Optional(_)
        | View::Rounds(_)
        | View::Pipeline(_)
        | View::On { .. }
        | View::Send { .. }
        | View::For { .. }
        | View::Within { .. }
        | View::Error => None,
    }
}

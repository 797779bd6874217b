//! `times-out-waiting`: a time that may be up before the branch that is waited for has stopped.

use super::facts::{Facts, May, Opening};
use super::rivalry::{Rivalry, branch_span};
use super::{CALL_BUDGET, Flow, blocks_before};
use crate::base::arithmetic::int;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::ir::{
    Composite, Event, Expr, ExprKind, Id, Local, Node, NodeKind, Quorum, Tree, View, show_duration,
};

/// What constants show of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Timing {
    facts: Facts,
    /// The longest that it may take to stop, and the slow cleanup that takes the most of that.
    stopping: Option<Time>,
    /// The shortest limit that may be running out when its first tick ends.
    timeout: Option<Time>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Time {
    nanoseconds: i64,
    head: Span,
}

impl Timing {
    const UNKNOWN: Timing = Timing { facts: Facts::UNKNOWN, stopping: None, timeout: None };
}

impl Flow<'_> {
    pub(super) fn leads_to_slow_cleanup(&self, node: &Node) -> bool {
        matches!(node.kind, NodeKind::Within)
            || matches!(node.kind, NodeKind::Call(tree) if self.measures.has_slow_cleanup(tree))
            || node.children.iter().any(|child| self.leads_to_slow_cleanup(child))
    }

    pub(super) fn timeouts_while_waiting(&mut self, body: &Node, locals: &[Local]) {
        self.timing(body, locals, None);
    }

    /// Given those of its tree's `blocks`, it only sums the node up for a call.
    fn timing(&mut self, node: &Node, locals: &[Local], blocks: Option<&[Timing]>) -> Timing {
        self.known.spent += usize::from(blocks.is_some());
        let children: Vec<Timing> = node.children.iter().map(|it| self.timing(it, locals, blocks)).collect();
        if let NodeKind::Call(tree) = node.kind {
            return self.timing_of_call(tree, children);
        }
        if let (NodeKind::Parameter(index), Some(blocks)) = (&node.kind, blocks) {
            return blocks[blocks_before(*index, locals)];
        }
        if blocks.is_none() {
            self.warn_of_timeouts(node, &children);
            self.warn_of_expiry(node, &children);
        }
        let facts = Facts::of(node, &Vec::from_iter(children.iter().map(|child| child.facts)));
        Timing { facts, stopping: stopping(node, &children), timeout: timeout(node, &children) }
    }

    fn timing_of_call(&mut self, id: Id<Tree>, blocks: Vec<Timing>) -> Timing {
        let (tree, key) = (&self.program.trees[id], (id, blocks));
        if let Some(&timing) = self.known.timings.get(&key) {
            return timing;
        }
        if self.known.spent > CALL_BUDGET {
            return Timing::UNKNOWN;
        }
        let timing = self.timing(&tree.body, &tree.locals, Some(&key.1));
        self.known.timings.insert(key, timing);
        timing
    }

    fn warn_of_expiry(&mut self, node: &Node, children: &[Timing]) {
        let View::RestartWhen { condition, body: &Timing { stopping: Some(stopping), .. } } =
            node.view_with(children)
        else {
            return;
        };
        let ExprKind::Waiting(event) = condition.kind else { return };
        let Event { name, lifetime: Some(lifetime), .. } = &self.program.events[event] else { return };
        if *lifetime < stopping.nanoseconds {
            let (kept, needed) = (show_duration(*lifetime), show_duration(stopping.nanoseconds));
            let message = format!("`{name}` is kept for {kept}, and the body may take {needed} to stop");
            let finding = Finding::new(Code::TimesOutWaiting, node.head, message)
                .also(stopping.head, "it waits for this");
            self.findings.push(
                finding
                    .label("the event may be gone when this starts afresh")
                    .help("keep the event longer, or leave its `for` out"),
            );
        }
    }

    /// A branch takes over from the later ones, and in a `utility` from the earlier too.
    fn warn_of_timeouts(&mut self, node: &Node, branches: &[Timing]) {
        let Some(rivalry @ (Rivalry::Priority | Rivalry::Utility)) = Rivalry::of(node) else { return };
        let mut later = vec![None; branches.len() + 1];
        for (place, branch) in branches.iter().enumerate().rev() {
            later[place] = later[place + 1].max(branch.stopping);
        }
        let mut earlier = None;
        for (place, branch) in branches.iter().enumerate() {
            if let (Some(timeout), Some(stopping)) = (branch.timeout, later[place + 1].max(earlier))
                && timeout.nanoseconds <= stopping.nanoseconds
            {
                self.findings.push(warning(branch_span(node, place), timeout, stopping));
            }
            if rivalry == Rivalry::Utility {
                earlier = earlier.max(branch.stopping);
            }
        }
    }
}

fn warning(branch: Span, timeout: Time, stopping: Time) -> Finding {
    let (allowed, needed) = (show_duration(timeout.nanoseconds), show_duration(stopping.nanoseconds));
    let message = format!("this branch has {allowed}, and may wait {needed} for another to stop");
    let finding = Finding::new(Code::TimesOutWaiting, branch, message);
    let finding = if timeout.head == branch {
        finding
    } else {
        finding.also(timeout.head, "its clock goes on meanwhile")
    };
    finding.label("its time may be up before it gets a tick").also(stopping.head, "it waits for this").help(
        "allow more time than the wait takes, or choose between the two with `while … else`, \
         which enters the new branch only when the old one has stopped",
    )
}

/// Cleanups around one another take their time in turn, and all others side by side.
fn stopping(node: &Node, children: &[Timing]) -> Option<Time> {
    let longest = children.iter().filter_map(|child| child.stopping).max();
    if let View::Within { limit, lines } = node.view() {
        let lasts = |(line, timing): (&Node, &Timing)| match longest_wait(line) {
            Some(time) => time,
            None if timing.facts.may_run => i64::MAX,
            None => 0,
        };
        let nanoseconds =
            lines.iter().zip(children).map(lasts).fold(0, i64::saturating_add).min(constant(limit)?);
        return (nanoseconds > 0).then_some(Time { nanoseconds, head: node.head });
    }
    if let View::Finally { body, cleanup, .. } = node.view_with(children)
        && let (Some(inner), Some(own)) = (body.stopping, cleanup.stopping)
    {
        return Some(Time { nanoseconds: inner.nanoseconds.saturating_add(own.nanoseconds), ..longest? });
    }
    longest
}

fn longest_wait(node: &Node) -> Option<i64> {
    let View::WaitFor { shortest, longest } = node.view() else { return None };
    Some(constant(shortest)?.max(constant(longest.unwrap_or(shortest))?).max(0))
}

#[expect(clippy::wildcard_enum_match_arm, reason = "any child of the others may be the first to run")]
fn timeout(node: &Node, children: &[Timing]) -> Option<Time> {
    let shortest = || children.iter().filter_map(|child| child.timeout).min();
    match node.view_with(children) {
        View::Timeout { time, body } if body.facts.may_run => {
            let own = constant(time).map(|nanoseconds| Time { nanoseconds, head: node.head });
            own.into_iter().chain(body.timeout).min()
        }
        View::Parallel(Quorum { to_succeed: 1, .. }, [_, _, ..]) => {
            let wait = |child: &Node| {
                Some(Time { nanoseconds: longest_wait(child).filter(|&it| it > 0)?, head: child.head })
            };
            node.children.iter().filter_map(wait).chain(shortest()).min()
        }
        // A body that ends before it acts lets the cleanup begin, which then gets no more ticks for a while.
        View::Finally { body, cleanup, is_slow: true }
            if body.facts.opening != Opening::StartsAction
                && body.facts.success.max(body.facts.failure) == May::AtOnce =>
        {
            body.timeout.into_iter().chain(cleanup.timeout).min()
        }
        View::Within { limit, lines } if lines.iter().any(|line| line.facts.may_run) => {
            Some(Time { nanoseconds: constant(limit)?, head: node.head })
        }
        View::Finally { body, .. } => body.timeout,
        View::Composite(Composite { selects: true, .. }, _) => {
            let first_action = children.iter().position(|child| child.facts.opening == Opening::StartsAction);
            children[..first_action.map_or(children.len(), |last| last + 1)]
                .iter()
                .filter_map(|it| it.timeout)
                .min()
        }
        View::Body(_) | View::Composite(..) | View::Pipeline(_) | View::Rounds(_) => {
            children.iter().find(|child| child.facts.may_run)?.timeout
        }
        _ => shortest(),
    }
}

fn constant(time: &Expr) -> Option<i64> {
    time.as_constant().map(int)
}

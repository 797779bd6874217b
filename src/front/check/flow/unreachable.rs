//! `unreachable`: a child that keeps a sequence or a selector from going on.

use super::Flow;
use super::facts::{Facts, May};
use super::warnings::ending_if;
use crate::base::arithmetic::int;
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::excerpt;
use crate::front::ir::{Composite, Expr, Node, Order, Rounds, Unmet, View};

/// The first child that a sequence or a selector never gets past.
pub fn blocker(children: &[Facts], selects: bool) -> Option<usize> {
    children.iter().position(|child| (if selects { child.failure } else { child.success }) == May::Never)
}

impl Flow<'_> {
    /// Gives the child that it blames.
    pub(super) fn unreachable(&mut self, node: &Node, children: &[Facts], selects: bool) -> Option<usize> {
        let index = blocker(children, selects)?;
        let [blocker, unreached, ..] = &node.children[index..] else { return None };
        if selects && ending_if(blocker).is_some() {
            return None;
        }
        let (never, help) = if selects {
            (
                "fails",
                "a selector goes on only after a failure: put the fallback last, or guard it with `while`",
            )
        } else {
            (
                "succeeds",
                "a sequence goes on only after a success: move this node up, or let the one before it end",
            )
        };
        let finding = Finding::new(Code::Unreachable, unreached.head, "this can never run");
        self.findings.push(match self.constant_test(blocker, selects) {
            None => finding.also(blocker.head, format!("this never {never}")).help(help),
            Some(test) => {
                let (text, value) = (excerpt(self.program.sources.text(test.span)), test.as_constant() != Some(0));
                let is_literal = text == value.to_string();
                let cause = if is_literal { "its condition".to_owned() } else { format!("`{text}`") };
                finding.also(blocker.head, format!("this never {never}, as {cause} is always {value}")).help(format!(
                    "`{text}` is a constant: test something that can change, such as a `condition` or a `var`.\n\
                     If it is a switch that you set by hand, write `// allow(unreachable)` above this node"
                ))
            }
        });
        Some(index)
    }

    pub(super) fn needless_recovery(&mut self, retry: &Node, children: &[Facts]) {
        let View::Rounds(Rounds { count, body, recovery: Some(recovery), .. }) = retry.view() else { return };
        let finding = Finding::new(Code::Unreachable, recovery.children[0].head, "this can never run");
        // A count with a name may be another in a variant.
        if let Some(count) = count.filter(|count| self.program.sources.text(count.span) == "1") {
            let help = "a recovery runs only between attempts: allow 2 or more";
            self.findings.push(finding.also(count.span, "there is only one attempt").help(help));
        } else if children[0].failure == May::Never {
            let help =
                "a recovery runs only after a failed attempt: let the attempt fail, or remove `recover`";
            self.findings.push(finding.also(body.children[0].head, "the attempt never fails").help(help));
        }
    }

    /// A line of a slow cleanup that the limit is sure to come before.
    pub(super) fn out_of_time(&mut self, cleanup: &Node, lines: &[Facts]) {
        let View::Within { limit, .. } = cleanup.view() else { return };
        let (limit, mut waited) = (limit.as_constant().map_or(i64::MAX, int), 0i64);
        for ([line, next], facts) in cleanup.children.array_windows().zip(lines) {
            if let View::WaitFor { shortest, longest } = line.view() {
                let least = |time: &Expr| time.as_constant().map_or(0, int).max(0);
                waited = waited.saturating_add(least(shortest).min(least(longest.unwrap_or(shortest))));
            }
            if facts.success.max(facts.failure) == May::Never || waited > 0 && waited >= limit {
                let finding = Finding::new(Code::Unreachable, next.head, "this can never run");
                return self.findings.push(finding.also(line.head, "the cleanup's time is up before this ends").help(
                    "allow more time, or move what must happen in any case to a plain `finally` around this `do`",
                ));
            }
        }
    }

    /// The constant that a node tests first, if that is why it never fails (`selects`) or never succeeds.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other gets the general wording")]
    fn constant_test<'n>(&'n self, node: &'n Node, selects: bool) -> Option<&'n Expr> {
        let (test, blocks_when) = match node.view() {
            View::Call { tree, .. } => return self.constant_test(&self.program.trees[tree].body, selects),
            View::Body([first, ..])
            | View::Composite(
                Composite { selects: false, order: Order::Plain | Order::Reactive },
                [first, ..],
            )
            | View::Timeout { body: first, .. }
            | View::Cooldown { body: first, .. }
            | View::Finally { body: first, .. } => return self.constant_test(first, selects),
            View::Condition(test) => (test, Some(selects)),
            View::WaitUntil(test) if !selects => (test, Some(false)),
            View::Choice(choice) => {
                let blocks_when = match choice.unmet() {
                    Unmet::TakesElse => None,
                    Unmet::Fails => Some(selects),
                    Unmet::Succeeds => Some(!selects),
                };
                (choice.link(0)?.condition, blocks_when)
            }
            _ => return None,
        };
        let value = test.as_constant()? != 0;
        blocks_when.is_none_or(|blocking| blocking == value).then_some(test)
    }
}

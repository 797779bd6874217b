//! Pre- and postconditions, and `SKIPPED`, which becomes whichever answer lets the parent go on as theirs would.

use super::Writer;
use super::code::{Body, Code, answer, block, blocks, chain, choice, composite, line, one, setup, wrapped};
use super::expr::Value;
use crate::tools::import::xml::tree::{Composite, Guard, Hook, Kind, Node, Status};

/// What stands for `SKIPPED` in some place.
#[derive(Clone)]
pub struct Skip {
    pub succeeds: bool,
    /// An assignment that comes first, for a node above that must know.
    pub mark: Option<String>,
}

impl Skip {
    pub const SUCCEED: Skip = Skip { succeeds: true, mark: None };
    pub const FAIL: Skip = Skip { succeeds: false, mark: None };

    /// Where the other answer comes of it.
    pub fn inverted(&self) -> Skip {
        Skip { succeeds: !self.succeeds, mark: self.mark.clone() }
    }

    pub fn body(&self) -> Body {
        let answer = (self.mark.is_none() || !self.succeeds).then(|| answer(self.succeeds));
        self.mark.iter().map(line).chain(answer).collect()
    }

    pub fn is_just(&self, succeeds: bool) -> bool {
        self.succeeds == succeeds && self.mark.is_none()
    }

    /// The skip that stands for an answer of theirs. Nothing for running.
    pub fn for_status(&self, status: Status) -> Option<Skip> {
        match status {
            Status::Success => Some(Skip::SUCCEED),
            Status::Failure => Some(Skip::FAIL),
            Status::Skipped => Some(self.clone()),
            Status::Running => None,
        }
    }

    /// Runs the body if the test holds on entry, and is otherwise skipped.
    pub fn unless(&self, test: Value, body: Body) -> Body {
        match self {
            Skip { succeeds: false, mark: None } => chain([vec![test.node()], body]),
            Skip { succeeds: true, mark: None } => vec![block(format!("if {}", test.head()), body)],
            _ => vec![choice(format!("if {}", test.head()), body, self.body())],
        }
    }

    /// The same, with a test on every tick.
    pub fn except_while(&self, test: &Value, body: Body) -> Body {
        let head = format!("while {}", test.head());
        vec![if self.is_just(false) { block(head, body) } else { choice(head, body, self.body()) }]
    }

    /// `body` may give any answer where `was_skipped` has become true. This gives ours.
    pub fn after(&self, body: Body, was_skipped: Value) -> Body {
        if self.is_just(false) {
            return chain([body, vec![was_skipped.not().node()]]);
        }
        let either = composite("selector", [body, vec![was_skipped.node()]]);
        let marking = self.mark.as_ref().map(|_| block(format!("if {}", was_skipped.head()), self.body()));
        [either].into_iter().chain(marking).collect()
    }
}

impl Writer<'_> {
    /// One of their nodes, with its guards, hooks, label and comments. What it adds to the context ends with it.
    pub fn node(&mut self, node: &Node, skip: &Skip) -> Body {
        let outer = self.context;
        let follows_test =
            node.kind == Kind::Switch || node.guards.iter().any(|(guard, _)| *guard == Guard::While);
        self.context.may_be_halted |= follows_test;
        self.context.is_under_test |= follows_test;
        self.follow_resets(node);
        let has_post = node.hooks.iter().any(|(hook, _)| *hook != Hook::OnHalted);
        let answers_by_guard =
            node.guards.iter().any(|(guard, _)| matches!(guard, Guard::FailureIf | Guard::SuccessIf));
        // Postconditions follow a guard's answer, but not a skip.
        let body = if !has_post || !answers_by_guard && !node.traits.skips_within {
            let core = self.core(node, skip);
            let hooked = self.hooked(node, core);
            self.guarded(node, skip, hooked)
        } else if !node.traits.skips {
            self.guarded_with_post(node, skip, None)
        } else {
            let flag = self.flag("was_skipped");
            let inner = Skip { succeeds: skip.succeeds, mark: Some(format!("{} = true", flag.text)) };
            let body = chain([
                vec![setup(format!("{} = false", flag.text))],
                self.guarded_with_post(node, &inner, Some(&flag)),
            ]);
            if skip.mark.is_some() { skip.after(body, flag) } else { body }
        };
        self.context = outer;
        annotated(body, node)
    }

    /// A node of theirs that passes `SKIPPED` on still counts as running until its parent resets it. Not all do.
    fn follow_resets(&mut self, node: &Node) {
        let has_state = matches!(
            node.kind,
            Kind::Timeout | Kind::Delay | Kind::Loop(_) | Kind::Each { .. } | Kind::Controller(_)
        );
        let is_tested_on_entry = node.guards.iter().any(|(guard, _)| *guard != Guard::While);
        if self.context.stays_skipped && node.traits.skips_within && (has_state || is_tested_on_entry) {
            let message = "after a skip from within, this starts afresh, where theirs goes on as if running";
            self.not_exact(node.span, message);
        }
        match node.kind {
            Kind::KeepRunningUntilFailure
            | Kind::Each { .. }
            | Kind::Parallel
            | Kind::ParallelAll
            | Kind::Switch => self.context.stays_skipped = true,
            Kind::Composite(kind) => {
                self.context.stays_skipped = matches!(kind, Composite::Pipeline | Composite::Nonblocking)
            }
            _ => {}
        }
    }

    /// For a node that passes `SKIPPED` on. `build` is given the skip for its child, which `child_succeeds` says the
    /// answer of. What it builds then gives the answer `whole_succeeds`.
    pub fn passing_skip(
        &mut self,
        node: &Node,
        skip: &Skip,
        [child_succeeds, whole_succeeds]: [bool; 2],
        build: impl FnOnce(&mut Self, &Skip) -> Body,
    ) -> Body {
        if !node.traits.skips_within || skip.succeeds == whole_succeeds {
            return build(self, &Skip { succeeds: child_succeeds, mark: skip.mark.clone() });
        }
        let flag = self.flag("was_skipped");
        let body =
            build(self, &Skip { succeeds: child_succeeds, mark: Some(format!("{} = true", flag.text)) });
        chain([vec![setup(format!("{} = false", flag.text))], skip.after(body, flag)])
    }

    /// A child whose parent has no exact way to hear that it was skipped.
    pub fn folded(&mut self, parent: &Node, child: &Node, succeeds: bool) -> Body {
        if child.traits.skips {
            let answer = if succeeds { "success" } else { "failure" };
            self.not_exact(
                child.span,
                format!("if this is skipped, `{}` takes that as a {answer}", parent.id),
            );
        }
        self.node(child, &Skip { succeeds, mark: None })
    }

    /// For a child that its parent may tick again without resetting it. Ours starts afresh.
    pub fn warn_if_not_reset(&mut self, parent: &Node, child: &Node) {
        let remembers = matches!(child.kind, Kind::Sleep | Kind::Each { .. } | Kind::Controller(_));
        if remembers && !self.controller_flags.contains_key(&child.span) {
            self.not_exact(
                child.span,
                format!("this starts afresh once it has ended, though `{}` may not reset theirs", parent.id),
            );
        }
        if let Some((_, script)) = child.guards.first() {
            self.not_exact(
                script.span,
                format!("this is always tested, though `{}` may tick the node again without that", parent.id),
            );
        }
    }

    fn guarded_with_post(&mut self, node: &Node, skip: &Skip, was_skipped: Option<&Value>) -> Body {
        let core = self.core(node, skip);
        let watched = self.watching_halt(node, core);
        let guarded = self.guarded(node, skip, watched);
        self.with_post(node, guarded, was_skipped)
    }

    fn guarded(&mut self, node: &Node, skip: &Skip, mut body: Body) -> Body {
        for (guard, script) in node.guards.iter().rev() {
            let (first, test) = (self.assignments(script), self.test(script));
            let guarded = match guard {
                Guard::FailureIf => Skip::FAIL.unless(test.not(), body),
                Guard::SuccessIf => vec![choice(format!("if {}", test.head()), vec![answer(true)], body)],
                Guard::SkipIf => skip.unless(test.not(), body),
                Guard::While => skip.except_while(&test, body),
            };
            body = match guard {
                Guard::While if !first.is_empty() => vec![composite("reactive sequence", [first, guarded])],
                _ => chain([first, guarded]),
            };
        }
        body
    }

    fn hooked(&mut self, node: &Node, body: Body) -> Body {
        match &node.hooks[..] {
            [(Hook::Post, post), (Hook::OnHalted, halted)] if post.assignments == halted.assignments => {
                vec![blocks([("do".to_owned(), body), ("finally".to_owned(), self.assignments(post))])]
            }
            _ => {
                let watched = self.watching_halt(node, body);
                self.with_post(node, watched, None)
            }
        }
    }

    fn watching_halt(&mut self, node: &Node, body: Body) -> Body {
        let Some(script) = node.hook(Hook::OnHalted) else { return body };
        if node.traits.skips_within {
            self.not_exact(
                script.span,
                "this runs only on a halt, though theirs may also run after the node was skipped",
            );
        }
        let cleanup = self.assignments(script);
        vec![self.helper_call("on_halt", [("cleanup", cleanup), ("body", body)])]
    }

    fn with_post(&mut self, node: &Node, body: Body, was_skipped: Option<&Value>) -> Body {
        let [on_success, on_failure] = [Hook::OnSuccess, Hook::OnFailure].map(|hook| {
            let scripts = [hook, Hook::Post].into_iter().filter_map(|hook| node.hook(hook));
            match (scripts.flat_map(|script| self.assignments(script)).collect::<Body>(), was_skipped) {
                (lines, Some(flag)) if !lines.is_empty() => Skip::SUCCEED.unless(flag.clone().not(), lines),
                (lines, _) => lines,
            }
        });
        let succeeding = if on_success.is_empty() { body } else { chain([body, on_success]) };
        match on_failure.is_empty() {
            true => succeeding,
            false => vec![composite("selector", [succeeding, chain([on_failure, vec![answer(false)]])])],
        }
    }
}

fn notes_of(node: &Node) -> Code {
    let comments = node.comments.iter().cloned().chain(wrapped(&node.description)).collect();
    Code {
        origins: vec![node.span],
        comments,
        follows_blank_line: node.follows_blank_line,
        ..Code::default()
    }
}

/// For tests that have become the head of a node. Their labels become comments.
pub fn with_notes_of(tests: &[Node], mut body: Body) -> Body {
    for test in tests.iter().rev() {
        let mut notes = notes_of(test);
        notes
            .comments
            .extend(test.label.iter().flat_map(|label| wrapped(label)).chain(test.comments_after.clone()));
        body[0].take_notes_of(&mut notes);
    }
    body
}

fn annotated(mut body: Body, node: &Node) -> Body {
    if let Some(label) = &node.label {
        let mut rest = body.split_off(body.iter().take_while(|code| code.is_setup).count());
        // A node that is only its child has two labels.
        let whole = if rest[0].label.is_some() && rest.len() == 1 {
            block("sequence", rest)
        } else {
            one(std::mem::take(&mut rest))
        };
        body.push(Code { label: Some(label.clone()), ..whole });
    }
    body[0].take_notes_of(&mut notes_of(node));
    body.last_mut().expect("no body is empty").comments_after.extend_from_slice(&node.comments_after);
    body
}

//! What an observer is told. Each is a view into the agent, and costs nothing until it is asked.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::{Inference, Reading, VariableValue};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::base::diagnostic::Location;
use crate::base::source::Span;
use crate::base::words::printable;
use crate::compile::NodeId;
use crate::front::ir::{Arm, NodeKind};
use crate::front::syntax::label::label_of;
use crate::front::syntax::token::code_excerpt;
use crate::host::behavior::Compiled;
use crate::runtime::{self, Store};

/// One step of an observed tick, stop or halt.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The tick or halt begins. A tick's time step has been added to the clock.
    Began(Moment<'a>),
    /// A node starts. One that is resumed is not entered again. In a `for` or an `eager` node, it may start many times in a tick.
    Entered(Node<'a>),
    /// A node finishes, or stops until the next tick. The nodes inside it have answered before it.
    Answered(Node<'a>, Status),
    /// A running node is halted, after the nodes inside it. With a slow cleanup in it, this is when that has ended.
    Halted(Node<'a>),
    /// A halted node is left stopping until a later tick, after the nodes inside it.
    Stopping(Node<'a>),
    /// An action, an assignment or a call does not start, since another branch is still stopping. It then answers running.
    HeldBack(Node<'a>),
    /// A variable gets another value, a tree's parameter or local gets its first, or an `on` or a `for` names a value.
    Changed(VariableValue<'a>),
    /// An input, a variable, a `let`, a comparison or the like has its value, after its own parts. Which parts are told may change between releases.
    Read(Reading<'a>),
    /// A rule table is evaluated.
    Inferred(Inference<'a>),
    /// The tick or halt is over.
    Ended(Moment<'a>),
}

/// What an agent is observed doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// It is ticked. The entry tree's answer is the last event before the end.
    Tick,
    /// The host halts it.
    Halt,
    /// A reload halts a part of it that cannot go on.
    Reload,
    /// The host stops it, or goes on doing so.
    Stop,
}

/// An agent just before or after a tick or halt.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub(super) compiled: &'a Arc<Compiled>,
    pub(super) cause: Cause,
    pub(super) words: &'a [Word],
    pub(super) store: &'a Store,
}

impl<'a> Moment<'a> {
    /// Whether this is a tick, a stop or a halt.
    pub fn cause(self) -> Cause {
        self.cause
    }

    /// The agent's clock.
    pub fn now(self) -> Duration {
        Duration::from_nanos(self.words[usize::from(runtime::CLOCK)])
    }
}

impl fmt::Debug for Moment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moment").field("now", &self.now()).finish_non_exhaustive()
    }
}

/// One use of a node: a tree that is called twice has two of each. It prints as its first line,
/// and with `{:#}` as its [label](Node::label) if it has one.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    compiled: &'a Compiled,
    id: NodeId,
    /// In a chain of `while` and `if`, the link that is shown.
    branch: usize,
    pub(super) is_stopping: bool,
    pub(super) is_held_back: bool,
}

impl<'a> Node<'a> {
    pub(super) fn new(compiled: &'a Compiled, id: NodeId) -> Node<'a> {
        Node { compiled, id, branch: 0, is_stopping: false, is_held_back: false }
    }

    /// Nothing for the sequence that braces imply, which nobody wrote, unless it has a label.
    pub(super) fn visible(compiled: &'a Compiled, id: NodeId) -> Option<Node<'a>> {
        let node = Node::new(compiled, id);
        (!node.is_block() || node.label().is_some()).then_some(node)
    }

    fn is_block(self) -> bool {
        matches!(self.compiled.plan.nodes[self.id].kind, NodeKind::Body)
    }

    /// A chain of `while` and `if` then shows as the link that leads to this child.
    pub(super) fn toward(self, child: Option<NodeId>) -> Node<'a> {
        let node = &self.compiled.plan.nodes[self.id];
        let child = child.filter(|_| matches!(node.kind, NodeKind::Choice(_)));
        Node { branch: child.and_then(|child| node.children.binary_search(&child).ok()).unwrap_or(0), ..self }
    }

    /// A small number that tells it from the other nodes of its behavior. It may change with any edit or release.
    pub fn id(self) -> usize {
        self.id
    }

    /// `action`, `tree`, `condition`, `assignment`, `block` (a `tree` parameter), or the words that begin
    /// the node, such as `priority`, `reactive sequence`, `wait until`, `do` or `finally within`. A chain with any `while` in it is a `while`.
    /// `eager` is left out, and a block that has a label is a `sequence`.
    pub fn kind(self) -> &'static str {
        if self.is_block() { "sequence" } else { self.compiled.plan.nodes[self.id].kind.word() }
    }

    /// The `///` lines above it, or above its arm, as one line of at most 100 characters. Control characters are escaped.
    ///
    /// ```
    /// let program = btlang::Program::parse("tree main {\n  /// Catch a breath\n  wait 1s\n}")?;
    /// let behavior = btlang::Host::<()>::new().link(&program, "main")?;
    /// let mut agent = behavior.spawn(0);
    /// behavior.tick(&mut agent, &mut (), Default::default());
    ///
    /// let path = &behavior.running_paths(&agent)[0];
    /// assert_eq!(path[1].label(), Some("Catch a breath"));
    /// assert_eq!(format!("{:#} > {:#}: {}", path[0], path[1], path[1]), "main > Catch a breath: wait 1s");
    /// # Ok::<(), btlang::Diagnostics>(())
    /// ```
    pub fn label(self) -> Option<&'a str> {
        label_of(self.compiled.program.sources.file(self.head().file), self.head().start, self.is_block())
    }

    /// In a [running path](crate::Behavior::running_paths): it has been halted, and a slow cleanup in it has not ended.
    pub fn is_stopping(self) -> bool {
        self.is_stopping
    }

    /// In a [running path](crate::Behavior::running_paths): it has not started, since another branch was still stopping.
    pub fn is_held_back(self) -> bool {
        self.is_held_back
    }

    /// The name of the action or tree that it calls, or of the event that it takes or sends.
    pub fn name(self) -> Option<&'a str> {
        self.compiled.plan.nodes[self.id].kind.name(&self.compiled.program)
    }

    /// Its text, up to its first block. In a running path, a later link of a `while` or `if` chain is
    /// its condition, or its `else` block.
    pub fn location(self) -> Location<'a> {
        let (nodes, node) = (&self.compiled.plan.nodes, &self.compiled.plan.nodes[self.id]);
        let span = match self.later_link() {
            Some(Arm::LaterLink { condition, .. }) => condition.span,
            Some(_) => nodes[node.children[self.branch]].span,
            None => node.head,
        };
        Location::new(&self.compiled.program.sources, span)
    }

    pub(crate) fn head(self) -> Span {
        self.compiled.plan.nodes[self.id].head
    }

    fn later_link(self) -> Option<Arm<'a>> {
        let Compiled { program, plan, .. } = self.compiled;
        if self.branch > 0 { Some(plan.nodes[self.id].view().arm(program, self.branch)) } else { None }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.compiled.id, self.id) == (other.compiled.id, other.id)
    }
}

impl Eq for Node<'_> {}

impl std::hash::Hash for Node<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.compiled.id, self.id).hash(state);
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(label) = self.label().filter(|_| f.alternate()) {
            return f.pad(label);
        }
        if self.is_block() {
            return f.pad(self.kind());
        }
        let link = self.later_link().and_then(|arm| arm.label(&self.compiled.program));
        f.pad(&printable(&link.unwrap_or_else(|| code_excerpt(self.location().text()))))
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{self}` at {}", self.location())
    }
}

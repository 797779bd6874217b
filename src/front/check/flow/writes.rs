//! `parallel-write`: which variables a node may write, through the trees that it calls.
//!
//! A write is *last* if the `race` or `parallel` is sure to end before another child is ticked.
//! Only one child gets to make its last writes, so those do not clash with each other.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::facts::{Facts, May};
use super::{CALL_BUDGET, Flow, Within, blocks_before, value_parameters};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::ir::{Composite, Decorator, ExprKind, Id, Local, Node, NodeKind, Order, Place, Role, Tree};

/// One call can bring a warning for each of thousands of variables, so they count toward the budget.
const WARNING_COST: usize = 100;

/// Which answers of a node end the `race` or `parallel` that is being judged, before it ticks another child.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Settles {
    success: bool,
    failure: bool,
}

impl Settles {
    pub const EITHER: Settles = Settles { success: true, failure: true };
    const NEITHER: Settles = Settles { success: false, failure: false };

    /// For the children of a `parallel`, given what holds for itself.
    pub fn parallel(needed: usize, children: usize, own: Settles) -> Settles {
        Settles { success: own.success && needed == 1, failure: own.failure && needed == children }
    }

    /// For a child of `node`. `next_settles` is whether entering the child after it is sure to, if there is one.
    fn for_child(self, node: &Node, next_settles: Option<bool>) -> Settles {
        let Settles { success, failure } = self;
        match node.kind {
            NodeKind::Composite(Composite { selects: false, order: Order::Random }) => {
                Settles { success: false, failure }
            }
            NodeKind::Composite(Composite { selects: true, order: Order::Random }) | NodeKind::Utility => {
                Settles { success, failure: false }
            }
            NodeKind::Body | NodeKind::Composite(Composite { selects: false, .. }) => {
                Settles { success: next_settles.unwrap_or(success), failure }
            }
            NodeKind::Composite(Composite { selects: true, .. }) => {
                Settles { success, failure: next_settles.unwrap_or(failure) }
            }
            NodeKind::Parallel(needed) => Settles::parallel(needed, node.children.len(), self),
            NodeKind::Decorator(Decorator::Invert) => Settles { success: failure, failure: success },
            NodeKind::Decorator(Decorator::Optional) => Settles { success, failure: success },
            NodeKind::Repeat(_) | NodeKind::For { .. } => Settles { success: false, failure },
            NodeKind::Retry(_) if node.children.len() > 1 && next_settles.is_none() => {
                Settles { success: false, failure }
            }
            NodeKind::Retry(_) => Settles { success, failure: false },
            NodeKind::Pipeline => Settles { success: success && next_settles.is_none(), failure },
            // The losers run their cleanups too, and a slow one keeps the answer back.
            NodeKind::Finally { is_slow } if is_slow || next_settles.is_none() => Settles::NEITHER,
            NodeKind::Finally { .. }
            | NodeKind::Race
            | NodeKind::Random
            | NodeKind::Choice(_)
            | NodeKind::Match(_)
            | NodeKind::Scope(..)
            | NodeKind::RestartWhen
            | NodeKind::On(..)
            | NodeKind::Decorator(Decorator::Timeout | Decorator::Cooldown) => self,
            NodeKind::Within
            | NodeKind::Action(_)
            | NodeKind::Call(_)
            | NodeKind::Parameter(_)
            | NodeKind::Condition
            | NodeKind::Assign(_)
            | NodeKind::Send(_)
            | NodeKind::Succeed
            | NodeKind::Fail
            | NodeKind::Wait
            | NodeKind::WaitUntil
            | NodeKind::Error => Settles::NEITHER,
        }
    }

    fn is_sure_of(self, facts: Facts) -> bool {
        !facts.may_run
            && (self.success || facts.success == May::Never)
            && (self.failure || facts.failure == May::Never)
    }
}

#[derive(Clone, Copy)]
struct Write {
    place: Place,
    span: Span,
    is_last: bool,
}

#[derive(Default)]
pub struct Writes {
    /// From the end of the text to its start.
    list: Vec<Write>,
    /// What holds at every use of a `tree` parameter, by its place among the blocks.
    blocks: HashMap<usize, Settles>,
}

impl Flow<'_> {
    pub(super) fn parallel_writes(&mut self, node: &Node, settles: Settles, locals: &[Local]) {
        // The first child that writes a variable at all, and the first that may do so and then go on.
        let (mut first, mut first_early) = (HashMap::default(), HashMap::default());
        let mut reported = HashSet::default();
        for (index, child) in node.children.iter().enumerate() {
            let mut writes = Writes::default();
            self.collect_writes(child, settles, locals, &mut writes);
            for Write { place, span, is_last } in writes.list.into_iter().rev() {
                first.entry(place).or_insert((index, span));
                if !is_last {
                    first_early.entry(place).or_insert((index, span));
                }
                let rivals = if is_last { &first_early } else { &first };
                if let Some(&(rival, rival_span)) = rivals.get(&place)
                    && rival != index
                    && reported.insert(place)
                {
                    let name = match place {
                        Place::Global(id) => &self.program.variables[id].name,
                        Place::Local(index) => &locals[index].name,
                    };
                    let message = format!("two children that run side by side both write `{name}`");
                    self.findings.push(
                        Finding::new(Code::ParallelWrite, span, message)
                            .also(rival_span, "also written here")
                            .help("the value then depends on their order and timing; give each its own variable"),
                    );
                    self.known.spent += WARNING_COST;
                }
            }
        }
    }

    /// Goes backward, since whether a write is last depends on what follows it.
    fn collect_writes(
        &mut self,
        node: &Node,
        settles: Settles,
        locals: &[Local],
        writes: &mut Writes,
    ) -> Facts {
        if self.known.spent > CALL_BUDGET {
            return Facts::UNKNOWN;
        }
        self.known.spent += 1;
        // An action can write on any of its ticks.
        let is_last = settles.success && matches!(node.kind, NodeKind::Assign(_));
        for place in node.kind.writes(self.program, &node.exprs) {
            writes.list.push(Write { place, span: node.head, is_last });
        }
        if let NodeKind::Parameter(parameter) = node.kind {
            let known = writes.blocks.entry(blocks_before(parameter, locals)).or_insert(settles);
            *known = Settles {
                success: known.success && settles.success,
                failure: known.failure && settles.failure,
            };
        }
        let callee = if let NodeKind::Call(tree) = node.kind {
            Some(self.call_writes(tree, node, settles, writes))
        } else {
            None
        };
        let (mut children, mut next_settles) = (vec![Facts::UNKNOWN; node.children.len()], None);
        for (index, child) in node.children.iter().enumerate().rev() {
            let own = match &callee {
                Some(callee) => callee.blocks.get(&index).copied().unwrap_or(Settles::NEITHER),
                None => settles.for_child(node, next_settles),
            };
            children[index] = self.collect_writes(child, own, locals, writes);
            next_settles = Some(own.is_sure_of(children[index]));
        }
        self.own_facts(node, children, Within { locals, arguments: None })
    }

    /// Adds what the tree writes to the caller's `writes`.
    fn call_writes(
        &mut self,
        tree: Id<Tree>,
        call: &Node,
        settles: Settles,
        writes: &mut Writes,
    ) -> Rc<Writes> {
        let callee = self.writes_of(tree, settles);
        self.known.spent += callee.list.len();
        for write in &callee.list {
            let mut place = write.place;
            if let Place::Local(parameter) = place {
                let mut arguments = value_parameters(&self.program.trees[tree]).zip(&call.exprs);
                let argument = arguments.find(|&(own, _)| own == parameter);
                let Some(ExprKind::Read(passed)) = argument.map(|(_, argument)| &argument.kind) else {
                    continue;
                };
                place = *passed;
            }
            writes.list.push(Write { place, span: call.head, is_last: write.is_last });
        }
        callee
    }

    /// Those that a caller can see, each once.
    fn writes_of(&mut self, id: Id<Tree>, settles: Settles) -> Rc<Writes> {
        if let Some(known) = self.known.writes.get(&(id, settles)) {
            return known.clone();
        }
        let (tree, mut writes) = (&self.program.trees[id], Writes::default());
        self.collect_writes(&tree.body, settles, &tree.locals, &mut writes);
        let mut seen = HashSet::default();
        writes.list.retain(|write| {
            let is_own = matches!(write.place, Place::Local(index) if tree.locals[index].role != Role::Out);
            !is_own && seen.insert((write.place, write.is_last))
        });
        self.known.writes.entry((id, settles)).or_insert(Rc::new(writes)).clone()
    }
}

//! Inlines trees, `let`s and `live` arguments, folding the constants that this brings to light.

use super::description::{Halting, describe};
use super::plan::{NodeId, Plan, PlanLocal, PlanNode};
use crate::base::arithmetic::Word;
use crate::base::source::Span;
use crate::front::ir::{Expr, ExprKind, Id, Leaf, Node, NodeKind, Place, Program, Role, Tree, Type};

/// Every parameter of the tree must have a default.
pub fn expand_tree(program: &Program, id: Id<Tree>) -> Plan {
    let tree = &program.trees[id];
    let span = tree.name.span;
    let exprs = tree
        .parameters()
        .iter()
        .map(|parameter| Expr::constant(parameter.default.unwrap_or(0), parameter.ty, span));
    let call = Node {
        kind: NodeKind::Call(id),
        exprs: exprs.collect(),
        children: Vec::new(),
        span: tree.body.span,
        head: span,
    };
    expand(program, Some(&call), &[], span)
}

/// `probes` are expressions that can be asked of its agents. With no `root`, that is all that they can do.
pub fn expand(program: &Program, root: Option<&Node>, probes: &[Expr], span: Span) -> Plan {
    let plan = Plan { span, ..Plan::default() };
    let mut expander =
        Expander { program, plan, bindings: Vec::new(), is_used: vec![false; program.leaves.len()] };
    program.with_stack(|| {
        if let Some(root) = root {
            expander.node(root, 0);
        }
        expander.plan.probes = probes.iter().map(|probe| expander.expr(probe, 0)).collect();
    });
    expander.plan
}

/// Where the bindings of a declaration's locals start.
type Frame = usize;

#[derive(Clone, Copy)]
enum Binding<'a> {
    Constant(Word),
    Place(Place),
    Live(&'a Expr, Frame),
    Block(&'a Node, Frame),
}

struct Expander<'a> {
    program: &'a Program,
    plan: Plan,
    /// A stack of frames.
    bindings: Vec<Binding<'a>>,
    is_used: Vec<bool>,
}

impl<'a> Expander<'a> {
    fn node(&mut self, node: &'a Node, frame: Frame) -> NodeId {
        let id = self.plan.nodes.len();
        self.plan.nodes.push(PlanNode::default());
        let (kind, exprs, children) = self.parts(node, frame);
        let has_child_that_can_run = children.iter().any(|&child| self.plan.nodes[child].can_run);
        let local_type = |local: usize| self.plan.locals[local].ty;
        let description = describe(kind.view(&exprs, &children), has_child_that_can_run, local_type);
        let mut can_run = description.waits || has_child_that_can_run;
        if let Halting::RunsCleanup(cleanup) = description.halting {
            // It was expanded last, and its steps end within the tick.
            for step in &mut self.plan.nodes[cleanup..] {
                (step.can_run, step.description.waits) = (false, false);
            }
            can_run = children.iter().any(|&child| self.plan.nodes[child].can_run);
        }
        let (span, head) = (node.span, node.head);
        self.plan.nodes[id] =
            PlanNode { kind, exprs, children, span, head, description, can_run, ..PlanNode::default() };
        id
    }

    fn parts(&mut self, node: &'a Node, frame: Frame) -> (NodeKind, Vec<Expr>, Vec<NodeId>) {
        let kind = match node.kind {
            NodeKind::Call(tree) => return self.call(tree, node, frame),
            NodeKind::Parameter(index) => {
                let Binding::Block(block, frame) = self.bindings[frame + index] else {
                    unreachable!("it is a `tree` parameter")
                };
                return (node.kind.clone(), Vec::new(), vec![self.node(block, frame)]);
            }
            NodeKind::Assign(place) => NodeKind::Assign(self.place(place, frame)),
            NodeKind::Action(leaf) => NodeKind::Action(self.note_use(leaf, node.head)),
            // These name no variable or leaf but in their expressions.
            NodeKind::Body
            | NodeKind::Scope(..)
            | NodeKind::Condition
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
            | NodeKind::Decorator(_)
            | NodeKind::Finally
            | NodeKind::Error => node.kind.clone(),
        };
        let exprs = node.exprs.iter().map(|expr| self.expr(expr, frame)).collect();
        (kind, exprs, node.children.iter().map(|child| self.node(child, frame)).collect())
    }

    fn call(&mut self, id: Id<Tree>, call: &'a Node, caller: Frame) -> (NodeKind, Vec<Expr>, Vec<NodeId>) {
        let tree = &self.program.trees[id];
        let frame = self.bindings.len();
        let (mut arguments, mut blocks, mut initial_values) =
            (call.exprs.iter(), call.children.iter(), tree.initial_values.iter());
        let (mut locals, mut values) = (Vec::new(), Vec::new());
        for (index, local) in tree.locals.iter().enumerate() {
            if local.ty == Type::Tree {
                let block = blocks.next().expect("the checker gives every `tree` parameter a block");
                self.bindings.push(Binding::Block(block, caller));
                continue;
            }
            let (written, scope) = if local.role == Role::Variable {
                (initial_values.next(), frame)
            } else {
                (arguments.next(), caller)
            };
            let written = written.expect("the checker gives every local a value");
            let binding = match (local.role, &written.kind) {
                (Role::Live, _) => Binding::Live(written, caller),
                (Role::Out, ExprKind::Read(place)) => Binding::Place(self.place(*place, caller)),
                (role, _) => {
                    // A discarded `out` argument becomes a variable of the call's own.
                    let value = if role == Role::Out {
                        Expr::constant(0, local.ty, written.span)
                    } else {
                        self.expr(written, scope)
                    };
                    let constant = value.as_constant().filter(|_| role == Role::Value);
                    locals.push(self.plan.locals.len());
                    values.push(value);
                    self.new_local(local.ty, index, constant)
                }
            };
            self.bindings.push(binding);
        }
        let body = self.node(&tree.body, frame);
        self.bindings.truncate(frame);
        (NodeKind::Scope(id, locals), values, vec![body])
    }

    fn new_local(&mut self, ty: Type, declared: usize, constant: Option<Word>) -> Binding<'a> {
        self.plan.locals.push(PlanLocal::new(ty, declared, constant));
        constant.map_or(Binding::Place(Place::Local(self.plan.locals.len() - 1)), Binding::Constant)
    }

    fn place(&self, place: Place, frame: Frame) -> Place {
        let Place::Local(index) = place else { return place };
        let Binding::Place(place) = self.bindings[frame + index] else {
            unreachable!("the checker lets only variables be written")
        };
        place
    }

    fn note_use(&mut self, leaf: Id<Leaf>, span: Span) -> Id<Leaf> {
        if !std::mem::replace(&mut self.is_used[leaf.index()], true) {
            self.plan.leaves.push((leaf, span));
        }
        leaf
    }

    fn expr(&mut self, expr: &'a Expr, frame: Frame) -> Expr {
        let mut operands: Vec<Expr> = expr.operands.iter().map(|operand| self.expr(operand, frame)).collect();
        let kind = match expr.kind {
            ExprKind::Read(Place::Local(index)) => match self.bindings[frame + index] {
                Binding::Constant(value) => ExprKind::Constant(value),
                Binding::Place(place) => ExprKind::Read(place),
                Binding::Live(argument, frame) => {
                    return Expr { span: expr.span, ..self.expr(argument, frame) };
                }
                Binding::Block(..) => unreachable!("the checker lets no tree be read"),
            },
            ExprKind::Let(id) => {
                let (frame, first) = (self.bindings.len(), self.plan.locals.len());
                for (index, argument) in operands.iter().enumerate() {
                    let binding = self.new_local(argument.ty, index, argument.as_constant());
                    self.bindings.push(binding);
                }
                let body = self.expr(&self.program.lets[id].value, frame);
                self.bindings.truncate(frame);
                if operands.iter().all(|argument| argument.as_constant().is_some()) {
                    return Expr { span: expr.span, ..body };
                }
                operands.push(body);
                ExprKind::Bind(first)
            }
            ExprKind::Input(leaf) => ExprKind::Input(self.note_use(leaf, expr.span)),
            ExprKind::Constant(_)
            | ExprKind::Now
            | ExprKind::Read(Place::Global(_))
            | ExprKind::Discard
            | ExprKind::Table(_)
            | ExprKind::Bind(_)
            | ExprKind::Chain(_)
            | ExprKind::Compare(_)
            | ExprKind::Not
            | ExprKind::All
            | ExprKind::Any
            | ExprKind::If
            | ExprKind::Error => expr.kind.clone(),
        };
        Expr { kind, operands, ..*expr }.folded()
    }
}

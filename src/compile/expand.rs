//! Inlines trees, `let`s and `live` arguments, folding the constants that this brings to light.

use super::plan::{NodeId, Plan, PlanLocal, PlanNode};
use crate::base::arithmetic::Word;
use crate::base::limits;
use crate::base::source::Span;
use crate::front::ir::{
    Decorator, Expr, ExprKind, Id, Leaf, Node, NodeKind, Place, Program, Role, Test, Tree, Type,
};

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

pub fn expand_test(program: &Program, test: &Test) -> Plan {
    expand(program, test.run.as_ref(), &test.probes, test.name.span)
}

fn expand(program: &Program, root: Option<&Node>, probes: &[Expr], span: Span) -> Plan {
    let plan = Plan { span, ..Plan::default() };
    let mut expander =
        Expander { program, plan, bindings: Vec::new(), is_used: vec![false; program.leaves.len()] };
    limits::with_deep_stack(|| {
        root.map(|root| expander.node(root, 0));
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
        let (kind, exprs, children) = match node.kind {
            NodeKind::Call(tree) => self.call(tree, node, frame),
            NodeKind::Parameter(index) => {
                let Binding::Block(block, frame) = self.bindings[frame + index] else {
                    unreachable!("it is a `tree` parameter")
                };
                (node.kind.clone(), Vec::new(), vec![self.node(block, frame)])
            }
            ref kind => {
                let kind = match *kind {
                    NodeKind::Assign(place) => NodeKind::Assign(self.place(place, frame)),
                    NodeKind::Action(leaf) => NodeKind::Action(self.note_use(leaf, node.head)),
                    _ => kind.clone(),
                };
                let exprs = node.exprs.iter().map(|expr| self.expr(expr, frame)).collect();
                (kind, exprs, node.children.iter().map(|child| self.node(child, frame)).collect())
            }
        };
        if let NodeKind::Finally = kind {
            // The cleanup was expanded last, and has no calls of trees.
            self.plan.nodes[children[1]..].iter_mut().for_each(|step| step.can_run = false);
        }
        let can_run = match kind {
            NodeKind::Action(_)
            | NodeKind::Wait
            | NodeKind::WaitUntil
            | NodeKind::Decorator(Decorator::Repeat | Decorator::Retry) => true,
            _ => children.iter().any(|&child| self.plan.nodes[child].can_run),
        };
        self.plan.nodes[id] = PlanNode {
            kind,
            exprs,
            children,
            span: node.span,
            head: node.head,
            can_run,
            ..PlanNode::default()
        };
        id
    }

    fn call(&mut self, id: Id<Tree>, call: &'a Node, caller: Frame) -> (NodeKind, Vec<Expr>, Vec<NodeId>) {
        let tree = &self.program.trees[id];
        let frame = self.bindings.len();
        let (mut arguments, mut blocks, mut initial_values) =
            (call.exprs.iter(), call.children.iter(), tree.initial_values.iter());
        let (mut locals, mut values) = (Vec::new(), Vec::new());
        for (index, local) in tree.locals.iter().enumerate() {
            if let Some(block) = (local.ty == Type::Tree).then(|| blocks.next()).flatten() {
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
        match place {
            Place::Local(index) => match self.bindings[frame + index] {
                Binding::Place(place) => place,
                _ => unreachable!("the checker lets only variables be written"),
            },
            global => global,
        }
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
            ref kind => kind.clone(),
        };
        Expr { kind, operands, ..*expr }.folded()
    }
}

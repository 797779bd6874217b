//! Inlines trees, `let`s and `live` arguments, folding the constants that this brings to light.

use foldhash::HashMap;

use super::plan::{NodeId, Plan, PlanLocal, PlanNode};
use super::survey::survey;
use crate::base::arithmetic::Word;
use crate::base::source::Span;
use crate::front::ir::{
    Event, Expr, ExprKind, Id, Leaf, Let, Node, NodeKind, Place, Program, Role, StandIns, Tree, Type,
};
use crate::runtime::Operand;

/// Every parameter of the tree must have a default.
pub fn expand_tree(program: &Program, id: Id<Tree>) -> Plan {
    let tree = &program.trees[id];
    let span = tree.name.span;
    let exprs = tree.parameters().iter().filter_map(|parameter| parameter.default_argument(span));
    let call = Node {
        kind: NodeKind::Call(id),
        exprs: exprs.collect(),
        children: Vec::new(),
        span: tree.body.span,
        head: span,
    };
    expand(program, Some(&call), &[], &StandIns::default(), span)
}

/// `probes` are expressions that can be asked of its agents. With no `root`, that is all that they can do.
pub fn expand(
    program: &Program,
    root: Option<&Node>,
    probes: &[Expr],
    stand_ins: &StandIns,
    span: Span,
) -> Plan {
    let plan = Plan { span, ..Plan::default() };
    let mut expander = Expander {
        program,
        stand_ins,
        plan,
        bindings: Vec::new(),
        bound: HashMap::default(),
        is_used: vec![false; program.leaves.len()],
    };
    program.with_stack(|| {
        if let Some(root) = root {
            expander.node(root, 0);
        }
        expander.plan.probes = probes.iter().map(|probe| expander.expr(probe, 0)).collect();
    });
    expander.plan.events.sort_unstable_by_key(|event| event.index());
    expander.plan.events.dedup();
    survey(&mut expander.plan);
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
    stand_ins: &'a StandIns,
    plan: Plan,
    /// A stack of frames.
    bindings: Vec<Binding<'a>>,
    /// The local of each bound name that is in sight.
    bound: HashMap<usize, usize>,
    is_used: Vec<bool>,
}

impl<'a> Expander<'a> {
    fn node(&mut self, node: &'a Node, frame: Frame) -> NodeId {
        let id = self.plan.nodes.len();
        self.plan.nodes.push(PlanNode::default());
        let (kind, exprs, children) = self.parts(node, frame);
        let (span, head) = (node.span, node.head);
        self.plan.nodes[id] = PlanNode { kind, exprs, children, span, head, ..PlanNode::default() };
        id
    }

    fn parts(&mut self, node: &'a Node, frame: Frame) -> (NodeKind, Vec<Expr>, Vec<NodeId>) {
        let kind = match node.kind {
            NodeKind::Call(tree) => match self.stand_ins.trees.get(&tree) {
                Some(&action) => {
                    let listed = node.exprs.iter().filter(|argument| !argument.ty.is_list());
                    let arguments = listed.map(|argument| self.expr(argument, frame)).collect();
                    return (NodeKind::Action(self.note_use(action, node.head)), arguments, Vec::new());
                }
                None => return self.call(tree, node, frame),
            },
            NodeKind::On(event, ref names) => {
                let named = Vec::from_iter(names.iter().flatten().copied());
                let (first, body) = self.binding(&named, |it| it.node(&node.children[0], frame));
                let mut locals = first..;
                let names = names.iter().map(|name| name.and_then(|_| locals.next())).collect();
                return (NodeKind::On(self.note_event(event), names), Vec::new(), vec![body]);
            }
            NodeKind::For { element, remembers } => {
                let list = self.expr(&node.exprs[0], frame);
                let (element, body) = self.binding(&[element], |it| it.node(&node.children[0], frame));
                return (NodeKind::For { element, remembers }, vec![list], vec![body]);
            }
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
            | NodeKind::Repeat(_)
            | NodeKind::Retry(_)
            | NodeKind::Finally { .. }
            | NodeKind::Within
            | NodeKind::Pipeline
            | NodeKind::RestartWhen
            | NodeKind::Send(_)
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
                    self.new_local(PlanLocal {
                        is_kept: local.is_kept,
                        ..PlanLocal::new(local.ty, index, constant)
                    })
                }
            };
            self.bindings.push(binding);
        }
        let body = self.node(&tree.body, frame);
        self.bindings.truncate(frame);
        (NodeKind::Scope(id, locals), values, vec![body])
    }

    fn new_local(&mut self, local: PlanLocal) -> Binding<'a> {
        let place = Place::Local(self.plan.locals.len());
        match self.plan.locals.push_mut(local).value {
            Operand::Constant(value) => Binding::Constant(value),
            Operand::Slot(_) => Binding::Place(place),
        }
    }

    /// Expands `inside` with a new local for each name. Gives the first of those too.
    fn binding<T>(&mut self, names: &[usize], inside: impl FnOnce(&mut Self) -> T) -> (usize, T) {
        let (first, mut hidden) = (self.plan.locals.len(), Vec::new());
        for (&name, local) in names.iter().zip(first..) {
            self.plan.locals.push(PlanLocal::new(self.program.bound[name].ty, name, None));
            // A tree can be inside itself, by way of a block.
            hidden.extend(self.bound.insert(name, local).map(|outer| (name, outer)));
        }
        let expanded = inside(self);
        self.bound.extend(hidden);
        (first, expanded)
    }

    fn note_event(&mut self, event: Id<Event>) -> Id<Event> {
        *self.plan.events.push_mut(event)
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
        let kind = match expr.kind {
            ExprKind::Read(Place::Local(index)) => match self.bindings[frame + index] {
                Binding::Constant(value) => ExprKind::Constant(value),
                Binding::Place(place) => ExprKind::Read(place),
                Binding::Live(argument, frame) => return self.expr(argument, frame).named_at(expr.span),
                Binding::Block(..) => unreachable!("the checker lets no tree be read"),
            },
            ExprKind::Bound(name) => ExprKind::Read(Place::Local(self.bound[&name])),
            ExprKind::Let(id) => {
                let value = self.named(id, expr, frame);
                return self.unless_given(id, value);
            }
            ExprKind::Best(name) => {
                let mut operands = vec![self.expr(&expr.operands[0], frame)];
                let (local, ()) = self.binding(&[name], |it| {
                    operands.extend(expr.operands[1..].iter().map(|operand| it.expr(operand, frame)));
                });
                return Expr { kind: ExprKind::Best(local), operands, ..*expr };
            }
            ExprKind::Waiting(event) => ExprKind::Waiting(self.note_event(event)),
            ExprKind::Input(leaf) => ExprKind::Input(self.note_use(leaf, expr.span)),
            ExprKind::Constant(_)
            | ExprKind::Now
            | ExprKind::Read(Place::Global(_))
            | ExprKind::Discard
            | ExprKind::Absent
            | ExprKind::List
            | ExprKind::Count
            | ExprKind::Index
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
        let operands = expr.operands.iter().map(|operand| self.expr(operand, frame)).collect();
        Expr { kind, operands, ..*expr }.folded()
    }

    /// A use of a `let`. A list is no value, so it is written out wherever the `let` uses it.
    fn named(&mut self, id: Id<Let>, call: &'a Expr, caller: Frame) -> Expr {
        let values = call.operands.iter().filter(|argument| !argument.ty.is_list());
        let mut operands: Vec<Expr> = values.map(|argument| self.expr(argument, caller)).collect();
        let (frame, first) = (self.bindings.len(), self.plan.locals.len());
        for (index, argument) in call.operands.iter().enumerate() {
            let binding = if argument.ty.is_list() {
                Binding::Live(argument, caller)
            } else {
                let value = &operands[self.plan.locals.len() - first];
                self.new_local(PlanLocal::new(value.ty, index, value.as_constant()))
            };
            self.bindings.push(binding);
        }
        let body = self.expr(&self.program.lets[id].value, frame);
        self.bindings.truncate(frame);
        if operands.iter().all(|argument| argument.as_constant().is_some()) {
            return body.named_at(call.span);
        }
        operands.push(body);
        Expr { kind: ExprKind::Bind(first), operands, ..*call }
    }

    /// The `value` of a `let`, until a test gives it another.
    fn unless_given(&mut self, id: Id<Let>, value: Expr) -> Expr {
        let Some(&[is_given, given]) = self.stand_ins.lets.get(&id) else { return value };
        let (ty, span) = (value.ty, value.span);
        let mut read =
            |leaf, ty| Expr { kind: ExprKind::Input(self.note_use(leaf, span)), ty, span, ..Expr::default() };
        let operands = vec![read(is_given, Type::Bool), read(given, ty), value];
        Expr { kind: ExprKind::If, operands, ty, span, level: 0, meaning: Some(span) }
    }
}

//! Walks a tree as if its calls were written out, and follows which variables are the same.

use foldhash::HashSet;

use super::KnownClashes;
use super::effects::{Effects, Uses, union};
use super::judge::{self, Clash};
use crate::base::diagnostic::Finding;
use crate::base::source::Span;
use crate::front::check::flow::CALL_BUDGET;
use crate::front::check::flow::rivalry::Rivalry;
use crate::front::ir::{
    Expr, ExprKind, Id, Let, Local, Named, Node, NodeKind, Place, Program, Role, Tree, Type, Use, View,
};

pub fn tree<'a>(
    program: &'a Program,
    known: &'a mut KnownClashes,
    findings: &'a mut Vec<Finding>,
    body: &'a Node,
    locals: &'a [Local],
) {
    let mut walk = Walk {
        program,
        known,
        findings,
        bindings: Vec::new(),
        locals: Vec::new(),
        call: None,
        rivalries: 0,
        in_cleanups: Vec::new(),
    };
    for local in locals {
        let binding = if local.role == Role::Live || local.ty == Type::Tree {
            Binding::Unknown
        } else {
            walk.declare(local)
        };
        walk.bindings.push(binding);
    }
    // So that the next frame does not start where this one does.
    walk.bindings.push(Binding::Unknown);
    walk.node(body, OWN_FRAME);
}

/// Where the bindings of a tree's locals start.
type Frame = usize;

/// That of the tree which is being judged.
const OWN_FRAME: Frame = 0;

#[derive(Clone, Copy)]
enum Binding<'a> {
    Variable(usize),
    Live(&'a Expr, Frame),
    Block(&'a Node, Frame),
    Unknown,
}

struct Walk<'a> {
    program: &'a Program,
    known: &'a mut KnownClashes,
    findings: &'a mut Vec<Finding>,
    bindings: Vec<Binding<'a>>,
    /// They are numbered after the top-level variables.
    locals: Vec<&'a Named>,
    /// The judged tree's innermost call that is being walked.
    call: Option<Span>,
    /// How many are around this node.
    rivalries: usize,
    /// For each cleanup around this node, the uses of its nodes so far.
    in_cleanups: Vec<Uses>,
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: &'a Node, frame: Frame) -> Effects {
        if self.known.spent > CALL_BUDGET {
            return Effects::UNKNOWN;
        }
        if !self.in_cleanups.is_empty() {
            let uses = self.uses(node, frame);
            self.note_in_cleanup(&uses);
        }
        let mut effects = match node.kind {
            NodeKind::Action(_) => Effects { at_once: self.writes(node, frame), ..Effects::UNKNOWN },
            NodeKind::Assign(_) => Effects::assigning(self.uses(node, frame)),
            NodeKind::Call(tree) => self.call(&self.program.trees[tree], node, frame),
            NodeKind::Parameter(index) => match self.bindings[frame + index] {
                Binding::Block(block, frame) => self.node(block, frame),
                Binding::Variable(_) | Binding::Live(..) | Binding::Unknown => Effects::UNKNOWN,
            },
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
            | NodeKind::Finally { .. }
            | NodeKind::Within
            | NodeKind::Repeat(_)
            | NodeKind::Retry(_)
            | NodeKind::Pipeline
            | NodeKind::RestartWhen
            | NodeKind::On(..)
            | NodeKind::Send(_)
            | NodeKind::For { .. }
            | NodeKind::Error => self.branching(node, frame),
        };
        self.known.spent += 1 + effects.lists_mut().map(|uses| uses.len()).sum::<usize>();
        effects
    }

    fn branching(&mut self, node: &'a Node, frame: Frame) -> Effects {
        if let View::Finally { body, cleanup, .. } = node.view() {
            return self.finally(node, body, cleanup, frame);
        }
        let rivalry = Rivalry::of(node);
        self.rivalries += usize::from(rivalry.is_some());
        let children: Vec<Effects> = node.children.iter().map(|child| self.node(child, frame)).collect();
        if let Some(rivalry) = rivalry {
            self.rivalries -= 1;
            for clash in judge::clashes(rivalry, node, &children) {
                self.report(rivalry, clash, frame);
            }
        }
        Effects::of(node, children)
    }

    fn finally(&mut self, node: &'a Node, body: &'a Node, cleanup: &'a Node, frame: Frame) -> Effects {
        let body = self.node(body, frame);
        self.in_cleanups.push(Uses::new());
        let mut effects = Effects::of(node, vec![body, self.node(cleanup, frame)]);
        let mut uses = self.in_cleanups.pop().unwrap_or_default();
        // The locals of the calls inside it are gone.
        uses.retain(|used, _| used.variable() < self.program.variables.len() + self.locals.len());
        self.note_in_cleanup(&uses);
        if effects.facts.may_run {
            effects.cleanups = union(effects.cleanups, uses);
        }
        effects
    }

    fn note_in_cleanup(&mut self, uses: &Uses) {
        if let Some(innermost) = self.in_cleanups.last_mut() {
            *innermost = union(std::mem::take(innermost), uses.clone());
        }
    }

    fn call(&mut self, tree: &'a Tree, call: &'a Node, caller: Frame) -> Effects {
        let takes_only_values =
            tree.parameters().iter().all(|it| it.role == Role::Value && it.ty != Type::Tree);
        if self.rivalries == 0 && takes_only_values {
            return Effects::UNKNOWN;
        }
        let (frame, outer_locals, outer_call) = (self.bindings.len(), self.locals.len(), self.call);
        let (mut values, mut blocks) = (call.exprs.iter().chain(&tree.initial_values), call.children.iter());
        let mut first_values = Uses::new();
        for local in &tree.locals {
            let (span, scope) =
                if local.role == Role::Variable { (local.name.span, frame) } else { (call.head, caller) };
            let binding = if local.ty == Type::Tree {
                blocks.next().map(|block| Binding::Block(block, caller))
            } else {
                values.next().map(|value| match (local.role, &value.kind) {
                    (Role::Live, _) => Binding::Live(value, caller),
                    (Role::Out, ExprKind::Read(place)) => self.binding(*place, caller),
                    _ => {
                        self.reads(value, scope, span, &mut first_values);
                        self.declare(local)
                    }
                })
            };
            self.bindings.push(binding.unwrap_or(Binding::Unknown));
        }
        self.note_in_cleanup(&first_values);
        if caller == OWN_FRAME {
            self.call = Some(call.head);
        }
        let body = self.node(&tree.body, frame);
        let mut effects =
            Effects { facts: body.facts, ..Effects::in_turn([Effects::assigning(first_values), body]) };
        let first_own = self.program.variables.len() + outer_locals;
        effects.lists_mut().for_each(|uses| uses.retain(|used, _| used.variable() < first_own));
        self.bindings.truncate(frame);
        self.locals.truncate(outer_locals);
        self.call = outer_call;
        effects
    }

    fn declare(&mut self, local: &'a Local) -> Binding<'a> {
        self.locals.push(&local.name);
        Binding::Variable(self.program.variables.len() + self.locals.len() - 1)
    }

    fn binding(&self, place: Place, frame: Frame) -> Binding<'a> {
        match place {
            Place::Global(id) => Binding::Variable(id.index()),
            Place::Local(index) => self.bindings[frame + index],
        }
    }

    fn writes(&self, step: &Node, frame: Frame) -> Uses {
        let write = |place| {
            let Binding::Variable(variable) = self.binding(place, frame) else { return None };
            Some((Use::Write(variable), step.head))
        };
        step.kind.writes(self.program, &step.exprs).into_iter().filter_map(write).collect()
    }

    fn uses(&mut self, step: &Node, frame: Frame) -> Uses {
        let mut uses = self.writes(step, frame);
        step.exprs.iter().for_each(|expr| self.reads(expr, frame, step.head, &mut uses));
        uses
    }

    fn reads(&mut self, expr: &Expr, frame: Frame, span: Span, uses: &mut Uses) {
        self.known.spent += 1;
        if self.known.spent > CALL_BUDGET {
            return;
        }
        if let ExprKind::Read(place) = expr.kind {
            match self.binding(place, frame) {
                Binding::Variable(variable) => _ = uses.entry(Use::Read(variable)).or_insert(span),
                Binding::Live(argument, frame) => self.reads(argument, frame, span, uses),
                Binding::Block(..) | Binding::Unknown => {}
            }
        } else if let ExprKind::Let(id) = expr.kind {
            uses.extend(self.globals_read_by(id).into_iter().map(|it| (Use::Read(it), span)));
        }
        expr.operands.iter().for_each(|operand| self.reads(operand, frame, span, uses));
    }

    fn globals_read_by(&mut self, id: Id<Let>) -> HashSet<usize> {
        if !self.known.globals_read_by.contains_key(&id) {
            let (mut globals, mut pending) = (HashSet::default(), vec![&self.program.lets[id].value]);
            while let Some(expr) = pending.pop().filter(|_| self.known.spent <= CALL_BUDGET) {
                if let ExprKind::Read(Place::Global(variable)) = expr.kind {
                    globals.insert(variable.index());
                } else if let ExprKind::Let(inner) = expr.kind {
                    globals.extend(self.globals_read_by(inner));
                }
                pending.extend(&expr.operands);
            }
            self.known.globals_read_by.insert(id, globals);
        }
        let globals = self.known.globals_read_by[&id].clone();
        self.known.spent += globals.len();
        globals
    }

    fn report(&mut self, rivalry: Rivalry, clash: Clash, frame: Frame) {
        let Clash { branch, assignment, cleanup, variable } = clash;
        if self.known.branches.contains(&branch) || !self.known.reported.insert([branch, assignment, cleanup])
        {
            return;
        }
        let span = if frame == OWN_FRAME { branch } else { self.call.unwrap_or(branch) };
        if span == branch {
            self.known.branches.insert(branch);
        }
        self.findings.push(clash.warning(rivalry, span, self.name(variable)));
    }

    fn name(&self, variable: usize) -> &'a Named {
        match variable.checked_sub(self.program.variables.len()) {
            Some(local) => self.locals[local],
            None => &self.program.variables[Id::new(variable)].name,
        }
    }
}

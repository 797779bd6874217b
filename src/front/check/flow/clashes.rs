//! `halts-early` and `cleanup-clash`: one branch assigns a variable that the cleanup of another uses.
//!
//! Which variables are the same depends on arguments, so calls are walked as if they were written out.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::effects::{Effects, Uses, union};
use super::{CALL_BUDGET, Flow};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::ir::{
    Composite, Expr, ExprKind, Id, Let, Local, Named, Node, NodeKind, Order, Place, Program, Role, Tree,
    Type, Use,
};

/// What has been learned of the trees so far.
#[derive(Default)]
pub struct KnownClashes {
    contents: HashMap<Id<Tree>, Contents>,
    globals_read_by: HashMap<Id<Let>, BTreeSet<usize>>,
    /// Branches that clash whatever their tree is given.
    branches: HashSet<Span>,
    /// A branch, an assignment and a cleanup.
    reported: HashSet<[Span; 3]>,
    spent: usize,
}

/// Most trees lack one or the other, and need no walk.
#[derive(Clone, Copy, Default)]
struct Contents {
    cleanup: bool,
    rivalry: bool,
}

impl Flow<'_> {
    /// `tree` is nothing for a test's node.
    pub(super) fn clashes(&mut self, tree: Option<Id<Tree>>, body: &Node, locals: &[Local]) {
        let known = &mut self.known.clashes;
        let mut contents = Contents::default();
        known.note_contents(body, &mut contents);
        known.contents.extend(tree.map(|tree| (tree, contents)));
        if contents.cleanup && contents.rivalry {
            let mut walk = Walk {
                program: self.program,
                known,
                findings: self.findings,
                bindings: Vec::new(),
                locals: Vec::new(),
                call: None,
                rivalries: 0,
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
    }
}

impl KnownClashes {
    fn note_contents(&self, node: &Node, contents: &mut Contents) {
        let own = match node.kind {
            NodeKind::Call(tree) => self.contents.get(&tree).copied().unwrap_or_default(),
            _ => Contents { cleanup: matches!(node.kind, NodeKind::Finally), rivalry: is_rivalry(node) },
        };
        contents.cleanup |= own.cleanup;
        contents.rivalry |= own.rivalry;
        node.children.iter().for_each(|child| self.note_contents(child, contents));
    }
}

/// Whether one child is ticked while another still runs, and may take over from it.
fn is_rivalry(node: &Node) -> bool {
    matches!(
        node.kind,
        NodeKind::Utility | NodeKind::Composite(Composite { order: Order::Priority | Order::Reactive, .. })
    )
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
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: &'a Node, frame: Frame) -> Effects {
        if self.known.spent > CALL_BUDGET {
            return Effects::UNKNOWN;
        }
        let mut effects = match node.kind {
            NodeKind::Action(_) => Effects { at_once: self.writes(node, frame), ..Effects::UNKNOWN },
            NodeKind::Assign(_) => Effects::assigning(self.uses(node, frame)),
            NodeKind::Call(tree) => self.call(&self.program.trees[tree], node, frame),
            NodeKind::Parameter(index) => match self.bindings[frame + index] {
                Binding::Block(block, frame) => self.node(block, frame),
                _ => Effects::UNKNOWN,
            },
            _ => self.branching(node, frame),
        };
        self.known.spent += 1 + effects.lists_mut().map(|uses| uses.len()).sum::<usize>();
        effects
    }

    fn branching(&mut self, node: &'a Node, frame: Frame) -> Effects {
        self.rivalries += usize::from(is_rivalry(node));
        let children: Vec<Effects> = node.children.iter().map(|child| self.node(child, frame)).collect();
        if is_rivalry(node) {
            self.rivalries -= 1;
            self.judge(node, &children, frame);
        }
        let mut effects = Effects::of(node, children);
        if matches!(node.kind, NodeKind::Finally) && effects.facts.may_run {
            for step in &node.children[1].children {
                effects.cleanups = union(effects.cleanups, self.uses(step, frame));
            }
        }
        effects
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
            let binding = match local.ty {
                Type::Tree => blocks.next().map(|block| Binding::Block(block, caller)),
                _ => values.next().map(|value| match (local.role, &value.kind) {
                    (Role::Live, _) => Binding::Live(value, caller),
                    (Role::Out, ExprKind::Read(place)) => self.binding(*place, caller),
                    _ => {
                        self.reads(value, scope, span, &mut first_values);
                        self.declare(local)
                    }
                }),
            };
            self.bindings.push(binding.unwrap_or(Binding::Unknown));
        }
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
        let write = |place| match self.binding(place, frame) {
            Binding::Variable(variable) => Some((Use::Write(variable), step.head)),
            _ => None,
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
        match expr.kind {
            _ if self.known.spent > CALL_BUDGET => return,
            ExprKind::Read(place) => match self.binding(place, frame) {
                Binding::Variable(variable) => _ = uses.entry(Use::Read(variable)).or_insert(span),
                Binding::Live(argument, frame) => self.reads(argument, frame, span, uses),
                Binding::Block(..) | Binding::Unknown => {}
            },
            ExprKind::Let(id) => {
                uses.extend(self.globals_read_by(id).into_iter().map(|it| (Use::Read(it), span)))
            }
            _ => {}
        }
        expr.operands.iter().for_each(|operand| self.reads(operand, frame, span, uses));
    }

    fn globals_read_by(&mut self, id: Id<Let>) -> BTreeSet<usize> {
        if !self.known.globals_read_by.contains_key(&id) {
            let (mut globals, mut pending) = (BTreeSet::new(), vec![&self.program.lets[id].value]);
            while let Some(expr) = pending.pop().filter(|_| self.known.spent <= CALL_BUDGET) {
                match expr.kind {
                    ExprKind::Read(Place::Global(variable)) => _ = globals.insert(variable.index()),
                    ExprKind::Let(inner) => globals.extend(self.globals_read_by(inner)),
                    _ => {}
                }
                pending.extend(&expr.operands);
            }
            self.known.globals_read_by.insert(id, globals);
        }
        let globals = self.known.globals_read_by[&id].clone();
        self.known.spent += globals.len();
        globals
    }

    /// A branch takes over from the later ones, and in a `utility` from the earlier too.
    fn judge(&mut self, node: &Node, children: &[Effects], frame: Frame) {
        let halts_first = !matches!(node.kind, NodeKind::Composite(Composite { order: Order::Reactive, .. }));
        let backward: Vec<usize> = (0..children.len()).rev().collect();
        let forward =
            if matches!(node.kind, NodeKind::Utility) { (0..children.len()).collect() } else { Vec::new() };
        let mut found = vec![None; children.len()];
        for order in [backward, forward] {
            let mut cleanups = Uses::new();
            for index in order {
                let child = &children[index];
                let assignments = match node.kind {
                    _ if halts_first => child.idle_failure.as_ref(),
                    // The tests and assignments at the head of a `reactive sequence` are meant to run beside the rest.
                    NodeKind::Composite(Composite { selects: false, .. }) if !child.facts.may_run => None,
                    _ => Some(&child.at_once),
                };
                let clash = assignments.into_iter().flatten().find_map(|(used, &assignment)| {
                    Some((
                        used.variable(),
                        assignment,
                        *used.clashes().find_map(|other| cleanups.get(&other))?,
                    ))
                });
                found[index] = found[index].or(clash);
                cleanups = union(cleanups, child.cleanups.clone());
            }
        }
        for (index, clash) in found.into_iter().enumerate() {
            let Some((variable, assignment, cleanup)) = clash else { continue };
            // An arm is known by its score.
            let branch = node.exprs.get(index).map_or(node.children[index].head, |score| score.span);
            if self.known.branches.contains(&branch)
                || !self.known.reported.insert([branch, assignment, cleanup])
            {
                continue;
            }
            let span = if frame == OWN_FRAME { branch } else { self.call.unwrap_or(branch) };
            self.known.branches.extend((span == branch).then_some(branch));
            let mut finding = warning(node, span, self.name(variable));
            finding = match assignment == span {
                true => finding.label("it is used here"),
                false => finding.label("this branch").also(assignment, "it is used here"),
            };
            self.findings.push(finding.also(cleanup, "and by this cleanup"));
        }
    }

    fn name(&self, variable: usize) -> &'a Named {
        match variable.checked_sub(self.program.variables.len()) {
            Some(local) => self.locals[local],
            None => &self.program.variables[Id::new(variable)].name,
        }
    }
}

fn warning(rivalry: &Node, branch: Span, variable: &Named) -> Finding {
    let help = match rivalry.kind {
        NodeKind::Composite(Composite { order: Order::Reactive, selects: true }) => {
            "a `reactive selector` halts the old branch last; write `priority`, which halts it first"
        }
        NodeKind::Composite(Composite { order: Order::Reactive, selects: false }) => {
            "a `reactive sequence` halts the old branch last; choose between the two with `while … else`, which halts it first"
        }
        _ => {
            let message = format!(
                "this halts the running branch to use `{variable}`, and can then fail without starting anything"
            );
            return Finding::new(Code::HaltsEarly, branch, message)
                .help("the other branch then starts over on every tick; test first and assign afterwards, or use another variable");
        }
    };
    let message = format!("when this takes over, it uses `{variable}` before the old branch's cleanup does");
    Finding::new(Code::CleanupClash, branch, message).help(help)
}

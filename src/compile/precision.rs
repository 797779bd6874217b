//! Follows a host's `f32` through an entry, so that it can be compared as an `f32`.
//!
//! Widened, a host's 0.7 is 0.699999988…, and less than a tree's 0.7. Arithmetic makes a new
//! number of it. All else that hands it on, with or without its sign, is followed.

use std::collections::{HashMap, HashSet};

use super::{Accepts, Plan, Target};
use crate::base::arithmetic::{Binary, Unary};
use crate::front::ir::{Element, Event, Expr, ExprKind, Id, Place, Program, Step, Type, View};

/// Where a number can come from, unchanged.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    HostF32,
    Place(Place),
    /// One of an event's values.
    Sent(Id<Event>, usize),
}

impl Plan {
    pub fn may_be_f32(&self, target: &Target, expr: &Expr) -> bool {
        let mut may_be = false;
        origins(target, expr, &mut |origin| {
            may_be |= match origin {
                Origin::HostF32 => true,
                Origin::Sent(..) => false,
                Origin::Place(place) => self.f32_places.contains(&place),
            }
        });
        may_be
    }
}

pub fn f32_places(program: &Program, plan: &Plan, target: &Target) -> HashSet<Place> {
    if !target.leaves.iter().any(|leaf| leaf.gives_f32 || leaf.parameters.contains(&Accepts::AsF32)) {
        return HashSet::new();
    }
    let mut flows = Flows { target, copied_to: HashMap::new() };
    program.with_stack(|| flows.gather(program, plan));
    let (mut places, mut pending) = (HashSet::new(), vec![Origin::HostF32]);
    while let Some(origin) = pending.pop() {
        if let Origin::Place(place) = origin {
            places.insert(place);
        }
        pending.extend(flows.copied_to.remove(&origin).unwrap_or_default());
    }
    places
}

struct Flows<'a> {
    target: &'a Target,
    copied_to: HashMap<Origin, Vec<Origin>>,
}

impl Flows<'_> {
    fn gather(&mut self, program: &Program, plan: &Plan) {
        for node in &plan.nodes {
            let view = node.view();
            if let View::Assign { place, value } = view {
                self.copy(value, place);
            } else if let View::Scope { locals, values, .. } = view {
                for (&local, value) in locals.iter().zip(values) {
                    self.copy(value, Place::Local(local));
                }
            } else if let View::For { element, list, .. } = view {
                self.copy(list, Place::Local(element));
            } else if let View::Send { event, arguments } = view {
                for (index, argument) in arguments.iter().enumerate() {
                    self.flow(argument, Origin::Sent(event, index));
                }
            } else if let View::On { event, names, .. } = view {
                for (index, name) in names.iter().enumerate() {
                    let local = name.map(|local| Origin::Place(Place::Local(local)));
                    self.copied_to.entry(Origin::Sent(event, index)).or_default().extend(local);
                }
            } else if let View::Action { leaf, arguments } = view {
                let accepts = &self.target.leaves[leaf.index()].parameters;
                for (parameter, place) in program.leaves[leaf].written(arguments) {
                    if accepts.get(parameter) == Some(&Accepts::AsF32) {
                        self.copied_to.entry(Origin::HostF32).or_default().push(Origin::Place(place));
                    }
                }
            }
            node.exprs.iter().for_each(|expr| self.locals_of_expressions(expr));
        }
    }

    fn locals_of_expressions(&mut self, expr: &Expr) {
        if let ExprKind::Bind(first) = expr.kind {
            let arguments = &expr.operands[..expr.operands.len() - 1];
            (first..).zip(arguments).for_each(|(local, argument)| self.copy(argument, Place::Local(local)));
        } else if let ExprKind::Best(element) = expr.kind {
            self.copy(&expr.operands[0], Place::Local(element));
        }
        expr.operands.iter().for_each(|operand| self.locals_of_expressions(operand));
    }

    fn copy(&mut self, value: &Expr, to: Place) {
        self.flow(value, Origin::Place(to));
    }

    fn flow(&mut self, value: &Expr, to: Origin) {
        origins(self.target, value, &mut |origin| self.copied_to.entry(origin).or_default().push(to));
    }
}

/// Of a list, those of its elements.
fn origins(target: &Target, expr: &Expr, found: &mut impl FnMut(Origin)) {
    let operands = &expr.operands;
    match &expr.kind {
        _ if !matches!(expr.ty, Type::Float | Type::List(Element::Float)) => {}
        ExprKind::Input(leaf) if target.leaves[leaf.index()].gives_f32 => found(Origin::HostF32),
        ExprKind::Read(place) => found(Origin::Place(*place)),
        ExprKind::Bind(_) => origins(target, &operands[operands.len() - 1], found),
        ExprKind::Index | ExprKind::Best(_) => origins(target, &operands[0], found),
        // An `if`'s conditions are no floats.
        ExprKind::If | ExprKind::List => operands.iter().for_each(|operand| origins(target, operand, found)),
        ExprKind::Chain(steps) if steps.iter().all(hands_on) => {
            operands.iter().for_each(|operand| origins(target, operand, found));
        }
        ExprKind::Constant(_)
        | ExprKind::Now
        | ExprKind::Discard
        | ExprKind::Absent
        | ExprKind::Bound(_)
        | ExprKind::Waiting(_)
        | ExprKind::Count
        | ExprKind::Input(_)
        | ExprKind::Let(_)
        | ExprKind::Table(_)
        | ExprKind::Chain(_)
        | ExprKind::Compare(_)
        | ExprKind::Not
        | ExprKind::All
        | ExprKind::Any
        | ExprKind::Error => {}
    }
}

fn hands_on(step: &Step) -> bool {
    matches!(
        step,
        Step::Unary(Unary::NegateFloat | Unary::AbsFloat) | Step::Binary(Binary::MinFloat | Binary::MaxFloat)
    )
}

//! Random edits that leave a program free of errors. Each is read off a tape, as programs are.

use proptest::collection::vec;
use proptest::prelude::*;

use super::{Generator, nesting, programs, programs_with_cleanups};
use crate::ast::*;
use crate::world::ACTIONS;

/// A program, then each later version of it. Now and then one is wholly different.
pub fn histories() -> impl Strategy<Value = Vec<Program>> {
    histories_of(programs)
}

pub fn histories_with_cleanups() -> impl Strategy<Value = Vec<Program>> {
    histories_of(programs_with_cleanups)
}

fn histories_of<S: Strategy<Value = Program>>(programs: fn() -> S) -> impl Strategy<Value = Vec<Program>> {
    let version = (prop::option::weighted(0.1, programs()), vec(vec(any::<u8>(), 0..60), 1..5));
    (programs(), vec(version, 1..5)).prop_map(|(first, versions)| {
        let mut history = vec![first];
        for (other, tapes) in versions {
            let before = other.unwrap_or_else(|| history[history.len() - 1].clone());
            history.push(tapes.into_iter().fold(before, edited));
        }
        history
    })
}

fn edited(before: Program, tape: Vec<u8>) -> Program {
    let mut generator = Generator { tape: tape.into_iter(), program: before.clone(), ..Generator::default() };
    generator.allows_slow_cleanup = generator.below(2) == 1;
    let Program { constants, variables, .. } = &generator.program;
    generator.scope = named(constants, Role::Value).chain(named(variables, Role::Out)).collect();
    match generator.below(12) {
        9 => generator.edit_variables(),
        10 | 11 => generator.edit_events(),
        _ => generator.edit_tree(),
    }
    nesting::within_limit(generator.program).unwrap_or(before)
}

fn named(variables: &[Variable], role: fn(Type) -> Role) -> impl Iterator<Item = (String, Role)> {
    variables.iter().map(move |variable| (variable.name.clone(), role(variable.ty)))
}

impl Generator {
    /// A new one goes first, so that all the others move.
    fn edit_variables(&mut self) {
        let variable = self.global(self.program.variables.len());
        self.program.variables.insert(0, variable);
    }

    /// One gets another size and lifetime, and goes first.
    fn edit_events(&mut self) {
        let index = self.below(self.program.events.len());
        let name = self.program.events.remove(index).name;
        let queue = self.queue(name);
        self.program.events.insert(0, queue);
    }

    fn edit_tree(&mut self) {
        let count = self.program.trees.len();
        let index = count - 1 - self.one_in(3, |own| own.below(count)).unwrap_or(0);
        // It can call only the trees that are left.
        let mut later = self.program.trees.split_off(index);
        let tree = &mut later[0];
        self.scope.extend(tree.parameters.iter().map(Parameter::in_scope));
        if self.below(8) == 7 {
            let local = self.local(tree.locals.len());
            tree.locals.insert(0, local);
        } else {
            self.scope.extend(named(&tree.locals, Role::Out));
            self.edit_block(&mut tree.body);
        }
        self.program.trees.extend(later);
    }

    fn edit_block(&mut self, body: &mut Body) {
        let at = self.below(body.len());
        let bound: Vec<_> =
            body[at].kind.bound().into_iter().map(|(name, ty)| (name.to_owned(), ty)).collect();
        if self.below(4) > 0
            && let Some(inner) = self.pick_any(body[at].kind.blocks())
        {
            self.seeing(&bound, |own| own.edit_block(inner));
        } else {
            match self.below(8) {
                0 if body.len() > 1 => return drop(body.remove(at)),
                0 | 1 => return drop(body.splice(at..=at, self.body(2))),
                2 => return drop(body.splice(at..at, self.body(2))),
                3 => {
                    let other = self.below(body.len());
                    return body.swap(at, other);
                }
                4 => {
                    let mut wrapper = self.body(3).remove(0);
                    if let Some(inner) = self.pick_any(wrapper.kind.blocks()) {
                        inner[0] = body[at].clone();
                    }
                    body[at] = wrapper;
                }
                5 if bound.is_empty() => {
                    if let Some(inner) = self.pick_any(body[at].kind.blocks()).cloned() {
                        return drop(body.splice(at..=at, inner));
                    }
                }
                _ => self.edit_head(&mut body[at].kind),
            }
        }
        if let Kind::Parallel(Some(needed), children) = &mut body[at].kind {
            *needed = children.len().min(*needed);
        }
    }

    /// Changes what a node says, and keeps what is inside it.
    fn edit_head(&mut self, kind: &mut Kind) {
        match kind {
            Kind::Call(name, arguments) => {
                for Argument { parameter, value, .. } in arguments {
                    match self.role_of(name, parameter) {
                        Role::Value(ty) | Role::Live(ty) => *value = Passed::Expr(self.expected(ty, 1)),
                        Role::Out(_) => *value = Passed::Discard,
                        Role::Tree => {}
                    }
                }
            }
            Kind::Composite(composite, _) => {
                use Composite::*;
                *composite = self.pick(&[
                    Sequence,
                    Selector,
                    Priority,
                    ReactiveSequence,
                    ReactiveSelector,
                    RandomSelector,
                    MemorySequence,
                    Pipeline,
                ]);
            }
            Kind::WaitForEver => *kind = Kind::Wait(self.literal(Type::Duration), None),
            Kind::Wait(..) => *kind = Kind::WaitForEver,
            Kind::Parallel(needed, children) => *needed = Some(1 + self.below(children.len())),
            Kind::Utility { arms, .. } | Kind::Random(arms) => {
                arms.rotate_left(1);
                arms[0].0 = self.changing(Type::Float);
            }
            Kind::Guard { follows, condition, .. } => {
                (*follows, *condition) = (self.pick(&[true, false]), self.changing(Type::Bool));
            }
            Kind::Match { subject: Expr::Call(table, _), margin, .. } if table == "feel" => {
                *margin = margin.is_none().then(|| self.literal(Type::Float));
            }
            Kind::Match { arms, .. } => {
                let last = arms.len() - 1;
                (arms[0].1, arms[last].1) = (arms[last].1.clone(), arms[0].1.clone());
            }
            Kind::Rounds { retries, is_eager, count, recovery, .. } => {
                *is_eager = self.pick(&[false, true]);
                *count = self.count(*is_eager);
                if *retries && self.pick(&[false, true]) {
                    *recovery = recovery.is_none().then(|| self.body(1));
                }
            }
            Kind::For { remembers, each, .. } => {
                (*remembers, each.list) = (self.pick(&[false, true]), self.each(each.ty, 1).list);
            }
            // A value that had no name gets one.
            Kind::On(_, names, _) => {
                names
                    .iter_mut()
                    .filter(|(name, _)| name == "_")
                    .for_each(|(name, _)| *name = self.fresh_name());
            }
            Kind::Decorator(Decorator::RestartWhen, condition, _) => {
                *condition = Some(self.changing(Type::Bool))
            }
            Kind::Decorator(_, Some(time), _) => *time = self.literal(Type::Duration),
            Kind::Finally(body, cleanup) if self.allows_slow_cleanup => {
                *kind = Kind::SlowFinally(
                    body.clone(),
                    Expr::Literal(Value::Duration(300_000_000)),
                    cleanup.clone(),
                )
            }
            Kind::Finally(_, cleanup) | Kind::SlowFinally(_, _, cleanup) => cleanup.rotate_left(1),
            _ => {}
        }
    }

    fn role_of(&self, callee: &str, parameter: &str) -> Role {
        let actions = ACTIONS.iter().filter(|action| action.name == callee);
        let trees = self.program.trees.iter().filter(|tree| tree.name == callee);
        let mut roles = actions
            .flat_map(|action| action.parameters.iter().copied())
            .chain(trees.flat_map(|tree| &tree.parameters).map(|own| (own.name.as_str(), own.role)));
        roles.find(|(name, _)| *name == parameter).expect("a parameter of that name").1
    }
}

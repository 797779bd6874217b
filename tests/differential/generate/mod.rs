//! Random programs that check without errors.
//!
//! Each part is read off a tape of random numbers. Zero is always the simplest choice, and a tape
//! that has run out gives zeros, so shrinking the tapes shrinks the program.

pub mod edit;
mod expr;
mod node;

use std::fmt;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::ast::*;
use crate::print::Printed;

pub fn programs() -> impl Strategy<Value = Program> {
    prop_oneof![2 => generated(false), 1 => generated(true)]
}

/// With many `do` nodes and assignments, which then often share variables.
pub fn programs_with_cleanups() -> impl Strategy<Value = Program> {
    generated(true)
}

fn generated(favors_cleanups: bool) -> impl Strategy<Value = Program> {
    let tape = |lengths| vec(any::<u8>(), lengths);
    (tape(0..150), vec(tape(0..150), 0..4), tape(0..600)).prop_map(move |(declarations, trees, main)| {
        let mut generator =
            Generator { tape: declarations.into_iter(), favors_cleanups, ..Generator::default() };
        generator.declarations();
        for (index, tape) in trees.into_iter().enumerate() {
            generator.tree(format!("task{index}"), tape);
        }
        generator.tree("main".into(), main);
        generator.program
    })
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{}\n", Printed::new(self).text())
    }
}

/// Those that any variable can have, then `string`.
const TYPES: [Type; 9] = {
    use Type::*;
    [Bool, Int, Float, Place, Bool, Int, Duration, Mood, Text]
};

#[derive(Default)]
struct Generator {
    tape: std::vec::IntoIter<u8>,
    program: Program,
    /// What can be named here. A variable counts as `out`.
    scope: Vec<(String, Role)>,
    only_constants: bool,
    favors_cleanups: bool,
    nodes: usize,
}

impl Generator {
    fn below(&mut self, count: usize) -> usize {
        usize::from(self.tape.next().unwrap_or(0)) % count
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn pick_any<T>(&mut self, mut items: Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    fn one_in<T>(&mut self, odds: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.below(odds) == odds - 1).then(|| make(self))
    }

    fn several<T>(
        &mut self,
        least: usize,
        most: usize,
        mut make: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        (0..least + self.below(most - least + 1)).map(|index| make(self, index)).collect()
    }

    fn name_with(&mut self, fits: impl Fn(Role) -> bool) -> Option<(String, Role)> {
        self.pick_any(self.scope.iter().filter(|(_, role)| fits(*role)).cloned().collect())
    }

    fn variable(&mut self, name: String, types: &[Type], role: fn(Type) -> Role) -> Variable {
        let ty = self.pick(types);
        let value = self.expected(ty, 1);
        self.scope.push((name.clone(), role(ty)));
        Variable { name, ty, value }
    }

    fn declarations(&mut self) {
        self.only_constants = true;
        self.program.constants =
            self.several(0, 2, |own, index| own.variable(format!("fixed{index}"), &TYPES, Role::Value));
        self.program.variables =
            self.several(2, 5, |own, index| own.variable(format!("global{index}"), &TYPES[..8], Role::Out));
        self.only_constants = false;
        self.program.table = self.several(2, 5, |own, index| Row {
            level: index % 3,
            alarmed: own.pick(&[None, None, Some(true), Some(false)]),
            outcome: MOODS[(index + own.below(2)) % 3],
            weight: own.pick(&[1.0, 1.0, 0.5]),
        });
        for index in 0..self.below(4) {
            let (outer, ty) = (self.scope.len(), self.pick(&TYPES));
            let parameters = self.several(0, 2, |own, index| (format!("x{index}"), own.pick(&TYPES)));
            self.scope.extend(parameters.iter().map(|(name, ty)| (name.clone(), Role::Value(*ty))));
            let value = self.expected(ty, 2);
            self.scope.truncate(outer);
            self.program.lets.push(Let { name: format!("named{index}"), parameters, ty, value });
        }
    }

    fn tree(&mut self, name: String, tape: Vec<u8>) {
        self.tape = tape.into_iter();
        let (outer, is_main) = (self.scope.len(), name == "main");
        let parameters = self.several(0, if is_main { 0 } else { 4 }, Generator::parameter);
        self.scope.extend(parameters.iter().map(|parameter| (parameter.name.clone(), parameter.role)));
        let locals =
            self.several(0, 2, |own, index| own.variable(format!("local{index}"), &TYPES, Role::Out));
        let body = self.body(if is_main { 4 } else { 3 });
        self.scope.truncate(outer);
        self.program.trees.push(Tree { name, parameters, locals, body });
    }

    fn parameter(&mut self, index: usize) -> Parameter {
        let ty = self.pick(&TYPES);
        let role = self.pick(&[Role::Value(ty), Role::Live(ty), Role::Out(ty), Role::Tree]);
        let default = match role {
            Role::Value(_) | Role::Live(_) => self.one_in(4, |own| own.literal(ty)),
            _ => None,
        };
        let role = if role == Role::Out(Type::Text) { Role::Tree } else { role };
        Parameter { name: format!("given{index}"), role, default }
    }
}

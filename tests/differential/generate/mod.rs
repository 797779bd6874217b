//! Random programs that check without errors.
//!
//! Each part is read off a tape of random numbers. Zero is always the simplest choice, and a tape
//! that has run out gives zeros, so shrinking the tapes shrinks the program.

mod corner;
mod declaration;
pub mod edit;
mod expr;
mod leaf;
mod list;
mod nesting;
mod node;
pub mod paired;
mod stopping;
mod watchful;

use std::fmt;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::ast::*;
use crate::print::Printed;

pub fn programs() -> impl Strategy<Value = Program> {
    prop_oneof![2 => generated(false, false), 1 => generated(false, true), 2 => programs_with_cleanups(), 1 => watchful_programs()]
}

/// With many `do` nodes and assignments, which then often share variables.
pub fn programs_with_cleanups() -> impl Strategy<Value = Program> {
    prop_oneof![1 => generated(true, false), 1 => generated(true, true), 1 => programs_that_stop()]
}

pub fn programs_that_stop() -> impl Strategy<Value = Program> {
    small(|generator| generator.halter(4))
}

pub fn watchful_programs() -> impl Strategy<Value = Program> {
    small(|generator| generator.watchful(2))
}

fn small(main: fn(&mut Generator) -> Kind) -> impl Strategy<Value = Program> {
    vec(any::<u8>(), 0..300).prop_filter_map(TOO_DEEP, move |tape| {
        let mut generator = Generator { allows_slow_cleanup: true, ..Generator::default() };
        generator.declarations();
        generator.small_program(tape, main);
        nesting::within_limit(generator.program)
    })
}

const TOO_DEEP: &str = "loops or cleanups nest too deeply";

fn generated(favors_cleanups: bool, allows_slow_cleanup: bool) -> impl Strategy<Value = Program> {
    let tape = |lengths| vec(any::<u8>(), lengths);
    let tapes = (tape(0..250), vec(tape(0..150), 0..4), tape(0..600));
    tapes.prop_filter_map(TOO_DEEP, move |(declarations, trees, main)| {
        let mut generator = Generator {
            tape: declarations.into_iter(),
            favors_cleanups,
            allows_slow_cleanup,
            ..Generator::default()
        };
        generator.declarations();
        for (index, tape) in trees.into_iter().enumerate() {
            generator.tree(format!("task{index}"), tape);
        }
        generator.tree("main".into(), main);
        nesting::within_limit(generator.program)
    })
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{}\n", Printed::new(self).text())
    }
}

/// Those that can be stored.
static TYPES: [Type; 11] = {
    use Type::*;
    [Bool, Int, Float, Place, Bool, Int, Duration, Mood, Text, Route, Route]
};

/// A `let` of a constant, from 0 to 3.
const FEW: &str = "few";

#[derive(Default)]
struct Generator {
    tape: std::vec::IntoIter<u8>,
    program: Program,
    /// What can be named here. A constant counts as a value, a variable as `out`, and any other value as `live`.
    scope: Vec<(String, Role)>,
    only_constants: bool,
    favors_cleanups: bool,
    allows_slow_cleanup: bool,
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

    fn constantly<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.only_constants, true);
        let made = make(self);
        self.only_constants = before;
        made
    }

    /// With names that change, but cannot be assigned.
    fn seeing<T>(&mut self, names: &[(impl AsRef<str>, Type)], make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let names = names.iter().filter(|(name, _)| name.as_ref() != "_");
        self.scope.extend(names.map(|(name, ty)| (name.as_ref().to_owned(), Role::Live(*ty))));
        let made = make(self);
        self.scope.truncate(outer);
        made
    }

    fn fresh_name(&mut self) -> String {
        self.program.bound_names += 1;
        format!("item{}", self.program.bound_names)
    }

    fn type_or_list(&mut self) -> Type {
        let ty = &TYPES[self.below(TYPES.len())];
        self.pick(&[*ty, *ty, *ty, Type::List(ty)])
    }
}

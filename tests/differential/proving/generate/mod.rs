//! Small random programs, and claims about them.
//!
//! As with the large ones, each part is read off a tape, and zero is the simplest choice.

mod expr;
mod leaf;
mod node;

use proptest::collection::vec;
use proptest::prelude::*;

use super::case::{Case, Claim, Family};
use super::search::{Found, search};
use crate::ast::*;
use crate::world::dictated::QUESTIONS;
use expr::{binary, not};

/// How many ticks a search tries, to tell whether a block is dull.
const GLANCE: usize = 300;

pub fn cases(family: Family) -> impl Strategy<Value = Case> {
    (vec(any::<u8>(), 200), vec(any::<u8>(), 400)).prop_map(move |(program, claims)| {
        let mut generator = Generator::new(family, program);
        generator.program();
        generator.tape = claims.into_iter();
        generator.block()
    })
}

struct Generator {
    tape: std::vec::IntoIter<u8>,
    case: Case,
    /// Only a few, so that the parts of a program bear on each other.
    types: Vec<Type>,
    /// What can be named here. Only what is `out` can be assigned.
    scope: Vec<(String, Role)>,
    /// Those that are called.
    actions: Vec<&'static str>,
    is_in_slow_cleanup: bool,
    names: usize,
}

impl Generator {
    fn new(family: Family, tape: Vec<u8>) -> Generator {
        let (program, reads_clock, steps, assumptions, claims) = Default::default();
        let (types, scope, actions, is_in_slow_cleanup, names) = Default::default();
        let case = Case { family, program, reads_clock, steps, assumptions, claims };
        Generator { tape: tape.into_iter(), case, types, scope, actions, is_in_slow_cleanup, names }
    }

    fn below(&mut self, count: usize) -> usize {
        usize::from(self.tape.next().unwrap_or(0)) % count
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn pick_any<T: Clone>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items = Vec::from_iter(items);
        (!items.is_empty()).then(|| self.pick(&items))
    }

    fn one_in<T>(&mut self, odds: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.below(odds) == odds - 1).then(|| make(self))
    }

    fn is_free(&self) -> bool {
        self.case.family == Family::Free
    }

    fn any_type(&mut self) -> Type {
        self.pick(&self.types.clone())
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn variable(&mut self, stem: &str, ty: Type) -> Variable {
        let (name, value) = (self.fresh(stem), self.literal(ty));
        self.scope.push((name.clone(), Role::Out(ty)));
        Variable { name, ty, value, is_kept: false, layer: None }
    }

    fn program(&mut self) {
        use Type::*;
        let own = match self.case.family {
            Family::Finite => self.pick(&[Bool, Mood]),
            _ => self.pick(&[Int, Float, Duration, Int, Float, Place, Text]),
        };
        self.types = vec![Bool, own, own, self.pick(&[Bool, Bool, Mood])];
        self.case.program.variables = [Bool, own].map(|ty| self.variable("global", ty)).into();
        let size = 3 + self.below(9);
        let body = self.one_in(3, Generator::among_bystanders).unwrap_or_else(|| self.body(size));
        self.case.program.trees.push(Tree { name: "main".into(), body, ..Tree::default() });
    }

    fn block(mut self) -> Case {
        self.case.steps =
            self.pick::<&[u64]>(&[&[], &[], &[100], &[50], &[150], &[100, 200], &[100, 250]]).into();
        for _ in 0..self.pick(&[0, 0, 1, 1, 1, 2, 3]) {
            let assumption = match self.below(6) {
                0..=2 => not(self.question("failed")),
                3 => not(self.question("succeeded")),
                4 => binary(Operator::Or, self.fact(), self.fact()),
                _ => self.fact(),
            };
            self.case.assumptions.push(assumption);
        }
        let never = Claim::Possibly(Expr::Literal(Value::Bool(false)));
        if self.below(4) < 3 && search(&self.case, &never, 1, GLANCE) == Found::NoStart {
            self.case.assumptions.clear();
        }
        for _ in 0..self.pick(&[1, 1, 1, 1, 2, 3]) {
            let claim = self.hard_claim();
            self.case.claims.push(claim);
        }
        self.case
    }

    /// Most random claims are settled by one tick or by none, so those are often drawn again.
    fn hard_claim(&mut self) -> Claim {
        let (too_few, needs_run) = (self.pick(&[0, 1, 1, 1, 1, 2, 2, 3]), self.pick(&[false, true]));
        let mut claim = self.claim();
        for _ in 0..8 {
            match search(&self.case, &claim, if needs_run { u64::MAX } else { too_few }, GLANCE) {
                Found::Run(ticks) if ticks <= too_few => claim = self.claim(),
                Found::Nothing if needs_run => claim = self.claim(),
                _ => break,
            }
        }
        claim
    }

    fn claim(&mut self) -> Claim {
        match self.below(6) {
            0..=2 => Claim::Always(not(self.situation())),
            3 => Claim::Possibly(self.situation()),
            _ => {
                let (cause, effect) = match self.below(4) {
                    0 => (self.fact(), self.fact()),
                    1 => (self.situation(), binary(Operator::Or, self.fact(), self.fact())),
                    // Whether something can last that long.
                    _ => {
                        let lasting =
                            self.one_in(2, |own| own.question("running")).unwrap_or_else(|| self.fact());
                        (lasting.clone(), not(lasting))
                    }
                };
                Claim::Whenever(cause, effect, self.pick(&[0, 100, 200, 250, 300, 400, 600]))
            }
        }
    }

    fn situation(&mut self) -> Expr {
        // An action that goes on from an earlier tick shows that nothing has interrupted it.
        if let Some(action) = self.one_in(6, |own| own.pick_any(own.actions.clone())).flatten() {
            let ask = |question: &str| Expr::Call(question.into(), vec![Expr::Name(action.into())]);
            return binary(Operator::And, ask(self.pick(&["running", "succeeded"])), not(ask("started")));
        }
        let mut situation = self.fact();
        for _ in 0..self.pick(&[0, 1, 1, 1, 2]) {
            let operator = self.one_in(8, |_| Operator::Or).unwrap_or(Operator::And);
            situation = binary(operator, situation, self.fact());
        }
        situation
    }

    fn fact(&mut self) -> Expr {
        let fact = match self.below(8) {
            0..=3 => {
                let question = self.pick(&QUESTIONS);
                self.question(question)
            }
            4 => self.question("running"),
            5 => {
                let Variable { name, ty, .. } = self.pick(&self.case.program.variables.clone());
                self.comparison(Expr::Name(name), ty)
            }
            _ => self.test(),
        };
        if self.below(4) == 3 { not(fact) } else { fact }
    }

    fn question(&mut self, question: &str) -> Expr {
        match self.pick_any(self.actions.clone()) {
            Some(action) => Expr::Call(question.into(), vec![Expr::Name(action.into())]),
            None => self.test(),
        }
    }
}

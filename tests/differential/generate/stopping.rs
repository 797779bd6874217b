//! Programs that are mostly slow cleanups and the nodes that halt them, over so few names that they often meet.

use super::Generator;
use crate::ast::*;

const SHARED: [&str; 2] = ["gear", "load"];

impl Generator {
    pub(super) fn small_program(&mut self, tape: Vec<u8>, main: fn(&mut Self) -> Kind) {
        for name in SHARED {
            let value = Expr::Literal(Value::Int(0));
            self.program.variables.push(Variable {
                name: name.into(),
                ty: Type::Int,
                value,
                is_kept: false,
                layer: None,
            });
        }
        self.tape = tape.into_iter();
        let main = main(self);
        let body = vec![self.numbered(main)];
        self.program.trees.push(Tree { name: "main".into(), body, ..Tree::default() });
    }

    fn part(&mut self, depth: usize) -> Node {
        let kind = match self.below(8) {
            0..=2 if depth > 0 && self.allows_slow_cleanup => {
                let (limit, body) = (self.pick(&[300, 1000, 100]), self.parts(depth - 1, 1));
                self.allows_slow_cleanup = false;
                let cleanup = self.parts(2, 2);
                self.allows_slow_cleanup = true;
                Kind::SlowFinally(body, milliseconds(limit), cleanup)
            }
            ..=5 if depth > 0 => self.halter(depth - 1),
            _ => self.small_leaf(),
        };
        self.numbered(kind)
    }

    fn parts(&mut self, depth: usize, most: usize) -> Body {
        self.several(1, most, |own, _| own.part(depth))
    }

    pub(super) fn small_leaf(&mut self) -> Kind {
        let name = self.pick(&SHARED);
        match self.below(10) {
            0..=3 => self.action_given(name, Type::Int),
            4..=6 => Kind::Assign(name.into(), Some(Operator::Add), Expr::Literal(Value::Int(1))),
            7 => Kind::Condition(self.flag()),
            8 => Kind::Wait(milliseconds(200), None),
            _ => Kind::Fail,
        }
    }

    pub(super) fn halter(&mut self, depth: usize) -> Kind {
        use Composite::*;
        match self.below(14) {
            0..=3 => {
                let mut branches = self.several(1, 2, |own, _| own.guarded_part(depth));
                branches.push(self.part(depth));
                Kind::Composite(
                    self.pick(&[Priority, Priority, Priority, ReactiveSelector, ReactiveSequence]),
                    branches,
                )
            }
            4 | 5 => Kind::Utility {
                margin: None,
                arms: self.several(2, 3, |own, _| (own.flag_score(), own.parts(depth, 2))),
            },
            6 | 7 => self.chain(depth, 2),
            8 | 9 => Kind::Parallel(None, self.several(2, 3, |own, _| own.part(depth))),
            10 => Kind::Composite(Pipeline, self.parts(depth, 3)),
            11 => Kind::Decorator(Decorator::Timeout, Some(milliseconds(250)), self.parts(depth, 2)),
            12 => Kind::Decorator(Decorator::RestartWhen, Some(self.flag()), self.parts(depth, 2)),
            _ => self.branch(depth.min(1)),
        }
    }

    fn guarded_part(&mut self, depth: usize) -> Node {
        let (condition, mut body) = (self.flag(), self.parts(depth, 3));
        // So that more of it is tried after one part has been held back.
        if self.pick(&[false, true]) {
            body = vec![self.numbered(Kind::Parallel(None, body))];
        }
        self.numbered(Kind::Guard { follows: true, condition, body, otherwise: None })
    }

    fn chain(&mut self, depth: usize, further_links: usize) -> Kind {
        let (follows, condition, body) = (self.below(4) < 3, self.flag(), self.parts(depth, 1));
        let otherwise = match further_links {
            0 => None,
            _ if self.pick(&[false, true]) => Some(self.parts(depth, 1)),
            _ => {
                let link = self.chain(depth, further_links - 1);
                Some(vec![self.numbered(link)])
            }
        };
        Kind::Guard { follows, condition, body, otherwise }
    }

    pub(super) fn flag(&mut self) -> Expr {
        let flag = Expr::Call(self.pick(&["hungry", "tired"]).into(), Vec::new());
        if self.pick(&[false, true]) { Expr::Not(flag.into()) } else { flag }
    }

    fn flag_score(&mut self) -> Expr {
        let high = self.pick(&[1.0, 2.0, 3.0]);
        Expr::If([self.flag(), Expr::Literal(Value::Float(high)), Expr::Literal(Value::Float(0.5))].into())
    }
}

fn milliseconds(count: i64) -> Expr {
    Expr::Literal(Value::Duration(count * 1_000_000))
}

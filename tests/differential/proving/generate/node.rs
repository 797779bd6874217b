//! Random nodes, of about a given size.

use super::Generator;
use super::expr::milliseconds;
use crate::ast::*;
use crate::proving::case::Family;
use crate::world::dictated::constants;

/// Nothing here asks which node has run, and this id gets no label.
fn unlabelled(kind: Kind) -> Node {
    Node { id: 1, kind }
}

impl Generator {
    pub(super) fn body(&mut self, size: usize) -> Body {
        let count = self.pick(&[1, 1, 2, 2, 3]).min(size.max(1));
        self.nodes(count, size)
    }

    /// A small branch that claims ask about, beside others that the prover will want to leave out.
    pub(super) fn among_bystanders(&mut self) -> Body {
        use Composite::*;
        let bystander = |own: &mut Self| match own.below(6) {
            0 | 1 => unlabelled(Kind::Condition(own.test())),
            2 => unlabelled(Kind::WaitUntil(own.test())),
            3 => own.nodes(1, 1).remove(0),
            _ => own.nodes(1, 3).remove(0),
        };
        let mut children = Vec::from_iter((0..self.pick(&[2, 2, 3])).map(|_| bystander(self)));
        self.actions.clear();
        let (size, place) = (self.pick(&[1, 1, 2, 3]), self.pick(&[children.len(), children.len(), 2, 0]));
        children.insert(place, self.nodes(1, size).remove(0));
        let all =
            [Priority, Priority, Priority, ReactiveSelector, ReactiveSequence, MemorySequence, Selector];
        vec![unlabelled(match self.below(4) {
            0 => Kind::Parallel(self.one_in(2, |own| 1 + own.below(children.len())), children),
            _ => Kind::Composite(self.pick(&all), children),
        })]
    }

    fn shares(&mut self, count: usize, size: usize) -> Vec<usize> {
        let mut shares = vec![1; count];
        (count..size).for_each(|_| shares[self.below(count)] += 1);
        shares
    }

    fn nodes(&mut self, count: usize, size: usize) -> Vec<Node> {
        let shares = self.shares(count, size).into_iter();
        shares.map(|size| unlabelled(if size == 1 { self.leaf() } else { self.branch(size - 1) })).collect()
    }

    fn children(&mut self, size: usize) -> Vec<Node> {
        let count = self.pick(&[2, 2, 3]);
        self.nodes(count, size)
    }

    fn arms(&mut self, size: usize) -> Vec<(Expr, Body)> {
        let count = self.pick(&[2, 2, 3]);
        self.shares(count, size).into_iter().map(|size| (self.score(), self.body(size))).collect()
    }

    /// A body, and perhaps another.
    fn bodies(&mut self, size: usize, has_two: bool) -> (Body, Option<Body>) {
        let shares = self.shares(1 + usize::from(has_two), size);
        (self.body(shares[0]), shares.get(1).map(|&size| self.body(size)))
    }

    fn branch(&mut self, size: usize) -> Kind {
        use Composite::*;
        match self.below(44) {
            0..=2 => Kind::Composite(
                self.pick(&[Sequence, Selector, RandomSequence, RandomSelector]),
                self.children(size),
            ),
            3..=6 => Kind::Composite(
                self.pick(&[ReactiveSequence, ReactiveSelector, MemorySequence, Pipeline]),
                self.children(size),
            ),
            7 => Kind::Composite(Priority, self.children(size)),
            8..=10 => {
                let (condition, (body, other)) = (self.condition(), self.bodies(size, true));
                let guard = unlabelled(Kind::Guard { follows: true, condition, body, otherwise: None });
                Kind::Composite(Priority, [guard].into_iter().chain(other.unwrap()).collect())
            }
            11..=13 => {
                let count = self.pick(&[2, 2, 2, 3, 3, 5, 6]);
                Kind::Parallel(self.one_in(2, |own| 1 + own.below(count)), self.nodes(count, size))
            }
            14 => Kind::Race(self.children(size)),
            15 | 16 => Kind::Utility { margin: self.one_in(2, Generator::margin), arms: self.arms(size) },
            17 => Kind::Random(self.arms(size)),
            18..=20 => {
                let (follows, has_else) = (self.pick(&[true, true, false]), self.pick(&[false, true]));
                let (condition, (body, otherwise)) = (self.condition(), self.bodies(size, has_else));
                Kind::Guard { follows, condition, body, otherwise }
            }
            21 | 22 => self.matching(size),
            23..=28 => self.decorator(size),
            29..=31 => self.rounds(size),
            32 | 40 | 41 => {
                let (event, parameter) = self.event();
                let names = Vec::from_iter(parameter.map(|(_, ty)| (self.fresh("item"), ty)));
                Kind::On(event, names.clone(), self.seeing(names, size))
            }
            33 | 42 => self.for_each(size),
            34 | 35 => self.tree_call(size),
            36 | 37 | 43 if !self.is_in_slow_cleanup => {
                let (shares, limit) = (self.shares(2, size), milliseconds(self.pick(&[200, 100, 300, 250])));
                let body = self.body(shares[0]);
                self.is_in_slow_cleanup = true;
                let cleanup = self.body(shares[1]);
                self.is_in_slow_cleanup = false;
                Kind::SlowFinally(body, limit, cleanup)
            }
            _ => {
                Kind::Finally(self.body(size), (0..=self.below(2)).map(|_| unlabelled(self.step())).collect())
            }
        }
    }

    fn margin(&mut self) -> Expr {
        Expr::Literal(Value::Float(self.pick(&[0.25, 0.5, 0.0])))
    }

    fn matching(&mut self, size: usize) -> Kind {
        let (ty, subject, margin) = match self.any_type() {
            _ if self.is_free() && self.below(2) == 1 => {
                (Type::Mood, self.feeling(), self.one_in(2, Generator::margin))
            }
            ty @ (Type::Mood | Type::Int | Type::Text) => (ty, self.varying(ty), None),
            _ => (Type::Bool, self.test(), None),
        };
        let mut patterns = Vec::from_iter(constants(ty).into_iter().map(|value| vec![value]));
        patterns.truncate(1 + self.below(patterns.len() - 1));
        patterns.push(Vec::new());
        let shares = self.shares(patterns.len(), size).into_iter();
        let arms = patterns.into_iter().zip(shares.map(|size| self.body(size))).collect();
        Kind::Match { subject, margin, arms }
    }

    fn decorator(&mut self, size: usize) -> Kind {
        use Decorator::*;
        let all = [Invert, Optional, Timeout, Timeout, Cooldown, Cooldown, RestartWhen, Once, Every];
        let decorator = self.pick(&all[..all.len() - usize::from(self.case.family != Family::Free)]);
        let amount = match decorator {
            Invert | Optional | Once => None,
            RestartWhen => Some(self.condition()),
            Timeout | Cooldown | Every => Some(self.time()),
        };
        Kind::Decorator(decorator, amount, self.body(size))
    }

    fn rounds(&mut self, size: usize) -> Kind {
        let [retries, is_eager, recovers] = [(); 3].map(|()| self.pick(&[false, true]));
        let count = match self.below(8) {
            0 | 1 => None,
            2 if self.is_free() => Some(Expr::Call("tally".into(), Vec::new())),
            _ => Some(Expr::Literal(Value::Int(self.pick(&[2, 2, 3, 3, 4, 1, 0])))),
        };
        let (body, recovery) = self.bodies(size, retries && recovers);
        Kind::Rounds { retries, is_eager, count, body, recovery }
    }

    fn for_each(&mut self, size: usize) -> Kind {
        let (remembers, ty, name) = (self.pick(&[false, true]), self.any_type(), self.fresh("item"));
        let list = self.host_list(ty).filter(|_| self.is_free() && self.below(3) > 0);
        // The first gives the list its type, which `none` cannot.
        let list = list.unwrap_or_else(|| Expr::List(vec![self.varying(ty), self.value(ty)]));
        let body = self.seeing(vec![(name.clone(), ty)], size);
        Kind::For { remembers, each: Each { name, ty, list }, body }
    }

    /// A body that often looks at the last of these names.
    fn seeing(&mut self, names: Vec<(String, Type)>, size: usize) -> Body {
        let outer = self.scope.len();
        self.scope.extend(names.iter().map(|(name, ty)| (name.clone(), Role::Value(*ty))));
        let mut body = self.body(size);
        if let Some((name, ty)) = names.last().filter(|_| self.below(2) == 1) {
            let look = Kind::Condition(self.comparison(Expr::Name(name.clone()), *ty));
            body.insert(self.below(body.len() + 1), unlabelled(look));
        }
        self.scope.truncate(outer);
        body
    }
}

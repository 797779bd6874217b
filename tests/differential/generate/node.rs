//! Random nodes.

use super::expr::binary;
use super::{FEW, Generator, TYPES};
use crate::ast::*;
use crate::world::{EVENTS, event_parameters};

impl Generator {
    pub(super) fn body(&mut self, depth: usize) -> Body {
        let count = self.pick(&[1, 1, 1, 2, 2, 3]);
        (0..count).map(|_| self.node(depth)).collect()
    }

    fn node(&mut self, depth: usize) -> Node {
        let is_leaf = depth == 0 || self.below(2 + depth * depth / 2) < 2;
        let kind = if is_leaf { self.leaf(depth) } else { self.branch(depth - 1) };
        self.numbered(kind)
    }

    pub(super) fn numbered(&mut self, kind: Kind) -> Node {
        self.nodes += 1;
        Node { id: self.nodes, kind }
    }

    pub(super) fn branch(&mut self, depth: usize) -> Kind {
        use Composite::*;
        let children = |own: &mut Self| own.several(1, 4, |own, _| own.node(depth));
        let arms =
            |own: &mut Self| own.several(1, 5, |own, _| (own.score(), own.body(depth.saturating_sub(1))));
        match self.below(if self.favors_cleanups { 61 } else { 44 }) {
            0..=2 => Kind::Composite(
                self.pick(&[Sequence, Selector, RandomSequence, RandomSelector]),
                children(self),
            ),
            3 | 4 => Kind::Composite(self.pick(&[ReactiveSequence, ReactiveSelector]), children(self)),
            53.. => self.rivals(depth),
            5..=7 => {
                let guarded = |own: &mut Self, _| match own.one_in(2, |own| own.guard(depth, false)) {
                    Some(guard) => own.numbered(guard),
                    None => own.node(depth),
                };
                Kind::Composite(Priority, self.several(1, 4, guarded))
            }
            8 | 9 => {
                let children = children(self);
                Kind::Parallel(self.one_in(2, |own| 1 + own.below(children.len())), children)
            }
            10 => Kind::Race(children(self)),
            11 | 12 => Kind::Utility { margin: self.one_in(2, Generator::margin), arms: arms(self) },
            13 => Kind::Random(arms(self)),
            14..=16 => self.guard(depth, true),
            17 | 18 => self.matching(depth),
            19..=24 => self.decorator(depth),
            25..=28 => self.rounds(depth),
            29..=31 => Kind::Composite(self.pick(&[MemorySequence, Pipeline]), children(self)),
            32 | 33 => self.on(depth),
            34..=36 => {
                let (remembers, ty) = (self.pick(&[false, true]), self.pick(&TYPES));
                let each = self.each(ty, 2);
                let body = self.seeing(&[(&each.name, ty)], |own| own.showing(&each.name, ty, depth));
                Kind::For { remembers, each, body }
            }
            37..=40 if self.allows_slow_cleanup => self.finally(depth),
            37..=41 => self.corner(),
            _ => self.finally(depth),
        }
    }

    pub(super) fn slow_finally(&mut self, depth: usize) -> Kind {
        let bound = Expr::Literal(Value::Duration(self.pick(&[250, 100, 300, 1000, 0]) * 1_000_000));
        let limit = self.one_in(4, |own| Expr::Call("min".into(), vec![own.time(), bound.clone()]));
        let body = self.body(depth);
        let outer = std::mem::replace(&mut self.allows_slow_cleanup, false);
        let cleanup = self.body(depth.min(2));
        self.allows_slow_cleanup = outer;
        Kind::SlowFinally(body, limit.unwrap_or(bound), cleanup)
    }

    fn finally(&mut self, depth: usize) -> Kind {
        if self.allows_slow_cleanup && self.below(3) < 2 {
            return self.slow_finally(depth);
        }
        let cleanup = self.several(1, 3, |own, _| {
            let kind = match own.below(5) {
                0 | 1 => None,
                2 | 3 => own.assignment(),
                _ => Some(own.send()),
            };
            let kind = kind.unwrap_or_else(|| own.action());
            own.numbered(kind)
        });
        Kind::Finally(self.body(depth), cleanup)
    }

    /// Branches that assign before they act, and have cleanups.
    fn rivals(&mut self, depth: usize) -> Kind {
        let branches = self.several(2, 4, |own, _| {
            let first = own.one_in(4, |own| own.tree_call(0)).flatten().or_else(|| own.assignment());
            let steps = [first.unwrap_or(Kind::Succeed), own.finally(depth / 2)];
            steps.map(|kind| own.numbered(kind)).to_vec()
        });
        if self.below(3) == 2 {
            return Kind::Utility {
                margin: None,
                arms: branches.into_iter().map(|body| (self.score(), body)).collect(),
            };
        }
        let guarded = |body| {
            let condition = Expr::Call(self.pick(&["hungry", "tired"]).into(), Vec::new());
            let condition = self.one_in(2, |_| Expr::Not(condition.clone().into())).unwrap_or(condition);
            self.numbered(Kind::Guard { follows: true, condition, body, otherwise: None })
        };
        Kind::Composite(Composite::Priority, branches.into_iter().map(guarded).collect())
    }

    fn guard(&mut self, depth: usize, may_go_on: bool) -> Kind {
        let (follows, condition) = (self.pick(&[true, true, false]), self.changing(Type::Bool));
        let otherwise = match self.below(if may_go_on { 3 } else { 1 }) {
            0 => None,
            1 => Some(self.body(depth)),
            _ => {
                let link = self.guard(depth, true);
                Some(vec![self.numbered(link)])
            }
        };
        Kind::Guard { follows, condition, body: self.body(depth), otherwise }
    }

    fn matching(&mut self, depth: usize) -> Kind {
        let margin = self.one_in(2, Generator::margin);
        let (ty, subject) = if margin.is_some() {
            let arguments = vec![self.changing(Type::Float), self.changing(Type::Bool)];
            (Type::Mood, Expr::Call("feel".into(), arguments))
        } else if self.below(4) == 3 {
            (Type::Int, Expr::Call("badge".into(), Vec::new()))
        } else {
            let ty = self.pick(&[Type::Mood, Type::Bool, Type::Int, Type::Text]);
            (ty, self.changing(ty))
        };
        let mut patterns = self.several(1, 3, |own, _| own.several(1, 2, |own, _| own.value(ty)));
        let unmatched = MOODS.map(Value::Mood).into_iter().filter(|mood| !patterns.concat().contains(mood));
        let spells_out = ty == Type::Mood && self.pick(&[true, false]);
        let last = if spells_out { unmatched.collect() } else { Vec::new() };
        patterns.push(last);
        let arms =
            patterns.into_iter().map(|patterns| (patterns, self.body(depth.saturating_sub(1)))).collect();
        Kind::Match { subject, margin, arms }
    }

    fn decorator(&mut self, depth: usize) -> Kind {
        use Decorator::*;
        let decorator = self.pick(&[
            Invert,
            Optional,
            Timeout,
            Cooldown,
            Timeout,
            Cooldown,
            RestartWhen,
            RestartWhen,
            Every,
            Once,
        ]);
        let amount = match decorator {
            Invert | Optional | Once => None,
            RestartWhen => Some(self.changing(Type::Bool)),
            // Long enough that the next entry meets it.
            Cooldown if self.pick(&[true, false]) => Some(Expr::Literal(Value::Duration(2_000_000_000))),
            Timeout | Cooldown | Every => Some(self.time()),
        };
        Kind::Decorator(decorator, amount, self.body(depth))
    }

    fn rounds(&mut self, depth: usize) -> Kind {
        let [retries, is_eager, recovers] = [(); 3].map(|()| self.pick(&[false, true]));
        let (count, body) = (self.count(is_eager), self.body(depth));
        let recovery = (retries && recovers).then(|| self.body(depth.saturating_sub(1)));
        Kind::Rounds { retries, is_eager, count, body, recovery }
    }

    /// An eager one is small if it is a constant, and leaves no doubt about whether it is.
    pub(super) fn count(&mut self, is_eager: bool) -> Option<Expr> {
        let varies = |role| [Role::Live(Type::Int), Role::Out(Type::Int)].contains(&role);
        match (is_eager, self.below(8)) {
            (_, 0 | 1) => None,
            (false, _) => Some(self.expr(Type::Int, 1)),
            (true, 2 | 3) => Some(self.small_constant()),
            (true, 4) => Some(Expr::Call(FEW.into(), Vec::new())),
            (true, 5 | 6) if let Some((name, _)) = self.name_with(varies) => Some(Expr::Name(name)),
            (true, _) => {
                Some(binary(Operator::Add, Expr::Call("tally".into(), Vec::new()), self.small_constant()))
            }
        }
    }

    fn on(&mut self, depth: usize) -> Kind {
        let (event, mut names) = (self.pick(&EVENTS), Vec::new());
        if self.below(4) > 0 {
            for Parameter { role, .. } in event_parameters(event) {
                let Role::Value(ty) = role else { panic!("an event has only values") };
                names.push((if self.below(4) > 0 { self.fresh_name() } else { "_".into() }, ty));
            }
        }
        let shown = self.pick_any(names.iter().filter(|(name, _)| name != "_").collect());
        let body = self.seeing(&names, |own| match shown {
            Some((name, ty)) => own.showing(name, *ty, depth),
            None => own.body(depth),
        });
        Kind::On(event, names, body)
    }

    /// A body that often gives the name's value to an action.
    fn showing(&mut self, name: &str, ty: Type, depth: usize) -> Body {
        let mut body = self.body(depth);
        if self.pick(&[false, true]) {
            let action = self.action_given(name, ty);
            body.insert(self.below(body.len() + 1), self.numbered(action));
        }
        body
    }

    fn score(&mut self) -> Expr {
        self.one_in(3, |own| own.expected(Type::Float, 0)).unwrap_or_else(|| self.changing(Type::Float))
    }

    /// It may be negative only if it is not constant.
    fn margin(&mut self) -> Expr {
        let sensed = self.one_in(3, |_| Expr::Call("left".into(), Vec::new()));
        sensed.unwrap_or_else(|| self.literal(Type::Float))
    }
}

//! Random nodes.

use super::Generator;
use crate::ast::*;
use crate::world::ACTIONS;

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

    fn numbered(&mut self, kind: Kind) -> Node {
        self.nodes += 1;
        Node { id: self.nodes, kind }
    }

    fn leaf(&mut self, depth: usize) -> Kind {
        let kind = match self.below(if self.favors_cleanups { 32 } else { 24 }) {
            0..=7 => None,
            8..=11 => self.tree_call(depth),
            12..=14 => {
                self.name_with(|role| role == Role::Tree).map(|(name, _)| Kind::Call(name, Vec::new()))
            }
            15 | 16 => Some(Kind::Condition(self.changing(Type::Bool))),
            17..=19 | 24.. => self.assignment(),
            20 => Some(self.pick(&[Kind::Succeed, Kind::Fail, Kind::WaitForEver])),
            21 => Some(Kind::WaitUntil(self.changing(Type::Bool))),
            _ => Some(self.wait()),
        };
        kind.unwrap_or_else(|| self.action())
    }

    fn branch(&mut self, depth: usize) -> Kind {
        use Composite::*;
        let children = |own: &mut Self| own.several(1, 4, |own, _| own.node(depth));
        let arms = |own: &mut Self| own.several(1, 5, |own, _| (own.score(), own.body(depth / 2)));
        match self.below(if self.favors_cleanups { 42 } else { 25 }) {
            0..=2 => Kind::Composite(
                self.pick(&[Sequence, Selector, RandomSequence, RandomSelector]),
                children(self),
            ),
            3 | 4 => Kind::Composite(self.pick(&[ReactiveSequence, ReactiveSelector]), children(self)),
            34.. => self.rivals(depth),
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
            19..=22 => self.decorator(depth),
            _ => self.finally(depth),
        }
    }

    fn finally(&mut self, depth: usize) -> Kind {
        let cleanup = self.several(1, 3, |own, _| {
            let kind = own.one_in(2, Generator::assignment).flatten().unwrap_or_else(|| own.action());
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
        let arms = patterns.into_iter().map(|patterns| (patterns, self.body(depth / 2))).collect();
        Kind::Match { subject, margin, arms }
    }

    fn decorator(&mut self, depth: usize) -> Kind {
        use Decorator::*;
        let decorator = self.pick(&[Invert, Optional, Repeat, Retry, Timeout, Cooldown, Timeout, Cooldown]);
        let amount = match decorator {
            Invert | Optional => None,
            Repeat | Retry => (self.below(4) > 0).then(|| self.expr(Type::Int, 1)),
            // Long enough that the next entry meets it.
            Cooldown if self.pick(&[true, false]) => Some(Expr::Literal(Value::Duration(2_000_000_000))),
            Timeout | Cooldown => Some(self.time()),
        };
        Kind::Decorator(decorator, amount, self.body(depth))
    }

    fn wait(&mut self) -> Kind {
        let time = self.time();
        let longest = self.one_in(3, |own| {
            // A range may be backward only if it is not constant.
            let longer = Expr::Binary(Operator::Add, [time.clone(), own.literal(Type::Duration)].into());
            own.pick(&[longer, Expr::Call("delay".into(), Vec::new())])
        });
        Kind::Wait(time, longest)
    }

    fn time(&mut self) -> Expr {
        self.one_in(2, |own| own.expr(Type::Duration, 1)).unwrap_or_else(|| self.literal(Type::Duration))
    }

    fn score(&mut self) -> Expr {
        self.one_in(3, |own| own.expected(Type::Float, 0)).unwrap_or_else(|| self.changing(Type::Float))
    }

    /// It may be negative only if it is not constant.
    fn margin(&mut self) -> Expr {
        let sensed = self.one_in(3, |_| Expr::Call("left".into(), Vec::new()));
        sensed.unwrap_or_else(|| self.literal(Type::Float))
    }

    fn assignment(&mut self) -> Option<Kind> {
        let (name, Role::Out(ty)) = self.name_with(|role| matches!(role, Role::Out(_)))? else { return None };
        let operator = match ty {
            Type::Int | Type::Float | Type::Duration => {
                self.pick(&[None, Some(Operator::Add), Some(Operator::Subtract)])
            }
            _ => None,
        };
        let flips = ty == Type::Bool && self.pick(&[true, false]);
        let value = if flips { Expr::Not(Expr::Name(name.clone()).into()) } else { self.expected(ty, 2) };
        Some(Kind::Assign(name, operator, value))
    }

    fn action(&mut self) -> Kind {
        let action = self.pick(&ACTIONS);
        let parameter = |&(name, role): &(&str, Role)| Parameter { name: name.into(), role, default: None };
        Kind::Call(action.name.into(), self.arguments(action.parameters.iter().map(parameter).collect(), 0))
    }

    fn tree_call(&mut self, depth: usize) -> Option<Kind> {
        let trees = self.program.trees.iter().map(|tree| (tree.name.clone(), tree.parameters.clone()));
        let (name, parameters) = self.pick_any(trees.collect())?;
        Some(Kind::Call(name, self.arguments(parameters, depth)))
    }

    fn arguments(&mut self, parameters: Vec<Parameter>, depth: usize) -> Vec<Argument> {
        let (mut arguments, mut is_named) = (Vec::new(), false);
        for Parameter { name, role, default } in parameters {
            let is_left_out = default.is_some() && self.pick(&[true, false]);
            is_named |= is_left_out || self.below(8) == 7;
            let value = match role {
                _ if is_left_out => continue,
                Role::Value(ty) | Role::Live(ty) => Passed::Expr(self.expected(ty, 2)),
                Role::Out(_) => match (self.below(4), self.name_with(|own| own == role)) {
                    (1.., Some((name, _))) => Passed::Variable(name),
                    _ => Passed::Discard,
                },
                Role::Tree if depth == 0 => {
                    let action = self.action();
                    Passed::Block(vec![self.numbered(action)])
                }
                Role::Tree => Passed::Block(self.body(depth / 2)),
            };
            arguments.push(Argument { parameter: name, is_named, value });
        }
        arguments
    }
}
